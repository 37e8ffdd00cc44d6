/* The one spelling that age allows of some bytes. None of them is secret. */
#ifndef AGE_BASE64_H
#define AGE_BASE64_H

#include <stdbool.h>
#include <wattle/hash.h>

enum { AGE_COLUMNS = 64, AGE_LINE_BYTES = 48 };

/* Returns the length. Padding and a zero byte are written even if they do not count. */
size_t age_base64_encode(uint8_t *text, wattle_bytes bytes, bool padded);

/* Of at most AGE_COLUMNS characters, to a buffer of AGE_LINE_BYTES. */
bool age_base64_decode(uint8_t *bytes, size_t *len, wattle_bytes text, bool padded);

#endif
