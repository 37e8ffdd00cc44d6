#include "ledger/commands/show.h"

#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/address.h"

#include <errno.h>

json_t *json_of_hash(const ledger_hash *hash) {
    const ledger_hex text = ledger_hex_of(hash);
    return json_string(text.digits);
}

json_t *json_of_address(const ledger_hash *address) {
    const ledger_address_text text = ledger_address_print(address);
    return json_string(text.letters);
}

json_t *json_of_scheme(wattle_scheme scheme) {
    const wattle_scheme_info info = app_describe(scheme);
    return scheme != 0 ? json_string(info.name) : json_null();
}

json_t *json_of_block(const ledger_header *header, uint64_t bytes) {
    const ledger_hash hash = ledger_header_hash(header);
    return json_pack("{sI so so so so sI sI sI}", "height", (json_int_t)header->height, "hash",
                     json_of_hash(&hash), "parent", json_of_hash(&header->parent), "merkle_root",
                     json_of_hash(&header->merkle_root), "state_root",
                     json_of_hash(&header->state_root), "transactions",
                     (json_int_t)header->transaction_count, "accounts",
                     (json_int_t)header->account_count, "bytes", (json_int_t)bytes);
}

static json_t *number_if(bool applies, uint64_t number) {
    return applies ? json_integer((json_int_t)number) : json_null();
}

transaction_standing standing_of_row(sqlite3_stmt *row) {
    enum { HEIGHT = 2, POSITION, REASON };
    transaction_standing standing = {STATUS_PENDING, sql_number(row, HEIGHT),
                                     sql_number(row, POSITION), ""};
    if (sqlite3_column_type(row, HEIGHT) != SQLITE_NULL) {
        standing.status = STATUS_SEALED;
    } else if (sqlite3_column_type(row, REASON) != SQLITE_NULL) {
        standing.status = STATUS_DROPPED;
        (void)snprintf(standing.reason, sizeof standing.reason, "%s", sql_text(row, REASON));
    }
    return standing;
}

json_t *json_of_transaction(const ledger_terms *terms, uint64_t bytes,
                            const transaction_standing *standing) {
    static const char *const names[] = {[STATUS_PLANNED] = "planned",
                                        [STATUS_PENDING] = "pending",
                                        [STATUS_SEALED] = "sealed",
                                        [STATUS_DROPPED] = "dropped"};
    const bool is_sealed = standing->status == STATUS_SEALED;
    const char *reason = standing->status == STATUS_DROPPED ? standing->reason : NULL;
    const ledger_hash id = ledger_transaction_id(terms);
    const bool pays = terms->kind == LEDGER_PAYMENT;
    return json_pack("{so ss so so so ss so so so so sI sI}", "id", json_of_hash(&id), "status",
                     names[standing->status], "reason", json_of_text(reason), "block",
                     number_if(is_sealed, standing->height), "position",
                     number_if(is_sealed, standing->position), "kind", pays ? "payment" : "rekey",
                     "sender", json_of_address(&terms->sender), "recipient",
                     pays ? json_of_address(&terms->target) : json_null(), "new_key",
                     pays ? json_null() : json_of_hash(&terms->target), "amount",
                     number_if(pays, terms->amount), "nonce", (json_int_t)terms->nonce, "bytes",
                     (json_int_t)bytes);
}

bool listing_of_shown(session *asked, const row_column *columns,
                      json_t *(*describe)(sqlite3_stmt *row)) {
    sql_database *database = &asked->store.database;
    row_writer shown = {.style = asked->json ? ROWS_JSON : ROWS_TABLE, .columns = columns};
    sqlite3_stmt *row = NULL;
    bool ok = store_commit(&asked->store) &&
              sql_first(database, &row, "SELECT * FROM temp.shown ORDER BY rowid", SQL_PLAIN);
    while (ok && row != NULL && !ferror(stdout)) {
        ok = rows_add(&shown, describe(row)) && sql_next(database, &row);
    }
    if (ok) {
        rows_end(&shown);
    }
    return ok;
}

void confirm_if_unheard(const char *done) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        app_advise("%s; only the output was lost: %s", done, strerror(errno));
    }
}
