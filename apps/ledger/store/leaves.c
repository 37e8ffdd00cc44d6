#include "ledger/store/leaves.h"

#include "kit/report.h"

#define SQL_LEAF(leaf) SQL_HASH(&(leaf)->key_id), SQL_BYTES(&(leaf)->number, sizeof(wattle_count))

used_leaves leaves_of_entry(const ledger_entry *entry, const ledger_rules *rules) {
    const ledger_transaction *transaction = &entry->transaction;
    const ledger_hash *key_ids[LEDGER_ROLES] = {&entry->signer_id, &transaction->terms.target};
    const wattle_scheme schemes[LEDGER_ROLES] = {entry->signer.scheme,
                                                 transaction->keys[LEDGER_TARGET].scheme};
    used_leaves leaves = {.id = entry->id};
    for (size_t role = 0; role < ledger_signature_count(&transaction->terms); role++) {
        const wattle_bytes signature = transaction->signatures[role];
        used_leaf *leaf = &leaves.each[leaves.count];
        leaf->key_id = *key_ids[role];
        leaves.count += ledger_rules_is_stateful(rules, schemes[role]) &&
                        wattle_signature_leaf(&leaf->number, schemes[role], signature.data,
                                              signature.len) == WATTLE_OK;
    }
    return leaves;
}

bool leaves_note(sql_database *database, const used_leaves *leaves, bool is_sealed) {
    bool ok = true;
    for (size_t i = 0; ok && i < leaves->count; i++) {
        ok = sql_run(database,
                     is_sealed ? "INSERT OR REPLACE INTO leaves VALUES (?, ?, ?)"
                               : "INSERT OR IGNORE INTO leaves VALUES (?, ?, ?)",
                     SQL_WITH(SQL_LEAF(&leaves->each[i]), SQL_HASH(&leaves->id)));
    }
    return ok;
}

bool leaves_find(sql_database *database, bool *found, ledger_hash *id, const used_leaf *leaf) {
    sqlite3_stmt *row = NULL;
    const bool ok = sql_first(database, &row, "SELECT id FROM leaves WHERE key_id = ? AND leaf = ?",
                              SQL_WITH(SQL_LEAF(leaf)));
    *found = ok && row != NULL;
    if (*found) {
        *id = sql_hash(row, 0);
    }
    return ok;
}

bool leaves_judge(sql_database *database, ledger_verdict *verdict, const used_leaves *leaves) {
    for (const used_leaf *leaf = leaves->each; leaf < leaves->each + leaves->count; leaf++) {
        bool found = false;
        ledger_hash other;
        char number[WATTLE_COUNT_TEXT_SIZE];
        if (!leaves_find(database, &found, &other, leaf)) {
            return false;
        }
        if (found && !ledger_same(&other, &leaves->id)) {
            const ledger_hex text = ledger_hex_of(&other);
            if (!app_check(wattle_count_print(number, sizeof number, &leaf->number))) {
                return false;
            }
            ledger_refuse(verdict, LEDGER_REPEATED_LEAF,
                          "its key had already signed transaction %s with leaf %s", text.digits,
                          number);
        }
    }
    return true;
}

bool leaves_find_last(sql_database *database, bool *found, wattle_count *last,
                      const ledger_hash *key_id, const wattle_count *end) {
    const used_leaf bound = {*key_id, *end};
    sqlite3_stmt *row = NULL;
    const bool ok = sql_first(database, &row,
                              "SELECT leaf FROM leaves WHERE key_id = ? AND leaf < ?"
                              " ORDER BY leaf DESC LIMIT 1",
                              SQL_WITH(SQL_LEAF(&bound)));
    *found = ok && row != NULL;
    if (!*found) {
        return ok;
    }
    const wattle_bytes number = sql_bytes(row, 0);
    if (number.len != sizeof *last) {
        return app_fail("%s: the database is damaged: a leaf's number is malformed",
                        database->name);
    }
    memcpy(last, number.data, number.len);
    return true;
}
