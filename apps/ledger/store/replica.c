#include "ledger/store/replica.h"

#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define SQL_TEXT(text) SQL_BYTES(text, strlen(text))

static const char tables[] =
    "CREATE TABLE replica (log BLOB NOT NULL, entries INTEGER NOT NULL, blocks INTEGER NOT NULL,"
    " last_entry BLOB NOT NULL, trouble BLOB NOT NULL);"
    "CREATE TABLE refused_entries (entry INTEGER PRIMARY KEY, block BLOB NOT NULL,"
    " reason BLOB NOT NULL);";

/* Apart from those, since folders of release 0.1.0 lack it, and it outlasts leaving. */
static const char history_table[] =
    "CREATE TABLE replica_history (cluster INTEGER NOT NULL, epoch INTEGER NOT NULL,"
    " term INTEGER NOT NULL, raft_index INTEGER NOT NULL, revision INTEGER NOT NULL,"
    " doubt BLOB NOT NULL)";

static void copy_text(char *text, size_t size, wattle_bytes bytes) {
    *ledger_put_bytes((uint8_t *)text, bytes.data, bytes.len < size ? bytes.len : size - 1) = 0;
}

bool replica_read(ledger_store *store, replica *found) {
    sql_database *database = &store->database;
    sqlite3_stmt *row = NULL;
    uint64_t joined = 0;
    *found = (replica){0};
    const bool ok =
        sql_count(database, &joined, "SELECT count(*) FROM sqlite_master WHERE name = 'replica'",
                  SQL_PLAIN) &&
        (joined == 0 || sql_first(database, &row,
                                  "SELECT log, entries, blocks, last_entry, trouble,"
                                  " (SELECT count(*) FROM refused_entries) FROM replica",
                                  SQL_PLAIN));
    if (ok && row != NULL) {
        copy_text(found->log, sizeof found->log, sql_bytes(row, 0));
        found->place = (replica_place){sql_number(row, 1), sql_number(row, 2), sql_hash(row, 3)};
        copy_text(found->trouble, sizeof found->trouble, sql_bytes(row, 4));
        found->refused_entries = sql_number(row, 5);
        (void)sqlite3_reset(row);
    }
    return ok;
}

bool replica_join(ledger_store *store, const char *log) {
    return sql_script(&store->database, tables) &&
           sql_run(&store->database, "INSERT INTO replica VALUES (?, 0, 0, x'', x'')",
                   SQL_WITH(SQL_TEXT(log)));
}

bool replica_leave(ledger_store *store) {
    /* SQLite drops no table while a statement rests on a row. */
    for (sqlite3_stmt *each = sqlite3_next_stmt(store->database.connection, NULL); each != NULL;
         each = sqlite3_next_stmt(store->database.connection, each)) {
        (void)sqlite3_reset(each);
    }
    return sql_script(&store->database, "DROP TABLE replica; DROP TABLE refused_entries;") &&
           replica_write_history(store, &(replica_history){0});
}

bool replica_rewind(ledger_store *store) {
    return replica_advance(store, &(replica_place){0}) &&
           sql_run(&store->database, "DELETE FROM refused_entries", SQL_PLAIN);
}

static bool has_history_table(ledger_store *store, bool *has) {
    uint64_t count = 0;
    const bool ok =
        sql_count(&store->database, &count,
                  "SELECT count(*) FROM sqlite_master WHERE name = 'replica_history'", SQL_PLAIN);
    *has = count > 0;
    return ok;
}

bool replica_read_history(ledger_store *store, replica_history *history) {
    sqlite3_stmt *row = NULL;
    bool has = false;
    *history = (replica_history){0};
    const bool ok = has_history_table(store, &has) &&
                    (!has || sql_first(&store->database, &row,
                                       "SELECT cluster, epoch, term, raft_index, revision, doubt"
                                       " FROM replica_history",
                                       SQL_PLAIN));
    if (ok && row != NULL) {
        *history = (replica_history){.cluster = sql_number(row, 0),
                                     .epoch = sql_number(row, 1),
                                     .term = sql_number(row, 2),
                                     .raft_index = sql_number(row, 3),
                                     .revision = sql_number(row, 4)};
        copy_text(history->doubt, sizeof history->doubt, sql_bytes(row, 5));
        history->accepts_any = history->cluster == 0 && history->doubt[0] == '\0';
        (void)sqlite3_reset(row);
    }
    return ok;
}

bool replica_write_history(ledger_store *store, const replica_history *history) {
    bool has = false;
    return has_history_table(store, &has) && (has || sql_script(&store->database, history_table)) &&
           sql_run(&store->database,
                   "REPLACE INTO replica_history (rowid, cluster, epoch, term, raft_index,"
                   " revision, doubt) VALUES (1, ?, ?, ?, ?, ?, ?)",
                   SQL_WITH(SQL_NUMBER(history->cluster), SQL_NUMBER(history->epoch),
                            SQL_NUMBER(history->term), SQL_NUMBER(history->raft_index),
                            SQL_NUMBER(history->revision), SQL_TEXT(history->doubt)));
}

bool replica_advance(ledger_store *store, const replica_place *place) {
    return sql_run(&store->database, "UPDATE replica SET entries = ?, blocks = ?, last_entry = ?",
                   SQL_WITH(SQL_NUMBER(place->entries), SQL_NUMBER(place->blocks),
                            SQL_HASH(&place->last_entry)));
}

bool replica_note_trouble(ledger_store *store, const char *trouble) {
    return sql_run(&store->database, "UPDATE replica SET trouble = ?1 WHERE trouble != ?1",
                   SQL_WITH(SQL_TEXT(trouble)));
}

bool replica_note_refusal(ledger_store *store, uint64_t entry, const ledger_hash *block,
                          const char *reason) {
    return sql_run(&store->database, "INSERT INTO refused_entries VALUES (?, ?, ?)",
                   SQL_WITH(SQL_NUMBER(entry), SQL_HASH(block), SQL_TEXT(reason)));
}

bool replica_has_refused(ledger_store *store, bool *refused, const ledger_hash *block,
                         const char *reason) {
    uint64_t count = 0;
    const bool ok =
        block == NULL
            ? sql_count(&store->database, &count,
                        "SELECT count(*) FROM refused_entries WHERE reason = ?",
                        SQL_WITH(SQL_TEXT(reason)))
            : sql_count(&store->database, &count,
                        "SELECT count(*) FROM refused_entries WHERE block = ? AND reason = ?",
                        SQL_WITH(SQL_HASH(block), SQL_TEXT(reason)));
    *refused = count > 0;
    return ok;
}

bool replica_allows_local_block(ledger_store *store) {
    replica found;
    return replica_read(store, &found) &&
           (found.log[0] == '\0' ||
            app_fail("%s follows the log '%s' in etcd, and a block from anywhere else would fork "
                     "it; its node adds the blocks, until 'wattle ledger node --leave'",
                     store->folder, found.log));
}

static int open_lock(const char *folder, int flags) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/node.lock", folder) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    return open(path, flags | O_CLOEXEC, 0666);
}

bool replica_lock(const char *folder) {
    const int fd = open_lock(folder, O_RDWR | O_CREAT);
    if (fd >= 0 && fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        return true;
    }
    const int error = errno;
    if (fd >= 0) {
        (void)close(fd);
    }
    return fd >= 0 && (error == EAGAIN || error == EACCES)
               ? app_fail("%s: a node is running on this folder", folder)
               : app_fail("%s/node.lock: cannot lock: %s", folder, strerror(error));
}

bool replica_is_locked(const char *folder) {
    const int fd = open_lock(folder, O_RDONLY);
    struct flock held = {.l_type = F_RDLCK};
    const bool locked = fd >= 0 && fcntl(fd, F_GETLK, &held) == 0 && held.l_type != F_UNLCK;
    if (fd >= 0) {
        (void)close(fd);
    }
    return locked;
}
