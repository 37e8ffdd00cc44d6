#include "ledger/store/replay.h"

#include "kit/progress.h"
#include "ledger/chain/genesis.h"
#include "ledger/chain/validator.h"

typedef struct replay {
    ledger_store *store;
    sql_database scratch;
    state_tables tables;
    ledger_validator validator;
    ledger_list bytes;
    ledger_block block;
} replay;

static bool is_indexed(sqlite3_stmt *row, const ledger_entry *entry, size_t position) {
    const ledger_hash id = sql_hash(row, 1);
    const wattle_bytes terms = sql_bytes(row, 2);
    const wattle_bytes encoded = entry->transaction.encoded;
    return sql_number(row, 0) == position && ledger_same(&id, &entry->id) &&
           terms.len == LEDGER_TERMS_SIZE && memcmp(terms.data, encoded.data, terms.len) == 0 &&
           sql_number(row, 3) == encoded.len;
}

static bool check_index(replay *run, ledger_verdict *verdict) {
    sql_database *database = &run->store->database;
    const ledger_entry *entries = run->block.entries.items;
    const size_t count = run->block.entries.count;
    sqlite3_stmt *row = NULL;
    bool ok = sql_first(database, &row,
                        "SELECT position, id, terms, size FROM transactions WHERE height = ?"
                        " ORDER BY position",
                        SQL_WITH(SQL_NUMBER(run->block.header.height)));
    size_t done = 0;
    for (; ok && row != NULL && done < count && is_indexed(row, &entries[done], done); done++) {
        ok = sql_next(database, &row);
    }
    if (row != NULL || done < count) {
        ledger_refuse(verdict, LEDGER_DAMAGED_DATABASE,
                      "the table of transactions differs from the block");
    }
    store_end(run->store);
    return ok;
}

static bool replay_block(replay *run, ledger_verdict *verdict, uint64_t height) {
    const wattle_bytes bytes = ledger_list_bytes(&run->bytes);
    if (bytes.len == 0) {
        *verdict = (ledger_verdict){.height = height};
        ledger_refuse(verdict, LEDGER_DAMAGED_DATABASE, "the block is missing");
        return true;
    }
    ledger_rules rules;
    bool ok = height == 0 ? ledger_genesis_check(&run->block, verdict, &rules, bytes)
                          : ledger_block_check(&run->block, verdict, &run->validator,
                                               &run->tables.state, bytes);
    if (ok && ledger_is_valid(verdict)) {
        ok = check_index(run, verdict) &&
             state_tables_apply(&run->tables, &run->block.header, &run->block.changes);
    }
    return ok;
}

static bool compare_tables(replay *run, ledger_verdict *verdict, uint64_t transactions) {
    const char *differing = NULL;
    uint64_t indexed = 0;
    const bool ok =
        state_tables_compare(&differing, &run->tables, &run->store->tables) &&
        sql_count(&run->store->database, &indexed, "SELECT count(*) FROM transactions", SQL_PLAIN);
    if (ok && (differing != NULL || indexed != transactions)) {
        ledger_refuse(verdict, LEDGER_DAMAGED_DATABASE,
                      "the table of %s is not what the blocks up to this one give",
                      differing != NULL ? differing : "transactions");
    }
    return ok;
}

static bool replay_all(replay *run, replay_summary *summary, ledger_verdict *verdict,
                       progress *line) {
    sql_database *database = &run->store->database;
    for (uint64_t height = 0; ledger_is_valid(verdict); height++) {
        /* Not store_begin(), which fails on a damaged last header before any verdict. */
        uint64_t last = 0;
        if (!sql_run(database, "BEGIN", SQL_PLAIN) ||
            !sql_count(database, &last, "SELECT max(height) FROM blocks", SQL_PLAIN)) {
            return false;
        }
        if (height > last) {
            return compare_tables(run, verdict, summary->transactions);
        }
        const bool loaded = store_load_block(run->store, &run->bytes, height);
        store_end(run->store);
        if (!loaded || !replay_block(run, verdict, height)) {
            return false;
        }
        summary->head = run->block.header;
        summary->transactions += run->block.entries.count;
        progress_update(line, height + 1, last + 1);
    }
    return true;
}

bool store_replay(replay_summary *summary, ledger_verdict *verdict, ledger_store *store,
                  unsigned threads) {
    *summary = (replay_summary){0};
    *verdict = (ledger_verdict){0};
    replay run = {.store = store, .validator = ledger_validator_make(&store->rules, threads)};
    state_tables_attach(&run.tables, &run.scratch);
    run.tables.is_trusted = true;
    progress line = progress_begin("verifying", false);
    /* Blocks are read once, so caching them would only make memory grow with the chain. */
    const bool ok =
        sql_script(&store->database, "PRAGMA cache_size = -512") &&
        sql_open(&run.scratch, "", "the replay's temporary file (TMPDIR says where)", true) &&
        sql_script(&run.scratch, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; BEGIN") &&
        state_tables_create(&run.scratch) && replay_all(&run, summary, verdict, &line);
    progress_end(&line);
    store_end(store);
    state_tables_release(&run.tables);
    sql_close(&run.scratch);
    ledger_validator_free(&run.validator);
    ledger_block_free(&run.block);
    ledger_list_free(&run.bytes);
    return ok;
}
