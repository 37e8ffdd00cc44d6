#include "ledger/store/sql.h"

#include "kit/clock.h"
#include "kit/report.h"

#include <errno.h>

typedef struct prepared {
    const char *text;
    sqlite3_stmt *statement;
} prepared;

static bool report(sql_database *database, int code, const char *message) {
    if (code == SQLITE_BUSY) {
        return app_fail("%s: another command has held the ledger for %d minutes; try again later",
                        database->name, SQL_MOST_WAIT_SECONDS / 60);
    }
    if (code == SQLITE_FULL) {
        return app_fail("%s: cannot write: %s", database->name, strerror(ENOSPC));
    }
    const int error = code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                          ? sqlite3_system_errno(database->connection)
                          : 0;
    return app_fail("%s: %s%s%s", database->name, message, error != 0 ? ": " : "",
                    error != 0 ? strerror(error) : "");
}

bool sql_fail(sql_database *database) {
    return report(database, sqlite3_errcode(database->connection) & 0xff,
                  sqlite3_errmsg(database->connection));
}

/* Short pauses, or a writer that goes from block to block would keep the others out. */
static int wait_for_turn(void *state, int attempts) {
    enum { PAUSE_MILLISECONDS = 2, QUIET_SECONDS = 2 };
    sql_database *database = state;
    const double now = (double)app_now_ns() / 1e9;
    if (attempts == 0) {
        database->waiting_since = now;
    }
    if (now - database->waiting_since > QUIET_SECONDS && !database->told_of_waiting) {
        database->told_of_waiting = true;
        app_note("%s: waiting for another command to finish", database->name);
    }
    (void)sqlite3_sleep(PAUSE_MILLISECONDS);
    return now - database->waiting_since < SQL_MOST_WAIT_SECONDS;
}

bool sql_open(sql_database *database, const char *path, const char *name, bool create) {
    enum { MOST_STATEMENT_BYTES = 4096, ROW_OVERHEAD = 1024 };
    *database = (sql_database){.name = name};
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &database->connection, flags, NULL) != SQLITE_OK) {
        return sql_fail(database);
    }
    /* Someone else's file costs little even before schema_check() has refused it. */
    sqlite3 *connection = database->connection;
    (void)sqlite3_limit(connection, SQLITE_LIMIT_SQL_LENGTH, MOST_STATEMENT_BYTES);
    (void)sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, LEDGER_MOST_BLOCK_BYTES + ROW_OVERHEAD);
    return (sqlite3_busy_handler(connection, wait_for_turn, database) == SQLITE_OK &&
            sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL) == SQLITE_OK &&
            sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) == SQLITE_OK) ||
           sql_fail(database);
}

void sql_close(sql_database *database) {
    const prepared *all = database->statements.items;
    for (size_t i = 0; i < database->statements.count; i++) {
        (void)sqlite3_finalize(all[i].statement);
    }
    ledger_list_free(&database->statements);
    (void)sqlite3_close(database->connection);
    database->connection = NULL;
}

bool sql_script(sql_database *database, const char *text) {
    return sqlite3_exec(database->connection, text, NULL, NULL, NULL) == SQLITE_OK ||
           sql_fail(database);
}

static bool find_statement(sql_database *database, sqlite3_stmt **statement, const char *text) {
    const prepared *all = database->statements.items;
    for (size_t i = 0; i < database->statements.count; i++) {
        if (all[i].text == text) {
            *statement = all[i].statement;
            (void)sqlite3_reset(*statement);
            return true;
        }
    }
    return ledger_list_reserve(&database->statements, 1, sizeof(prepared)) &&
           (sqlite3_prepare_v2(database->connection, text, -1, statement, NULL) == SQLITE_OK ||
            sql_fail(database)) &&
           ledger_list_append(&database->statements, &(prepared){text, *statement}, 1,
                              sizeof(prepared));
}

bool sql_first(sql_database *database, sqlite3_stmt **row, const char *text, sql_values values) {
    if (!find_statement(database, row, text)) {
        return false;
    }
    for (size_t i = 0; i < values.count; i++) {
        const sql_value *value = &values.items[i];
        const int place = (int)i + 1;
        const int status =
            value->bytes != NULL
                ? sqlite3_bind_blob64(*row, place, value->bytes, value->number, SQLITE_STATIC)
                : sqlite3_bind_int64(*row, place, (sqlite3_int64)value->number);
        if (status != SQLITE_OK) {
            return sql_fail(database);
        }
    }
    return sql_next(database, row);
}

bool sql_next(sql_database *database, sqlite3_stmt **row) {
    const int status = sqlite3_step(*row);
    if (status != SQLITE_ROW) {
        *row = NULL;
    }
    return status == SQLITE_ROW || status == SQLITE_DONE || sql_fail(database);
}

bool sql_run(sql_database *database, const char *text, sql_values values) {
    sqlite3_stmt *row = NULL;
    return sql_first(database, &row, text, values);
}

bool sql_count(sql_database *database, uint64_t *number, const char *text, sql_values values) {
    sqlite3_stmt *row = NULL;
    const bool ok = sql_first(database, &row, text, values);
    *number = ok && row != NULL ? sql_number(row, 0) : 0;
    (void)sqlite3_reset(row);
    return ok;
}

uint64_t sql_number(sqlite3_stmt *row, int column) {
    return (uint64_t)sqlite3_column_int64(row, column);
}

wattle_bytes sql_bytes(sqlite3_stmt *row, int column) {
    const void *bytes = sqlite3_column_blob(row, column);
    return (wattle_bytes){bytes, bytes != NULL ? (size_t)sqlite3_column_bytes(row, column) : 0};
}

const char *sql_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text != NULL ? (const char *)text : "";
}

ledger_hash sql_hash(sqlite3_stmt *row, int column) {
    ledger_reader from = ledger_reader_of(sql_bytes(row, column));
    return ledger_take_hash(&from);
}

/* A statement that rests on a row keeps its lock. */
static void reset_statements(sql_database *database) {
    const prepared *all = database->statements.items;
    for (size_t i = 0; i < database->statements.count; i++) {
        (void)sqlite3_reset(all[i].statement);
    }
}

bool sql_flush(sql_database *database) {
    reset_statements(database);
    const int code = sqlite3_db_cacheflush(database->connection) & 0xff;
    if (code == SQLITE_IOERR) {
        return app_fail("%s: cannot write: %s", database->name, strerror(errno));
    }
    return code == SQLITE_OK || report(database, code, sqlite3_errstr(code));
}

bool sql_commit(sql_database *database) {
    reset_statements(database);
    return sql_run(database, "COMMIT", SQL_PLAIN);
}

/* If undoing fails, the journal stays, and the next to open the file finishes it. */
void sql_end(sql_database *database) {
    reset_statements(database);
    if (database->connection != NULL && !sqlite3_get_autocommit(database->connection)) {
        (void)sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    }
}
