/* Hawk's Golomb-Rice code (Algorithms 6 and 7), for public values: all the signs, then all the low
 * bits, then the high parts in unary. A negative value is coded as its complement, so every value
 * has one encoding. `count` is a multiple of 32. */
#ifndef WT_SCHEMES_HAWK_RICE_H
#define WT_SCHEMES_HAWK_RICE_H

#include "base/compiler.h"

/* Values lie in [-2^bits, 2^bits). There are at most 10 low bits, and at most 4 others. */
typedef struct wt_hawk_code {
    unsigned low_bits;
    unsigned bits;
} wt_hawk_code;

/* Pads to `size` bytes with zeros, and returns the bits before the padding. Returns zero, having
 * written nothing, if a value is out of range or they do not fit. */
size_t wt_hawk_encode_var(uint8_t *bytes, size_t size, const int32_t *values, size_t count,
                          wt_hawk_code code);

/* Returns the bits used, or zero if a value is out of range or the bytes run out. */
size_t wt_hawk_decode_var(int32_t *values, size_t count, const uint8_t *bytes, size_t size,
                          wt_hawk_code code);

/* Whether every bit from number `first` on is zero. */
bool wt_hawk_is_padding_var(const uint8_t *bytes, size_t size, size_t first);

#endif
