#include "ledger/store/store.h"

#include "kit/report.h"
#include "ledger/chain/genesis.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the file's header: "WtLg", and the version of the tables. */
#define APPLICATION_ID 1467239527
#define TABLES_VERSION 1
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

static const char tables[] =
    "PRAGMA application_id = " TEXT(APPLICATION_ID) "; PRAGMA user_version = " TEXT(
        TABLES_VERSION) ";"
                        "CREATE TABLE blocks (height INTEGER PRIMARY KEY, header BLOB NOT NULL, "
                        "body BLOB NOT NULL);"
                        "CREATE TABLE transactions (height INTEGER, position INTEGER, id BLOB NOT "
                        "NULL UNIQUE,"
                        " terms BLOB NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (height, "
                        "position)) WITHOUT ROWID;"
                        "CREATE TABLE pending (turn INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, "
                        "terms BLOB NOT NULL,"
                        " signer BLOB NOT NULL, bytes BLOB NOT NULL);"
                        "CREATE INDEX pending_terms ON pending (turn, terms, signer);"
                        "CREATE TABLE dropped (id BLOB NOT NULL UNIQUE, terms BLOB NOT NULL, size "
                        "INTEGER NOT NULL,"
                        " reason BLOB NOT NULL);"
                        "CREATE TABLE named_keys (id BLOB NOT NULL UNIQUE, scheme INTEGER NOT NULL,"
                        " bytes BLOB NOT NULL);";

/* A rollback journal rather than a write-ahead log: blocks are written once, and the ledger is one
 * file that can be read on a full or read-only disk. EXTRA syncs the journal's removal, which is
 * the commit. */
static const char settings[] = "PRAGMA synchronous = EXTRA; PRAGMA cache_size = -16384;";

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
    state_tables_attach(&store->tables, &store->database);
    return sql_open(&store->database, store->path, store->path + (*store->folder == '/' ? 0 : 2),
                    create) &&
           sql_script(&store->database, settings);
}

/* Within a transaction. */
static bool holds_ledger(ledger_store *store, bool *holds) {
    sql_database *database = &store->database;
    uint64_t objects = 0;
    uint64_t application = 0;
    uint64_t version = 0;
    if (!sql_count(database, &objects, "SELECT count(*) FROM sqlite_master", SQL_PLAIN) ||
        !sql_count(database, &application, "PRAGMA application_id", SQL_PLAIN) ||
        !sql_count(database, &version, "PRAGMA user_version", SQL_PLAIN)) {
        return false;
    }
    *holds = objects > 0;
    if (*holds && application != APPLICATION_ID) {
        return app_fail("%s: this is another program's database", database->name);
    }
    return !*holds || version == TABLES_VERSION ||
           app_fail("%s: the database is of version %d, and this Wattle knows only version %d",
                    database->name, (int)version, TABLES_VERSION);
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
    return connect_to(store, false) && sql_run(&store->database, "BEGIN", SQL_PLAIN) &&
           holds_ledger(store, exists);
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
    const bool ok = fd < 0 || fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP ||
                    app_fail("%s: cannot write: %s", folder, strerror(errno));
    if (fd >= 0) {
        (void)close(fd);
    }
    return ok;
}

bool store_create(ledger_store *store, bool *existed, const char *folder, const ledger_rules *rules,
                  const ledger_block *first) {
    if (!name_file(store, folder) || !make_folder(folder) || !connect_to(store, true) ||
        !sql_run(&store->database, "BEGIN IMMEDIATE", SQL_PLAIN) || !holds_ledger(store, existed)) {
        return false;
    }
    store->rules = *rules;
    return *existed || (sql_script(&store->database, tables) &&
                        state_tables_create(&store->database) && store_append(store, first));
}

/* Not the opening balances, which may be many. */
static bool load_start_of_first(ledger_store *store, ledger_list *bytes) {
    sql_database *database = &store->database;
    sqlite3_stmt *row = NULL;
    if (!sql_first(database, &row, "SELECT header FROM blocks WHERE height = 0", SQL_PLAIN)) {
        return false;
    }
    if (row == NULL) {
        return true;
    }
    const wattle_bytes header = sql_bytes(row, 0);
    sqlite3_blob *body = NULL;
    if (sqlite3_blob_open(database->connection, "main", "blocks", "body", 0, 0, &body) !=
        SQLITE_OK) {
        return sql_fail(database);
    }
    const int size = sqlite3_blob_bytes(body);
    const int len = size < LEDGER_MOST_RULES_BYTES ? size : LEDGER_MOST_RULES_BYTES;
    void *room = ledger_list_append(bytes, header.data, header.len, 1)
                     ? ledger_list_add(bytes, (size_t)len, 1)
                     : NULL;
    const bool ok =
        room != NULL && (sqlite3_blob_read(body, room, len, 0) == SQLITE_OK || sql_fail(database));
    (void)sqlite3_blob_close(body);
    return ok;
}

bool store_open(ledger_store *store, ledger_verdict *verdict, const char *folder) {
    bool exists = false;
    ledger_list bytes = {0};
    ledger_header header;
    bool ok =
        look_for_ledger(store, &exists, folder) &&
        (exists || app_fail("%s: no ledger is there; 'wattle ledger init' starts one", folder)) &&
        load_start_of_first(store, &bytes);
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
    if (!sql_run(database, use == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", SQL_PLAIN) ||
        !sql_first(database, &row, "SELECT height, header FROM blocks ORDER BY height DESC LIMIT 1",
                   SQL_PLAIN)) {
        return false;
    }
    ledger_header *head = &store->tables.state.head;
    ledger_reader from = ledger_reader_of(row != NULL ? sql_bytes(row, 1) : (wattle_bytes){0});
    return (ledger_header_decode(head, &from) && head->height == sql_number(row, 0)) ||
           app_fail("%s: the last block's header is damaged; 'wattle ledger verify' says where the "
                    "damage begins",
                    database->name);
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

static bool index_transactions(sql_database *database, const ledger_block *block) {
    const ledger_entry *entries = block->entries.items;
    bool ok = true;
    for (size_t i = 0; ok && i < block->entries.count; i++) {
        const wattle_bytes encoded = entries[i].transaction.encoded;
        ok = sql_run(database, "INSERT INTO transactions VALUES (?, ?, ?, ?, ?)",
                     SQL_WITH(SQL_NUMBER(block->header.height), SQL_NUMBER(i),
                              SQL_HASH(&entries[i].id), SQL_BYTES(encoded.data, LEDGER_TERMS_SIZE),
                              SQL_NUMBER(encoded.len)));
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
           index_transactions(&store->database, block) &&
           state_tables_apply(&store->tables, &block->header, &block->changes);
}

bool store_load_block(ledger_store *store, ledger_list *bytes, uint64_t height) {
    sqlite3_stmt *row = NULL;
    bytes->count = 0;
    bool ok = sql_first(&store->database, &row, "SELECT header, body FROM blocks WHERE height = ?",
                        SQL_WITH(SQL_NUMBER(height)));
    for (int column = 0; ok && row != NULL && column < 2; column++) {
        const wattle_bytes part = sql_bytes(row, column);
        ok = ledger_list_append(bytes, part.data, part.len, 1);
    }
    return ok;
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
