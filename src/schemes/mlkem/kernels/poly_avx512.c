#include "schemes/mlkem/kernels/poly_vector.h"

/* Sixteen candidates at a time. The whole block is taken without a branch, which is cheaper than a
 * mispredicted early exit; what does not fit lands in the polynomial's excess. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    int16_t *c = output;
    WT_UNROLL
    for (size_t at = 0; at < WT_SHAKE128_RATE; at += 24) {
        have = wt_min(have, WT_MLKEM_N);
        const wt_vec candidates = wt_vec_unpack32(block + at, 12);
        const unsigned good = _mm512_cmplt_epi32_mask(candidates, wt_vec_splat32(Q));
        _mm256_storeu_si256((void *)(c + have),
                            _mm512_cvtepi32_epi16(wt_vec_keep_words(candidates, good)));
        have += (size_t)__builtin_popcount(good);
    }
    return have;
}

#include "schemes/mlkem/kernels/entries.h"

void wt_mlkem_avx512_ntt(wt_mlkem_poly *p) {
    ntt(p);
}

void wt_mlkem_avx512_inverse_ntt(wt_mlkem_poly *p) {
    inverse_ntt(p);
}

void wt_mlkem_avx512_make_factor(wt_mlkem_factor *factor, const wt_mlkem_poly *p) {
    make_factor(factor, p);
}

void wt_mlkem_avx512_dot(wt_mlkem_poly *sum, const wt_mlkem_poly *row,
                         const wt_mlkem_factor *factors, unsigned count) {
    dot(sum, row, factors, count);
}

const wt_mlkem_kernels wt_mlkem_avx512 = WT_MLKEM_AVX512_KERNELS;
