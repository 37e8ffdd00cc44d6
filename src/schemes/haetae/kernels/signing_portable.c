#include "schemes/haetae/kernels/signing_lanes.h"

#include "base/bytes.h"
#include "base/secret.h"

WT_INLINE uint64_t times(uint64_t a, uint64_t b) {
    return (uint64_t)(uint32_t)a * (uint32_t)b;
}

static uint32_t step_of(const uint8_t *bytes) {
    const uint64_t first = ~wt_load_le(bytes, 8);
    const uint32_t second = ~(uint32_t)wt_load_le(bytes + 8, 4);
    const int32_t low = (int32_t)(first & LOW_BITS(31));
    const int32_t middle = (int32_t)(first >> 31 & LOW_BITS(31));
    const int32_t high = (int32_t)((first >> 62 | second << 2) & LOW_BITS(21));
    int32_t x = 0;
    for (size_t k = 0; k < WT_HAETAE_TAIL_ROOM; k++) {
        const int32_t low_borrow = wt_haetae_sign_mask(low - tails[0][k]);
        const int32_t middle_borrow = wt_haetae_sign_mask(middle - tails[1][k] + low_borrow);
        x -= wt_haetae_sign_mask(high - tails[2][k] + middle_borrow);
    }
    return (uint32_t)x;
}

static size_t sample(uint64_t *magnitudes, wt_haetae_squares *squares, const uint8_t *candidates,
                     size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = candidates + i * WT_HAETAE_CANDIDATE;
        const candidate tried = make_candidate(step_of(bytes), wt_load_le(bytes + COIN_WORD, 8),
                                               wt_load_le(bytes + COIN_WORD + 8, 8));
        uint64_t chance = exp_coefficients[0];
        WT_UNROLL
        for (size_t step = 1; step <= EXP_DEGREE; step++) {
            chance = exp_step(chance, tried.exponent, step);
        }
        /* Which candidates are dropped is independent of the ones that are kept. */
        if (wt_reveal((uint32_t)(verdict_on(&tried, chance) >> 63)) != 0) {
            magnitudes[kept++] = tried.magnitude;
            squares->low += tried.square_low;
            squares->high += tried.square_high;
        }
    }
    return kept;
}

static uint64_t scale(wt_haetae_poly *y, const wt_haetae_gaussians *from, wt_haetae_fixed factor) {
    const uint64_t words[3] = {factor.words[0], factor.words[1], factor.words[2]};
    uint64_t norm = 0;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const uint32_t size = (uint32_t)scaled(from->magnitudes[n], words);
        const uint32_t negative = wt_opaque(0U - (from->signs[n / 8] >> n % 8 & 1U));
        y->c[n] = (int32_t)((size ^ negative) - negative);
        norm += times(size, size);
    }
    return norm;
}

/* sums[n] is the sum of s[offsets[i] + n] modulo 256, for at most 256 terms, in ordinary registers.
 * gcc leaves the obvious loops a byte at a time. */
WT_INLINE void sum_windows(int8_t sums[WT_HAETAE_N], const wt_haetae_shifts *s,
                           const uint16_t *offsets, size_t count) {
    enum { WORDS = 4 };
    const uint64_t even_bytes = UINT64_C(0x00ff00ff00ff00ff);
    for (size_t start = 0; start < WT_HAETAE_N; start += (size_t)8 * WORDS) {
        /* Summed apart, each even byte has room for its carries. Taking those sums from the whole
         * leaves the odd bytes with the same room. */
        uint64_t whole[WORDS] = {0};
        uint64_t even[WORDS] = {0};
        for (size_t i = 0; i < count; i++) {
            WT_UNROLL
            for (size_t n = 0; n < WORDS; n++) {
                const uint64_t word =
                    wt_load_le((const uint8_t *)s->c + offsets[i] + start + 8 * n, 8);
                whole[n] += word;
                even[n] += word & even_bytes;
            }
        }
        WT_UNROLL
        for (size_t n = 0; n < WORDS; n++) {
            wt_store_le((uint8_t *)sums + start + 8 * n,
                        (even[n] & even_bytes) | ((whole[n] - even[n]) & ~even_bytes), 8);
        }
    }
}

static void respond(wt_haetae_poly *y, wt_haetae_norms *norms, const wt_haetae_shifts *s,
                    const wt_haetae_terms *c, int32_t sign) {
    int16_t product[WT_HAETAE_N] = {0};
    uint16_t offsets[WT_HAETAE_MAX_WEIGHT];
    for (size_t i = 0; i < c->count; i++) {
        offsets[i] = (uint16_t)(WT_HAETAE_N - c->places[i]);
    }
    for (size_t first = 0; first < c->count; first += TERMS_IN_BYTE) {
        int8_t partial[WT_HAETAE_N];
        sum_windows(partial, s, offsets + first, wt_min(c->count - first, TERMS_IN_BYTE));
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            product[n] = (int16_t)(product[n] + partial[n]);
        }
    }
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t step = product[n] * sign * (1 << WT_HAETAE_FRACTION);
        const int32_t z = y->c[n] + step;
        y->c[n] = z;
        norms->response += (uint64_t)((int64_t)z * z);
        norms->reflected += (uint64_t)((int64_t)(z + step) * (z + step));
    }
}

const wt_haetae_signing_kernels wt_haetae_signing_portable = {
    WATTLE_BACKEND_PORTABLE, sample, scale, round_poly, commit, respond};
