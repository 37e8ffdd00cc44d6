#include "kit/arguments.h"

#include "kit/names.h"
#include "kit/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct spelling {
    char text[64];
} spelling;

/* "wattle ledger send". */
static spelling command_of(const app_arguments *given) {
    spelling command;
    (void)snprintf(command.text, sizeof command.text, "wattle %s%s%s",
                   given->group != NULL ? given->group : "", given->group != NULL ? " " : "",
                   given->command->name);
    return command;
}

static spelling long_form(const app_option *option) {
    spelling form;
    (void)snprintf(form.text, sizeof form.text, "--%s", option->name);
    return form;
}

static bool is_among(const int *list, size_t option) {
    for (; list != NULL && *list >= 0; list++) {
        if ((size_t)*list == option) {
            return true;
        }
    }
    return false;
}

static bool takes(const app_arguments *given, size_t option) {
    const app_command *command = given->command;
    return command->takes_all || is_among(command->needs, option) ||
           is_among(command->takes, option);
}

/* The man pages and the completions are made from this layout. */
static void print_help(const app_arguments *given) {
    const spelling command = command_of(given);
    printf("usage: %s %s\n\n%s\nOptions:\n", command.text, given->command->usage,
           given->command->help);
    for (size_t i = 0; i < given->option_count; i++) {
        if (takes(given, i)) {
            const app_option *option = &given->options[i];
            const char letter[] = {'-', option->letter, ',', '\0'};
            spelling form;
            (void)snprintf(form.text, sizeof form.text, "--%s %s", option->name,
                           option->value != NULL ? option->value : "");
            printf("  %-3s %-27s %s\n", option->letter != 0 ? letter : "", form.text, option->help);
        }
    }
    if (given->command->more_help != NULL) {
        given->command->more_help();
    }
}

static bool unknown_option(const app_arguments *given, const char *word) {
    /* What follows '=' may be a secret. */
    char name[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    app_nearest nearest = {.typed = name};
    for (size_t i = 0; i < given->option_count; i++) {
        if (takes(given, i)) {
            app_nearest_offer(&nearest, given->options[i].name);
        }
    }
    const spelling command = command_of(given);
    if (app_nearest_is_close(&nearest)) {
        return app_fail("'%s' has no option %s; did you mean --%s?", command.text, name,
                        nearest.best);
    }
    return app_fail("'%s' has no option %s; see '%s --help'", command.text, name, command.text);
}

/* `attached` is the value within the word, or NULL. */
static bool names_option(const char **attached, const char *word, const app_option *option) {
    if (word[1] != '-') {
        *attached = word[2] != '\0' ? word + 2 : NULL;
        return word[1] == option->letter;
    }
    const size_t len = strcspn(word + 2, "=");
    *attached = word[2 + len] == '=' ? word + 3 + len : NULL;
    return strlen(option->name) == len && strncmp(option->name, word + 2, len) == 0;
}

/* "-key", as OpenSSL spells its options, would otherwise be read as "-k ey". */
static bool is_long_name(const app_arguments *given, const char *name) {
    for (size_t i = 0; i < given->option_count; i++) {
        if (takes(given, i) && strcmp(given->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool take_value(app_arguments *given, size_t place, const char *value) {
    const app_option *option = &given->options[place];
    if (value == NULL) {
        return app_fail("--%s needs a value: --%s %s", option->name, option->name, option->value);
    }
    if (is_among(given->command->repeats, place)) {
        given->repeats[given->repeat_count++] = (app_repeat){place, value};
    } else if (given->value[place] != NULL) {
        return app_fail("--%s is given twice", option->name);
    }
    given->value[place] = value;
    return true;
}

/* `word` moves on to the option's value, if that is a word of its own. */
static bool take_option(app_arguments *given, char *const **word) {
    for (size_t i = 0; i < given->option_count && !is_long_name(given, **word + 1); i++) {
        const char *attached = NULL;
        if (!takes(given, i) || !names_option(&attached, **word, &given->options[i])) {
            continue;
        }
        const app_option *option = &given->options[i];
        if (option->value != NULL) {
            return take_value(given, i, attached != NULL ? attached : *++*word);
        }
        given->value[i] = option->name;
        return attached == NULL || app_fail("--%s takes no value", option->name);
    }
    return unknown_option(given, **word);
}

bool app_arguments_parse(app_arguments *given) {
    char *const *words = given->words;
    size_t room = 1;
    while (words[room - 1] != NULL) {
        room++;
    }
    given->value = calloc(given->option_count + 1, sizeof *given->value);
    given->repeats = calloc(room, sizeof *given->repeats);
    given->arguments = calloc(room, sizeof *given->arguments);
    if (given->value == NULL || given->repeats == NULL || given->arguments == NULL) {
        return app_fail("out of memory");
    }
    bool only_arguments = false;
    for (char *const *word = words; *word != NULL && !given->helped; word++) {
        if (only_arguments || (*word)[0] != '-' || (*word)[1] == '\0') {
            given->arguments[given->argument_count++] = *word;
        } else if (strcmp(*word, "--") == 0) {
            only_arguments = true;
        } else if (app_is_help(*word)) {
            print_help(given);
            given->helped = true;
        } else if (!take_option(given, &word)) {
            return false;
        }
    }
    return true;
}

static bool misused(const app_arguments *given, const char *problem, const char *subject) {
    const spelling command = command_of(given);
    return app_fail("%s%s; usage: %s %s", problem, subject, command.text, given->command->usage);
}

/* By the name that the usage line has for it. */
static bool missing_option(const app_arguments *given, size_t index) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a table with a count is there. */
    const app_option option = given->options[index];
    const char letter[] = {'-', option.letter, '\0'};
    const spelling form = long_form(&option);
    const bool by_letter = option.letter != 0 && strstr(given->command->usage, form.text) == NULL;
    return misused(given, "missing ", by_letter ? letter : form.text);
}

const app_option *app_first_given(const app_arguments *given, const int *options) {
    for (; options != NULL && *options >= 0; options++) {
        if (given->value[*options] != NULL) {
            return &given->options[*options];
        }
    }
    return NULL;
}

bool app_arguments_are_complete(const app_arguments *given) {
    const app_command *command = given->command;
    const bool waived = app_first_given(given, command->arguments_waived_by) != NULL;
    size_t named = 0;
    for (; named < APP_MOST_NEEDED_ARGUMENTS && command->arguments[named] != NULL; named++) {
        if (given->argument_count <= named && !waived) {
            return misused(given, "missing ", command->arguments[named]);
        }
    }
    for (size_t i = 0; i < given->option_count; i++) {
        if (is_among(command->needs, i) && given->value[i] == NULL) {
            return missing_option(given, i);
        }
    }
    return given->argument_count <= named ||
           given->argument_count - named <= command->more_arguments ||
           misused(given,
                   "one argument too many: ", given->arguments[named + command->more_arguments]);
}

void app_arguments_free(app_arguments *given) {
    free((void *)given->value);
    free(given->repeats);
    free((void *)given->arguments);
}

bool app_is_help(const char *word) {
    return word != NULL &&
           (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0);
}

bool app_parse_number(uint64_t *number, const char *option, const char *text, uint64_t least,
                      uint64_t most) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end != '\0' || errno != 0 || *number < least ||
        *number > most) {
        return app_fail("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                        least, most, text);
    }
    return true;
}

bool app_given_number(uint64_t *number, const app_arguments *given, size_t option, uint64_t least,
                      uint64_t most) {
    const spelling form = long_form(&given->options[option]);
    return given->value[option] == NULL ||
           app_parse_number(number, form.text, given->value[option], least, most);
}
