/* The command line of every program. Options and operands come in any order: --name VALUE,
 * --name=VALUE, -n VALUE, -nVALUE, and "--" before operands that look like options. Unlike
 * getopt_long() it takes no abbreviations, which an option added later could make ambiguous. */
#ifndef KIT_ARGUMENTS_H
#define KIT_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct app_option {
    const char *name;  /* without the dashes */
    char letter;       /* or zero */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
} app_option;

enum { APP_MOST_OPTIONS = 64, APP_MOST_NEEDED_OPERANDS = 2 };

/* A set of options, by their places in a table. */
#define WITH(option) (UINT64_C(1) << (option))
#define WITH_ALL(count) (WITH(count) - 1)

typedef struct app_syntax {
    const char *group; /* "ledger", or NULL */
    const char *name;  /* "send" */
    const char *usage; /* what follows the name */
    const char *help;  /* what it does, and examples */
    const app_option *options;
    uint64_t required;
    uint64_t optional;
    uint64_t repeatable;                            /* any other takes one value at most */
    const char *operands[APP_MOST_NEEDED_OPERANDS]; /* the names of those that it needs */
    size_t more_operands;                           /* how many may follow them */
} app_syntax;

typedef struct app_repeat {
    size_t option;
    const char *value;
} app_repeat;

typedef struct app_arguments {
    /* NULL for an option that was not given; its name for one that takes no value. */
    const char *value[APP_MOST_OPTIONS];
    app_repeat *repeats; /* each use of a repeatable option, in order */
    size_t repeat_count;
    const char **operands; /* with room for one more */
    size_t operand_count;
    bool helped; /* help was asked for and printed, and nothing else is to be done */
} app_arguments;

/* `words` is the rest of argv, up to its NULL. Free `given` even after a failure. */
bool app_parse(app_arguments *given, const app_syntax *syntax, char *const *words);

/* Whether the required options and the right number of operands are there. */
bool app_is_complete(const app_arguments *given, const app_syntax *syntax);

void app_arguments_free(app_arguments *given);

/* Whether the word, which may be NULL, asks for help in place of a command. */
bool app_is_help(const char *word);

/* A decimal number from `least` to `most`; `option` is for the message. */
bool app_parse_number(uint64_t *number, const char *option, const char *text, uint64_t least,
                      uint64_t most);

/* Likewise an option's value. Leaves `number` as it is if `text` is NULL. */
bool app_option_number(uint64_t *number, const app_option *option, const char *text, uint64_t least,
                       uint64_t most);

#endif
