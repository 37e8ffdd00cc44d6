/* ML-DSA's products for AVX2 and AVX-512: through the NTT, and directly by the sparse challenge. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_ARITHMETIC_VECTOR_H
#define WT_SCHEMES_MLDSA_KERNELS_ARITHMETIC_VECTOR_H

#include "base/secret.h"
#include "schemes/mldsa/kernels/field.h"

#include "base/vector_ntt.h"

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return WT_VEC(add_epi32)(a, b);
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return WT_VEC(sub_epi32)(a, b);
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    const wt_vec even = WT_VEC(mul_epi32)(a, quotient);
    const wt_vec odd =
        WT_VEC(mul_epi32)(wt_vec_odd_words(a), layer == 1 ? wt_vec_odd_words(quotient) : quotient);
    return WT_VEC(sub_epi32)(WT_VEC(mullo_epi32)(a, root),
                             WT_VEC(mullo_epi32)(wt_vec_high_words(even, odd), wt_vec_factor32(Q)));
}

/* Clears the low word of each 64-bit value by subtracting a multiple of q. */
WT_INLINE wt_vec montgomery_reduce(wt_vec total) {
    const wt_vec multiple = WT_VEC(mul_epi32)(total, wt_vec_splat32(Q_INVERSE));
    return WT_VEC(sub_epi64)(total, WT_VEC(mul_epi32)(multiple, wt_vec_splat32(Q)));
}

enum { DOT_VECTORS = 4 };

/* The products of even words, and those of odd ones. The load unit alone moves the odd words of `b`
 * into place, if the compiler cannot see that it has loaded that address already. */
WT_INLINE void add_products(wt_vec even[DOT_VECTORS], wt_vec odd[DOT_VECTORS], const int32_t *a,
                            const int32_t *b) {
    const int32_t *b_again = b;
    __asm__("" : "+r"(a), "+r"(b), "+r"(b_again));
    WT_UNROLL
    for (size_t n = 0; n < DOT_VECTORS; n++) {
        const size_t at = n * WT_VEC_WORDS;
        const wt_vec words = wt_vec_load(a + at);
        const wt_vec odd_of_b =
            (wt_vec)WT_VEC(movehdup_ps)(WT_VEC(loadu_ps)((const void *)(b_again + at)));
        even[n] = WT_VEC(add_epi64)(even[n], WT_VEC(mul_epi32)(words, wt_vec_load(b + at)));
        odd[n] = WT_VEC(add_epi64)(odd[n], WT_VEC(mul_epi32)(wt_vec_odd_words(words), odd_of_b));
    }
}

WT_INLINE void dot(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                   unsigned count) {
    for (size_t start = 0; start < WT_MLDSA_N; start += (size_t)DOT_VECTORS * WT_VEC_WORDS) {
        wt_vec even[DOT_VECTORS] = {{0}};
        wt_vec odd[DOT_VECTORS] = {{0}};
        /* Apart from the loop, the first needs no addition. */
        add_products(even, odd, row[0].c + start, vector[0].c + start);
        for (unsigned j = 1; j < count; j++) {
            add_products(even, odd, row[j].c + start, vector[j].c + start);
        }
        WT_UNROLL
        for (size_t n = 0; n < DOT_VECTORS; n++) {
            wt_vec_store(sum->c + start + n * WT_VEC_WORDS,
                         wt_vec_high_words(montgomery_reduce(wt_vec_settle(even[n])),
                                           montgomery_reduce(wt_vec_settle(odd[n]))));
        }
    }
}

/* Nonzero if a word of `largest` is `bound` or more. */
WT_INLINE uint32_t reaches(wt_vec largest, int32_t bound) {
    return wt_vec_fold_or(WT_VEC(sub_epi32)(wt_vec_splat32(bound - 1), largest)) >> 31;
}

WT_INLINE wt_vec track_largest(wt_vec largest, wt_vec a) {
    return WT_VEC(max_epi32)(largest, WT_VEC(abs_epi32)(a));
}

WT_INLINE uint32_t check_norm(const wt_mldsa_poly *p, int32_t bound) {
    wt_vec largest = {0};
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_WORDS) {
        largest = track_largest(largest, wt_vec_load(p->c + i));
    }
    return reaches(largest, bound);
}

/* One group of the terms of c * s, in bytes. */
WT_INLINE void sum_terms(int8_t sums[WT_MLDSA_N], const wt_mldsa_small *s,
                         const wt_mldsa_challenge *c, unsigned eta, size_t group) {
    enum { VECTORS = WT_MLDSA_HALF / WT_VEC_BYTES };
    wt_vec whole[VECTORS] = {{0}};
    wt_vec shifted[VECTORS] = {{0}};
    for (size_t term = group; term < c->tau; term += term_groups(eta) * terms_at_once(eta)) {
        WT_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            wt_vec bytes = {0};
            WT_UNROLL
            for (size_t n = 0; n < terms_at_once(eta); n++) {
                bytes = WT_VEC(add_epi8)(
                    bytes, wt_vec_load(s->c + c->offsets[term + n] + i * WT_VEC_BYTES));
            }
            bytes = wt_vec_settle(bytes);
            whole[i] = WT_VEC(add_epi8)(whole[i], bytes);
            shifted[i] = WT_VEC(add_epi8)(shifted[i], WT_VEC(srli_epi16)(bytes, 4));
        }
    }
    /* There is no shift of single bytes. So each sum has 16 times that of the next half byte in it,
     * except for the last of a 16-bit word. */
    const wt_vec excess = WT_VEC(set1_epi8)((char)terms_excess(c, eta, group));
    WT_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const wt_vec high =
            WT_VEC(sub_epi8)(shifted[i], WT_VEC(srli_epi16)(whole[i], 4) & wt_vec_splat16(0x00f0));
        const wt_vec low =
            WT_VEC(sub_epi8)(whole[i], WT_VEC(slli_epi16)(high & wt_vec_splat16(0x0f0f), 4));
        wt_vec_store(sums + i * WT_VEC_BYTES, WT_VEC(sub_epi8)(low, excess));
        wt_vec_store(sums + WT_MLDSA_HALF + i * WT_VEC_BYTES, WT_VEC(sub_epi8)(high, excess));
    }
}

WT_INLINE uint32_t add_product_in(wt_mldsa_poly *p, const wt_mldsa_small *s,
                                  const wt_mldsa_challenge *c, unsigned eta, int32_t bound) {
    const size_t groups = term_groups(eta);
    WT_ALIGNED int8_t sums[2][WT_MLDSA_N];
    for (size_t group = 0; group < groups; group++) {
        sum_terms(sums[group], s, c, eta, group);
    }
    /* The caller branches on the result, so the maxima are two short chains. */
    wt_vec largest[2] = {{0}};
    for (size_t first = 0; first < WT_MLDSA_N; first += (size_t)2 * WT_VEC_WORDS) {
        WT_UNROLL
        for (size_t n = 0; n < 2; n++) {
            const size_t i = first + n * WT_VEC_WORDS;
            wt_vec total = wt_vec_load(p->c + i);
            WT_UNROLL
            for (size_t group = 0; group < groups; group++) {
                __m128i narrow = {0};
                wt_copy(&narrow, sums[group] + i, WT_VEC_WORDS);
                total = WT_VEC(add_epi32)(total, WT_VEC(cvtepi8_epi32)(narrow));
            }
            wt_vec_store(p->c + i, total);
            largest[n] = track_largest(largest[n], total);
        }
    }
    /* In pieces that need no call. */
    WT_UNROLL
    for (size_t at = 0; at < groups * sizeof sums[0]; at += WT_VEC_BYTES) {
        wt_wipe((int8_t *)sums + at, WT_VEC_BYTES);
    }
    return reaches(WT_VEC(max_epi32)(largest[0], largest[1]), bound);
}

#endif
