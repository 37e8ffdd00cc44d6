/* ML-KEM's arithmetic for AVX2 and AVX-512. Its contracts are in mlkem.h. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_POLY_VECTOR_H
#define WT_SCHEMES_MLKEM_KERNELS_POLY_VECTOR_H

#include "base/vector_bits.h"
#include "schemes/mlkem/kernels/field.h"

#include "base/vector_ntt.h"

#define FOR_EACH_VECTOR(i)                                                                         \
    WT_UNROLL                                                                                      \
    for (size_t i = 0; (i) < WT_MLKEM_N; (i) += WT_VEC_HALVES)

WT_INLINE wt_vec times_q(wt_vec a) {
    return WT_VEC(mullo_epi16)(a, wt_vec_factor16(Q));
}

WT_INLINE wt_vec multiply(wt_vec a, wt_vec constant, wt_vec quotient) {
    return WT_VEC(sub_epi16)(WT_VEC(mullo_epi16)(a, constant),
                             times_q(WT_VEC(mulhrs_epi16)(a, quotient)));
}

/* To [0, q). The first step leaves q itself for negative multiples of q. */
WT_INLINE wt_vec reduce(wt_vec a) {
    const wt_vec quotient = WT_VEC(srai_epi16)(WT_VEC(mulhi_epi16)(a, wt_vec_splat16(BARRETT)), 10);
    const wt_vec rest = WT_VEC(sub_epi16)(a, times_q(quotient));
    return WT_VEC(min_epu16)(rest, WT_VEC(sub_epi16)(rest, wt_vec_splat16(Q)));
}

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return WT_VEC(add_epi16)(a, b);
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return WT_VEC(sub_epi16)(a, b);
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    (void)layer;
    return multiply(a, root, quotient);
}

/* Sums double with each layer, and 16 bits hold three doublings. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    if (layer != 4 && layer != 32) {
        return sum;
    }
    return WT_VEC(sub_epi16)(sum, times_q(WT_VEC(mulhrs_epi16)(sum, wt_vec_splat16(QUOTIENT(1)))));
}

WT_INLINE void make_factor(wt_mlkem_factor *factor, const wt_mlkem_poly *p) {
    FOR_EACH_VECTOR(i) {
        const wt_vec b = wt_vec_load(p->c + i);
        const wt_vec swapped = wt_vec_shift_left32(b, 16) | wt_vec_shift_right32(b, 16);
        wt_vec_store(factor->even + i, multiply(b, wt_vec_load(wt_mlkem_gammas[0] + i),
                                                wt_vec_load(wt_mlkem_gammas[1] + i)));
        wt_vec_store(factor->odd + i, multiply(swapped, wt_vec_factor16(MONTGOMERY),
                                               wt_vec_splat16(QUOTIENT(MONTGOMERY))));
    }
}

WT_INLINE void dot_of(wt_mlkem_poly *sum, const wt_mlkem_poly *row, const wt_mlkem_factor *factors,
                      unsigned count) {
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES) {
        wt_vec even = {0};
        wt_vec odd = {0};
        WT_UNROLL
        for (unsigned j = 0; j < count; j++) {
            const wt_vec a = wt_vec_load(row[j].c + i);
            even =
                WT_VEC(add_epi32)(even, wt_vec_multiply_pairs(a, wt_vec_load(factors[j].even + i)));
            odd = WT_VEC(add_epi32)(odd, wt_vec_multiply_pairs(a, wt_vec_load(factors[j].odd + i)));
        }
        /* One Montgomery reduction serves both sums. */
        const wt_vec low = wt_vec_join_halves(even, wt_vec_shift_left32(odd, 16));
        const wt_vec high = wt_vec_join_halves(wt_vec_shift_right32(even, 16), odd);
        const wt_vec multiple = WT_VEC(mullo_epi16)(low, wt_vec_factor16(Q_INVERSE));
        wt_vec_store(sum->c + i,
                     WT_VEC(sub_epi16)(high, WT_VEC(mulhi_epi16)(multiple, wt_vec_splat16(Q))));
    }
}

static void add(wt_mlkem_poly *sum, const wt_mlkem_poly *p) {
    FOR_EACH_VECTOR(i) {
        wt_vec_store(sum->c + i, wt_ntt_add(wt_vec_load(sum->c + i), wt_vec_load(p->c + i)));
    }
}

static void subtract(wt_mlkem_poly *difference, const wt_mlkem_poly *p) {
    FOR_EACH_VECTOR(i) {
        wt_vec_store(difference->c + i,
                     wt_ntt_subtract(wt_vec_load(difference->c + i), wt_vec_load(p->c + i)));
    }
}

typedef int16_t halves __attribute__((vector_size(WT_VEC_BYTES)));

enum { SCALE_BITS = 16 };

/* Rounding x * 2^bits / q gives the same low bits for every x of a class, so nothing is reduced.
 * The estimate is within 1/4 before its floor is taken, so the result is that or one more. */
WT_INLINE wt_vec compress(wt_vec x, unsigned bits, int scale) {
    if (bits == 12) {
        return reduce(x);
    }
    wt_vec estimate = WT_VEC(mulhi_epi16)(x, wt_vec_splat16(scale));
    if (scale > INT16_MAX) {
        estimate = WT_VEC(add_epi16)(estimate, x);
    }
    const wt_vec rest = WT_VEC(sub_epi16)(WT_VEC(slli_epi16)(x, (uint8_t)bits), times_q(estimate));
    const wt_vec up = (wt_vec)((halves)rest > Q / 2);
    return WT_VEC(sub_epi16)(estimate, up) & wt_vec_splat16((1 << bits) - 1);
}

/* The two AVX-512 tables share their encodings. AVX2 has its own. */
#if WT_VEC_BYTES == 64
WT_INLINE void sample_noise_of(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    /* A table in a register, so its index may be secret. */
    const wt_vec ones = wt_vec_splat128(_mm_set_epi64x(0, 0x0302020102010100));
    const wt_vec mask = wt_vec_splat16((1 << eta) - 1);
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES) {
        const wt_vec coins = wt_vec_unpack16(bytes + i * eta / 4, 2 * eta);
        const wt_vec plus = WT_VEC(shuffle_epi8)(ones, coins & mask);
        const wt_vec minus = WT_VEC(shuffle_epi8)(ones, WT_VEC(srli_epi16)(coins, (uint8_t)eta));
        wt_vec_store(p->c + i, WT_VEC(sub_epi16)(plus, minus));
    }
}

WT_INLINE void encode_at(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits, int scale) {
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES) {
        const wt_vec x = compress(wt_vec_load(p->c + i), bits, scale);
        wt_vec_pack16(bytes + i / 8 * bits, (WT_MLKEM_N - i) / 8 * bits, x, bits);
    }
}

WT_INLINE uint32_t decode_at(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    wt_vec excess = {0};
    WT_UNROLL_TWICE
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

/* VBMI does not help the arithmetic, so both AVX-512 tables name the copy in poly_avx512.c. */
void wt_mlkem_avx512_ntt(wt_mlkem_poly *p);
void wt_mlkem_avx512_inverse_ntt(wt_mlkem_poly *p);
void wt_mlkem_avx512_make_factor(wt_mlkem_factor *factor, const wt_mlkem_poly *p);
void wt_mlkem_avx512_dot(wt_mlkem_poly *sum, const wt_mlkem_poly *row,
                         const wt_mlkem_factor *factors, unsigned count);

#define WT_MLKEM_AVX512_KERNELS                                                                    \
    {                                                                                              \
        .backend = WATTLE_BACKEND_AVX512, .sample_uniform = sample_uniform,                        \
        .sample_noise = sample_noise, .ntt = wt_mlkem_avx512_ntt,                                  \
        .inverse_ntt = wt_mlkem_avx512_inverse_ntt, .make_factor = wt_mlkem_avx512_make_factor,    \
        .dot = wt_mlkem_avx512_dot, .add = add, .subtract = subtract, .encode = encode,            \
        .decode = decode                                                                           \
    }

#endif
