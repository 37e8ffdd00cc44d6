/* The byte-wise rANS code of a signature's two compressed parts. They are public, so all of this
 * takes variable time. */
#ifndef WT_SCHEMES_HAETAE_RANS_H
#define WT_SCHEMES_HAETAE_RANS_H

#include "base/compiler.h"

enum {
    WT_RANS_SLOT_BITS = 10,
    WT_RANS_MAX_SYMBOLS = 33,
    WT_RANS_MAX_LEN = 756 /* of a stream */
};

/* The symbols stand for -bound to bound. They count up from `first`, and wrap around. */
typedef struct wt_rans_code {
    int16_t bound;
    int16_t first;
    uint16_t frequencies[WT_RANS_MAX_SYMBOLS]; /* they add up to 2^WT_RANS_SLOT_BITS */
} wt_rans_code;

WT_INLINE int wt_rans_symbols(const wt_rans_code *code) {
    return 2 * code->bound + 1;
}

WT_INLINE int wt_rans_value_of(const wt_rans_code *code, int symbol) {
    const int value = code->first + symbol;
    return value > code->bound ? value - wt_rans_symbols(code) : value;
}

/* Returns the stream's length; zero if a value has no symbol, or if it would exceed `room`, which
 * is at most WT_RANS_MAX_LEN. */
size_t wt_rans_encode_var(uint8_t *stream, size_t room, const wt_rans_code *code,
                          const int16_t *values, size_t count);

typedef struct wt_rans_part {
    const wt_rans_code *code;
    const uint8_t *stream;
    size_t len;
    int16_t *values;
    size_t count;
} wt_rans_part;

/* Two at once, since each alone is a chain of dependent steps. True only if both streams are
 * exactly what the encoder makes of the values. No byte past a stream's length is read. */
bool wt_rans_decode_var(const wt_rans_part *longer, const wt_rans_part *shorter);

#endif
