/* Signing's kernels for AVX2 and AVX-512. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_SIGNING_VECTOR_H
#define WT_SCHEMES_HAETAE_KERNELS_SIGNING_VECTOR_H

#include "base/secret.h"
#include "base/vector.h"

#define WT_LANES64 (WT_VEC_BYTES / 8)
#include "base/bytes.h"
#include "schemes/haetae/kernels/signing_lanes.h"

typedef int32_t words __attribute__((vector_size(WT_VEC_BYTES)));

/* Vectors of candidates whose chains of products run side by side. */
enum { AT_ONCE = 4, VECTORS = WT_HAETAE_N / WT_VEC_BYTES };

WT_INLINE wt_lanes64 times(wt_lanes64 a, wt_lanes64 b) {
    return (wt_lanes64)WT_VEC(mul_epu32)((wt_vec)a, (wt_vec)b);
}

WT_INLINE wt_lanes64 every_lane(uint64_t value) {
    return (wt_lanes64){0} + value;
}

WT_INLINE uint64_t add_lanes(wt_lanes64 a) {
    uint64_t sum = 0;
    WT_UNROLL
    for (size_t i = 0; i < WT_LANES64; i++) {
        sum += a[i];
    }
    return sum;
}

/* 16 bytes of every other candidate. */
WT_INLINE wt_vec load_alternate(const uint8_t *bytes) {
    const size_t apart = (size_t)2 * WT_HAETAE_CANDIDATE;
    const __m256i first = _mm256_loadu2_m128i((const void *)(bytes + apart), (const void *)bytes);
#if WT_VEC_BYTES == 64
    return _mm512_inserti64x4(
        _mm512_castsi256_si512(first),
        _mm256_loadu2_m128i((const void *)(bytes + 3 * apart), (const void *)(bytes + 2 * apart)),
        1);
#else
    return first;
#endif
}

WT_INLINE candidate load_candidates(const uint32_t *steps, const uint8_t *bytes) {
    const wt_vec even = load_alternate(bytes + COIN_WORD);
    const wt_vec odd = load_alternate(bytes + COIN_WORD + WT_HAETAE_CANDIDATE);
    return make_candidate((wt_lanes64)WT_VEC(cvtepu32_epi64)(wt_vec_load_half(steps)),
                          (wt_lanes64)WT_VEC(unpacklo_epi64)(even, odd),
                          (wt_lanes64)WT_VEC(unpackhi_epi64)(even, odd));
}

static size_t sample(uint64_t *magnitudes, wt_haetae_squares *squares, const uint8_t *candidates,
                     size_t count) {
    uint32_t steps[WT_HAETAE_CANDIDATES];
    wt_haetae_find_steps_avx2(steps, candidates);
    wt_lanes64 low = {0};
    wt_lanes64 high = {0};
    wt_lanes64 past_count = ((wt_lanes64)WT_WORD_INDEX >> 33) - count;
    size_t kept = 0;
    for (size_t first = 0; first < count; first += (size_t)AT_ONCE * WT_LANES64) {
        candidate tried[AT_ONCE];
        wt_lanes64 chances[AT_ONCE];
        WT_UNROLL
        for (size_t i = 0; i < AT_ONCE; i++) {
            const size_t n = first + i * WT_LANES64;
            tried[i] = load_candidates(steps + n, candidates + n * WT_HAETAE_CANDIDATE);
            chances[i] = every_lane(exp_coefficients[0]);
        }
        WT_UNROLL
        for (size_t step = 1; step <= EXP_DEGREE; step++) {
            WT_UNROLL
            for (size_t i = 0; i < AT_ONCE; i++) {
                chances[i] = exp_step(chances[i], tried[i].exponent, step);
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < AT_ONCE; i++, past_count += WT_LANES64) {
            wt_vec accepted = (wt_vec)(verdict_on(&tried[i], chances[i]) & past_count) < 0;
            /* Which candidates are dropped is independent of the ones that are kept. */
            wt_declassify(&accepted, sizeof accepted);
            const unsigned halves = wt_vec_signs32(accepted);
            wt_vec_store(magnitudes + kept, wt_vec_keep_words((wt_vec)tried[i].magnitude, halves));
            kept += (size_t)__builtin_popcount(halves) / 2;
            low += tried[i].square_low & (wt_lanes64)accepted;
            high += tried[i].square_high & (wt_lanes64)accepted;
        }
    }
    squares->low += add_lanes(low);
    squares->high += add_lanes(high);
    return kept;
}

static uint64_t scale(wt_haetae_poly *y, const wt_haetae_gaussians *from, wt_haetae_fixed factor) {
    const wt_lanes64 factors[3] = {every_lane(factor.words[0]), every_lane(factor.words[1]),
                                   every_lane(factor.words[2])};
    wt_lanes64 norm = {0};
    for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS) {
        const wt_lanes64 left = scaled((wt_lanes64)wt_vec_load(from->magnitudes + n), factors);
        const wt_lanes64 right =
            scaled((wt_lanes64)wt_vec_load(from->magnitudes + n + WT_LANES64), factors);
        norm += times(left, left) + times(right, right);
        wt_vec sizes = (wt_vec)left;
        wt_vec unused = (wt_vec)right;
        wt_vec_unzip(&sizes, &unused);
        const wt_words signs =
            (wt_words)wt_vec_splat32((int32_t)wt_load_le(from->signs + n / 8, WT_VEC_WORDS / 8));
        const words negative =
            (words)WT_VEC(srai_epi32)((wt_vec)(signs << (31 - WT_WORD_INDEX)), 31);
        wt_vec_store(y->c + n, (wt_vec)(((words)sizes ^ negative) - negative));
    }
    return add_lanes(norm);
}

/* The squares of all eight words, added in pairs. */
WT_INLINE wt_lanes64 squares_of(words x) {
    const wt_vec odd = wt_vec_odd_words((wt_vec)x);
    return (wt_lanes64)(WT_VEC(mul_epi32)((wt_vec)x, (wt_vec)x) + WT_VEC(mul_epi32)(odd, odd));
}

WT_INLINE void multiply_sparse(int16_t *product, const wt_haetae_shifts *s,
                               const wt_haetae_terms *c) {
    for (size_t first = 0; first < c->count; first += TERMS_IN_BYTE) {
        wt_vec partial[VECTORS] = {{0}};
        for (size_t i = first; i < wt_min(c->count, first + TERMS_IN_BYTE); i++) {
            const int8_t *shifted = s->c + WT_HAETAE_N - c->places[i];
            WT_UNROLL
            for (size_t v = 0; v < VECTORS; v++) {
                partial[v] = WT_VEC(add_epi8)(partial[v], wt_vec_load(shifted + v * WT_VEC_BYTES));
            }
        }
        WT_UNROLL
        for (size_t v = 0; v < (size_t)2 * VECTORS; v++) {
            int16_t *sums = product + v * WT_VEC_HALVES;
            const wt_vec widened =
                WT_VEC(cvtepi8_epi16)(wt_vec_half_of(partial[v / 2], v % 2 == 1));
            wt_vec_store(sums, WT_VEC(add_epi16)(wt_vec_load(sums), widened));
        }
    }
}

static void respond(wt_haetae_poly *y, wt_haetae_norms *norms, const wt_haetae_shifts *s,
                    const wt_haetae_terms *c, int32_t sign) {
    WT_ALIGNED int16_t product[WT_HAETAE_N];
    wt_wipe(product, sizeof product);
    multiply_sparse(product, s, c);
    const words unit = (words)wt_vec_splat32(sign * (1 << WT_HAETAE_FRACTION));
    wt_lanes64 response = {0};
    wt_lanes64 reflected = {0};
    for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS) {
        const words step = (words)WT_VEC(cvtepi16_epi32)(wt_vec_load_half(product + n)) * unit;
        const words z = (words)wt_vec_load(y->c + n) + step;
        wt_vec_store(y->c + n, (wt_vec)z);
        response += squares_of(z);
        reflected += squares_of(z + step);
    }
    norms->response += add_lanes(response);
    norms->reflected += add_lanes(reflected);
}

#define WT_HAETAE_SIGNING_KERNELS(backend)                                                         \
    { backend, sample, scale, round_poly, commit, respond }

#endif
