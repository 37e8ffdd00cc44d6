#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/party.h"
#include "ledger/commands/show.h"
#include "ledger/store/queue.h"

#include <inttypes.h>

static const listing_column columns[] = {{"address", -LEDGER_ADDRESS_LEN},
                                         {"balance", 12},
                                         {"nonce", 6},
                                         {"scheme", -WATTLE_MAX_NAME_SIZE},
                                         {0}};

static json_t *describe(sqlite3_stmt *row) {
    enum { SCHEME_COLUMN = 5 };
    const ledger_account account = account_of_row(row);
    return json_pack("{so sI sI so so}", "address", json_of_address(&account.address), "balance",
                     (json_int_t)account.balance, "nonce", (json_int_t)account.nonce, "key",
                     json_of_hash(&account.key_id), "scheme",
                     json_of_scheme(sql_number(row, SCHEME_COLUMN)));
}

#define ACCOUNTS "SELECT " ACCOUNT_COLUMNS ", scheme FROM accounts LEFT JOIN keys ON id = key_id"

/* An address that was never paid has nothing, as any account may. */
static bool select_named(ledger_store *store, const party *named, size_t count) {
    ledger_changes foreseen = {0};
    ledger_list addresses = {0};
    bool ok = queue_foresee(store, &foreseen);
    for (size_t i = 0; ok && i < count; i++) {
        ok = party_accounts(&addresses, &named[i], store, &foreseen);
    }
    for (size_t i = 0; ok && i < addresses.count; i++) {
        ok = sql_run(&store->database,
                     "INSERT INTO temp.shown " ACCOUNTS " WHERE address = ?1 UNION ALL"
                     " SELECT ?1, ?1, 0, 0, 0, NULL"
                     " WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE address = ?1)",
                     SQL_WITH(SQL_HASH((const ledger_hash *)addresses.items + i)));
    }
    ledger_list_free(&addresses);
    ledger_changes_free(&foreseen);
    return ok;
}

static bool run(invocation *asked) {
    ledger_store *store = &asked->store;
    party_table named = {.record_size = sizeof(party)};
    uint64_t pending = 0;
    bool ok = invocation_open(asked);
    for (size_t i = 1; ok && i < asked->operand_count; i++) {
        ok = party_table_get(&named, asked->operands[i], NULL, 0) != NULL;
    }
    const size_t count = named.records.count;
    ok =
        ok && store_begin(store, STORE_READ) && queue_count(store, &pending) &&
        sql_run(&store->database, "CREATE TEMP TABLE shown AS " ACCOUNTS " WHERE ? ORDER BY number",
                SQL_WITH(SQL_NUMBER(count == 0))) &&
        (count == 0 || select_named(store, named.records.items, count)) &&
        listing_of_shown(asked, columns, describe);
    if (ok && pending > 0) {
        app_note("these leave out what waits to be sealed (%" PRIu64 " in all)", pending);
    }
    party_table_free(&named);
    return ok;
}

const ledger_command balances_command = {
    .name = "balances",
    .summary = "show all accounts, or some",
    .usage = "DIR [WHO...] [--json]",
    .help = "Shows balances as of the last block. The nonce counts an account's transactions.\n"
            "Its scheme is shown once the chain has seen its key.\n\n"
            "Examples:\n"
            "  wattle ledger balances chain\n"
            "  wattle ledger balances chain alice.pub bob.pub --json\n",
    .optional = WITH(ARG_JSON),
    .operands = {"DIR"},
    .more_operands = SIZE_MAX,
    .run = run,
};
