/* Options and operands in any order: --name VALUE, --name=VALUE, -n VALUE, -nVALUE, and "--" before
 * operands that look like options. Unlike getopt_long() it takes no abbreviations, which an option
 * added later could make ambiguous. */
#ifndef APP_ARGUMENTS_H
#define APP_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct app_option {
    const char *name;  /* without the dashes; NULL for an entry to pass over */
    char letter;       /* or zero */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
} app_option;

typedef struct app_arguments {
    const char *command; /* "wattle bench", for messages */
    const app_option *options;
    size_t option_count;
    char *const *next; /* the rest of argv, up to its NULL */
    bool only_operands;
} app_arguments;

enum { APP_END = -1, APP_OPERAND = -2, APP_HELP = -3, APP_BAD_ARGUMENT = -4 };

/* The index of the next option in `options`, or one of the above. `value` is the option's value
 * (its name, if it takes none) or the operand. APP_BAD_ARGUMENT has been reported. */
int app_next_argument(app_arguments *arguments, const char **value);

/* The options as help shows them, on standard output. */
void app_print_options(const app_option *options, size_t option_count);

/* A decimal number from `least` to `most`; `option` is for the message. */
bool app_parse_number(uint64_t *number, const char *option, const char *text, uint64_t least,
                      uint64_t most);

#endif
