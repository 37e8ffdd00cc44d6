#include "kit/command.h"

#include "kit/backend.h"
#include "kit/file.h"
#include "kit/names.h"
#include "kit/process.h"
#include "kit/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *started_as = "";

/* Where there is no /proc, the name that we were started by; a bare name leaves it to PATH. */
static void find_own_folder(char folder[PATH_MAX]) {
    if (realpath("/proc/self/exe", folder) != NULL ||
        (strchr(started_as, '/') != NULL && realpath(started_as, folder) != NULL)) {
        strrchr(folder, '/')[1] = '\0';
    } else {
        folder[0] = '\0';
    }
}

void app_hand_over(const char *program, const char *first, char *const *words) {
    char folder[PATH_MAX];
    char path[PATH_MAX];
    char first_word[WATTLE_MAX_NAME_SIZE];
    size_t count = 0;
    while (words[count] != NULL) {
        count++;
    }
    find_own_folder(folder);
    char **all = calloc(count + 3, sizeof *all);
    if ((all != NULL || app_fail("out of memory")) && path_join(path, folder, program)) {
        (void)snprintf(first_word, sizeof first_word, "%s", first != NULL ? first : "");
        all[0] = path;
        all[1] = first_word;
        memcpy(all + 1 + (first != NULL), words, (count + 1) * sizeof *all);
        execvp(path, all);
        app_error("cannot run %s: %s; it belongs in the same folder as wattle", path,
                  strerror(errno));
    }
    free(all);
}

typedef struct prefix {
    char text[32];
} prefix;

/* "ledger ", or nothing. */
static prefix group_of(const app_program *program) {
    prefix group = {""};
    if (program->group != NULL) {
        (void)snprintf(group.text, sizeof group.text, "%s ", program->group);
    }
    return group;
}

static void print_overview(FILE *stream, const app_program *program) {
    const prefix group = group_of(program);
    (void)fprintf(stream, "usage: wattle %s%s\n\n%s\nCommands:\n", group.text, program->usage,
                  program->about);
    for (const app_command *const *each = program->commands; *each != NULL; each++) {
        (void)fprintf(stream, "  %-13s %s\n", (*each)->name, (*each)->summary);
    }
    (void)fprintf(stream, "\n%s", program->notes);
}

static bool begins_with_word(const char *name, const char *word) {
    return strlen(word) == strcspn(name, " ") && strncmp(name, word, strlen(word)) == 0;
}

/* How many of `words` spell the name: one or two, or zero if they do not. */
static size_t words_in_name(const char *name, char *const *words) {
    if (strcmp(name, words[0]) == 0) {
        return 1;
    }
    return begins_with_word(name, words[0]) && words[1] != NULL &&
                   strcmp(words[1], name + strlen(words[0]) + 1) == 0
               ? 2
               : 0;
}

/* The first command whose name is this word and another, as "key show" is for "key"; or NULL. */
static const app_command *first_of_family(const app_program *program, const char *word) {
    for (const app_command *const *each = program->commands; *each != NULL; each++) {
        if (strchr((*each)->name, ' ') != NULL && begins_with_word((*each)->name, word)) {
            return *each;
        }
    }
    return NULL;
}

static void explain_unknown(const app_program *program, char *const *words) {
    const prefix group = group_of(program);
    const app_command *example = first_of_family(program, words[0]);
    if (example != NULL && words[1] == NULL) {
        app_error("'wattle %s%s' needs a second word, as in '%s'; see 'wattle %s--help'",
                  group.text, words[0], example->name, group.text);
        return;
    }
    char typed[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(typed, sizeof typed, "%s%s%s", words[0], example != NULL ? " " : "",
                   example != NULL ? words[1] : "");
    app_nearest nearest = {.typed = typed};
    for (const app_command *const *each = program->commands; *each != NULL; each++) {
        app_nearest_offer(&nearest, (*each)->name);
    }
    if (app_nearest_is_close(&nearest)) {
        app_error("unknown command '%s%s'; did you mean '%s%s'?", group.text, typed, group.text,
                  nearest.best);
    } else {
        app_error("unknown command '%s%s'; see 'wattle %s--help'", group.text, typed, group.text);
    }
}

static int run_command(const app_program *program, const app_command *command, char *const *words) {
    app_arguments given = {.group = program->group,
                           .command = command,
                           .options = program->options,
                           .option_count = program->option_count,
                           .words = words};
    int status = APP_EXIT_ERROR;
    if (app_arguments_parse(&given)) {
        if (given.helped) {
            status = APP_EXIT_OK;
        } else if (app_arguments_are_complete(&given) && app_select_backend()) {
            status = program->run(&given);
        }
    }
    app_arguments_free(&given);
    return status;
}

static int print_version(void) {
    if (!app_select_backend()) {
        return APP_EXIT_ERROR;
    }
    printf("wattle %s (%s)\n", wattle_version(), wattle_backend_name(wattle_backend_current()));
    return APP_EXIT_OK;
}

static int dispatch(const app_program *program, char *const *words) {
    static char help_option[] = "--help";
    static char *const help_words[] = {help_option, NULL};
    const bool wants_help = app_is_help(words[0]);
    words += wants_help;
    if (words[0] == NULL) {
        print_overview(wants_help ? stdout : stderr, program);
        return app_exit_status(wants_help);
    }
    if (first_of_family(program, words[0]) != NULL &&
        (app_is_help(words[1]) || (wants_help && words[1] == NULL))) {
        print_overview(stdout, program);
        return APP_EXIT_OK;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0) {
        return print_version();
    }
    for (const app_command *const *each = program->commands; *each != NULL; each++) {
        const size_t used = words_in_name((*each)->name, words);
        if (used > 0 && (*each)->program != NULL) {
            /* As in "help ledger send", that program may have commands of its own. */
            app_hand_over((*each)->program, wants_help ? help_option : NULL, words + used);
            return APP_EXIT_ERROR;
        }
        if (used > 0) {
            return run_command(program, *each, wants_help ? help_words : words + used);
        }
    }
    explain_unknown(program, words);
    return APP_EXIT_ERROR;
}

int app_main(const app_program *program, int argc, char **argv) {
    if (!app_start(argc)) {
        return APP_EXIT_ERROR;
    }
    started_as = argv[0];
    return app_finish(program->only != NULL ? run_command(program, program->only, argv + 1)
                                            : dispatch(program, argv + 1));
}
