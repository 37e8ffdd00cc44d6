#include "common/arguments.h"

#include "common/names.h"
#include "common/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int unknown_option(const app_arguments *arguments, const char *word) {
    /* What follows '=' may be a secret. */
    char name[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    app_nearest nearest = {.typed = name};
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (arguments->options[i].name != NULL) {
            app_nearest_offer(&nearest, arguments->options[i].name);
        }
    }
    if (app_nearest_is_close(&nearest)) {
        app_error("'%s' has no option %s; did you mean --%s?", arguments->command, name,
                  nearest.best);
    } else {
        app_error("'%s' has no option %s; see '%s --help'", arguments->command, name,
                  arguments->command);
    }
    return APP_BAD_ARGUMENT;
}

/* `attached` is the value within the word, or NULL. */
static bool names_option(const char **attached, const char *word, const app_option *option) {
    if (option->name == NULL) {
        return false;
    }
    if (word[1] != '-') {
        *attached = word[2] != '\0' ? word + 2 : NULL;
        return word[1] == option->letter;
    }
    const size_t len = strcspn(word + 2, "=");
    *attached = word[2 + len] == '=' ? word + 3 + len : NULL;
    return strlen(option->name) == len && strncmp(option->name, word + 2, len) == 0;
}

/* "-key", as OpenSSL spells its options, would otherwise be read as "-k ey". */
static bool is_long_name(const app_arguments *arguments, const char *name) {
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (arguments->options[i].name != NULL && strcmp(arguments->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool take_value(app_arguments *arguments, const char **value, const app_option *option,
                       const char *attached) {
    if (option->value == NULL) {
        *value = option->name;
        return attached == NULL || app_fail("--%s takes no value", option->name);
    }
    if (attached == NULL && *arguments->next == NULL) {
        return app_fail("--%s needs a value: --%s %s", option->name, option->name, option->value);
    }
    *value = attached != NULL ? attached : *arguments->next++;
    return true;
}

int app_next_argument(app_arguments *arguments, const char **value) {
    if (!arguments->only_operands && *arguments->next != NULL &&
        strcmp(*arguments->next, "--") == 0) {
        arguments->only_operands = true;
        arguments->next++;
    }
    const char *word = *arguments->next;
    if (word == NULL) {
        return APP_END;
    }
    arguments->next++;
    if (arguments->only_operands || word[0] != '-' || word[1] == '\0') {
        *value = word;
        return APP_OPERAND;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        return APP_HELP;
    }
    for (size_t i = 0; i < arguments->option_count && !is_long_name(arguments, word + 1); i++) {
        const char *attached = NULL;
        if (names_option(&attached, word, &arguments->options[i])) {
            return take_value(arguments, value, &arguments->options[i], attached)
                       ? (int)i
                       : APP_BAD_ARGUMENT;
        }
    }
    return unknown_option(arguments, word);
}

void app_print_options(const app_option *options, size_t option_count) {
    for (const app_option *option = options; option < options + option_count; option++) {
        if (option->name == NULL) {
            continue;
        }
        const char letter[] = {'-', option->letter, ',', '\0'};
        char spelling[64];
        (void)snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                       option->value != NULL ? option->value : "");
        printf("  %-3s %-27s %s\n", option->letter != 0 ? letter : "", spelling, option->help);
    }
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
