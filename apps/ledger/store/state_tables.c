#include "ledger/store/state_tables.h"

#include "kit/report.h"
#include "ledger/chain/tree.h"

ledger_account account_of_row(sqlite3_stmt *row) {
    return (ledger_account){sql_hash(row, 0), sql_hash(row, 1), sql_number(row, 2),
                            sql_number(row, 3), sql_number(row, 4)};
}

static bool damaged(const state_tables *tables, const char *what) {
    return app_fail("%s: the database is damaged: %s; 'wattle ledger export' saves its blocks, and "
                    "'import' makes a new ledger of them",
                    tables->database->name, what);
}

static bool read_page(state_tables *tables, ledger_page *page) {
    sqlite3_stmt *row = NULL;
    if (!sql_first(tables->database, &row,
                   "SELECT children FROM pages WHERE level = ? AND number = ?",
                   SQL_WITH(SQL_NUMBER(page->level), SQL_NUMBER(page->index)))) {
        return false;
    }
    const wattle_bytes children = row != NULL ? sql_bytes(row, 0) : (wattle_bytes){0};
    if (children.len == 0 || children.len > sizeof page->children) {
        return damaged(tables, "a part of the accounts' tree is missing");
    }
    memcpy(page->children, children.data, children.len);
    page->count = (unsigned)(children.len / LEDGER_HASH_SIZE);
    return true;
}

/* `parent` is the page above it, which has been proven, or NULL for the root's own page. */
static bool prove_page(state_tables *tables, ledger_page *page, const ledger_page *parent) {
    const ledger_hash name = ledger_page_name(page);
    ledger_named_page *kept = ledger_table_find(&tables->proven_pages, &name);
    if (kept != NULL) {
        *page = kept->page;
        return true;
    }
    if (!read_page(tables, page)) {
        return false;
    }
    const ledger_hash found = parent != NULL ? ledger_page_hash(page) : page->children[0];
    if (!ledger_same(&found, parent != NULL ? &parent->children[page->index % LEDGER_FANOUT]
                                            : &tables->state.head.state_root)) {
        return damaged(tables, "the accounts' tree is not the one that the last block commits to");
    }
    if ((kept = ledger_table_put(&tables->proven_pages, &name)) != NULL) {
        kept->page = *page;
    }
    return kept != NULL;
}

/* From the root down. */
static bool load_page(void *keeper, ledger_page *page) {
    state_tables *tables = keeper;
    if (tables->is_trusted) {
        return read_page(tables, page);
    }
    ledger_page parent = {.level = ledger_tree_top(tables->state.head.account_count)};
    bool ok = prove_page(tables, &parent, NULL);
    while (ok && parent.level > page->level) {
        ledger_page child = {.level = parent.level - 1, .index = page->index};
        for (unsigned level = page->level; level < child.level; level++) {
            child.index /= LEDGER_FANOUT;
        }
        ok = prove_page(tables, &child, &parent);
        parent = child;
    }
    *page = parent;
    return ok;
}

static bool prove_account(state_tables *tables, const ledger_account *account) {
    const ledger_hash leaf = ledger_account_leaf(account);
    ledger_page page = {.index = account->number / LEDGER_FANOUT};
    return load_page(tables, &page) &&
           (ledger_same(&leaf, &page.children[account->number % LEDGER_FANOUT]) ||
            damaged(tables, "an account is not as the last block left it"));
}

static bool find_account(void *keeper, ledger_account *account, bool *found,
                         const ledger_hash *address) {
    state_tables *tables = keeper;
    sqlite3_stmt *row = NULL;
    if (!sql_first(tables->database, &row,
                   "SELECT " ACCOUNT_COLUMNS " FROM accounts WHERE address = ?",
                   SQL_WITH(SQL_HASH(address)))) {
        return false;
    }
    *found = row != NULL;
    if (row == NULL) {
        return true;
    }
    *account = account_of_row(row);
    if (account->number >= tables->state.head.account_count ||
        !ledger_same(&account->address, address)) {
        return damaged(tables, "it has an account that the chain lacks");
    }
    return tables->is_trusted || prove_account(tables, account);
}

static bool load_key(void *keeper, ledger_key *key, const ledger_hash *id) {
    state_tables *tables = keeper;
    sqlite3_stmt *row = NULL;
    if (!sql_first(tables->database, &row, "SELECT scheme, bytes FROM keys WHERE id = ?",
                   SQL_WITH(SQL_HASH(id)))) {
        return false;
    }
    if (row == NULL) {
        return damaged(tables, "an account's key is missing");
    }
    ledger_identity *lent = ledger_list_add(&tables->lent_keys, 1, sizeof *lent);
    if (lent == NULL ||
        !ledger_identity_copy(lent, &(ledger_key){sql_number(row, 0), sql_bytes(row, 1)})) {
        return false;
    }
    *key = lent->key;
    return ledger_same(&lent->id, id) || damaged(tables, "an account's key has changed");
}

void state_tables_attach(state_tables *tables, sql_database *database) {
    *tables = (state_tables){.state = {.keeper = tables,
                                       .find_account = find_account,
                                       .load_key = load_key,
                                       .load_page = load_page},
                             .database = database,
                             .proven_pages = {.record_size = sizeof(ledger_named_page)}};
}

void state_tables_release(state_tables *tables) {
    ledger_identities_free(&tables->lent_keys);
    ledger_table_free(&tables->proven_pages);
}

static bool save_account(sql_database *database, const ledger_account *account, bool is_new) {
    const sql_value values[] = {SQL_NUMBER(account->number), SQL_HASH(&account->key_id),
                                SQL_NUMBER(account->balance), SQL_NUMBER(account->nonce),
                                SQL_HASH(&account->address)};
    return is_new ? sql_run(database,
                            "INSERT INTO accounts (number, key_id, balance, nonce, address)"
                            " VALUES (?, ?, ?, ?, ?)",
                            (sql_values){values, 5})
                  : sql_run(database,
                            "UPDATE accounts SET key_id = ?2, balance = ?3, nonce = ?4"
                            " WHERE number = ?1",
                            (sql_values){values, 4});
}

bool state_tables_apply(state_tables *tables, const ledger_header *header,
                        const ledger_changes *changes) {
    sql_database *database = tables->database;
    const ledger_shown_key *keys = changes->keys.items;
    const ledger_page *pages = changes->pages.items;
    bool ok = true;
    for (size_t i = 0; ok && i < ledger_changes_count(changes); i++) {
        const ledger_account account = ledger_changes_account(changes, i);
        ok = save_account(database, &account, account.number >= tables->state.head.account_count);
    }
    for (size_t i = 0; ok && i < changes->keys.count; i++) {
        const ledger_key *key = &keys[i].key;
        ok = sql_run(database, "INSERT OR IGNORE INTO keys VALUES (?, ?, ?)",
                     SQL_WITH(SQL_HASH(&keys[i].id), SQL_NUMBER(key->scheme),
                              SQL_BYTES(key->bytes.data, key->bytes.len)));
    }
    for (size_t i = 0; ok && i < changes->pages.count; i++) {
        ok = sql_run(database, "INSERT OR REPLACE INTO pages VALUES (?, ?, ?)",
                     SQL_WITH(SQL_NUMBER(pages[i].level), SQL_NUMBER(pages[i].index),
                              SQL_BYTES(pages[i].children, pages[i].count * sizeof(ledger_hash))));
    }
    tables->state.head = *header;
    state_tables_release(tables);
    return ok;
}

static bool same_row(sqlite3_stmt *a, sqlite3_stmt *b) {
    bool same = true;
    for (int column = 0; same && column < sqlite3_column_count(a); column++) {
        const int type = sqlite3_column_type(a, column);
        same = type == sqlite3_column_type(b, column);
        if (type == SQLITE_INTEGER) {
            same = same && sql_number(a, column) == sql_number(b, column);
            continue;
        }
        const wattle_bytes first = sql_bytes(a, column);
        const wattle_bytes second = sql_bytes(b, column);
        same = same && first.len == second.len &&
               (first.len == 0 || memcmp(first.data, second.data, first.len) == 0);
    }
    return same;
}

bool state_tables_compare(const char **differing, state_tables *a, state_tables *b) {
    /* Look-ups go through the indexes, so those are compared too. Reading the accounts' rows in the
     * order of their index would jump about the file, so the two are read apart. */
    static const char *const tables[][2] = {
        {"accounts", "SELECT " ACCOUNT_COLUMNS " FROM accounts ORDER BY number"},
        {"accounts", "SELECT address, number FROM accounts ORDER BY address"},
        {"keys", "SELECT id, scheme, bytes FROM keys ORDER BY id"},
        {"pages", "SELECT level, number, children FROM pages ORDER BY level, number"}};
    bool ok = true;
    *differing = NULL;
    for (size_t i = 0; ok && *differing == NULL && i < sizeof tables / sizeof *tables; i++) {
        sqlite3_stmt *first = NULL;
        sqlite3_stmt *second = NULL;
        ok = sql_first(a->database, &first, tables[i][1], SQL_PLAIN) &&
             sql_first(b->database, &second, tables[i][1], SQL_PLAIN);
        while (ok && first != NULL && second != NULL && same_row(first, second)) {
            ok = sql_next(a->database, &first) && sql_next(b->database, &second);
        }
        *differing = first != NULL || second != NULL ? tables[i][0] : NULL;
    }
    return ok;
}
