#include "ledger/chain/address.h"

#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/commands/wallet.h"

static bool run(invocation *asked) {
    wallet named = {0};
    const ledger_identity *identity = &named.identity;
    bool ok = wallet_open_public(&named, asked, asked->operands[0]);
    if (ok && asked->json) {
        ok = show_object(asked, json_pack("{so so so}", "address", json_of_address(&identity->id),
                                          "key", json_of_hash(&identity->id), "scheme",
                                          json_of_scheme(identity->key.scheme)));
    } else if (ok) {
        const ledger_address_text text = ledger_address_print(&identity->id);
        (void)puts(text.letters);
    }
    wallet_close(&named);
    return ok;
}

const ledger_command address_command = {
    .name = "address",
    .summary = "print the address that a key has on any chain",
    .usage = "KEY [--json]",
    .help = "Prints the address of a key. Both files of a pair give the same address. An\n"
            "account that has moved to this key keeps its earlier address, which 'wattle\n"
            "ledger balances DIR KEY' shows.\n\n"
            "Examples:\n"
            "  wattle ledger address bob.pub\n",
    .optional = WITH(ARG_JSON) | WITH_WALLET,
    .operands = {"KEY"},
    .run = run,
};
