/* Bringing the database of an earlier release up to date. */
#include "kit/progress.h"
#include "ledger/store/leaves.h"
#include "ledger/store/schema.h"
#include "ledger/store/store.h"

typedef struct moved_account {
    ledger_hash address;
    ledger_hash key_id;
} moved_account;

typedef struct stateful_key {
    ledger_hash id;
    wattle_scheme scheme;
} stateful_key;

/* One pass over the blocks and the queue, for the table of leaves. It passes over what is damaged,
 * which is for `verify` and `seal` to report. */
typedef struct leaf_search {
    ledger_store *store;
    ledger_table keys;  /* stateful_key: those that were shown so far */
    ledger_table moved; /* moved_account */
} leaf_search;

static bool keep_key(leaf_search *search, const ledger_key *key) {
    if (!ledger_rules_is_stateful(&search->store->rules, key->scheme)) {
        return true;
    }
    const ledger_hash id = ledger_key_id(key);
    stateful_key *kept = ledger_table_put(&search->keys, &id);
    if (kept != NULL) {
        kept->scheme = key->scheme;
    }
    return kept != NULL;
}

static bool note_leaves(leaf_search *search, ledger_entry *entry, bool is_sealed) {
    const ledger_transaction *transaction = &entry->transaction;
    if (!keep_key(search, &transaction->keys[LEDGER_SENDER]) ||
        !keep_key(search, &transaction->keys[LEDGER_TARGET])) {
        return false;
    }
    const stateful_key *signer = ledger_table_find(&search->keys, &entry->signer_id);
    entry->signer.scheme = signer != NULL ? signer->scheme : 0;
    entry->id = ledger_transaction_id(&transaction->terms);
    const used_leaves leaves = leaves_of_entry(entry, &search->store->rules);
    return leaves_note(&search->store->database, &leaves, is_sealed);
}

static bool take_transaction(leaf_search *search, ledger_entry *entry, ledger_reader *from) {
    ledger_verdict verdict = {0};
    ledger_transaction_decode(&entry->transaction, &verdict, from, &search->store->rules);
    return ledger_is_valid(&verdict);
}

static bool search_block(leaf_search *search, wattle_bytes body) {
    ledger_reader from = ledger_reader_of(body);
    ledger_entry entry = {0};
    const ledger_terms *terms = &entry.transaction.terms;
    while (from.left > 0 && take_transaction(search, &entry, &from)) {
        moved_account *moved = ledger_table_find(&search->moved, &terms->sender);
        entry.signer_id = moved != NULL ? moved->key_id : terms->sender;
        if (!note_leaves(search, &entry, true)) {
            return false;
        }
        if (terms->kind == LEDGER_REKEY) {
            if ((moved = ledger_table_put(&search->moved, &terms->sender)) == NULL) {
                return false;
            }
            moved->key_id = terms->target;
        }
    }
    return true;
}

static bool search_blocks(leaf_search *search) {
    sql_database *database = &search->store->database;
    sqlite3_stmt *row = NULL;
    progress line = progress_begin("upgrading the database", false);
    bool ok =
        sql_first(database, &row,
                  "SELECT body, height FROM blocks WHERE height > 0 ORDER BY height", SQL_PLAIN);
    while (ok && row != NULL) {
        progress_update(&line, sql_number(row, 1), store_state(search->store)->head.height);
        ok = search_block(search, sql_bytes(row, 0)) && sql_next(database, &row);
    }
    progress_end(&line);
    return ok;
}

static bool search_queue(leaf_search *search) {
    sql_database *database = &search->store->database;
    sqlite3_stmt *row = NULL;
    bool ok =
        sql_first(database, &row, "SELECT bytes, signer FROM pending ORDER BY turn", SQL_PLAIN);
    while (ok && row != NULL) {
        ledger_reader from = ledger_reader_of(sql_bytes(row, 0));
        ledger_entry entry = {.signer_id = sql_hash(row, 1)};
        ok = (!take_transaction(search, &entry, &from) || note_leaves(search, &entry, false)) &&
             sql_next(database, &row);
    }
    return ok;
}

/* Most chains have shown no stateful key, and their blocks need not be read. */
static bool has_stateful_key(ledger_store *store, bool *found) {
    sqlite3_stmt *row = NULL;
    bool ok = sql_first(&store->database, &row, "SELECT DISTINCT scheme FROM keys", SQL_PLAIN);
    for (*found = false; ok && row != NULL; ok = sql_next(&store->database, &row)) {
        *found |= ledger_rules_is_stateful(&store->rules, sql_number(row, 0));
    }
    return ok;
}

bool store_upgrade(ledger_store *store) {
    leaf_search search = {store, .keys = {.record_size = sizeof(stateful_key)},
                          .moved = {.record_size = sizeof(moved_account)}};
    bool in_blocks = false;
    const bool ok = schema_upgrade(&store->database, store->version) &&
                    has_stateful_key(store, &in_blocks) && (!in_blocks || search_blocks(&search)) &&
                    search_queue(&search);
    store->version = SCHEMA_VERSION;
    ledger_table_free(&search.keys);
    ledger_table_free(&search.moved);
    return ok;
}
