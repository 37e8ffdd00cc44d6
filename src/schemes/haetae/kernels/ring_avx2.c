#include "schemes/haetae/kernels/field.h"
#include "schemes/haetae/kernels/ring_loops.h"
#include "schemes/haetae/kernels/roots.h"

#include "base/vector_bits.h"
#include "base/vector_ntt.h"

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return _mm256_add_epi32(a, b);
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return _mm256_sub_epi32(a, b);
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    const wt_vec odd_quotient = layer == 1 ? wt_vec_odd_words(quotient) : quotient;
    const wt_vec multiple = wt_vec_high_words(_mm256_mul_epi32(a, quotient),
                                              _mm256_mul_epi32(wt_vec_odd_words(a), odd_quotient));
    return _mm256_sub_epi32(_mm256_mullo_epi32(a, root),
                            _mm256_mullo_epi32(multiple, wt_vec_factor32(Q)));
}

/* Sums only reach 256q. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    (void)layer;
    return sum;
}

static void ntt(wt_haetae_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_haetae_forward, false);
}

static void inverse_ntt(wt_haetae_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_haetae_inverse, true);
}

WT_INLINE wt_vec load_halves(const void *memory) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(memory));
}

/* Montgomery's reduction, which leaves the result in the high word. */
WT_INLINE wt_vec clear_low_word(wt_vec total) {
    const wt_vec multiple = _mm256_mul_epi32(total, wt_vec_factor32(Q_INVERSE));
    return _mm256_sub_epi64(total, _mm256_mul_epi32(multiple, wt_vec_factor32(Q)));
}

static void dot(wt_haetae_poly *sum, const wt_haetae_entry *row, const wt_haetae_poly *vector,
                unsigned count) {
    enum { AT_ONCE = 4 };
    for (size_t first = 0; first < WT_HAETAE_N; first += (size_t)AT_ONCE * WT_VEC_WORDS) {
        wt_vec totals[AT_ONCE][2] = {{{0}}};
        for (size_t j = 0; j < count; j++) {
            WT_UNROLL
            for (size_t i = 0; i < AT_ONCE; i++) {
                const wt_vec a = load_halves(row[j].c + first + i * WT_VEC_WORDS);
                const wt_vec b = wt_vec_load(vector[j].c + first + i * WT_VEC_WORDS);
                totals[i][0] += _mm256_mul_epi32(a, b);
                totals[i][1] += _mm256_mul_epi32(wt_vec_odd_words(a), wt_vec_odd_words(b));
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < AT_ONCE; i++) {
            wt_vec_store(
                sum->c + first + i * WT_VEC_WORDS,
                wt_vec_high_words(clear_low_word(totals[i][0]), clear_low_word(totals[i][1])));
        }
    }
}

static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    wt_haetae_entry *entry = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_HAETAE_N; at += 16) {
        const wt_vec candidates = load_halves(block + at);
        const unsigned in_block = at + 16 <= WT_SHAKE128_RATE ? 0xff : 0x0f;
        const unsigned usable =
            in_block & wt_vec_signs32(_mm256_sub_epi32(candidates, wt_vec_splat32(Q)));
        const wt_vec kept = wt_vec_keep_words(candidates, usable);
        const __m128i halves =
            _mm_packus_epi32(_mm256_castsi256_si128(kept), _mm256_extracti128_si256(kept, 1));
        wt_copy(entry->c + have, &halves, sizeof halves);
        have += (size_t)__builtin_popcount(usable);
    }
    return have;
}

static int32_t unpack_public(wt_haetae_poly *b, const uint8_t *bytes, unsigned bits) {
    wt_vec largest = {0};
    for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS, bytes += bits) {
        const wt_vec fields = bits == 16 ? load_halves(bytes) : wt_vec_unpack32(bytes, 15);
        wt_vec_store(b->c + n, fields);
        largest = _mm256_max_epi32(largest, fields);
    }
    largest = _mm256_max_epi32(largest, _mm256_permute4x64_epi64(largest, 0x4e));
    largest = _mm256_max_epi32(largest, _mm256_shuffle_epi32(largest, 0x4e));
    return _mm256_cvtsi256_si32(_mm256_max_epi32(largest, wt_vec_odd_words(largest)));
}

const wt_haetae_ring_kernels wt_haetae_ring_avx2 = {
    WATTLE_BACKEND_AVX2, ntt,          dot,     inverse_ntt, sample_uniform,
    unpack_public,       first_column, compose, use_hint};
