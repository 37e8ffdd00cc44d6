/* Names as people type them, with a suggestion for a misspelt one. */
#ifndef KIT_NAMES_H
#define KIT_NAMES_H

#include <stdbool.h>
#include <wattle.h>

/* Start with {.typed = name}, offer every candidate, then read `best`. */
typedef struct app_nearest {
    const char *typed;
    size_t distance;
    char best[WATTLE_MAX_NAME_SIZE];
} app_nearest;

void app_nearest_offer(app_nearest *nearest, const char *candidate);

/* Whether `best` is near enough to have been meant. */
bool app_nearest_is_close(const app_nearest *nearest);

bool app_find_scheme(wattle_scheme *scheme, const char *name);
bool app_find_hash(wattle_hash_id *hash, const char *name);

/* Of a scheme that this build lacks: all zero, and named "unknown". */
wattle_scheme_info app_describe(wattle_scheme scheme);

#endif
