/* The kernels that go between bytes and coefficients, and the table. */
#include "schemes/mlkem/kernels/poly_vector.h"

/* For each half word, the two bytes in which its field begins. The vector's halves hold the input
 * from bytes `low` and `high`. */
WT_INLINE wt_vec gather_fields(wt_vec source, unsigned bits, int low, int high) {
    const wt_words window = (uint32_t)low + (WT_WORD_INDEX >> 2) * (uint32_t)(high - low);
    const wt_words even = (WT_WORD_INDEX * 2 * bits >> 3) - window;
    const wt_words odd = ((WT_WORD_INDEX * 2 + 1) * bits >> 3) - window;
    return _mm256_shuffle_epi8(source,
                               (wt_vec)(((even | odd << 16) * 0x0101 + 0x01000100) & 0x0f0f0f0f));
}

/* From 24 bytes. If they are `inside` their buffer, it reads 4 more on each side. */
WT_INLINE wt_vec unpack12(const uint8_t *bytes, bool inside) {
    const wt_vec fields =
        inside ? gather_fields(wt_vec_load(bytes - 4), 12, -4, 12)
               : gather_fields(_mm256_loadu2_m128i((const void *)(bytes + 8), (const void *)bytes),
                               12, 0, 8);
    return wt_vec_join_halves(fields & wt_vec_splat16(0xfff), _mm256_srli_epi16(fields, 4));
}

/* From 2 * bits bytes, each field at the top of its half word, with other bits below it. `bits` is
 * 10, or at most 8. */
WT_INLINE wt_vec unpack_high(const uint8_t *bytes, unsigned bits) {
    wt_vec fields;
    if (bits > 8) {
        const int high = 2 * (int)bits - 16;
        fields = gather_fields(
            _mm256_loadu2_m128i((const void *)(bytes + high), (const void *)bytes), bits, 0, high);
    } else if (bits > 4) {
        const int high = 2 * (int)bits - 8;
        const wt_vec source =
            _mm256_blend_epi32(_mm256_set1_epi64x((long long)wt_load_le(bytes, 8)),
                               _mm256_set1_epi64x((long long)wt_load_le(bytes + high, 8)), 0xf0);
        fields = gather_fields(source, bits, 0, high);
    } else {
        const uint64_t source = wt_load_le(bytes, (size_t)2 * bits);
        fields = gather_fields(bits == 1 ? wt_vec_splat16((int)source)
                                         : _mm256_set1_epi64x((long long)source),
                               bits, 0, 0);
    }
    const wt_words top = (wt_words){0} + (1U << (16 - bits));
    const wt_words even = top >> (WT_WORD_INDEX * 2 * bits & 7);
    const wt_words odd = top >> ((WT_WORD_INDEX * 2 + 1) * bits & 7);
    return _mm256_mullo_epi16(fields, (wt_vec)(even | odd << 16));
}

/* `entry` is 16 times the mask of the candidates to keep. */
WT_INLINE size_t keep_eight(int16_t *c, __m128i candidates, size_t entry) {
    const __m128i control = _mm_load_si128((const void *)((const uint8_t *)wt_mlkem_keep + entry));
    _mm_storeu_si128((void *)c, _mm_shuffle_epi8(candidates, control));
    return (size_t)__builtin_popcountll(entry);
}

/* Sixteen candidates at a time. The whole block is taken without a branch, which is cheaper than a
 * mispredicted early exit; what does not fit lands in the polynomial's excess. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    int16_t *c = output;
    WT_UNROLL
    for (size_t at = 0; at < WT_SHAKE128_RATE; at += 24) {
        /* At every other step, since the excess holds two. */
        have = (at & 8) == 0 ? wt_min(have, WT_MLKEM_N) : have;
        const wt_vec candidates = unpack12(block + at, at > 0);
        const wt_vec below = _mm256_cmpgt_epi16(wt_vec_splat16(Q), candidates);
        const unsigned good =
            (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(below, (wt_vec){0}));
        have += keep_eight(c + have, _mm256_castsi256_si128(candidates), (good & 0xff) << 4);
        have += keep_eight(c + have, _mm256_extracti128_si256(candidates, 1), good >> 12);
    }
    return have;
}

/* The tables below are in registers, so their indices may be secret. */

/* Each half byte is one coefficient. */
static void sample_noise2(wt_mlkem_poly *p, const uint8_t *bytes) {
    const wt_vec values =
        wt_vec_splat128(_mm_setr_epi8(0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0));
    const wt_vec half = wt_vec_splat16(0x0f0f);
    WT_UNROLL
    for (size_t i = 0; i < WT_MLKEM_N; i += 64) {
        /* Unpacking stays within 16 bytes, so each half takes every other word. */
        const wt_vec coins = _mm256_permutevar8x32_epi32(wt_vec_load(bytes + i / 2),
                                                         _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
        const wt_vec even = _mm256_shuffle_epi8(values, coins & half);
        const wt_vec odd = _mm256_shuffle_epi8(values, _mm256_srli_epi16(coins, 4) & half);
        const wt_vec narrow[2] = {_mm256_unpacklo_epi8(even, odd), _mm256_unpackhi_epi8(even, odd)};
        WT_UNROLL
        for (size_t j = 0; j < 2; j++) {
            const wt_vec signs = _mm256_cmpgt_epi8((wt_vec){0}, narrow[j]);
            wt_vec_store(p->c + i + 32 * j, _mm256_unpacklo_epi8(narrow[j], signs));
            wt_vec_store(p->c + i + 32 * j + 16, _mm256_unpackhi_epi8(narrow[j], signs));
        }
    }
}

static void sample_noise3(wt_mlkem_poly *p, const uint8_t *bytes) {
    const wt_vec ones = wt_vec_splat128(_mm_set_epi64x(0, 0x0302020102010100));
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES, bytes += 12) {
        const wt_vec coins = unpack_high(bytes, 6);
        const wt_vec plus =
            _mm256_shuffle_epi8(ones, _mm256_srli_epi16(coins, 10) & wt_vec_splat16(7));
        const wt_vec minus = _mm256_shuffle_epi8(ones, _mm256_srli_epi16(coins, 13));
        wt_vec_store(p->c + i, _mm256_sub_epi16(plus, minus));
    }
}

WT_INLINE void sample_noise_of(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    (eta == 2 ? sample_noise2 : sample_noise3)(p, bytes);
}

/* As wt_vec_pack16(), in fewer steps where four fields are whole bytes. */
WT_INLINE void pack(uint8_t *bytes, size_t room, wt_vec fields, unsigned bits) {
    if (bits % 2 != 0) {
        wt_vec_pack16(bytes, room, fields, bits);
        return;
    }
    const wt_vec pairs = wt_vec_multiply_pairs(fields, wt_vec_splat32(1 | 1 << (16 + bits)));
    const int gap = 32 - 2 * (int)bits;
    const wt_vec fours = _mm256_srli_epi64(_mm256_sllv_epi32(pairs, _mm256_set1_epi64x(gap)), gap);
    const signed char len = (signed char)(bits / 2);
    const wt_vec packed =
        _mm256_shuffle_epi8(fours, wt_vec_move_bytes(0, 0, len) & wt_vec_move_bytes(len, 8, len));
    const __m128i low = _mm256_castsi256_si128(packed);
    const __m128i high = _mm256_extracti128_si256(packed, 1);
    wt_copy(bytes, &low, room >= 16 ? 16 : bits);
    wt_copy(bytes + bits, &high, room >= bits + 16 ? 16 : bits);
}

/* The bit is set if x / q is within a quarter of a half, modulo 1. That fraction is found in 16
 * bits to within 1, and no x comes closer than 4 to either edge. */
WT_INLINE void encode_message(uint8_t *bytes, const wt_mlkem_poly *p) {
    enum {
        WHOLE = (1 << 16) / Q + 1,
        REST = (int)(((INT64_C(1) << 31) + Q / 2) / Q - (WHOLE << 15))
    };
    for (size_t i = 0; i < WT_MLKEM_N; i += (size_t)2 * WT_VEC_HALVES) {
        wt_vec turned[2];
        WT_UNROLL
        for (size_t j = 0; j < 2; j++) {
            const wt_vec x = wt_vec_load(p->c + i + j * WT_VEC_HALVES);
            const wt_vec fraction = _mm256_add_epi16(_mm256_mullo_epi16(x, wt_vec_factor16(WHOLE)),
                                                     _mm256_mulhrs_epi16(x, wt_vec_splat16(REST)));
            turned[j] = _mm256_add_epi16(fraction, wt_vec_splat16(1 << 14));
        }
        const wt_vec signs =
            _mm256_permute4x64_epi64(_mm256_packs_epi16(turned[0], turned[1]), 0xd8);
        wt_store_le(bytes + i / 8, (uint32_t)_mm256_movemask_epi8(signs), 4);
    }
}

/* Wide stores while they stay within the output, then exact ones. */
WT_INLINE void encode_at(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits, int scale) {
    if (bits == 1) {
        encode_message(bytes, p);
        return;
    }
    const size_t step = (size_t)2 * bits;
    const uint8_t *end = bytes + 16 * step;
    const int16_t *next = p->c;
    for (; (size_t)(end - bytes) >= bits + 16; bytes += step, next += WT_VEC_HALVES) {
        pack(bytes, bits + 16, compress(wt_vec_load(next), bits, scale), bits);
    }
    for (; bytes < end; bytes += step, next += WT_VEC_HALVES) {
        pack(bytes, step, compress(wt_vec_load(next), bits, scale), bits);
    }
}

WT_INLINE uint32_t decode_key(wt_mlkem_poly *p, const uint8_t *bytes) {
    wt_vec largest = {0};
    FOR_EACH_VECTOR(i) {
        const wt_vec x = unpack12(bytes + i / 2 * 3, i > 0 && i + WT_VEC_HALVES < WT_MLKEM_N);
        wt_vec_store(p->c + i, x);
        largest = _mm256_max_epi16(largest, x);
    }
    return wt_vec_fold_or(_mm256_cmpgt_epi16(largest, wt_vec_splat16(Q - 1)));
}

WT_INLINE uint32_t decode_at(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    if (bits == 12) {
        return decode_key(p, bytes);
    }
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLKEM_N; i += WT_VEC_HALVES, bytes += (size_t)2 * bits) {
        /* The field over 2^bits, as a fraction of 15 bits. */
        wt_vec fraction;
        if (bits == 11) {
            fraction = _mm256_slli_epi16(wt_vec_unpack16(bytes, bits), 4);
        } else {
            fraction = _mm256_srli_epi16(unpack_high(bytes, bits), 1) &
                       wt_vec_splat16(0x8000 - (0x8000 >> bits));
        }
        wt_vec_store(p->c + i, _mm256_mulhrs_epi16(fraction, wt_vec_splat16(Q)));
    }
    return 0;
}

#include "schemes/mlkem/kernels/entries.h"

const wt_mlkem_kernels wt_mlkem_avx2 = WT_MLKEM_KERNELS(WATTLE_BACKEND_AVX2);
