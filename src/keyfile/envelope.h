/* The frame around each of Wattle's own formats: a 16-byte name, a 4-byte version, the body, and
 * SHA3-256 of all that. The checksum finds accidents; it stops no one who can write the file. */
#ifndef WT_KEYFILE_ENVELOPE_H
#define WT_KEYFILE_ENVELOPE_H

#include "base/compiler.h"

enum {
    WT_ENVELOPE_NAME = 16,
    WT_ENVELOPE_HEAD = WT_ENVELOPE_NAME + 4,
    WT_ENVELOPE_CHECKSUM = 32,
    WT_ENVELOPE_OVERHEAD = WT_ENVELOPE_HEAD + WT_ENVELOPE_CHECKSUM
};

typedef struct wt_format {
    char name[WT_ENVELOPE_NAME + 1];
    uint32_t version;
} wt_format;

typedef enum wt_envelope_verdict {
    WT_ENVELOPE_INTACT,
    WT_ENVELOPE_FOREIGN,
    WT_ENVELOPE_DAMAGED,
    WT_ENVELOPE_NEWER
} wt_envelope_verdict;

bool wt_envelope_is_named(const wt_format *format, const uint8_t *file, size_t len);
wt_envelope_verdict wt_envelope_check(const wt_format *format, const uint8_t *file, size_t len);

/* Frames the body at file + WT_ENVELOPE_HEAD. Returns the length of the whole. */
size_t wt_envelope_close(uint8_t *file, const wt_format *format, size_t body_len);

#endif
