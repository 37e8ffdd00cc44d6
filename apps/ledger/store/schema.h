/* The tables of a ledger's database, in each version. docs/formats/ledger.md describes them. */
#ifndef LEDGER_SCHEMA_H
#define LEDGER_SCHEMA_H

#include "ledger/store/sql.h"

enum { SCHEMA_VERSION = 2, SCHEMA_VERSION_WITH_LEAVES = 2 };

/* Within a transaction, and before any table is read. Fails unless the database is defined, letter
 * for letter, as its version says: constraints, generated columns and indexes can all hold SQL,
 * which SQLite would run. `version` is zero for an empty database. */
bool schema_check(sql_database *database, unsigned *version);

/* Adds what this version lacks. The new tables are empty. */
bool schema_upgrade(sql_database *database, unsigned version);

/* Records the latest version in the file's header. */
bool schema_stamp(sql_database *database);

#endif
