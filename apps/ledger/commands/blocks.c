#include "kit/arguments.h"
#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"

static const row_column columns[] = {
    {"height", 7}, {"transactions", 12}, {"bytes", 9}, {"hash", -2 * LEDGER_HASH_SIZE}, {0}};

static json_t *describe(sqlite3_stmt *row) {
    ledger_reader from = ledger_reader_of(sql_bytes(row, 0));
    ledger_header header;
    (void)ledger_header_decode(&header, &from);
    return json_of_block(&header, sql_number(row, 1));
}

#define BLOCKS "SELECT header, length(header) + length(body) FROM blocks"

static bool show_one(session *asked) {
    ledger_store *store = &asked->store;
    uint64_t height = 0;
    sqlite3_stmt *row = NULL;
    if (!app_parse_number(&height, "HEIGHT", asked->arguments[1], 0,
                          store_state(store)->head.height) ||
        !sql_first(&store->database, &row, BLOCKS " WHERE height = ?",
                   SQL_WITH(SQL_NUMBER(height)))) {
        return false;
    }
    if (row == NULL) {
        return app_fail("%s: the database is damaged: the block is missing", store->folder);
    }
    json_t *block = describe(row);
    store_end(store);
    return print_record(block, asked->json);
}

static bool run(session *asked) {
    const bool is_one = asked->argument_count > 1;
    if (is_one && (asked->value[ARG_FIRST] != NULL || asked->value[ARG_LAST] != NULL)) {
        return app_fail("give either a height, or --first and --last");
    }
    if (!session_open(asked) || !store_begin(&asked->store, STORE_READ)) {
        return false;
    }
    uint64_t first = 0;
    uint64_t last = 0;
    return is_one ? show_one(asked)
                  : session_range(&first, &last, asked) &&
                        sql_run(&asked->store.database,
                                "CREATE TEMP TABLE shown AS " BLOCKS
                                " WHERE height BETWEEN ? AND ? ORDER BY height",
                                SQL_WITH(SQL_NUMBER(first), SQL_NUMBER(last))) &&
                        listing_of_shown(asked, columns, describe);
}

const app_command blocks_command = {
    .name = "blocks",
    .summary = "list the blocks, or show one",
    .usage = "DIR [HEIGHT | --first HEIGHT --last HEIGHT] [--json]",
    .help = "Lists the blocks, or shows one. Block 0 holds the opening balances. 'wattle\n"
            "ledger transactions DIR --block N' lists what is in any other.\n\n"
            "Examples:\n"
            "  wattle ledger blocks chain\n"
            "  wattle ledger blocks chain 1 --json\n",
    .takes = OPTIONS(ARG_FIRST, ARG_LAST, ARG_JSON),
    .arguments = {"DIR"},
    .more_arguments = 1,
    .action = run,
};
