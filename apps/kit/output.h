/* Output that is either all written or leaves the earlier file as it was. Plan each output before
 * the work, so that a refusal comes early, and write them together after it. */
#ifndef KIT_OUTPUT_H
#define KIT_OUTPUT_H

#include "kit/buffer.h"

#include <limits.h>
#include <sys/stat.h>

enum {
    OUTPUT_SECRET = 1,   /* mode 0600 */
    OUTPUT_KEY = 2,      /* replaces nothing without OUTPUT_FORCE */
    OUTPUT_BINARY = 4,   /* not for a terminal */
    OUTPUT_FORCE = 8,    /* may replace a key or a read-only file */
    OUTPUT_IN_PLACE = 16 /* may replace the key that was read */
};

typedef enum output_kind { OUTPUT_FILE, OUTPUT_STDOUT, OUTPUT_DEVICE } output_kind;

typedef struct output {
    output_kind kind;
    char name[PATH_MAX];   /* for messages */
    char path[PATH_MAX];   /* with symbolic links followed */
    char folder[PATH_MAX]; /* of `path` */
    bool exists;
    struct stat earlier; /* of the file if it exists, else of its folder */
    mode_t mode;
    bool keeps_owner;
    const buffer *contents; /* set by the caller before outputs_write() */
    /* Instead, for contents of any size: lends the next piece, which is empty at the end. */
    bool (*next_piece)(void *source, buffer *piece);
    void *source;
} output;

bool output_plan(output *planned, const char *path, unsigned flags);

/* Fails if the two are one file. */
bool outputs_differ(const output *a, const output *b);

enum { MAX_OUTPUTS = 2 };

/* The files are replaced all or none, in order: put the most precious last. */
bool outputs_write(const output *outputs, size_t count);

#endif
