#include "schemes/mlkem/kernels/poly_vector.h"

/* A block is three and a half vectors of candidates. What does not fit lands in the polynomial's
 * excess. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    enum { STEP = WT_VEC_HALVES * 12 / 8 };
    int16_t *c = output;
    WT_UNROLL
    for (size_t at = 0; at < WT_SHAKE128_RATE; at += STEP) {
        const wt_vec candidates = wt_vec_unpack16(block + at, 12);
        const __mmask32 good = _mm512_cmplt_epi16_mask(candidates, wt_vec_splat16(Q));
        have = wt_min(have, WT_MLKEM_N);
        wt_vec_store(c + have, _mm512_mask_compress_epi16(candidates, good, candidates));
        have += (size_t)__builtin_popcount(at + STEP <= WT_SHAKE128_RATE ? good : good & 0xffff);
    }
    return have;
}

#include "schemes/mlkem/kernels/entries.h"

const wt_mlkem_kernels wt_mlkem_vbmi = WT_MLKEM_AVX512_KERNELS;
