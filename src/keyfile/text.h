/* Text that may spell a secret. Reading it is in <wattle/encoding.h>. */
#ifndef WT_KEYFILE_TEXT_H
#define WT_KEYFILE_TEXT_H

#include "base/secret.h"

#include <wattle/status.h>

/* All ones if low <= c <= high, for values below 2^31. */
WT_INLINE uint32_t wt_within(uint32_t c, uint32_t low, uint32_t high) {
    return wt_opaque((((c - low) | (high - c)) >> 31) - 1);
}

/* For a `mark` that is no digit: the answer tells the layout, and nothing of a digit's value. */
WT_INLINE bool wt_is_mark(char c, char mark) {
    return wt_reveal(wt_within((uint8_t)c, (uint8_t)mark, (uint8_t)mark)) != 0;
}

WT_INLINE bool wt_is_space(char c) {
    /* Layout, as above. */
    return wt_reveal(wt_within((uint8_t)c, '\t', '\r')) != 0 || wt_is_mark(c, ' ');
}

/* wattle_base64_encode() without its checks. Returns the length of the text. */
size_t wt_base64_write(uint8_t *text, const uint8_t *bytes, size_t len, uint32_t flags);

size_t wt_pem_size(const char *label, size_t der_len);

/* In place: `file` has wt_pem_size() bytes, of which the DER is the last `der_len`. */
void wt_pem_wrap(uint8_t *file, const char *label, size_t der_len);

bool wt_pem_label_ends_in(const char *label, const char *ending);

#endif
