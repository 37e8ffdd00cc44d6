/* Output that is either all written or leaves the earlier file as it was. Plan each output before
 * the work, so that a refusal comes early, and write them together after it. */
#ifndef KIT_OUTPUT_H
#define KIT_OUTPUT_H

#include "kit/buffer.h"

#include <limits.h>
#include <sys/stat.h>

enum {
    OUTPUT_SECRET = 1,   /* mode 0600 */
    OUTPUT_IMPLIED = 2,  /* the user did not type this name, so it may not be a pipe or a device */
    OUTPUT_BINARY = 4,   /* not for a terminal */
    OUTPUT_FORCE = 8,    /* may replace any file but an input or a key's cache */
    OUTPUT_IN_PLACE = 16 /* may replace the key that was read */
};

/* How a command knows its own earlier output, which it may replace without OUTPUT_FORCE. */
typedef struct output_type {
    const char *name; /* for messages: "a signature of ML-DSA-65" */
    /* `start` is the file's first OUTPUT_START_SIZE bytes, or all; a zero byte follows them. */
    bool (*could_be)(const buffer *start, uint64_t file_size, const void *context);
    const void *context;
} output_type;

enum { OUTPUT_START_SIZE = 1 << 20 };

typedef enum output_kind { OUTPUT_FILE, OUTPUT_STDOUT, OUTPUT_DEVICE } output_kind;

typedef struct output {
    output_kind kind;
    char name[PATH_MAX];   /* for messages */
    char path[PATH_MAX];   /* with symbolic links followed */
    char folder[PATH_MAX]; /* of `path` */
    bool exists;
    struct stat earlier; /* of the file if it exists, else of its folder */
    unsigned flags;      /* as planned */
    const output_type *type;
    mode_t mode;
    bool keeps_owner;
    const buffer *contents; /* set by the caller before outputs_write() */
    /* Instead, for contents of any size: lends the next piece, which is empty at the end. */
    bool (*next_piece)(void *source, buffer *piece);
    /* Or writes them itself, and reports its own failure; see staging_is_interrupted(). */
    bool (*send)(void *source, int fd, const struct output *out);
    void *source;
} output;

/* Without OUTPUT_FORCE, the output replaces only an empty file. */
bool output_plan(output *planned, const char *path, unsigned flags);

/* The same, but it also replaces a file of this type. */
bool output_plan_over(output *planned, const char *path, unsigned flags, const output_type *type);

/* Whether a file of this type is there. It says nothing. */
bool output_type_is_at(const output_type *type, const char *path);

/* Fails if the two are one file. */
bool outputs_differ(const output *a, const output *b);

enum { MAX_OUTPUTS = 2 };

/* The files are replaced all or none, in order: put the most precious last. */
bool outputs_write(const output *outputs, size_t count);

/* Each keeps a descriptor open, of the 256 that some systems allow. */
enum { MAX_GROUPED_OUTPUTS = 128 };

/* Writes those for which `good` is set, each whether or not the others fail, and clears it for one
 * that is not on disk in the end. They share their syncs. */
void outputs_write_each(output *outputs, bool *good, size_t count);

#endif
