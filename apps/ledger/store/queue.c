#include "ledger/store/queue.h"

#include "kit/report.h"
#include "ledger/store/leaves.h"

bool queue_count(ledger_store *store, uint64_t *count) {
    return sql_count(&store->database, count, "SELECT count(*) FROM pending", SQL_PLAIN);
}

/* The moves to one key form a chain. Places count from 1, and zero ends it. */
typedef struct move {
    ledger_hash address;
    size_t earlier;
} move;

typedef struct last_move {
    ledger_hash key_id;
    size_t place;
} last_move;

static bool note_move(queue_forecast *forecast, const ledger_terms *terms) {
    last_move *last = ledger_table_put(&forecast->last_moves, &terms->target);
    if (last == NULL || !ledger_list_append(&forecast->moves, &(move){terms->sender, last->place},
                                            1, sizeof(move))) {
        return false;
    }
    last->place = forecast->moves.count;
    return true;
}

/* Sealing will refuse a transaction whose key is no longer the account's, so it takes no nonce. */
static bool foresee_row(queue_forecast *forecast, sqlite3_stmt *row) {
    ledger_reader from = ledger_reader_of(sql_bytes(row, 0));
    const ledger_hash signed_by = sql_hash(row, 1);
    ledger_terms terms;
    ledger_touched *sender = NULL;
    if (ledger_terms_decode(&terms, &from) &&
        !ledger_changes_find(&forecast->changes, &sender, &terms.sender)) {
        return false;
    }
    ledger_verdict verdict = {0};
    ledger_signer signer;
    return sender == NULL || !ledger_same(&sender->account.key_id, &signed_by) ||
           (ledger_changes_apply(&forecast->changes, &verdict, &signer, &terms) &&
            (terms.kind != LEDGER_REKEY || note_move(forecast, &terms)));
}

bool queue_foresee(ledger_store *store, queue_forecast *forecast) {
    sqlite3_stmt *row = NULL;
    ledger_changes_begin(&forecast->changes, store_state(store));
    forecast->last_moves.record_size = sizeof(last_move);
    bool ok = sql_first(&store->database, &row,
                        "SELECT terms, signer FROM pending INDEXED BY pending_terms ORDER BY turn",
                        SQL_PLAIN);
    while (ok && row != NULL) {
        ok = foresee_row(forecast, row) && sql_next(&store->database, &row);
    }
    return ok;
}

typedef struct key_search {
    queue_forecast *forecast;
    const ledger_hash *key_id;
    ledger_list *addresses;
    size_t first; /* of those that this search has added */
} key_search;

static bool consider(key_search *search, const ledger_hash *address) {
    ledger_touched *found = NULL;
    if (!ledger_changes_find(&search->forecast->changes, &found, address)) {
        return false;
    }
    bool is_new = found != NULL && ledger_same(&found->account.key_id, search->key_id);
    for (size_t i = search->first; is_new && i < search->addresses->count; i++) {
        is_new = !ledger_same((const ledger_hash *)search->addresses->items + i, address);
    }
    return !is_new || ledger_list_append(search->addresses, address, 1, sizeof *address);
}

/* An account has a key from its start, from a sealed move or from a queued one. */
bool queue_accounts_of_key(ledger_store *store, ledger_list *addresses, queue_forecast *forecast,
                           const ledger_hash *key_id) {
    key_search search = {forecast, key_id, addresses, addresses->count};
    sqlite3_stmt *row = NULL;
    bool ok = consider(&search, key_id) &&
              sql_first(&store->database, &row,
                        "SELECT address FROM accounts WHERE key_id = ? AND key_id != address",
                        SQL_WITH(SQL_HASH(key_id)));
    while (ok && row != NULL) {
        const ledger_hash address = sql_hash(row, 0);
        ok = consider(&search, &address) && sql_next(&store->database, &row);
    }
    const last_move *last = ledger_table_find(&forecast->last_moves, key_id);
    const move *moves = forecast->moves.items;
    for (size_t place = last != NULL ? last->place : 0; ok && place != 0;
         place = moves[place - 1].earlier) {
        ok = consider(&search, &moves[place - 1].address);
    }
    return ok;
}

void queue_forecast_free(queue_forecast *forecast) {
    ledger_changes_free(&forecast->changes);
    ledger_list_free(&forecast->moves);
    ledger_table_free(&forecast->last_moves);
}

bool queue_add(ledger_store *store, const ledger_entry *entry) {
    sql_database *database = &store->database;
    const wattle_bytes encoded = entry->transaction.encoded;
    const used_leaves leaves = leaves_of_entry(entry, &store->rules);
    return sql_run(database,
                   "INSERT OR REPLACE INTO pending (id, terms, signer, bytes) VALUES (?, ?, ?, ?)",
                   SQL_WITH(SQL_HASH(&entry->id), SQL_BYTES(encoded.data, LEDGER_TERMS_SIZE),
                            SQL_HASH(&entry->signer_id), SQL_BYTES(encoded.data, encoded.len))) &&
           sql_run(database, "DELETE FROM dropped WHERE id = ?", SQL_WITH(SQL_HASH(&entry->id))) &&
           leaves_note(database, &leaves, false);
}

typedef struct waiting {
    ledger_list ids;
    ledger_list encoded; /* wattle_bytes */
} waiting;

static bool load_waiting(ledger_store *store, waiting *loaded, ledger_list *bytes, uint64_t most) {
    sqlite3_stmt *row = NULL;
    bytes->count = 0;
    bool ok =
        sql_first(&store->database, &row, "SELECT id, bytes FROM pending ORDER BY turn LIMIT ?",
                  SQL_WITH(SQL_NUMBER(most)));
    while (ok && row != NULL && bytes->count < LEDGER_MOST_BLOCK_BYTES) {
        const ledger_hash id = sql_hash(row, 0);
        const wattle_bytes encoded = sql_bytes(row, 1);
        ok = ledger_list_append(&loaded->ids, &id, 1, sizeof id) &&
             ledger_list_append(&loaded->encoded, &encoded, 1, sizeof encoded) &&
             ledger_list_append(bytes, encoded.data, encoded.len, 1) &&
             sql_next(&store->database, &row);
    }
    if (ok) {
        ledger_point_into(loaded->encoded.items, loaded->encoded.count, bytes);
    }
    return ok;
}

static bool drop(ledger_store *store, queue_proposal *proposal, ledger_verdict *verdict,
                 const ledger_hash *id) {
    const char *reason = ledger_reason_name(verdict->reason);
    verdict->has_id = true;
    verdict->id = *id;
    return sql_run(&store->database,
                   "INSERT OR REPLACE INTO dropped"
                   " SELECT id, terms, length(bytes), ? FROM pending WHERE id = ?",
                   SQL_WITH(SQL_BYTES(reason, strlen(reason)), SQL_HASH(id))) &&
           sql_run(&store->database, "DELETE FROM pending WHERE id = ?", SQL_WITH(SQL_HASH(id))) &&
           ledger_list_append(&proposal->refusals, verdict, 1, sizeof *verdict);
}

static bool drop_repeated_leaves(ledger_store *store, queue_proposal *proposal, bool *dropped,
                                 const ledger_list *ids) {
    const ledger_entry *entries = proposal->block.entries.items;
    bool ok = true;
    for (size_t i = 0; ok && i < proposal->block.entries.count && entries[i].origin < ids->count;
         i++) {
        const ledger_hash *id = (const ledger_hash *)ids->items + entries[i].origin;
        ledger_verdict verdict = {0};
        const used_leaves leaves = leaves_of_entry(&entries[i], &store->rules);
        ok = leaves_judge(&store->database, &verdict, &leaves) &&
             (ledger_is_valid(&verdict) || drop(store, proposal, &verdict, id));
        *dropped |= !ledger_is_valid(&verdict);
    }
    return ok;
}

/* `again` says that the block holds a transaction that was dropped after all. */
static bool build(ledger_store *store, queue_proposal *proposal, bool *again,
                  ledger_validator *validator, uint64_t most) {
    waiting loaded = {0};
    ledger_list verdicts = {0};
    size_t judged = 0;
    *again = false;
    bool ok = load_waiting(store, &loaded, &proposal->bytes, most) &&
              ledger_list_reserve(&verdicts, loaded.ids.count, sizeof(ledger_verdict)) &&
              ledger_block_build(&proposal->block, verdicts.items, &judged, validator,
                                 store_state(store), loaded.encoded.items, loaded.encoded.count) &&
              drop_repeated_leaves(store, proposal, again, &loaded.ids);
    for (size_t i = 0; ok && !*again && i < judged && i < loaded.ids.count; i++) {
        ledger_verdict *verdict = (ledger_verdict *)verdicts.items + i;
        ok = ledger_is_valid(verdict) ||
             drop(store, proposal, verdict, (const ledger_hash *)loaded.ids.items + i);
    }
    ledger_list_free(&verdicts);
    ledger_list_free(&loaded.ids);
    ledger_list_free(&loaded.encoded);
    return ok;
}

bool queue_propose(ledger_store *store, queue_proposal *proposal, ledger_validator *validator,
                   uint64_t most) {
    bool ok = true;
    proposal->refusals.count = 0;
    for (bool again = true; ok && again;) {
        ok = build(store, proposal, &again, validator, most);
    }
    return ok;
}

void queue_proposal_free(queue_proposal *proposal) {
    ledger_block_free(&proposal->block);
    ledger_list_free(&proposal->refusals);
    ledger_list_free(&proposal->bytes);
}

const char *queue_advice_on_drop(const char *reason) {
    if (strcmp(reason, ledger_reason_name(LEDGER_REPLAYED_NONCE)) == 0) {
        return "; the account was also used through another node or copy. This transaction had no "
               "effect and never will, so send it again if it is still wanted";
    }
    return strcmp(reason, ledger_reason_name(LEDGER_REPEATED_LEAF)) == 0
               ? "; a copy of the wallet has signed too. This transaction had no effect; move the "
                 "account to a new key with 'wattle ledger rekey'"
               : "";
}

void queue_warn_of_drop(const ledger_verdict *refusal) {
    const ledger_hex id = ledger_hex_of(&refusal->id);
    const char *reason = ledger_reason_name(refusal->reason);
    app_warn("dropped transaction %s: %s: %s%s", id.digits, reason, refusal->detail,
             queue_advice_on_drop(reason));
}
