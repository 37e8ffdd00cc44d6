#include "ledger/store/replay.h"

#include "kit/progress.h"
#include "ledger/chain/genesis.h"
#include "ledger/chain/validator.h"
#include "ledger/store/leaves.h"
#include "ledger/store/schema.h"

typedef struct replay {
    ledger_store *store;
    replay_summary *summary;
    sql_database scratch;
    state_tables tables;
    ledger_validator validator;
    ledger_list bytes;
    ledger_block block;
} replay;

/* The ledger's tables, but for the index of addresses. That is made after the first block, since
 * sorting a million is much faster than inserting them one by one. */
static bool open_scratch(sql_database *scratch) {
    return sql_open(scratch, "", "the replay's temporary file (TMPDIR says where)", true) &&
           sql_script(scratch, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; BEGIN") &&
           schema_upgrade(scratch, 0) &&
           sql_script(scratch, "DROP TABLE accounts; CREATE TABLE accounts"
                               " (number INTEGER PRIMARY KEY, address, key_id, balance, nonce)");
}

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
    return ok;
}

/* A wallet relies on the ledger's table of leaves, so that must have each of the chain's. */
static bool check_noted(replay *run, ledger_verdict *verdict, const used_leaves *leaves) {
    bool ok = true;
    bool found = true;
    ledger_hash id;
    for (size_t i = 0; ok && found && i < leaves->count; i++) {
        ok = run->store->version < SCHEMA_VERSION_WITH_LEAVES ||
             leaves_find(&run->store->database, &found, &id, &leaves->each[i]);
    }
    if (!found) {
        ledger_refuse(verdict, LEDGER_DAMAGED_DATABASE,
                      "the table of leaves lacks one of the block's");
    }
    return ok;
}

static bool check_leaves(replay *run, ledger_verdict *verdict) {
    const ledger_entry *entries = run->block.entries.items;
    for (size_t i = 0; i < run->block.entries.count; i++) {
        const used_leaves leaves = leaves_of_entry(&entries[i], &run->store->rules);
        if (leaves.count == 0) {
            continue;
        }
        ledger_verdict repeat = {.height = run->block.header.height,
                                 .in_transaction = true,
                                 .position = i,
                                 .has_id = true,
                                 .id = leaves.id};
        if (!check_noted(run, verdict, &leaves) || !leaves_judge(&run->scratch, &repeat, &leaves) ||
            !leaves_note(&run->scratch, &leaves, false)) {
            return false;
        }
        if (!ledger_is_valid(&repeat) && run->summary->repeats++ == 0) {
            run->summary->first_repeat = repeat;
        }
    }
    return true;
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
        ok = store_begin_plain(run->store, STORE_READ) && check_index(run, verdict) &&
             check_leaves(run, verdict);
        store_end(run->store);
        ok = ok && state_tables_apply(&run->tables, &run->block.header, &run->block.changes) &&
             (height > 0 ||
              sql_script(&run->scratch, "CREATE INDEX addresses ON accounts (address)"));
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

static bool replay_all(replay *run, ledger_verdict *verdict, progress *line) {
    replay_summary *summary = run->summary;
    sql_database *database = &run->store->database;
    for (uint64_t height = 0; ledger_is_valid(verdict); height++) {
        uint64_t last = 0;
        if (!store_begin_plain(run->store, STORE_READ) ||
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
    replay run = {store, summary, .validator = ledger_validator_make(&store->rules, threads)};
    state_tables_attach(&run.tables, &run.scratch);
    run.tables.is_trusted = true;
    progress line = progress_begin("verifying", false);
    /* Blocks are read once, so caching them would only make memory grow with the chain. */
    const bool ok = sql_script(&store->database, "PRAGMA cache_size = -512") &&
                    open_scratch(&run.scratch) && replay_all(&run, verdict, &line);
    progress_end(&line);
    store_end(store);
    state_tables_release(&run.tables);
    sql_close(&run.scratch);
    ledger_validator_free(&run.validator);
    ledger_block_free(&run.block);
    ledger_list_free(&run.bytes);
    return ok;
}
