#include "schemes/hawk/kernels/transforms_vector.h"

#include "base/bytes.h"

/* The AVX2 samplers. */

/* In each byte, its set bits less 4. */
WT_INLINE wt_vec centred_ones(wt_vec bytes) {
    const wt_vec of_nibble =
        wt_vec_splat128(_mm_setr_epi8(-2, -1, -1, 0, -1, 0, 0, 1, -1, 0, 0, 1, 0, 1, 1, 2));
    const wt_vec low = _mm256_set1_epi8(15);
    return _mm256_add_epi8(_mm256_shuffle_epi8(of_nibble, bytes & low),
                           _mm256_shuffle_epi8(of_nibble, _mm256_srli_epi16(bytes, 4) & low));
}

static void binomial(int8_t *fg, const uint8_t *streams, unsigned logn) {
    const size_t stream_size = (size_t)1 << (2 * logn - 10);
    for (size_t at = 0; at < stream_size; at += 16) {
        /* Two words of each stream become two turns of all four. */
        const uint8_t *first = streams + at;
        wt_vec a = centred_ones(
            _mm256_loadu2_m128i((const void *)(first + 2 * stream_size), (const void *)first));
        wt_vec b = centred_ones(_mm256_loadu2_m128i((const void *)(first + 3 * stream_size),
                                                    (const void *)(first + stream_size)));
        wt_vec_exchange(&a, &b, 2);
        if (logn == 9) {
            wt_vec_store(fg + 4 * at, a);
            wt_vec_store(fg + 4 * at + 32, b);
        } else {
            a = _mm256_srai_epi16(_mm256_add_epi8(a, _mm256_slli_epi16(a, 8)), 8);
            b = _mm256_srai_epi16(_mm256_add_epi8(b, _mm256_slli_epi16(b, 8)), 8);
            wt_vec_store(fg + 2 * at, _mm256_permute4x64_epi64(_mm256_packs_epi16(a, b), 0xd8));
        }
    }
}

/* In each word, the member of the pair that its parity names. */
WT_INLINE wt_vec by_parity(const uint32_t pair[2], wt_vec parity) {
#ifdef WT_TAINT_MSAN
    /* MemorySanitizer takes a shuffle's secret control for a leak, though it touches no memory. */
    return (wt_vec)(pair[0] ^ ((pair[0] ^ pair[1]) & -(wt_words)parity));
#else
    long long both = 0;
    wt_copy(&both, pair, sizeof both);
    return (wt_vec)_mm256_permutevar_ps((__m256)_mm256_set1_epi64x(both), parity);
#endif
}

/* Eight samples, from the groups of 40 bytes at `first` and `second`. */
WT_INLINE wt_vec gaussian_samples(const uint8_t *first, const uint8_t *second, uint8_t parities,
                                  const wt_hawk_gaussian *table) {
    const __m256 front = (__m256)_mm256_loadu2_m128i((const void *)second, (const void *)first);
    const __m256 back =
        (__m256)_mm256_loadu2_m128i((const void *)(second + 16), (const void *)(first + 16));
    const wt_words low = (wt_words)_mm256_shuffle_ps(front, back, 0x88);
    const wt_words middle = (wt_words)_mm256_shuffle_ps(front, back, 0xdd);
    const wt_words high = (wt_words)_mm256_cvtepu16_epi32(_mm_set_epi64x(
        (long long)wt_load_le(second + 32, 8), (long long)wt_load_le(first + 32, 8)));
    const wt_vec limbs[WT_HAWK_LIMBS] = {(wt_vec)(low & INT32_MAX),
                                         (wt_vec)((middle << 1 | low >> 31) & INT32_MAX),
                                         (wt_vec)((high << 1 & 0xfffe) | (middle >> 30 & 1))};
    const wt_vec parity = (wt_vec)((wt_words)wt_vec_splat32(parities) >> WT_WORD_INDEX & 1);
    /* Minus the number of bounds above the random number, by how many of their limbs count. */
    wt_vec above[WT_HAWK_LIMBS] = {{0}, {0}, {0}};
    WT_UNROLL
    for (unsigned row = 0; row < WT_HAWK_GAUSSIAN_ROWS; row++) {
        const unsigned count = wt_hawk_row_limbs(row);
        wt_vec borrow = _mm256_setzero_si256();
        WT_UNROLL
        for (unsigned i = 0; i < count; i++) {
            const wt_vec bound = by_parity(table->rows[row][i], parity);
            borrow = _mm256_cmpgt_epi32(_mm256_sub_epi32(bound, borrow), limbs[i]);
        }
        above[count - 1] = _mm256_add_epi32(above[count - 1], borrow);
    }
    wt_vec rank = above[0];
    WT_UNROLL
    for (unsigned i = 1; i < WT_HAWK_LIMBS; i++) {
        rank =
            _mm256_add_epi32(above[i], rank & _mm256_cmpeq_epi32(limbs[i], _mm256_setzero_si256()));
    }
    const wt_vec size = _mm256_sub_epi32(parity, _mm256_add_epi32(rank, rank));
    const wt_vec negative = _mm256_srai_epi32((wt_vec)middle, 31);
    return _mm256_sub_epi32(size ^ negative, negative);
}

static uint32_t gaussian(int8_t *x, const uint8_t *parities, const uint8_t *streams,
                         const wt_hawk_gaussian *table, unsigned logn) {
    const size_t stream_size = (size_t)5 << logn;
    wt_words squares = {0};
    for (size_t i = 0; i < (size_t)1 << (logn - 2); i++) {
        const uint8_t *first = streams + (i & 1) * 2 * stream_size + (i >> 1) * 40;
        const wt_vec samples = gaussian_samples(first, first + stream_size, parities[i], table);
        squares += (wt_words)samples * (wt_words)samples;
        const __m128i halves =
            _mm_packs_epi32(_mm256_castsi256_si128(samples), _mm256_extracti128_si256(samples, 1));
        _mm_storel_epi64((void *)(x + 8 * i), _mm_packs_epi16(halves, halves));
    }
    uint32_t norm = 0;
    for (int i = 0; i < WT_VEC_WORDS; i++) {
        norm += squares[i];
    }
    return norm;
}

typedef wt_vec bit_chunk;
#include "schemes/hawk/kernels/bit_product.h"

WT_INLINE void butterfly(points *a, points *b, points roots, bool paired, const transform *t) {
    if (t->kind == FFT) {
        fft_butterfly(a, b, roots, paired);
    } else if (t->kind == INVERSE_FFT) {
        inverse_fft_butterfly(a, b, roots, paired);
    } else {
        modular_butterfly(&a->part[0], &b->part[0], roots, paired, t);
    }
}

const wt_hawk_kernels wt_hawk_avx2 = {
    .backend = WATTLE_BACKEND_AVX2,
    .binomial = binomial,
    .add_bit_product = add_bit_product,
    .gaussian = gaussian,
    .ntt = ntt,
    .inverse_ntt = inverse_ntt,
    .multiply = multiply,
    .join = join,
    .real_part = real_part,
    .fft = fft,
    .inverse_fft = inverse_fft,
    .divide_var = divide_var,
    .norm = norm,
};
