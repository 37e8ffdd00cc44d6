/* The AVX2 kernels in fixed point. They round exactly as the portable ones do. */
#ifndef WT_SCHEMES_HAWK_KERNELS_FIXED_VECTOR_H
#define WT_SCHEMES_HAWK_KERNELS_FIXED_VECTOR_H

#include "schemes/hawk/kernels/layers_vector.h"
#include "schemes/hawk/poly.h"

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
