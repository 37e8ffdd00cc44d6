/* The wattle command: finds the subcommand, and runs it or the program that provides it. */
#include "kit/backend.h"
#include "kit/names.h"
#include "kit/process.h"
#include "kit/report.h"
#include "kit/sibling.h"
#include "wattle/commands.h"

#include <string.h>

/* Separate programs, so that signing never loads what they need. */
static const command bench_command = {
    .name = "bench", .summary = "measure the schemes on this machine", .program = "wattle-bench"};
static const command ledger_command = {.name = "ledger",
                                       .summary = "run a chain of accounts on any scheme",
                                       .program = "wattle-ledger"};
static const command compare_command = {.name = "compare",
                                        .summary = "report on the schemes, and advise which to use",
                                        .program = "wattle-compare"};

static const command *const commands[] = {
    &list_command,        &keygen_command,    &sign_command,     &verify_command,
    &encap_command,       &decap_command,     &key_show_command, &key_public_command,
    &key_convert_command, &key_split_command, &key_bind_command, &key_advance_command,
    &bench_command,       &compare_command,   &ledger_command,   NULL};

static void print_overview(FILE *stream) {
    (void)fputs("usage: wattle COMMAND [OPTIONS]\n\n"
                "Post-quantum signatures and key exchange.\n\nCommands:\n",
                stream);
    for (const command *const *each = commands; *each != NULL; each++) {
        (void)fprintf(stream, "  %-12s %s\n", (*each)->name, (*each)->summary);
    }
    (void)fputs("\nExamples:\n"
                "  wattle keygen -s ML-DSA-65 -o release\n"
                "  wattle sign -k release.key app.tar\n"
                "  wattle verify -p release.pub app.tar\n\n"
                "'wattle help COMMAND' tells more. A file named - is standard input or output.\n"
                "Exit status: 0 done or valid, 1 an invalid signature or chain, 2 anything else.\n"
                "'wattle --version' shows the release, and the back end in use.\n"
                "WATTLE_BACKEND=portable|avx2|avx512|neon forces a back end.\n"
                "Wattle is neither independently audited nor FIPS-validated.\n",
                stream);
}

/* How many of `words` spell the name: one or two, or zero if they do not. */
static size_t words_in_name(const char *name, char *const *words) {
    const size_t len = strcspn(name, " ");
    if (strlen(words[0]) != len || strncmp(words[0], name, len) != 0) {
        return 0;
    }
    if (name[len] == '\0') {
        return 1;
    }
    return words[1] != NULL && strcmp(words[1], name + len + 1) == 0 ? 2 : 0;
}

static int unknown_command(char *const *words) {
    const bool in_group = strcmp(words[0], "key") == 0;
    if (in_group && words[1] == NULL) {
        app_error("'wattle key' needs a second word, as in 'key show'; see 'wattle --help'");
        return APP_EXIT_ERROR;
    }
    char typed[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(typed, sizeof typed, "%s%s", in_group ? "key " : "", words[in_group]);
    app_nearest nearest = {.typed = typed};
    for (const command *const *each = commands; *each != NULL; each++) {
        app_nearest_offer(&nearest, (*each)->name);
    }
    if (app_nearest_is_close(&nearest)) {
        app_error("unknown command '%s'; did you mean '%s'?", typed, nearest.best);
    } else {
        app_error("unknown command '%s'; see 'wattle --help'", typed);
    }
    return APP_EXIT_ERROR;
}

static int print_version(void) {
    if (!app_select_backend()) {
        return APP_EXIT_ERROR;
    }
    printf("wattle %s (%s)\n", wattle_version(), wattle_backend_name(wattle_backend_current()));
    return APP_EXIT_OK;
}

static int dispatch(char **argv) {
    static char help_option[] = "--help";
    const bool wants_help = app_is_help(argv[1]);
    char **words = argv + 1 + wants_help;
    if (words[0] == NULL || (strcmp(words[0], "key") == 0 &&
                             (app_is_help(words[1]) || (wants_help && words[1] == NULL)))) {
        print_overview(argv[1] != NULL ? stdout : stderr);
        return argv[1] != NULL ? APP_EXIT_OK : APP_EXIT_ERROR;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0) {
        return print_version();
    }
    for (const command *const *each = commands; *each != NULL; each++) {
        const size_t used = words_in_name((*each)->name, words);
        if (used == 0) {
            continue;
        }
        /* As in "help ledger send", a separate program may have commands of its own. */
        char *help_words[] = {words[0], help_option, (*each)->program != NULL ? words[1] : NULL,
                              NULL};
        char **rest = wants_help ? help_words : words + used - 1;
        if ((*each)->program != NULL) {
            return sibling_run((*each)->program, argv[0], rest);
        }
        return request_run(*each, rest + 1);
    }
    return unknown_command(words);
}

int main(int argc, char **argv) {
    return app_start(argc) ? app_finish(dispatch(argv)) : APP_EXIT_ERROR;
}
