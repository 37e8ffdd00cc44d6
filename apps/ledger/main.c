/* wattle-ledger, which `wattle ledger` runs. */
#include "kit/command.h"
#include "ledger/commands/commands.h"

/* Programs of their own, so that the others load neither libcurl nor the benchmarks. */
static const app_command node_command = {.name = "node",
                                         .summary =
                                             "keep the ledger in step with others, through etcd",
                                         .program = "wattle-ledger-node"};
static const app_command bench_command = {.name = "bench",
                                          .summary =
                                              "measure block sizes and validation for each scheme",
                                          .program = "wattle-ledger-bench"};

static const app_command *const commands[] = {
    &init_command,   &address_command,  &send_command,   &rekey_command,        &seal_command,
    &status_command, &balances_command, &blocks_command, &transactions_command, &export_command,
    &import_command, &replay_command,   &node_command,   &bench_command,        NULL};

static const app_program program = {
    .group = "ledger",
    .usage = "COMMAND [DIR] [OPTIONS]",
    .about = "A chain of accounts on any signature scheme, kept in the folder DIR. Wallets are\n"
             "ordinary key files. WHO is an address, or the file of a key.\n",
    .notes = "Examples:\n"
             "  wattle keygen -s ML-DSA-44 -o alice\n"
             "  wattle keygen -s ML-DSA-65 -o bob\n"
             "  wattle ledger init chain alice.pub=1000\n"
             "  wattle ledger send chain -k alice.key --to bob.pub --amount 250\n"
             "  wattle ledger seal chain\n"
             "  wattle ledger balances chain\n"
             "  wattle ledger verify chain\n\n"
             "'wattle help ledger COMMAND' tells more.\n"
             "Exit status: 0 done or valid, 1 an invalid chain, 2 anything else.\n",
    .commands = commands,
    .options = ledger_options,
    .option_count = ARG_COUNT,
    .run = session_run,
};

int main(int argc, char **argv) {
    return app_main(&program, argc, argv);
}
