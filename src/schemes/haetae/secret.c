#include "schemes/haetae/secret.h"

#include "base/bytes.h"
#include "base/secret.h"

enum { DIGITS = 5, DIGIT_VALUES = 3 * 3 * 3 * 3 * 3 };

/* One byte for each base-3 digit of a number below 3^5, the lowest first, with -1 for 2. */
static uint64_t ternary_digits(uint32_t number) {
    /* Byte i is number / 3^i. */
    const uint64_t quotients = number | (number * 171 >> 9) << 8 | (number * 57 >> 9) << 16 |
                               (number * 19 >> 9) << 24 | (uint64_t)(number * 203 >> 14) << 32;
    const uint64_t digits = quotients - 3 * (quotients >> 8);
    return digits | (digits >> 1 & 0x0101010101) * 0xff;
}

size_t wt_haetae_sample_ternary(void *output, size_t have, const uint8_t *block) {
    wt_haetae_small *s = output;
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < WT_HAETAE_N; at++) {
        const uint32_t number = block[at];
        wt_store_le((uint8_t *)s->c + have, ternary_digits(number), 8);
        /* Which bytes are skipped is independent of the ones that are kept. */
        have += (size_t)DIGITS * wt_reveal((number - DIGIT_VALUES) >> 31);
    }
    return have;
}

static unsigned bits_of(const wt_haetae_params *params, size_t i) {
    return i < params->l - 1 ? WT_HAETAE_S1_BITS : wt_haetae_s2_bits(params);
}

/* A field of 2 or 3 bits is the bound, 1 or 2, minus the coefficient. Eight fill whole bytes. */
void wt_haetae_pack_secret(uint8_t *secret_key, const wt_haetae_small *s,
                           const wt_haetae_params *params) {
    uint8_t *next = secret_key + wt_haetae_public_size(params);
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        const unsigned bits = bits_of(params, i);
        for (size_t first = 0; first < WT_HAETAE_N; first += 8) {
            uint32_t fields = 0;
            for (unsigned j = 0; j < 8; j++) {
                fields |= (uint32_t)((int)bits - 1 - s[i].c[first + j]) << j * bits;
            }
            for (unsigned j = 0; j < bits; j++) {
                *next++ = (uint8_t)(fields >> 8 * j);
            }
        }
    }
}

/* Returns a negative number if a coefficient is out of range. */
WT_INLINE int32_t unpack_fields(int8_t *coefficients, const uint8_t *bytes, unsigned bits) {
    const int32_t bound = (int32_t)bits - 1;
    int32_t margins = 0;
    for (size_t first = 0; first < WT_HAETAE_N; first += 8, bytes += bits) {
        const uint32_t fields = (uint32_t)wt_load_le(bytes, bits);
        WT_UNROLL
        for (unsigned j = 0; j < 8; j++) {
            const int32_t coefficient = bound - (int32_t)(fields >> j * bits & ((1U << bits) - 1));
            coefficients[first + j] = (int8_t)coefficient;
            margins |= coefficient + bound;
        }
    }
    return margins;
}

static bool unpack(int8_t *output, size_t stride, const uint8_t *secret_key,
                   const wt_haetae_params *params) {
    const uint8_t *next = secret_key + wt_haetae_public_size(params);
    int32_t margins = 0;
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        const unsigned bits = bits_of(params, i);
        margins |= bits == 2 ? unpack_fields(output + i * stride, next, 2)
                             : unpack_fields(output + i * stride, next, 3);
        next += (size_t)WT_HAETAE_BITMAP * bits;
    }
    /* It is the same for every real key. */
    return wt_reveal((uint32_t)margins >> 31) == 0;
}

bool wt_haetae_unpack_secret(wt_haetae_small *s, const uint8_t *secret_key,
                             const wt_haetae_params *params) {
    return unpack((int8_t *)s, sizeof *s, secret_key, params);
}

bool wt_haetae_expand_secret(wt_haetae_shifts *s, const uint8_t *secret_key,
                             const wt_haetae_params *params) {
    wt_fill(s, 0, sizeof *s);
    s[0].c[WT_HAETAE_N] = 1;
    const bool in_range = unpack((int8_t *)(s + 1) + WT_HAETAE_N, sizeof *s, secret_key, params);
    for (size_t i = 0; i < params->l + params->k; i++) {
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            s[i].c[j] = (int8_t)-s[i].c[WT_HAETAE_N + j];
        }
    }
    return in_range;
}
