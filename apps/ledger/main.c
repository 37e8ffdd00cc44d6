/* wattle-ledger, which `wattle ledger` runs. */
#include "kit/names.h"
#include "kit/process.h"
#include "kit/report.h"
#include "kit/sibling.h"
#include "ledger/commands/commands.h"

/* A program of its own, so that the others load no libcurl. */
static const ledger_command node_command = {
    .name = "node", .summary = "keep the ledger in step with others, through etcd"};

static const ledger_command *const commands[] = {
    &init_command,   &address_command,  &send_command,   &rekey_command,        &seal_command,
    &status_command, &balances_command, &blocks_command, &transactions_command, &export_command,
    &import_command, &replay_command,   &node_command,   &study_command,        NULL};

static void print_overview(FILE *stream) {
    (void)fputs("usage: wattle ledger COMMAND [DIR] [OPTIONS]\n\n"
                "A chain of accounts on any signature scheme, kept in the folder DIR. Wallets are\n"
                "ordinary key files. WHO is an address, or the file of a key.\n\nCommands:\n",
                stream);
    for (const ledger_command *const *each = commands; *each != NULL; each++) {
        (void)fprintf(stream, "  %-13s %s\n", (*each)->name, (*each)->summary);
    }
    (void)fputs("\nExamples:\n"
                "  wattle keygen -s ML-DSA-44 -o alice\n"
                "  wattle keygen -s ML-DSA-65 -o bob\n"
                "  wattle ledger init chain alice.pub=1000\n"
                "  wattle ledger send chain -k alice.key --to bob.pub --amount 250\n"
                "  wattle ledger seal chain\n"
                "  wattle ledger balances chain\n"
                "  wattle ledger verify chain\n\n"
                "'wattle help ledger COMMAND' tells more.\n"
                "Exit status: 0 done or valid, 1 an invalid chain, 2 anything else.\n",
                stream);
}

static int dispatch(const char *own_name, char **words) {
    static char help_option[] = "--help";
    char *help_words[] = {NULL, help_option, NULL};
    const bool wants_help = app_is_help(words[0]);
    const char *name = words[wants_help];
    if (name == NULL) {
        print_overview(wants_help ? stdout : stderr);
        return app_exit_status(wants_help);
    }
    app_nearest nearest = {.typed = name};
    for (const ledger_command *const *each = commands; *each != NULL; each++) {
        if (strcmp((*each)->name, name) == 0) {
            char **rest = wants_help ? help_words : words;
            return *each == &node_command ? sibling_run("wattle-ledger-node", own_name, rest)
                                          : invocation_run(*each, rest + 1);
        }
        app_nearest_offer(&nearest, (*each)->name);
    }
    if (app_nearest_is_close(&nearest)) {
        app_error("unknown command 'ledger %s'; did you mean 'ledger %s'?", name, nearest.best);
    } else {
        app_error("unknown command 'ledger %s'; see 'wattle ledger --help'", name);
    }
    return APP_EXIT_ERROR;
}

int main(int argc, char **argv) {
    return app_start(argc) ? app_finish(dispatch(argv[0], argv + 1)) : APP_EXIT_ERROR;
}
