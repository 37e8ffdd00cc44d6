/* SQLite, with statements that are prepared once and failures that are reported. */
#ifndef LEDGER_SQL_H
#define LEDGER_SQL_H

#include "ledger/chain/format.h"
#include "ledger/chain/list.h"

#include <sqlite3.h>

typedef struct sql_database {
    sqlite3 *connection;
    const char *name; /* for messages */
    ledger_list statements;
    double waiting_since;
    bool told_of_waiting;
} sql_database;

/* How long a command waits for another to finish writing. */
enum { SQL_MOST_WAIT_SECONDS = 600 };

/* An empty path is a temporary file that has no name. `database` must stay in place, and be closed
 * even after a failure. */
bool sql_open(sql_database *database, const char *path, const char *name, bool create);
void sql_close(sql_database *database);

/* Any number of statements, without values or rows. */
bool sql_script(sql_database *database, const char *text);

typedef struct sql_value {
    const void *bytes; /* NULL for an integer; else they must last while rows are read */
    uint64_t number;   /* or the length of the bytes */
} sql_value;

typedef struct sql_values {
    const sql_value *items;
    size_t count;
} sql_values;

#define SQL_NUMBER(number) ((sql_value){NULL, (number)})
#define SQL_BYTES(bytes, len) ((sql_value){(bytes), (len)})
#define SQL_HASH(hash) SQL_BYTES(hash, LEDGER_HASH_SIZE)
#define SQL_WITH(...)                                                                              \
    ((sql_values){(sql_value[]){__VA_ARGS__},                                                      \
                  sizeof((sql_value[]){__VA_ARGS__}) / sizeof(sql_value)})
#define SQL_PLAIN ((sql_values){NULL, 0})

/* Runs one statement, whose text must be a literal, up to its first row. `row` is NULL if there is
 * none, and lasts until that statement is run again or the transaction ends. */
bool sql_first(sql_database *database, sqlite3_stmt **row, const char *text, sql_values values);
bool sql_next(sql_database *database, sqlite3_stmt **row);

bool sql_run(sql_database *database, const char *text, sql_values values);

/* The first column of a statement that gives one row. */
bool sql_count(sql_database *database, uint64_t *number, const char *text, sql_values values);

uint64_t sql_number(sqlite3_stmt *row, int column);
wattle_bytes sql_bytes(sqlite3_stmt *row, int column);
const char *sql_text(sqlite3_stmt *row, int column); /* empty for NULL */
ledger_hash sql_hash(sqlite3_stmt *row, int column); /* zeros if the column is too short */

/* Reports the connection's last error, and returns false. */
bool sql_fail(sql_database *database);

/* Writes what the open transaction has changed so far, without committing it. That finds a full or
 * read-only disk, and keeps readers out until the transaction ends. */
bool sql_flush(sql_database *database);

bool sql_commit(sql_database *database);

/* Ends a transaction that is still open, and undoes it. */
void sql_end(sql_database *database);

#endif
