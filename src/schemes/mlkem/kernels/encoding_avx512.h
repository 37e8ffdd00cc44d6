/* The kernels that go between bytes and coefficients, for AVX-512 with and without VBMI. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_ENCODING_AVX512_H
#define WT_SCHEMES_MLKEM_KERNELS_ENCODING_AVX512_H

#include "schemes/mlkem/kernels/poly_vector.h"

WT_INLINE void sample_noise_of(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    /* A table in a register, so its index may be secret. */
    const wt_vec ones = wt_vec_splat128(_mm_set_epi64x(0, 0x0302020102010100));
    const wt_vec mask = wt_vec_splat16((1 << eta) - 1);
    FOR_EACH_VECTOR(i) {
        const wt_vec coins = wt_vec_unpack16(bytes + i * eta / 4, 2 * eta);
        const wt_vec plus = WT_VEC(shuffle_epi8)(ones, coins & mask);
        const wt_vec minus = WT_VEC(shuffle_epi8)(ones, WT_VEC(srli_epi16)(coins, (uint8_t)eta));
        wt_vec_store(p->c + i, WT_VEC(sub_epi16)(plus, minus));
    }
}

enum { SCALE_BITS = REDUCED_SCALE_BITS };

WT_INLINE void encode_at(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits, int scale) {
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES) {
        wt_vec x = reduce(wt_vec_load(p->c + i));
        if (bits < 12) {
            const wt_vec low = WT_VEC(mulhi_epi16)(WT_VEC(slli_epi16)(x, 3), wt_vec_splat16(scale));
            const wt_vec rest =
                WT_VEC(sub_epi16)(WT_VEC(slli_epi16)(x, (uint8_t)bits), times_q(low));
            const wt_vec up =
                WT_VEC(srli_epi16)(WT_VEC(sub_epi16)(wt_vec_splat16(Q / 2), rest), 15);
            x = WT_VEC(add_epi16)(low, up) & wt_vec_splat16((1 << bits) - 1);
        }
        wt_vec_pack16(bytes + i / 8 * bits, (WT_MLKEM_N - i) / 8 * bits, x, bits);
    }
}

WT_INLINE uint32_t decode_at(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    wt_vec excess = {0};
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES) {
        wt_vec x = wt_vec_unpack16(bytes + i / 8 * bits, bits);
        if (bits < 12) {
            x = WT_VEC(mulhrs_epi16)(WT_VEC(slli_epi16)(x, (uint8_t)(15 - bits)),
                                     wt_vec_splat16(Q));
        }
        wt_vec_store(p->c + i, x);
        excess |= WT_VEC(sub_epi16)(wt_vec_splat16(Q - 1), x);
    }
    return bits == 12 ? wt_vec_fold_or(excess) & 0x80008000 : 0;
}

#endif
