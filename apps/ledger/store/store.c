#include "ledger/store/store.h"

#include "kit/file.h"
#include "kit/report.h"
#include "ledger/chain/genesis.h"
#include "ledger/store/leaves.h"
#include "ledger/store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A rollback journal rather than a write-ahead log: blocks are written once, and the ledger is one
 * file that can be read on a full or read-only disk. EXTRA syncs the journal's removal, which is
 * the commit. */
static const char settings[] =
    "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_size = -16384;";

/* Addresses come in no order, so the index of a million opening accounts has to stay in memory. */
static const char opening_settings[] = "PRAGMA cache_size = -65536";

/* SQLite would take a name that begins with "file:" for a URI. */
static bool name_file(ledger_store *store, const char *folder) {
    *store = (ledger_store){.folder = folder};
    if (*folder == '\0') {
        return app_fail("the name of the ledger's folder is empty");
    }
    return snprintf(store->path, sizeof store->path, "%s%s/ledger.db", *folder == '/' ? "" : "./",
                    folder) < (int)sizeof store->path ||
           app_fail("%.60s...: %s", folder, strerror(ENAMETOOLONG));
}

static bool connect_to(ledger_store *store, bool create) {
    const char *name = store->path + (*store->folder == '/' ? 0 : 2);
    struct stat file;
    state_tables_attach(&store->tables, &store->database);
    return (stat(store->path, &file) != 0 || S_ISREG(file.st_mode) ||
            app_fail("%s: not a regular file, so no ledger's database", name)) &&
           sql_open(&store->database, store->path, name, create) &&
           sql_script(&store->database, settings);
}

bool store_begin_plain(ledger_store *store, store_use use) {
    return sql_run(&store->database, use == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", SQL_PLAIN) &&
           schema_check(&store->database, &store->version);
}

/* Leaves a transaction open if there is a ledger. */
static bool look_for_ledger(ledger_store *store, bool *exists, const char *folder) {
    *exists = false;
    if (!name_file(store, folder)) {
        return false;
    }
    struct stat file;
    if (stat(store->path, &file) != 0) {
        return errno == ENOENT ||
               app_fail("%s: %s; expected a ledger's folder", folder, strerror(errno));
    }
    const bool ok = connect_to(store, false) && store_begin_plain(store, STORE_READ);
    *exists = store->version != 0;
    return ok;
}

bool store_exists(bool *exists, const char *folder) {
    ledger_store store;
    const bool ok = look_for_ledger(&store, exists, folder);
    store_close(&store);
    return ok;
}

/* The folder's own name has to survive a loss of power too. */
static bool make_folder(const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return app_fail("%s: cannot make the folder: %s", folder, strerror(errno));
    }
    char parent[PATH_MAX];
    (void)snprintf(parent, sizeof parent, "%s/..", folder);
    const int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool ok =
        fd < 0 || sync_to_disk(fd) || app_fail("%s: cannot write: %s", folder, strerror(errno));
    if (fd >= 0) {
        (void)close(fd);
    }
    return ok;
}

bool store_create(ledger_store *store, bool *existed, const char *folder, const ledger_rules *rules,
                  const ledger_block *first) {
    if (!name_file(store, folder) || !make_folder(folder) || !connect_to(store, true) ||
        !sql_script(&store->database, opening_settings) || !store_begin_plain(store, STORE_WRITE)) {
        return false;
    }
    store->rules = *rules;
    *existed = store->version != 0;
    return *existed || (schema_upgrade(&store->database, 0) && store_append(store, first));
}

/* The header and up to `most` bytes of the body, which is not copied on the way. */
static bool load_block(ledger_store *store, ledger_list *bytes, uint64_t height, int most) {
    sql_database *database = &store->database;
    sqlite3_stmt *row = NULL;
    bytes->count = 0;
    if (!sql_first(database, &row, "SELECT header FROM blocks WHERE height = ?",
                   SQL_WITH(SQL_NUMBER(height)))) {
        return false;
    }
    if (row == NULL) {
        return true;
    }
    const wattle_bytes header = sql_bytes(row, 0);
    sqlite3_blob *body = NULL;
    if (sqlite3_blob_open(database->connection, "main", "blocks", "body", (sqlite3_int64)height, 0,
                          &body) != SQLITE_OK) {
        return sql_fail(database);
    }
    const int size = sqlite3_blob_bytes(body);
    const int len = size < most ? size : most;
    void *room = ledger_list_append(bytes, header.data, header.len, 1)
                     ? ledger_list_add(bytes, (size_t)len, 1)
                     : NULL;
    const bool ok =
        room != NULL && (sqlite3_blob_read(body, room, len, 0) == SQLITE_OK || sql_fail(database));
    (void)sqlite3_blob_close(body);
    return ok;
}

/* With its header, a body of that size is too large already. */
bool store_load_block(ledger_store *store, ledger_list *bytes, uint64_t height) {
    return load_block(store, bytes, height, LEDGER_MOST_BLOCK_BYTES);
}

bool store_open(ledger_store *store, ledger_verdict *verdict, const char *folder) {
    bool exists = false;
    ledger_list bytes = {0};
    ledger_header header;
    bool ok =
        look_for_ledger(store, &exists, folder) &&
        (exists || app_fail("%s: no ledger is there; 'wattle ledger init' starts one", folder)) &&
        load_block(store, &bytes, 0, LEDGER_MOST_RULES_BYTES);
    ledger_reader from = ledger_reader_of(ledger_list_bytes(&bytes));
    ok = ok && ledger_genesis_read_rules(&header, verdict, &store->rules, &from);
    ledger_list_free(&bytes);
    store_end(store);
    return ok;
}

void store_close(ledger_store *store) {
    store_end(store);
    sql_close(&store->database);
}

bool store_begin(ledger_store *store, store_use use) {
    sql_database *database = &store->database;
    sqlite3_stmt *row = NULL;
    if (!store_begin_plain(store, use) ||
        !sql_first(database, &row, "SELECT height, header FROM blocks ORDER BY height DESC LIMIT 1",
                   SQL_PLAIN)) {
        return false;
    }
    ledger_header *head = &store->tables.state.head;
    ledger_reader from = ledger_reader_of(row != NULL ? sql_bytes(row, 1) : (wattle_bytes){0});
    if (!ledger_header_decode(head, &from) || head->height != sql_number(row, 0)) {
        return app_fail("%s: the last block's header is damaged; 'wattle ledger verify' says where "
                        "the damage begins",
                        database->name);
    }
    return use == STORE_READ || store->version == SCHEMA_VERSION || store_upgrade(store);
}

/* Every commit changes the file's header, so the trial does too. */
bool store_begin_trial(ledger_store *store) {
    return sql_script(&store->database, "SAVEPOINT trial") && schema_stamp(&store->database);
}

bool store_end_trial(ledger_store *store) {
    return sql_flush(&store->database) &&
           sql_script(&store->database, "ROLLBACK TO trial; RELEASE trial");
}

bool store_commit(ledger_store *store) {
    const bool ok = sql_commit(&store->database);
    store_end(store);
    return ok;
}

void store_end(ledger_store *store) {
    sql_end(&store->database);
    state_tables_release(&store->tables);
}

void store_recover(ledger_store *store) {
    store_end(store);
    (void)store_begin_plain(store, STORE_READ);
    store_end(store);
}

static bool index_transactions(ledger_store *store, const ledger_block *block) {
    sql_database *database = &store->database;
    const ledger_entry *entries = block->entries.items;
    bool ok = true;
    for (size_t i = 0; ok && i < block->entries.count; i++) {
        const wattle_bytes encoded = entries[i].transaction.encoded;
        const used_leaves leaves = leaves_of_entry(&entries[i], &store->rules);
        ok = sql_run(database, "INSERT INTO transactions VALUES (?, ?, ?, ?, ?)",
                     SQL_WITH(SQL_NUMBER(block->header.height), SQL_NUMBER(i),
                              SQL_HASH(&entries[i].id), SQL_BYTES(encoded.data, LEDGER_TERMS_SIZE),
                              SQL_NUMBER(encoded.len))) &&
             leaves_note(database, &leaves, true);
    }
    const sql_values height = SQL_WITH(SQL_NUMBER(block->header.height));
    return ok &&
           sql_run(database,
                   "DELETE FROM pending WHERE id IN (SELECT id FROM transactions WHERE height = ?)",
                   height) &&
           sql_run(database,
                   "DELETE FROM dropped WHERE id IN (SELECT id FROM transactions WHERE height = ?)",
                   height);
}

bool store_append(ledger_store *store, const ledger_block *block) {
    const uint8_t *bytes = block->bytes.data;
    return sql_run(&store->database, "INSERT INTO blocks VALUES (?, ?, ?)",
                   SQL_WITH(SQL_NUMBER(block->header.height), SQL_BYTES(bytes, LEDGER_HEADER_SIZE),
                            SQL_BYTES(bytes + LEDGER_HEADER_SIZE,
                                      block->bytes.len - LEDGER_HEADER_SIZE))) &&
           index_transactions(store, block) &&
           state_tables_apply(&store->tables, &block->header, &block->changes);
}

bool store_find_key(ledger_store *store, ledger_identity *identity, const ledger_hash *id) {
    sqlite3_stmt *row = NULL;
    *identity = (ledger_identity){0};
    const bool ok =
        sql_first(&store->database, &row,
                  "SELECT scheme, bytes FROM keys WHERE id = ?1"
                  " UNION ALL SELECT scheme, bytes FROM named_keys WHERE id = ?1",
                  SQL_WITH(SQL_HASH(id))) &&
        (row == NULL ||
         ledger_identity_copy(identity, &(ledger_key){sql_number(row, 0), sql_bytes(row, 1)}));
    if (!ledger_same(&identity->id, id)) {
        ledger_identity_free(identity);
    }
    return ok;
}

bool store_has_shown_key(ledger_store *store, bool *shown, const ledger_hash *id) {
    uint64_t count = 0;
    const bool ok = sql_count(&store->database, &count, "SELECT count(*) FROM keys WHERE id = ?",
                              SQL_WITH(SQL_HASH(id)));
    *shown = count > 0;
    return ok;
}

bool store_remember_key(ledger_store *store, const ledger_identity *identity) {
    const ledger_key *key = &identity->key;
    return sql_run(&store->database,
                   "INSERT OR IGNORE INTO named_keys SELECT ?1, ?2, ?3"
                   " WHERE NOT EXISTS (SELECT 1 FROM keys WHERE id = ?1)",
                   SQL_WITH(SQL_HASH(&identity->id), SQL_NUMBER(key->scheme),
                            SQL_BYTES(key->bytes.data, key->bytes.len)));
}
