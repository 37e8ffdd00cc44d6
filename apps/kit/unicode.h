/* The one place where a file's bytes become text. */
#ifndef KIT_UNICODE_H
#define KIT_UNICODE_H

#include "kit/buffer.h"

typedef enum unicode_outcome {
    UNICODE_DONE,
    UNICODE_DAMAGED, /* not reported; `text` has what came before the damage, and room for a byte */
    UNICODE_FAILED   /* reported: an unknown encoding, or no memory */
} unicode_outcome;

/* A byte-order mark names UTF-8, UTF-16 or UTF-32, and is dropped. Bytes without one are in the
 * encoding `unmarked`, as iconv names it; if that is NULL they stay as they are, unchecked, so that
 * the ASCII in a file of any code page can be read. `text` is to be freed in any case. */
unicode_outcome unicode_to_utf8(buffer *text, const void *bytes, size_t len, const char *unmarked);

#endif
