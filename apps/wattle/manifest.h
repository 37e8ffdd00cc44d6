/* The text of a manifest, which docs/releases.md specifies. Nothing here opens a file. */
#ifndef WATTLE_MANIFEST_H
#define WATTLE_MANIFEST_H

#include "keys/save.h"
#include "kit/clock.h"

enum { MAX_MANIFEST_MEBIBYTES = 64, MAX_COMMENT_LEN = 1000 };

typedef struct manifest_entry {
    char *name; /* from the manifest's folder, with no empty, "." or ".." part */
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
} manifest_entry;

/* Start with it zeroed, and free it after a failure too. */
typedef struct manifest {
    char fingerprint[FINGERPRINT_SIZE];
    date_text time;
    char comment[MAX_COMMENT_LEN + 1]; /* empty for none */
    wattle_hash_id hash;
    manifest_entry *entries;
    size_t count;
    size_t room;
    size_t lines_len; /* of the entries as text */
} manifest;

/* Whether the bytes begin as a manifest of any version does. */
bool holds_manifest(const buffer *start);

bool manifest_set_comment(manifest *list, const char *comment);

/* Once `hash` is set. The new entry is the last. Fails if the text would pass the limit. */
bool manifest_add(manifest *list, const char *name);

/* By name, keeping one entry of each. */
void manifest_sort(manifest *list);

/* In a sorted manifest, the place of the first name that is not below this one. */
size_t manifest_seek(const manifest *list, const char *name);

bool manifest_write(buffer *text, const manifest *list);

/* The result is sorted. `file` is for messages. */
bool manifest_parse(manifest *list, const buffer *text, const char *file);

void manifest_free(manifest *list);

#endif
