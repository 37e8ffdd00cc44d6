/* `balances` and `address`: accounts, and the names that keys have among them. */
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/commands/wallet.h"
#include "ledger/commands/who.h"
#include "ledger/store/queue.h"

#include <inttypes.h>

static const row_column columns[] = {{"address", -LEDGER_ADDRESS_LEN},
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
static bool select_named(ledger_store *store, const named_account *named, size_t count) {
    queue_forecast foreseen = {0};
    ledger_list addresses = {0};
    bool ok = queue_foresee(store, &foreseen);
    for (size_t i = 0; ok && i < count; i++) {
        ok = who_addresses(&addresses, &named[i], store, &foreseen);
    }
    for (size_t i = 0; ok && i < addresses.count; i++) {
        ok = sql_run(&store->database,
                     "INSERT INTO temp.shown " ACCOUNTS " WHERE address = ?1 UNION ALL"
                     " SELECT ?1, ?1, 0, 0, 0, NULL"
                     " WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE address = ?1)",
                     SQL_WITH(SQL_HASH((const ledger_hash *)addresses.items + i)));
    }
    ledger_list_free(&addresses);
    queue_forecast_free(&foreseen);
    return ok;
}

static bool run_balances(session *asked) {
    ledger_store *store = &asked->store;
    who_table named = {.record_size = sizeof(named_account)};
    uint64_t pending = 0;
    bool ok = session_open(asked);
    for (size_t i = 1; ok && i < asked->argument_count; i++) {
        ok = who_table_get(&named, asked->arguments[i], NULL) != NULL;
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
    who_table_free(&named);
    return ok;
}

const app_command balances_command = {
    .name = "balances",
    .summary = "show all accounts, or some",
    .usage = "DIR [WHO...] [--json]",
    .help = "Shows balances as of the last block. The nonce counts an account's transactions.\n"
            "Its scheme is shown once the chain has seen its key.\n\n"
            "Examples:\n"
            "  wattle ledger balances chain\n"
            "  wattle ledger balances chain alice.pub bob.pub --json\n",
    .takes = OPTIONS(ARG_JSON),
    .arguments = {"DIR"},
    .more_arguments = SIZE_MAX,
    .action = run_balances,
};

static bool run_address(session *asked) {
    wallet named = {0};
    const ledger_identity *identity = &named.identity;
    bool ok = wallet_open_public(&named, asked, asked->arguments[0]);
    if (ok && asked->json) {
        ok = print_json(json_pack("{so so so}", "address", json_of_address(&identity->id), "key",
                                  json_of_hash(&identity->id), "scheme",
                                  json_of_scheme(identity->key.scheme)));
    } else if (ok) {
        const ledger_address_text text = ledger_address_print(&identity->id);
        (void)puts(text.letters);
    }
    wallet_close(&named);
    return ok;
}

const app_command address_command = {
    .name = "address",
    .summary = "print the address that a key has on any chain",
    .usage = "KEY [--json]",
    .help = "Prints the address of a key. Both files of a pair give the same address. An\n"
            "account that has moved to this key keeps its earlier address, which 'wattle\n"
            "ledger balances DIR KEY' shows.\n\n"
            "Examples:\n"
            "  wattle ledger address bob.pub\n",
    .takes = OPTIONS(ARG_JSON, WALLET_OPTIONS),
    .arguments = {"KEY"},
    .action = run_address,
};
