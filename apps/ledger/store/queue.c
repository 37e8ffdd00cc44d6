#include "ledger/store/queue.h"

#include "kit/report.h"

bool queue_count(ledger_store *store, uint64_t *count) {
    return sql_count(&store->database, count, "SELECT count(*) FROM pending", SQL_PLAIN);
}

/* Sealing will refuse a transaction whose key is no longer the account's, so it takes no nonce. */
static bool foresee_row(ledger_changes *changes, sqlite3_stmt *row) {
    ledger_reader from = ledger_reader_of(sql_bytes(row, 0));
    const ledger_hash signed_by = sql_hash(row, 1);
    ledger_terms terms;
    ledger_touched *sender = NULL;
    if (ledger_terms_decode(&terms, &from) &&
        !ledger_changes_find(changes, &sender, &terms.sender)) {
        return false;
    }
    ledger_verdict verdict = {0};
    ledger_signer signer;
    return sender == NULL || !ledger_same(&sender->account.key_id, &signed_by) ||
           ledger_changes_apply(changes, &verdict, &signer, &terms);
}

bool queue_foresee(ledger_store *store, ledger_changes *changes) {
    sqlite3_stmt *row = NULL;
    ledger_changes_begin(changes, store_state(store));
    bool ok = sql_first(&store->database, &row,
                        "SELECT terms, signer FROM pending INDEXED BY pending_terms ORDER BY turn",
                        SQL_PLAIN);
    while (ok && row != NULL) {
        ok = foresee_row(changes, row) && sql_next(&store->database, &row);
    }
    return ok;
}

bool queue_accounts_of_key(ledger_store *store, ledger_list *addresses, ledger_changes *foreseen,
                           const ledger_hash *key_id) {
    /* First bring in those that have it now, which may or may not keep it. */
    sqlite3_stmt *row = NULL;
    ledger_touched *found = NULL;
    bool ok = ledger_changes_find(foreseen, &found, key_id) &&
              sql_first(&store->database, &row,
                        "SELECT address FROM accounts WHERE key_id = ? AND key_id != address",
                        SQL_WITH(SQL_HASH(key_id)));
    while (ok && row != NULL) {
        const ledger_hash address = sql_hash(row, 0);
        ok = ledger_changes_find(foreseen, &found, &address) && sql_next(&store->database, &row);
    }
    const ledger_touched *touched = foreseen->accounts.records.items;
    for (size_t i = 0; ok && i < foreseen->accounts.records.count; i++) {
        ok = !ledger_same(&touched[i].account.key_id, key_id) ||
             ledger_list_append(addresses, &touched[i].account.address, 1, sizeof(ledger_hash));
    }
    return ok;
}

bool queue_add(ledger_store *store, const ledger_hash *id, const ledger_hash *signer,
               wattle_bytes encoded) {
    return sql_run(&store->database,
                   "INSERT OR REPLACE INTO pending (id, terms, signer, bytes) VALUES (?, ?, ?, ?)",
                   SQL_WITH(SQL_HASH(id), SQL_BYTES(encoded.data, LEDGER_TERMS_SIZE),
                            SQL_HASH(signer), SQL_BYTES(encoded.data, encoded.len))) &&
           sql_run(&store->database, "DELETE FROM dropped WHERE id = ?", SQL_WITH(SQL_HASH(id)));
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

bool queue_propose(ledger_store *store, queue_proposal *proposal, ledger_validator *validator,
                   uint64_t most) {
    waiting loaded = {0};
    ledger_list verdicts = {0};
    size_t judged = 0;
    proposal->refusals.count = 0;
    bool ok = load_waiting(store, &loaded, &proposal->bytes, most) &&
              ledger_list_reserve(&verdicts, loaded.ids.count, sizeof(ledger_verdict)) &&
              ledger_block_build(&proposal->block, verdicts.items, &judged, validator,
                                 store_state(store), loaded.encoded.items, loaded.encoded.count);
    for (size_t i = 0; ok && i < judged && i < loaded.ids.count; i++) {
        ledger_verdict *verdict = (ledger_verdict *)verdicts.items + i;
        ok = ledger_is_valid(verdict) ||
             drop(store, proposal, verdict, (const ledger_hash *)loaded.ids.items + i);
    }
    ledger_list_free(&verdicts);
    ledger_list_free(&loaded.ids);
    ledger_list_free(&loaded.encoded);
    return ok;
}

void queue_proposal_free(queue_proposal *proposal) {
    ledger_block_free(&proposal->block);
    ledger_list_free(&proposal->refusals);
    ledger_list_free(&proposal->bytes);
}

const char *queue_advice_on_drop(const char *reason) {
    return strcmp(reason, ledger_reason_name(LEDGER_REPLAYED_NONCE)) == 0
               ? "; the account was also used through another node or copy. This transaction "
                 "had no effect and never will, so send it again if it is still wanted"
               : "";
}

void queue_warn_of_drop(const ledger_verdict *refusal) {
    const ledger_hex id = ledger_hex_of(&refusal->id);
    const char *reason = ledger_reason_name(refusal->reason);
    app_warn("dropped transaction %s: %s: %s%s", id.digits, reason, refusal->detail,
             queue_advice_on_drop(reason));
}
