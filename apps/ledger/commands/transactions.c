#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/commands/who.h"
#include "ledger/store/queue.h"

#include <wattle/encoding.h>

static const row_column columns[] = {
    {"id", -12},     {"status", -7},     {"block", 5},   {"kind", -7},
    {"sender", -12}, {"recipient", -12}, {"amount", 12}, {0}};

/* ?1 is an address, or empty. In the terms the kind is byte 2, the sender begins at byte 35 and the
 * target at 67. */
#define OF_ACCOUNT                                                                                 \
    "(length(?1) = 0 OR substr(terms, 35, 32) = ?1 OR"                                             \
    " (substr(terms, 67, 32) = ?1 AND substr(terms, 2, 1) = x'01'))"

/* In the very words of the two indexes. A database of version 1 lacks them, and is read through. */
#define BY_INDEX                                                                                   \
    "(substr(terms, 35, 8) = substr(?1, 1, 8) OR substr(terms, 67, 8) = substr(?1, 1, 8))"

static json_t *describe(sqlite3_stmt *row) {
    ledger_reader from = ledger_reader_of(sql_bytes(row, 0));
    ledger_terms terms;
    (void)ledger_terms_decode(&terms, &from);
    const transaction_standing standing = standing_of_row(row);
    return json_of_transaction(&terms, sql_number(row, 1), &standing);
}

/* The least id that begins with these digits, or with `filler` f the greatest. */
static bool complete_id(ledger_hash *id, const char *digits, char filler) {
    enum { LEAST_DIGITS = 6 };
    char whole[2 * LEDGER_HASH_SIZE];
    size_t len = strlen(digits);
    if (len < LEAST_DIGITS || len > sizeof whole ||
        strspn(digits, "0123456789abcdefABCDEF") != len) {
        return app_fail("'%.80s' is no transaction's id: that is 64 hex digits, or at least the "
                        "first %d",
                        digits, LEAST_DIGITS);
    }
    memset(whole, filler, sizeof whole);
    ledger_put_bytes((uint8_t *)whole, digits, len);
    return app_check(wattle_hex_decode(id->bytes, sizeof id->bytes, &len, whole, sizeof whole));
}

static bool show_one(session *asked, const char *digits) {
    ledger_store *store = &asked->store;
    ledger_hash least;
    ledger_hash greatest;
    sqlite3_stmt *row = NULL;
    if (!complete_id(&least, digits, '0') || !complete_id(&greatest, digits, 'f') ||
        !store_begin(store, STORE_READ) ||
        !sql_first(&store->database, &row,
                   SEALED_ROWS " WHERE id BETWEEN ?1 AND ?2 UNION ALL " PENDING_ROWS
                               " WHERE id BETWEEN ?1 AND ?2 UNION ALL " DROPPED_ROWS
                               " WHERE id BETWEEN ?1 AND ?2",
                   SQL_WITH(SQL_HASH(&least), SQL_HASH(&greatest)))) {
        return false;
    }
    if (row == NULL) {
        return app_fail("%s: no transaction has the id %s", store->folder, digits);
    }
    json_t *found = describe(row);
    const bool ok =
        sql_next(&store->database, &row) &&
        (row == NULL || app_fail("several ids begin with %s; give more digits", digits));
    store_end(store);
    if (!ok) {
        json_decref(found);
    }
    return ok && print_record(found, asked->json);
}

static bool select_many(session *asked, const named_account *account) {
    sql_database *database = &asked->store.database;
    const sql_value address =
        SQL_BYTES(&account->address, account->written != NULL ? LEDGER_HASH_SIZE : 0);
    const bool only_pending = asked->value[ARG_PENDING] != NULL;
    const bool only_block = asked->value[ARG_BLOCK] != NULL;
    uint64_t last = store_state(&asked->store)->head.height;
    if (!app_given_number(&last, asked->given, ARG_BLOCK, 0, last)) {
        return false;
    }
    /* The plus keeps SQLite from going by the height. */
    return sql_run(database,
                   account->written != NULL
                       ? "CREATE TEMP TABLE shown AS " SEALED_ROWS
                         " WHERE +height BETWEEN ?2 AND ?3"
                         " AND " BY_INDEX " AND " OF_ACCOUNT " ORDER BY +height, position"
                       : "CREATE TEMP TABLE shown AS " SEALED_ROWS " WHERE height BETWEEN ?2 AND ?3"
                         " ORDER BY height, position",
                   SQL_WITH(address, SQL_NUMBER(only_block ? last : 0),
                            SQL_NUMBER(only_pending ? 0 : last))) &&
           (only_block || only_pending ||
            sql_run(database, "INSERT INTO temp.shown " DROPPED_ROWS " WHERE " OF_ACCOUNT,
                    SQL_WITH(address))) &&
           (only_block ||
            sql_run(database,
                    "INSERT INTO temp.shown " PENDING_ROWS " WHERE " OF_ACCOUNT " ORDER BY turn",
                    SQL_WITH(address)));
}

static bool show_many(session *asked) {
    ledger_store *store = &asked->store;
    const char *who = asked->value[ARG_ACCOUNT];
    named_account account = {0};
    queue_forecast foreseen = {0};
    const bool ok = (who == NULL || who_read(&account, who, NULL)) &&
                    store_begin(store, STORE_READ) &&
                    (who == NULL ||
                     (queue_foresee(store, &foreseen) && who_settle(&account, store, &foreseen))) &&
                    select_many(asked, &account) && listing_of_shown(asked, columns, describe);
    queue_forecast_free(&foreseen);
    who_free(&account);
    return ok;
}

static bool run(session *asked) {
    const bool is_one = asked->argument_count > 1;
    const int choices = (asked->value[ARG_BLOCK] != NULL) + (asked->value[ARG_PENDING] != NULL);
    if (choices > 1 || (is_one && (choices > 0 || asked->value[ARG_ACCOUNT] != NULL))) {
        return app_fail(is_one ? "give either an id, or options that choose among transactions"
                               : "give --block or --pending, not both");
    }
    return session_open(asked) &&
           (is_one ? show_one(asked, asked->arguments[1]) : show_many(asked));
}

const app_command transactions_command = {
    .name = "transactions",
    .summary = "list transactions, or show one",
    .usage = "DIR [ID] [--account WHO] [--json]",
    .help = "Lists transactions, or shows one. A transaction is sealed, pending, or dropped\n"
            "with a reason. The table shortens ids and addresses; JSON has them whole. The\n"
            "first digits of an id are enough.\n\n"
            "Examples:\n"
            "  wattle ledger transactions chain --account bob.pub\n"
            "  wattle ledger transactions chain --block 1 --json\n"
            "  wattle ledger transactions chain 3fa9c1d2\n",
    .takes = OPTIONS(ARG_ACCOUNT, ARG_BLOCK, ARG_PENDING, ARG_JSON),
    .arguments = {"DIR"},
    .more_arguments = 1,
    .action = run,
};
