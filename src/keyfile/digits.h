/* Characters that may be digits of a secret. */
#ifndef WT_KEYFILE_DIGITS_H
#define WT_KEYFILE_DIGITS_H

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

/* Gathers digits into bytes, high bits first. */
typedef struct wt_digits {
    uint8_t *bytes;
    size_t size;
    size_t len; /* counts on past `size` */
    uint32_t pending;
    unsigned pending_bits;
} wt_digits;

WT_INLINE void wt_digits_push(wt_digits *digits, uint32_t value, unsigned bits) {
    digits->pending = digits->pending << bits | value;
    digits->pending_bits += bits;
    if (digits->pending_bits >= 8) {
        digits->pending_bits -= 8;
        if (digits->len < digits->size) {
            digits->bytes[digits->len] = (uint8_t)(digits->pending >> digits->pending_bits);
        }
        digits->len++;
    }
}

WT_INLINE wattle_status wt_digits_finish(wt_digits *digits, size_t *len, bool well_formed) {
    if (well_formed && digits->len <= digits->size) {
        *len = digits->len;
        return WATTLE_OK;
    }
    *len = 0;
    if (digits->size > 0) {
        wt_wipe(digits->bytes, wt_min(digits->len, digits->size));
    }
    return well_formed ? WATTLE_ERR_BUFFER : WATTLE_ERR_ENCODING;
}

#endif
