#include "ledger/commands/show.h"

#include "kit/json.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/address.h"

#include <errno.h>
#include <stdlib.h>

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

json_t *json_of_transaction(const ledger_terms *terms, uint64_t bytes,
                            const transaction_standing *standing) {
    const ledger_hash id = ledger_transaction_id(terms);
    const bool pays = terms->kind == LEDGER_PAYMENT;
    return json_pack("{so ss ss? so so ss so so so so sI sI}", "id", json_of_hash(&id), "status",
                     standing->status, "reason", standing->reason, "block",
                     number_if(standing->is_sealed, standing->height), "position",
                     number_if(standing->is_sealed, standing->position), "kind",
                     pays ? "payment" : "rekey", "sender", json_of_address(&terms->sender),
                     "recipient", pays ? json_of_address(&terms->target) : json_null(), "new_key",
                     pays ? json_null() : json_of_hash(&terms->target), "amount",
                     number_if(pays, terms->amount), "nonce", (json_int_t)terms->nonce, "bytes",
                     (json_int_t)bytes);
}

enum { NAME_WIDTH = 13, NUMBER_SIZE = 24 };

static const char *text_of(char number[NUMBER_SIZE], const json_t *value) {
    if (json_is_integer(value)) {
        (void)snprintf(number, NUMBER_SIZE, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return number;
    }
    if (json_is_boolean(value)) {
        return json_is_true(value) ? "yes" : "no";
    }
    return json_is_string(value) ? json_string_value(value) : "-";
}

static void print_field(const char *name, const json_t *value) {
    char number[NUMBER_SIZE];
    printf("%-*s ", NAME_WIDTH, name);
    app_print_escaped(stdout, text_of(number, value));
    (void)putchar('\n');
}

bool show_object(const invocation *asked, json_t *object) {
    if (asked->json || object == NULL) {
        return print_json(object);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            print_field(i == 0 ? name : "", json_array_get(value, i));
        }
        if (!json_is_array(value) && !json_is_null(value)) {
            print_field(name, value);
        }
    }
    json_decref(object);
    return true;
}

/* Without an object, the columns' names. */
static void print_row(const listing_column *columns, const json_t *object) {
    for (const listing_column *column = columns; column->field != NULL; column++) {
        char number[NUMBER_SIZE];
        const char *text = object != NULL ? text_of(number, json_object_get(object, column->field))
                                          : column->field;
        const bool is_last = column[1].field == NULL;
        printf("%*.*s%s", is_last && column->width < 0 ? 0 : column->width,
               column->width < 0 ? -column->width : NUMBER_SIZE, text, is_last ? "\n" : "  ");
    }
}

bool listing_add(listing *shown, json_t *object) {
    char *dump = shown->json && object != NULL ? json_dumps(object, 0) : NULL;
    const bool ok = (shown->json ? dump != NULL : object != NULL) || app_fail("out of memory");
    if (ok && shown->json) {
        printf("%s\n  %s", shown->rows == 0 ? "[" : ",", dump);
    } else if (ok && shown->columns == NULL) {
        (void)puts(json_string_value(json_object_get(object, "id")));
    } else if (ok) {
        if (shown->rows == 0) {
            print_row(shown->columns, NULL);
        }
        print_row(shown->columns, object);
    }
    shown->rows++;
    free(dump);
    json_decref(object);
    return ok;
}

void listing_end(const listing *shown) {
    if (shown->json) {
        (void)puts(shown->rows == 0 ? "[]" : "\n]");
    } else if (shown->rows == 0) {
        app_note("there are none");
    }
}

bool listing_of_shown(invocation *asked, const listing_column *columns,
                      json_t *(*describe)(sqlite3_stmt *row)) {
    sql_database *database = &asked->store.database;
    listing shown = {asked->json, columns, 0};
    sqlite3_stmt *row = NULL;
    bool ok = store_commit(&asked->store) &&
              sql_first(database, &row, "SELECT * FROM temp.shown ORDER BY rowid", SQL_PLAIN);
    while (ok && row != NULL && !ferror(stdout)) {
        ok = listing_add(&shown, describe(row)) && sql_next(database, &row);
    }
    if (ok) {
        listing_end(&shown);
    }
    return ok;
}

void confirm_if_unheard(const char *done) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        app_advise("%s; only the output was lost: %s", done, strerror(errno));
    }
}
