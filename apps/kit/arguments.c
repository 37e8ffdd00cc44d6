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
static spelling command_of(const app_syntax *syntax) {
    spelling command;
    (void)snprintf(command.text, sizeof command.text, "wattle %s%s%s",
                   syntax->group != NULL ? syntax->group : "", syntax->group != NULL ? " " : "",
                   syntax->name);
    return command;
}

static spelling long_form(const app_option *option) {
    spelling form;
    (void)snprintf(form.text, sizeof form.text, "--%s", option->name);
    return form;
}

static bool takes(const app_syntax *syntax, size_t option) {
    return ((syntax->required | syntax->optional) & WITH(option)) != 0;
}

/* The man pages and the completions are made from this layout. */
static void print_help(const app_syntax *syntax) {
    const spelling command = command_of(syntax);
    printf("usage: %s %s\n\n%s\nOptions:\n", command.text, syntax->usage, syntax->help);
    for (size_t i = 0; i < APP_MOST_OPTIONS; i++) {
        if (takes(syntax, i)) {
            const app_option *option = &syntax->options[i];
            const char letter[] = {'-', option->letter, ',', '\0'};
            spelling form;
            (void)snprintf(form.text, sizeof form.text, "--%s %s", option->name,
                           option->value != NULL ? option->value : "");
            printf("  %-3s %-27s %s\n", option->letter != 0 ? letter : "", form.text, option->help);
        }
    }
}

static bool unknown_option(const app_syntax *syntax, const char *word) {
    /* What follows '=' may be a secret. */
    char name[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    app_nearest nearest = {.typed = name};
    for (size_t i = 0; i < APP_MOST_OPTIONS; i++) {
        if (takes(syntax, i)) {
            app_nearest_offer(&nearest, syntax->options[i].name);
        }
    }
    const spelling command = command_of(syntax);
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
static bool is_long_name(const app_syntax *syntax, const char *name) {
    for (size_t i = 0; i < APP_MOST_OPTIONS; i++) {
        if (takes(syntax, i) && strcmp(syntax->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool take_value(app_arguments *given, const app_syntax *syntax, size_t place,
                       const char *value) {
    const app_option *option = &syntax->options[place];
    if (value == NULL) {
        return app_fail("--%s needs a value: --%s %s", option->name, option->name, option->value);
    }
    if (syntax->repeatable & WITH(place)) {
        given->repeats[given->repeat_count++] = (app_repeat){place, value};
    } else if (given->value[place] != NULL) {
        return app_fail("--%s is given twice", option->name);
    }
    given->value[place] = value;
    return true;
}

/* `word` moves on to the option's value, if that is a word of its own. */
static bool take_option(app_arguments *given, const app_syntax *syntax, char *const **word) {
    for (size_t i = 0; i < APP_MOST_OPTIONS && !is_long_name(syntax, **word + 1); i++) {
        const char *attached = NULL;
        if (!takes(syntax, i) || !names_option(&attached, **word, &syntax->options[i])) {
            continue;
        }
        const app_option *option = &syntax->options[i];
        if (option->value != NULL) {
            return take_value(given, syntax, i, attached != NULL ? attached : *++*word);
        }
        given->value[i] = option->name;
        return attached == NULL || app_fail("--%s takes no value", option->name);
    }
    return unknown_option(syntax, **word);
}

bool app_parse(app_arguments *given, const app_syntax *syntax, char *const *words) {
    size_t room = 1;
    while (words[room - 1] != NULL) {
        room++;
    }
    *given = (app_arguments){.repeats = calloc(room, sizeof *given->repeats),
                             .operands = calloc(room, sizeof *given->operands)};
    if (given->repeats == NULL || given->operands == NULL) {
        return app_fail("out of memory");
    }
    bool only_operands = false;
    for (char *const *word = words; *word != NULL && !given->helped; word++) {
        if (only_operands || (*word)[0] != '-' || (*word)[1] == '\0') {
            given->operands[given->operand_count++] = *word;
        } else if (strcmp(*word, "--") == 0) {
            only_operands = true;
        } else if (app_is_help(*word)) {
            print_help(syntax);
            given->helped = true;
        } else if (!take_option(given, syntax, &word)) {
            return false;
        }
    }
    return true;
}

static bool misused(const app_syntax *syntax, const char *problem, const char *subject) {
    const spelling command = command_of(syntax);
    return app_fail("%s%s; usage: %s %s", problem, subject, command.text, syntax->usage);
}

/* By the name that the usage line has for it. */
static bool missing_option(const app_syntax *syntax, const app_option *option) {
    const char letter[] = {'-', option->letter, '\0'};
    const spelling form = long_form(option);
    const bool by_letter = option->letter != 0 && strstr(syntax->usage, form.text) == NULL;
    return misused(syntax, "missing ", by_letter ? letter : form.text);
}

bool app_is_complete(const app_arguments *given, const app_syntax *syntax) {
    size_t needed = 0;
    for (; needed < APP_MOST_NEEDED_OPERANDS && syntax->operands[needed] != NULL; needed++) {
        if (given->operand_count <= needed) {
            return misused(syntax, "missing ", syntax->operands[needed]);
        }
    }
    for (size_t i = 0; i < APP_MOST_OPTIONS; i++) {
        if ((syntax->required & WITH(i)) && given->value[i] == NULL) {
            return missing_option(syntax, &syntax->options[i]);
        }
    }
    return given->operand_count - needed <= syntax->more_operands ||
           misused(syntax,
                   "one argument too many: ", given->operands[needed + syntax->more_operands]);
}

void app_arguments_free(app_arguments *given) {
    free(given->repeats);
    free((void *)given->operands);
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

bool app_option_number(uint64_t *number, const app_option *option, const char *text, uint64_t least,
                       uint64_t most) {
    const spelling form = long_form(option);
    return text == NULL || app_parse_number(number, form.text, text, least, most);
}
