/* The AVX2 kernels modulo a prime. The portable ones explain the methods. */
#ifndef WT_SCHEMES_HAWK_KERNELS_MODULAR_VECTOR_H
#define WT_SCHEMES_HAWK_KERNELS_MODULAR_VECTOR_H

#include "schemes/hawk/kernels/layers_vector.h"
#include "schemes/hawk/poly.h"

/* The residue of a value in [-p, p). */
WT_INLINE wt_vec lift(wt_vec a, wt_vec p) {
    return _mm256_min_epu32(a, _mm256_add_epi32(a, p));
}

/* The residue of a value in [0, 2p). */
WT_INLINE wt_vec lower(wt_vec a, wt_vec p) {
    return _mm256_min_epu32(a, _mm256_sub_epi32(a, p));
}

WT_INLINE wt_vec high_product(wt_vec a, wt_vec b, bool paired) {
    return wt_vec_high_words(
        _mm256_mul_epu32(a, b),
        _mm256_mul_epu32(wt_vec_odd_words(a), paired ? b : wt_vec_odd_words(b)));
}

WT_INLINE wt_vec times_root(wt_vec a, points roots, bool paired, wt_vec p) {
    const wt_vec multiple = _mm256_mullo_epi32(high_product(a, roots.part[1], paired), p);
    return lower(_mm256_sub_epi32(_mm256_mullo_epi32(a, roots.part[0]), multiple), p);
}

WT_INLINE void modular_butterfly(wt_vec *a, wt_vec *b, points roots, bool paired,
                                 const transform *t) {
    if (t->kind == NTT) {
        const wt_vec product = times_root(*b, roots, paired, t->p);
        *b = lift(_mm256_sub_epi32(*a, product), t->p);
        *a = lower(_mm256_add_epi32(*a, product), t->p);
    } else {
        const wt_vec difference = _mm256_add_epi32(_mm256_sub_epi32(*b, *a), t->p);
        *a = lower(_mm256_add_epi32(*a, *b), t->p);
        *b = times_root(difference, roots, paired, t->p);
    }
}

typedef struct modulus {
    wt_vec p;
    wt_vec inverse;
} modulus;

WT_INLINE modulus modulus_of(const wt_hawk_prime *prime) {
    return (modulus){wt_vec_splat32((int32_t)prime->p), wt_vec_splat32((int32_t)prime->p_inverse)};
}

WT_INLINE wt_vec clear_low_words(wt_vec products, modulus m) {
    return _mm256_sub_epi32(products, _mm256_mul_epu32(_mm256_mul_epu32(products, m.inverse), m.p));
}

/* a * b / R. */
WT_INLINE wt_vec times(wt_vec a, wt_vec b, modulus m) {
    const wt_vec even = _mm256_mul_epu32(a, b);
    const wt_vec odd = _mm256_mul_epu32(wt_vec_odd_words(a), wt_vec_odd_words(b));
    return lift(wt_vec_high_words(clear_low_words(even, m), clear_low_words(odd, m)), m.p);
}

/* (a * b + c * d) / R. The sum is below pR, so one reduction serves both products. */
WT_INLINE wt_vec sum_of_products(wt_vec a, wt_vec b, wt_vec c, wt_vec d, modulus m) {
    const wt_vec even = _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_mul_epu32(c, d));
    const wt_vec odd = _mm256_add_epi64(_mm256_mul_epu32(wt_vec_odd_words(a), wt_vec_odd_words(b)),
                                        _mm256_mul_epu32(wt_vec_odd_words(c), wt_vec_odd_words(d)));
    return lift(wt_vec_high_words(clear_low_words(even, m), clear_low_words(odd, m)), m.p);
}

static void ntt(int32_t *output, const int32_t *input, const wt_hawk_prime *prime, unsigned logn) {
    const transform t = {
        NTT, (size_t)1 << logn, {prime->root[0], prime->root[1]}, modulus_of(prime).p};
    for (size_t i = 0; i < t.count; i += WT_VEC_WORDS) {
        wt_vec_store(output + i, lift(wt_vec_load(input + i), t.p));
    }
    forward_layers(output, &t);
}

static void inverse_ntt(int32_t *a, uint32_t factor, unsigned logn) {
    const modulus m = modulus_of(&wt_hawk_p1);
    const transform t = {
        INVERSE_NTT, (size_t)1 << logn, {wt_hawk_p1.root[0], wt_hawk_p1.root[1]}, m.p};
    inverse_layers(a, &t);
    for (size_t i = 0; i < t.count; i += WT_VEC_WORDS) {
        wt_vec_store(a + i, times(wt_vec_load(a + i), wt_vec_splat32((int32_t)factor), m));
    }
}

static void multiply(int32_t *a, const int32_t *b, unsigned logn) {
    const modulus m = modulus_of(&wt_hawk_p1);
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_WORDS) {
        wt_vec_store(a + i, times(wt_vec_load(a + i), wt_vec_load(b + i), m));
    }
}

WT_INLINE wt_vec scale_bytes(const int8_t *bytes, int32_t factor) {
    return _mm256_mullo_epi32(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)bytes)),
                              wt_vec_factor32(factor));
}

static void join(int32_t *a, const int8_t *real, const int8_t *imaginary, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_WORDS) {
        wt_vec_store(a + i, _mm256_add_epi32(scale_bytes(real + i, WT_HAWK_A),
                                             scale_bytes(imaginary + i, WT_HAWK_B)));
    }
}

WT_INLINE wt_words rounded_share(wt_vec residues, uint32_t share, int32_t part) {
    const wt_words scaled = (wt_words)high_product(residues, wt_vec_factor32((int32_t)share), true);
    const wt_words rounded = (scaled + (1U << (WT_HAWK_SHARE_BITS - 1))) >> WT_HAWK_SHARE_BITS;
    return rounded * (wt_words)wt_vec_factor32(part);
}

static void real_part(int32_t *a, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_WORDS) {
        const wt_vec r = wt_vec_load(a + i);
        const wt_words multiple = rounded_share(r, WT_HAWK_SHARE(WT_HAWK_A), WT_HAWK_A) +
                                  rounded_share(r, WT_HAWK_SHARE(WT_HAWK_B), WT_HAWK_B);
        wt_vec_store(a + i, _mm256_sub_epi32(r, (wt_vec)multiple));
    }
}

WT_INLINE wt_vec backwards(wt_vec a) {
    return _mm256_permutevar8x32_epi32(a, (wt_vec)(7 - WT_WORD_INDEX));
}

static wt_hawk_fraction norm(wt_hawk_form form, const int32_t *w0, const int32_t *w1,
                             const wt_hawk_prime *prime, unsigned logn) {
    const modulus m = modulus_of(prime);
    const wt_vec r_inverse = wt_vec_splat32((int32_t)prime->r_inverse);
    wt_vec numerators = wt_vec_splat32(0);
    wt_vec denominators = wt_vec_splat32(1);
    for (size_t i = 0, j = ((size_t)1 << logn) - WT_VEC_WORDS; i < j;
         i += WT_VEC_WORDS, j -= WT_VEC_WORDS) {
        const wt_vec q00 = wt_vec_load(form.q00 + i);
        const wt_vec front = wt_vec_load(w1 + i);
        const wt_vec back = wt_vec_load(w1 + j);
        const wt_vec e =
            sum_of_products(q00, wt_vec_load(w0 + i), wt_vec_load(form.q01 + i), front, m);
        const wt_vec adjoint = backwards(sum_of_products(backwards(q00), wt_vec_load(w0 + j),
                                                         wt_vec_load(form.q01 + j), back, m));
        const wt_vec term =
            sum_of_products(e, adjoint, times(front, backwards(back), m), r_inverse, m);
        numerators = sum_of_products(numerators, q00, term, denominators, m);
        denominators = times(denominators, q00, m);
    }
    wt_hawk_fraction sum = {0, 1};
    for (int i = 0; i < WT_VEC_WORDS; i++) {
        const wt_hawk_fraction lane = {((wt_words)numerators)[i], ((wt_words)denominators)[i]};
        sum = wt_hawk_add_fractions(sum, lane, prime);
    }
    return sum;
}

#endif
