#include "ledger/store/schema.h"

#include "kit/report.h"

enum { APPLICATION_ID = 0x57744c67 }; /* "WtLg" */

/* SQLite keeps each statement as it was given, so none of these may ever be respelt. */
static const struct {
    unsigned since; /* the version; zero for one that others add, and that may be absent */
    const char *text;
} definitions[] = {
    {1, "CREATE TABLE blocks (height INTEGER PRIMARY KEY, header BLOB NOT NULL,"
        " body BLOB NOT NULL)"},
    {1, "CREATE TABLE transactions (height INTEGER, position INTEGER, id BLOB NOT NULL UNIQUE,"
        " terms BLOB NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (height, position))"
        " WITHOUT ROWID"},
    {1, "CREATE TABLE pending (turn INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE,"
        " terms BLOB NOT NULL, signer BLOB NOT NULL, bytes BLOB NOT NULL)"},
    {1, "CREATE INDEX pending_terms ON pending (turn, terms, signer)"},
    {1, "CREATE TABLE dropped (id BLOB NOT NULL UNIQUE, terms BLOB NOT NULL, size INTEGER NOT NULL,"
        " reason BLOB NOT NULL)"},
    {1, "CREATE TABLE named_keys (id BLOB NOT NULL UNIQUE, scheme INTEGER NOT NULL,"
        " bytes BLOB NOT NULL)"},
    {1, "CREATE TABLE accounts (number INTEGER PRIMARY KEY, address BLOB NOT NULL UNIQUE,"
        " key_id BLOB NOT NULL, balance INTEGER NOT NULL, nonce INTEGER NOT NULL)"},
    {1, "CREATE INDEX rekeyed_accounts ON accounts (key_id) WHERE key_id != address"},
    {1, "CREATE TABLE keys (id BLOB NOT NULL UNIQUE, scheme INTEGER NOT NULL,"
        " bytes BLOB NOT NULL)"},
    {1, "CREATE TABLE pages (level INTEGER, number INTEGER, children BLOB NOT NULL,"
        " PRIMARY KEY (level, number)) WITHOUT ROWID"},

    /* By the first 8 bytes of an address, which keeps the indexes small. */
    {2, "CREATE INDEX transactions_by_sender ON transactions (substr(terms, 35, 8))"},
    {2, "CREATE INDEX transactions_by_target ON transactions (substr(terms, 67, 8))"},
    {2, "CREATE TABLE leaves (key_id BLOB, leaf BLOB, id BLOB NOT NULL,"
        " PRIMARY KEY (key_id, leaf)) WITHOUT ROWID"},

    /* A node's, from replica.c. */
    {0, "CREATE TABLE replica (log BLOB NOT NULL, entries INTEGER NOT NULL,"
        " blocks INTEGER NOT NULL, last_entry BLOB NOT NULL, trouble BLOB NOT NULL)"},
    {0, "CREATE TABLE refused_entries (entry INTEGER PRIMARY KEY, block BLOB NOT NULL,"
        " reason BLOB NOT NULL)"},
    {0, "CREATE TABLE replica_history (cluster INTEGER NOT NULL, epoch INTEGER NOT NULL,"
        " term INTEGER NOT NULL, raft_index INTEGER NOT NULL, revision INTEGER NOT NULL,"
        " doubt BLOB NOT NULL)"},

    /* What SQLite's ANALYZE leaves. */
    {0, "CREATE TABLE sqlite_stat1(tbl,idx,stat)"},
    {0, "CREATE TABLE sqlite_stat4(tbl,idx,neq,nlt,ndlt,sample)"},
};

enum { DEFINITIONS = sizeof definitions / sizeof *definitions };

/* The indexes of UNIQUE columns have no text of their own. */
static bool compare_definitions(sql_database *database, unsigned version) {
    bool present[DEFINITIONS] = {false};
    sqlite3_stmt *row = NULL;
    bool ok = sql_first(database, &row,
                        "SELECT sql, type, name FROM sqlite_master WHERE sql NOTNULL", SQL_PLAIN);
    for (; ok && row != NULL; ok = sql_next(database, &row)) {
        size_t i = 0;
        while (i < DEFINITIONS && (definitions[i].since > version ||
                                   strcmp(definitions[i].text, sql_text(row, 0)) != 0)) {
            i++;
        }
        if (i == DEFINITIONS) {
            return app_fail("%s: the schema is not a ledger's: the %.20s '%.80s' was added or "
                            "changed, and Wattle runs no SQL of another's making. Undo that with "
                            "sqlite3, or import the blocks into a new folder",
                            database->name, sql_text(row, 1), sql_text(row, 2));
        }
        present[i] = true;
    }
    for (size_t i = 0; ok && i < DEFINITIONS; i++) {
        ok = present[i] || definitions[i].since == 0 || definitions[i].since > version ||
             app_fail("%s: the database is of version %u, but its schema lacks: %s", database->name,
                      version, definitions[i].text);
    }
    return ok;
}

bool schema_check(sql_database *database, unsigned *version) {
    uint64_t objects = 0;
    uint64_t application = 0;
    uint64_t stated = 0;
    *version = 0;
    if (!sql_count(database, &objects, "SELECT count(*) FROM sqlite_master", SQL_PLAIN) ||
        !sql_count(database, &application, "PRAGMA application_id", SQL_PLAIN) ||
        !sql_count(database, &stated, "PRAGMA user_version", SQL_PLAIN)) {
        return false;
    }
    if (objects == 0) {
        return true;
    }
    if (application != APPLICATION_ID) {
        return app_fail("%s: this is another program's database", database->name);
    }
    if (stated < 1 || stated > SCHEMA_VERSION) {
        return app_fail("%s: the database is of version %d, and this Wattle knows versions 1 to %d",
                        database->name, (int)stated, SCHEMA_VERSION);
    }
    *version = (unsigned)stated;
    return compare_definitions(database, *version);
}

bool schema_stamp(sql_database *database) {
    char text[80];
    (void)snprintf(text, sizeof text, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   APPLICATION_ID, SCHEMA_VERSION);
    return sql_script(database, text);
}

bool schema_upgrade(sql_database *database, unsigned version) {
    bool ok = schema_stamp(database);
    for (size_t i = 0; ok && i < DEFINITIONS; i++) {
        ok = definitions[i].since <= version || sql_script(database, definitions[i].text);
    }
    return ok;
}
