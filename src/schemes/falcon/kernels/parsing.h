/* The kernels that read bytes, in general registers: for the portable and NEON back ends. */
#ifndef WT_FALCON_KERNELS_PARSING_H
#define WT_FALCON_KERNELS_PARSING_H

#include "base/bytes.h"
#include "schemes/falcon/kernels/field.h"

static size_t sample_point(void *output, size_t have, const uint8_t *block) {
    uint16_t *point = output;
    for (size_t i = 0; i < POINT_CANDIDATES; i++) {
        const uint32_t candidate = (uint32_t)block[2 * i] << 8 | block[2 * i + 1];
        /* The multiplier is 2^29 / q, and the quotient is exact for 16 bits. */
        point[have] = (uint16_t)(candidate - ((candidate + 1) * 43687 >> 29) * Q);
        have += candidate < POINT_LIMIT;
    }
    return have;
}

static bool unpack_public(int16_t *h, const uint8_t *bytes, unsigned logn) {
    int32_t margins = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i += 4, bytes += 7) {
        const uint32_t halves[2] = {wt_load_be32(bytes) >> 4, wt_load_be32(bytes + 3)};
        WT_UNROLL
        for (size_t j = 0; j < 4; j++) {
            const int32_t value = (int32_t)(halves[j >> 1] >> (j & 1 ? 0 : 14) & 0x3fff);
            margins |= Q - 1 - value;
            h[i + j] = (int16_t)value;
        }
    }
    return margins >= 0;
}

/* At least 25 bits from `position` on, highest first; zeros past the end. */
WT_INLINE uint32_t peek(const uint8_t *bytes, size_t len, size_t position) {
    const size_t at = position >> 3;
    uint32_t window = 0;
    if (at + 4 <= len) {
        window = wt_load_be32(bytes + at);
    } else {
        for (size_t i = 0; i < 3 && at + i < len; i++) {
            window |= (uint32_t)bytes[at + i] << (24 - 8 * i);
        }
    }
    return window << (position & 7);
}

static bool decompress(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn) {
    /* The leading zeros of each nonzero nibble, in two bits. */
    const uint32_t nibble_zeros = 3U << 2 | 2U << 4 | 2U << 6 | 0x5500;
    const size_t len = (bits + 7) >> 3;
    size_t position = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        const uint32_t window = peek(bytes, len, position);
        uint32_t unary = window << 8;
        if (unary < UINT32_C(1) << 16 || window >> 23 == 0x101) {
            return false; /* too large, or minus zero */
        }
        uint32_t high = 0;
        /*@ loop unroll 4; */
        for (; unary < UINT32_C(1) << 28; unary <<= 4) {
            high += 4;
        }
        high += nibble_zeros >> 2 * (unary >> 28) & 3;
        const int32_t magnitude = (int32_t)(high << 7 | (window >> 24 & 0x7f));
        const int32_t sign = -(int32_t)(window >> 31);
        s2[i] = (int16_t)((magnitude ^ sign) - sign);
        position += WT_FALCON_MIN_S2_BITS + high;
    }
    return position == bits;
}

#endif
