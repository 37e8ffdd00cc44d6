/* What each use of a scheme cares about, as a cost that is worked out from a run's figures. */
#ifndef MEASURE_COMPARE_USES_H
#define MEASURE_COMPARE_USES_H

#include <jansson.h>
#include <stdbool.h>

typedef struct compare_merit {
    double cost;       /* the lower the better; zero if a figure that it needs is missing */
    char figures[256]; /* those behind the cost, as a phrase */
} compare_merit;

/* One choice that a use calls for. */
typedef struct compare_role {
    const char *use;  /* as --for takes it */
    const char *kind; /* "signature" or "kem" */
    const char *measure;
    compare_merit (*judge)(const json_t *scheme, double bits_per_second);
    bool uses_link;
    /* The scheme that others already speak, which wins at any level that it has; or NULL. */
    const char *deployed;
    /* What must be known before using the scheme of this name; or NULL. */
    const char *(*caution)(const char *name);
    /* Why no pre-standard scheme will do, or NULL if one may. */
    const char *needs_standard;
    /* The use's signatures are few, and its keys and verifiers long-lived. */
    bool suits_hash_based;
} compare_role;

/* Ends with a NULL use. A use's roles are adjacent. */
extern const compare_role compare_roles[];

#endif
