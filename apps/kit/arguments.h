/* The command line of every program. Options and arguments come in any order: --name VALUE,
 * --name=VALUE, -n VALUE, -nVALUE, and "--" before arguments that look like options. Unlike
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

enum { APP_MOST_NEEDED_ARGUMENTS = 2 };

/* A list of options, by their places in the program's table. */
#define OPTIONS(...) ((const int[]){__VA_ARGS__, -1})

/* What a command works on. Each program defines this structure for itself. */
typedef struct app_session app_session;

typedef struct app_command {
    const char *name;    /* "sign", or two words: "key show" */
    const char *summary; /* for the overview */
    const char *usage;   /* what follows the name */
    const char *help;    /* what it does, and examples */
    const int *needs;    /* OPTIONS() that must be given, or NULL */
    const int *takes;    /* those that may be */
    const int *repeats;  /* those of either that may be given several times */
    bool takes_all;      /* instead of `takes`: every option of the table */
    const char *arguments[APP_MOST_NEEDED_ARGUMENTS]; /* the names of those that it needs */
    size_t more_arguments;                            /* how many may follow them */
    const char *argument_role;                        /* if they are files, for input_declare() */
    const int *arguments_waived_by;                   /* OPTIONS() with which none is needed */
    bool (*action)(app_session *asked);
    void (*more_help)(void); /* prints what follows the options; or NULL */
    const char *program;     /* instead of all but the name and summary: a program to run */
} app_command;

typedef struct app_repeat {
    size_t option;
    const char *value;
} app_repeat;

typedef struct app_arguments {
    /* What is to be parsed. */
    const char *group; /* "ledger", or NULL */
    const app_command *command;
    const app_option *options;
    size_t option_count;
    char *const *words; /* those after the command's name, up to a NULL */

    /* By option: NULL if it was not given, and its name if it takes no value. */
    const char **value;
    app_repeat *repeats; /* each use of a repeatable option, in order */
    size_t repeat_count;
    const char **arguments;
    size_t argument_count;
    bool helped; /* help was asked for and printed, and nothing else is to be done */
} app_arguments;

/* Free `given` even after a failure. */
bool app_arguments_parse(app_arguments *given);

/* Whether the required options and the right number of arguments are there. */
bool app_arguments_are_complete(const app_arguments *given);

void app_arguments_free(app_arguments *given);

/* The first of these OPTIONS() that was given, or NULL. */
const app_option *app_first_given(const app_arguments *given, const int *options);

/* An option's value as a decimal number from `least` to `most`. Leaves `number` as it is if the
 * option was not given. */
bool app_given_number(uint64_t *number, const app_arguments *given, size_t option, uint64_t least,
                      uint64_t most);

/* Whether the word, which may be NULL, asks for help in place of a command. */
bool app_is_help(const char *word);

/* A decimal number from `least` to `most`; `option` is for the message. */
bool app_parse_number(uint64_t *number, const char *option, const char *text, uint64_t least,
                      uint64_t most);

#endif
