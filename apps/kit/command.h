/* A program is a table of commands over a table of options. From those two come dispatch, parsing,
 * help, suggestions for a misspelt word, and the exit status. */
#ifndef KIT_COMMAND_H
#define KIT_COMMAND_H

#include "kit/arguments.h"

typedef struct app_program {
    const char *group;                  /* the word after "wattle", such as "ledger"; or NULL */
    const char *usage;                  /* in the overview: "COMMAND [OPTIONS]" */
    const char *about;                  /* in the overview, before the commands */
    const char *notes;                  /* and after them */
    const app_command *const *commands; /* up to a NULL */
    const app_command *only;            /* instead of those four, for a program of one command */
    const app_option *options;          /* in the order of help */
    size_t option_count;
    /* Makes the program's app_session, calls the command's action, and returns the exit status.
     * The arguments are complete, and WATTLE_BACKEND has been applied. */
    int (*run)(const app_arguments *given);
} app_program;

/* All of main(). */
int app_main(const app_program *program, int argc, char **argv);

/* Replaces this process by a program that is installed beside it, and returns only on failure.
 * That program gets `first`, unless it is NULL, and then `words` up to their NULL. */
void app_hand_over(const char *program, const char *first, char *const *words);

#endif
