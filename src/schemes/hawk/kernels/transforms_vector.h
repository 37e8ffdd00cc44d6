/* Hawk's NTT and fixed-point FFT in vectors. */
#ifndef WT_SCHEMES_HAWK_KERNELS_TRANSFORMS_VECTOR_H
#define WT_SCHEMES_HAWK_KERNELS_TRANSFORMS_VECTOR_H

#include "base/vector.h"
#include "schemes/hawk/kernels/poly.h"

/* ---- Layers ---- */

/* The shape that the NTT and the FFT share, on vectors of eight words.
 *
 * A transform has `count` points: words, or for the FFT pairs of words that lie `count` apart. A
 * layer of g groups takes roots g to 2g - 1, each of two words. Once a butterfly's points are less
 * than a vector apart, wt_vec_exchange() brings them into the same lanes of two vectors. */

typedef enum transform_kind { NTT, INVERSE_NTT, FFT, INVERSE_FFT } transform_kind;

typedef struct transform {
    transform_kind kind; /* a constant */
    size_t count;
    const void *roots[2];
    wt_vec p;
} transform;

/* Eight points, or their roots. An NTT's points have only the first part. */
typedef struct points {
    wt_vec part[2];
} points;

/* The includer's. If `paired`, each even lane has the same root as the next. */
WT_INLINE void butterfly(points *a, points *b, points roots, bool paired, const transform *t);

WT_INLINE size_t parts_of(const transform *t) {
    return t->kind == FFT || t->kind == INVERSE_FFT ? 2 : 1;
}

WT_INLINE points load_points(const int32_t *at, const transform *t) {
    return (points){{wt_vec_load(at), wt_vec_load(at + (parts_of(t) - 1) * t->count)}};
}

WT_INLINE void store_points(int32_t *at, points value, const transform *t) {
    wt_vec_store(at, value.part[0]);
    if (parts_of(t) == 2) {
        wt_vec_store(at + t->count, value.part[1]);
    }
}

/* The roots of `different` groups from number `first`, each in as many lanes. The inverse NTT takes
 * them from the other end of the layer. */
WT_INLINE points load_roots(size_t groups, size_t first, unsigned different, const transform *t) {
    const bool mirrored = t->kind == INVERSE_NTT;
    const size_t entry = mirrored ? 2 * groups - first - different : groups + first;
    const wt_words lane = mirrored ? 7 - WT_WORD_INDEX : WT_WORD_INDEX;
    const wt_vec choice = (wt_vec)(lane * different >> 3);
    points roots;
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const int32_t *at = (const int32_t *)t->roots[i] + entry;
        if (different == 1) {
            roots.part[i] = wt_vec_splat32(*at);
        } else if (different < 8) {
            const wt_vec four = wt_vec_splat128(_mm_loadu_si128((const void *)at));
            roots.part[i] = (wt_vec)_mm256_permutevar_ps((__m256)four, choice);
        } else {
            roots.part[i] = wt_vec_load(at);
            if (mirrored) {
                roots.part[i] = _mm256_permutevar8x32_epi32(roots.part[i], choice);
            }
        }
    }
    return roots;
}

WT_INLINE void layer_across(int32_t *data, size_t groups, size_t apart, const transform *t) {
    for (size_t group = 0; group < groups; group++, data += apart) {
        const points roots = load_roots(groups, group, 1, t);
        for (const int32_t *end = data + apart; data < end; data += WT_VEC_WORDS) {
            points a = load_points(data, t);
            points b = load_points(data + apart, t);
            butterfly(&a, &b, roots, true, t);
            store_points(data, a, t);
            store_points(data + apart, b, t);
        }
    }
}

/* A layer whose points are 4, 2 or 1 apart. The next one finds them as this one leaves them. */
WT_INLINE void layer_within(int32_t *data, unsigned apart, bool inverse, const transform *t) {
    const int shift = __builtin_ctz(2 * apart);
    for (size_t at = 0; at < t->count; at += 2 * WT_VEC_WORDS) {
        points a = load_points(data + at, t);
        points b = load_points(data + at + WT_VEC_WORDS, t);
        WT_UNROLL
        for (size_t i = 0; i < parts_of(t); i++) {
            if (!inverse) {
                wt_vec_exchange(&a.part[i], &b.part[i], apart);
            } else if (apart == 1) {
                wt_vec_unzip(&a.part[i], &b.part[i]);
            }
        }
        butterfly(&a, &b, load_roots(t->count >> shift, at >> shift, 16U >> shift, t), apart > 1,
                  t);
        WT_UNROLL
        for (size_t i = 0; i < parts_of(t); i++) {
            if (inverse) {
                wt_vec_exchange(&a.part[i], &b.part[i], apart);
            } else if (apart == 1) {
                wt_vec_zip(&a.part[i], &b.part[i]);
            }
        }
        store_points(data + at, a, t);
        store_points(data + at + WT_VEC_WORDS, b, t);
    }
}

WT_INLINE void forward_layers(int32_t *data, const transform *t) {
    for (size_t groups = 1, apart = t->count / 2; apart >= WT_VEC_WORDS; groups *= 2, apart /= 2) {
        layer_across(data, groups, apart, t);
    }
    layer_within(data, 4, false, t);
    layer_within(data, 2, false, t);
    layer_within(data, 1, false, t);
}

WT_INLINE void inverse_layers(int32_t *data, const transform *t) {
    layer_within(data, 1, true, t);
    layer_within(data, 2, true, t);
    layer_within(data, 4, true, t);
    for (size_t groups = t->count / 16, apart = WT_VEC_WORDS; groups > 0; groups /= 2, apart *= 2) {
        layer_across(data, groups, apart, t);
    }
}

/* ---- Modulo a prime ---- */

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

/* ---- In fixed point ---- */

WT_INLINE points odd_points(points a) {
    return (points){{wt_vec_odd_words(a.part[0]), wt_vec_odd_words(a.part[1])}};
}

/* Of the even lanes, in 64 bits. */
WT_INLINE points complex_product(points a, points b) {
    return (points){{_mm256_sub_epi64(_mm256_mul_epi32(a.part[0], b.part[0]),
                                      _mm256_mul_epi32(a.part[1], b.part[1])),
                     _mm256_add_epi64(_mm256_mul_epi32(a.part[0], b.part[1]),
                                      _mm256_mul_epi32(a.part[1], b.part[0]))}};
}

WT_INLINE void fft_butterfly(points *a, points *b, points roots, bool paired) {
    const points even = complex_product(*b, roots);
    const points odd = complex_product(odd_points(*b), paired ? roots : odd_points(roots));
    /* 2^31 is no signed word, so it comes as twice 2^30. */
    const wt_vec quarter = wt_vec_factor32(1 << 30);
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const wt_vec twice = _mm256_add_epi32(a->part[i], a->part[i]);
        const wt_vec wide_even = _mm256_mul_epi32(twice, quarter);
        const wt_vec wide_odd = _mm256_mul_epi32(wt_vec_odd_words(twice), quarter);
        a->part[i] = wt_vec_high_words(_mm256_add_epi64(wide_even, even.part[i]),
                                       _mm256_add_epi64(wide_odd, odd.part[i]));
        b->part[i] = wt_vec_high_words(_mm256_sub_epi64(wide_even, even.part[i]),
                                       _mm256_sub_epi64(wide_odd, odd.part[i]));
    }
}

WT_INLINE void inverse_fft_butterfly(points *a, points *b, points roots, bool paired) {
    points difference;
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        difference.part[i] = _mm256_sub_epi32(a->part[i], b->part[i]);
        a->part[i] = _mm256_srai_epi32(_mm256_add_epi32(a->part[i], b->part[i]), 1);
    }
    roots.part[1] = _mm256_sub_epi32(_mm256_setzero_si256(), roots.part[1]);
    const points even = complex_product(difference, roots);
    const points odd = complex_product(odd_points(difference), paired ? roots : odd_points(roots));
    *b = (points){{wt_vec_high_words(even.part[0], odd.part[0]),
                   wt_vec_high_words(even.part[1], odd.part[1])}};
}

WT_INLINE transform circle_transform(transform_kind kind, unsigned logn) {
    return (transform){.kind = kind,
                       .count = (size_t)1 << (logn - 1),
                       .roots = {wt_hawk_circle[0], wt_hawk_circle[1]}};
}

static void fft(int32_t *output, const int32_t *input, unsigned shift, unsigned logn) {
    const transform t = circle_transform(FFT, logn);
    for (size_t i = 0; i < 2 * t.count; i += WT_VEC_WORDS) {
        wt_vec_store(output + i, wt_vec_shift_left32(wt_vec_load(input + i), shift));
    }
    forward_layers(output, &t);
}

static void inverse_fft(int32_t *a, unsigned logn) {
    const transform t = circle_transform(INVERSE_FFT, logn);
    inverse_layers(a, &t);
}

/* The double whose lowest bit is worth `unit`, holding a number below 2^52 of those. */
WT_INLINE __m256d as_double(wt_vec units, double unit) {
    const __m256d offset = _mm256_set1_pd(0x1p52 * unit);
    return _mm256_sub_pd((__m256d)(units | (wt_vec)offset), offset);
}

/* Four quotients, in the even words. In any rounding mode floating point gives each, or one more,
 * which the remainder's sign shows. *fits loses its sign bits where one is too large. */
WT_INLINE wt_vec quotients(wt_vec *fits, wt_vec dividends, wt_vec divisors, __m256d reciprocals) {
    const wt_vec zero = _mm256_setzero_si256();
    const wt_vec negative = _mm256_cmpgt_epi64(zero, dividends);
    const wt_vec size = _mm256_sub_epi64(dividends ^ negative, negative);
    const wt_vec high = _mm256_srli_epi64(size, 32);
    *fits &= _mm256_sub_epi64(high, divisors);
    const __m256d near =
        _mm256_add_pd(as_double(high, 0x1p32), as_double(_mm256_blend_epi32(size, zero, 0xaa), 1));
    const __m256d nearest = _mm256_round_pd(_mm256_mul_pd(near, reciprocals),
                                            _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    const wt_vec guess = (wt_vec)_mm256_add_pd(nearest, _mm256_set1_pd(0x1p52));
    const wt_vec rest = _mm256_sub_epi32(size, _mm256_mul_epu32(guess, divisors));
    const wt_vec exact = _mm256_add_epi32(guess, _mm256_srai_epi32(rest, 31));
    return _mm256_sub_epi32(exact ^ negative, negative);
}

static WT_NOINLINE bool divide_var(int32_t *a, const int32_t *b, const int32_t *divisors,
                                   unsigned logn) {
    const transform t = circle_transform(FFT, logn);
    wt_vec fits = wt_vec_splat32(-1);
    for (size_t at = 0; at < t.count; at += WT_VEC_WORDS) {
        const points x = load_points(a + at, &t);
        const points y = load_points(b + at, &t);
        const points even = complex_product(x, y);
        const points odd = complex_product(odd_points(x), odd_points(y));
        const wt_vec both = wt_vec_load(divisors + at);
        const wt_vec of_even = _mm256_blend_epi32(both, _mm256_setzero_si256(), 0xaa);
        const wt_vec of_odd = _mm256_srli_epi64(both, 32);
        const __m256d over_even = _mm256_div_pd(_mm256_set1_pd(1), as_double(of_even, 1));
        const __m256d over_odd = _mm256_div_pd(_mm256_set1_pd(1), as_double(of_odd, 1));
        points result;
        WT_UNROLL
        for (size_t i = 0; i < 2; i++) {
            const wt_vec low = quotients(&fits, even.part[i], of_even, over_even);
            const wt_vec high = quotients(&fits, odd.part[i], of_odd, over_odd);
            result.part[i] = _mm256_blend_epi32(low, _mm256_slli_epi64(high, 32), 0xaa);
        }
        store_points(a + at, result, &t);
    }
    return _mm256_movemask_pd((__m256d)fits) == 15;
}

#endif
