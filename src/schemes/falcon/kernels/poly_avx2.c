#include "schemes/falcon/kernels/poly_avx2.h"

/* a - step where that is not negative, for unsigned values. */
WT_INLINE wt_vec subtract_if_fits(wt_vec a, int step) {
    return _mm256_min_epu16(a, _mm256_sub_epi16(a, wt_vec_splat16(step)));
}

static size_t sample_point(void *output, size_t have, const uint8_t *block) {
    const wt_vec swap = (wt_vec)((WT_HALF_INDEX & 7) * 0x0202 + 1);
    uint16_t *end = (uint16_t *)output + have;
    WT_UNROLL
    for (size_t first = 0; first < POINT_CANDIDATES; first += WT_VEC_HALVES) {
        wt_vec values = _mm256_shuffle_epi8(wt_vec_load(block + 2 * first), swap);
        values = subtract_if_fits(subtract_if_fits(subtract_if_fits(values, 2 * Q), Q), Q);
        /* What is rejected has been reduced no further than to q. */
        const wt_vec good = _mm256_cmpgt_epi16(wt_vec_splat16(Q), values);
        const unsigned mask = (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(good, good));
        end =
            first + WT_VEC_HALVES <= POINT_CANDIDATES
                ? wt_append_halves(end, values, mask & 0xff, mask >> 24)
                : wt_append_halves(end, values, mask & ((1U << (POINT_CANDIDATES - first)) - 1), 0);
    }
    return (size_t)(end - (uint16_t *)output);
}

/* A field lies in up to three bytes. The high half is loaded two bytes early, so that nothing past
 * the key is read. */
static bool unpack_public(int16_t *h, const uint8_t *bytes, unsigned logn) {
    const wt_halves bit = (WT_HALF_INDEX & 7) * WT_FALCON_H_BITS + (WT_HALF_INDEX & 8) * 2;
    const wt_vec first_two = (wt_vec)((bit >> 3) * 0x0101 + 1);
    const wt_vec third = (wt_vec)(((bit >> 3) + 2) << 8 | 0x80);
    const wt_vec shifts = _mm256_set1_epi64x(0x0004001000400001);
    wt_vec largest = _mm256_setzero_si256();
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES, bytes += 28) {
        const wt_vec input = wt_load_both128(bytes, bytes + 12);
        const wt_vec aligned = _mm256_mullo_epi16(_mm256_shuffle_epi8(input, first_two), shifts) |
                               _mm256_mulhi_epu16(_mm256_shuffle_epi8(input, third), shifts);
        const wt_vec values = _mm256_srli_epi16(aligned, 16 - WT_FALCON_H_BITS);
        largest = _mm256_max_epi16(largest, values);
        wt_vec_store(h + i, values);
    }
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(largest, wt_vec_splat16(Q - 1))) == 0;
}

static uint32_t squared_norm(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn) {
    wt_vec sums = _mm256_setzero_si256();
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES) {
        const wt_vec difference =
            _mm256_sub_epi16(wt_vec_load(point + i), wt_vec_load(product + i));
        const wt_vec residue = subtract_if_fits(_mm256_abs_epi16(difference), Q);
        const wt_vec first =
            _mm256_min_epi16(residue, _mm256_sub_epi16(wt_vec_splat16(Q), residue));
        const wt_vec second = wt_vec_load(s2 + i);
        const wt_vec squares =
            _mm256_add_epi32(_mm256_madd_epi16(first, first), _mm256_madd_epi16(second, second));
        sums =
            _mm256_min_epi32(_mm256_add_epi32(sums, squares), wt_vec_splat32(WT_FALCON_NORM_CAP));
    }
    const uint32_t total = wt_sum_words(sums);
    return total < WT_FALCON_NORM_CAP ? total : WT_FALCON_NORM_CAP;
}

const wt_falcon_poly_kernels wt_falcon_poly_avx2 = {
    WATTLE_BACKEND_AVX2, wt_falcon_ntt_avx2, wt_falcon_multiply_avx2,   wt_falcon_inverse_ntt_avx2,
    sample_point,        unpack_public,      wt_falcon_decompress_avx2, squared_norm};
