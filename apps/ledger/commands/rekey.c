#include "ledger/commands/commands.h"
#include "ledger/commands/outbox.h"

static bool run(invocation *asked) {
    outbox box = {.asked = asked};
    wallet next = {0};
    const bool ok = outbox_open(&box) && wallet_open(&next, asked, ARG_NEW_KEY) &&
                    outbox_begin(&box) &&
                    outbox_plan(&box, LEDGER_REKEY, &next.identity.id, 0, &next.identity.key) &&
                    outbox_send(&box, &next);
    outbox_close(&box);
    wallet_close(&next);
    return ok;
}

const ledger_command rekey_command = {
    .name = "rekey",
    .summary = "move an account to a new key, of any permitted scheme",
    .usage = "DIR -k KEY --new-key KEY",
    .help = "Queues a transaction that both keys sign. The account keeps its address, its\n"
            "balance and its count of transactions. From the next transaction on, only the\n"
            "new key signs for it. Keep the old key until the block is sealed.\n\n"
            "Examples:\n"
            "  wattle keygen -s SLH-DSA-SHA2-128f -o alice2\n"
            "  wattle ledger rekey chain -k alice.key --new-key alice2.key\n",
    .required = WITH(ARG_KEY) | WITH(ARG_NEW_KEY),
    .optional = WITH(ARG_FROM) | WITH(ARG_WAIT) | WITH(ARG_ALLOW_BROKEN) | WITH(ARG_JSON) |
                WITH_WALLET | WITH(ARG_NEW_PASSPHRASE_FILE) | WITH(ARG_NEW_PASSPHRASE_ENV) |
                WITH(ARG_NEW_PASSPHRASE_FD),
    .operands = {"DIR"},
    .run = run,
};
