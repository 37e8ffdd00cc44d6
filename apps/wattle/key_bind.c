/* The commands that only bound keys have. wattle-cluster does their work. */
#include "wattle/bound.h"
#include "wattle/commands.h"

static bool run_bind(request *asked) {
    return bound_hand_over(asked) && bound_calls->bind(asked);
}

static bool run_advance(request *asked) {
    return bound_hand_over(asked) && bound_calls->advance(asked);
}

const app_command key_bind_command = {
    .name = "key bind",
    .summary = "let many machines sign with a stateful key, through etcd",
    .usage = "FILE -o BOUND --count N --etcd URL,...",
    .help = "Moves the next N signatures of an LMS, HSS or XMSS key to a counter in etcd, and\n"
            "writes the key file BOUND, which signs only through that counter. Copy BOUND and\n"
            "BOUND.cache* to every signer. It holds the whole secret, under the same\n"
            "passphrase, and etcd's URLs. No secret goes to etcd.\n\n"
            "The cluster must have been started with a random --initial-cluster-token, and\n"
            "needs a new one at each restore, so that signers can tell that it was restored.\n\n"
            "Examples:\n"
            "  wattle key bind release.key -o shared.key --count 10000 \\\n"
            "      --etcd https://etcd1:2379,https://etcd2:2379,https://etcd3:2379\n",
    .needs = OPTIONS(OPT_OUTPUT, OPT_LEAVES),
    .takes = OPTIONS(ETCD_OPTIONS),
    .arguments = {"FILE"},
    .argument_role = "the key",
    .action = run_bind,
};

const app_command key_advance_command = {
    .name = "key advance",
    .summary = "restart a bound key's counter after etcd has lost data",
    .usage = "BOUND --to LEAF",
    .help = "Moves the counter of a bound key up to LEAF, never down, and lets signing go on.\n"
            "First stop all signers, run 'wattle key show' as each of them, and take the\n"
            "highest seen_leaf. With a lower LEAF, leaves are used twice, which gives the key\n"
            "away; a higher one only wastes some.\n\n"
            "Examples:\n"
            "  wattle key advance shared.key --to 5200\n",
    .needs = OPTIONS(OPT_TO),
    .takes = OPTIONS(ETCD_OPTIONS),
    .arguments = {"BOUND"},
    .argument_role = "the key",
    .action = run_advance,
};
