/* ML-DSA's sampling, packing and rounding for AVX2 and AVX-512. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_ENCODING_VECTOR_H
#define WT_SCHEMES_MLDSA_KERNELS_ENCODING_VECTOR_H

#include "base/vector_bits.h"
#include "schemes/mldsa/kernels/arithmetic_vector.h"

/* Signed words with C's operators. */
typedef int32_t ints __attribute__((vector_size(WT_VEC_BYTES)));

WT_INLINE ints load(const wt_mldsa_poly *p, size_t i) {
    return (ints)wt_vec_load(p->c + i);
}

WT_INLINE void store(wt_mldsa_poly *p, size_t i, ints value) {
    wt_vec_store(p->c + i, (wt_vec)value);
}

/* All ones in each word whose top bit is set. */
WT_INLINE ints sign_mask(ints a) {
    return (ints)WT_VEC(srai_epi32)((wt_vec)a, 31);
}

/* What does not fit lands in the polynomial's excess. Nineteen blocks in twenty have no rejection,
 * and are stored as they are. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    enum {
        CANDIDATES = WT_SHAKE128_RATE / 3,
        VECTORS = (CANDIDATES + WT_VEC_WORDS - 1) / WT_VEC_WORDS
    };
    int32_t *c = output;
    ints candidates[VECTORS];
    wt_vec largest = {0};
    WT_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const ints in_block = (ints)(WT_WORD_INDEX < (uint32_t)(CANDIDATES - i * WT_VEC_WORDS));
        candidates[i] =
            (ints)wt_vec_unpack32(block + 3 * i * WT_VEC_WORDS, 24) & (in_block & 0x7fffff);
        largest = WT_VEC(max_epi32)(largest, (wt_vec)candidates[i]);
    }
    if (wt_vec_signs32((wt_vec)(Q - 1 - (ints)largest)) == 0) {
        WT_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            wt_vec_store(c + wt_min(have + i * WT_VEC_WORDS, WT_MLDSA_N), (wt_vec)candidates[i]);
        }
        return have + CANDIDATES;
    }
    WT_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const unsigned in_block = (1U << wt_min(CANDIDATES - i * WT_VEC_WORDS, WT_VEC_WORDS)) - 1;
        const unsigned good = wt_vec_signs32((wt_vec)(candidates[i] - Q)) & in_block;
        have = wt_min(have, WT_MLDSA_N);
        wt_vec_store(c + have, wt_vec_keep_words((wt_vec)candidates[i], good));
        have += (size_t)__builtin_popcount(good);
    }
    return have;
}

#ifdef __AVX512VBMI2__
/* In bytes, 64 candidates at a time. */
WT_INLINE size_t sample_bounded(int32_t *c, size_t have, const uint8_t *block, int eta) {
    enum { STEP = WT_VEC_BYTES / 2 };
    /* A table in a register, so its index may be secret. */
    const wt_vec modulo5 = wt_vec_splat128(_mm_set_epi64x(0x0004030201000403, 0x0201000403020100));
    WT_ALIGNED int8_t kept[2 * WT_SHAKE256_RATE + WT_VEC_BYTES];
    size_t count = 0;
    WT_UNROLL
    for (size_t at = 0; at < WT_SHAKE256_RATE; at += STEP) {
        const wt_vec spread = _mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)(block + at)));
        const wt_vec halves = (spread | _mm512_slli_epi16(spread, 4)) & _mm512_set1_epi8(15);
        const wt_vec values = _mm512_sub_epi8(
            _mm512_set1_epi8((char)eta), eta == 2 ? _mm512_shuffle_epi8(modulo5, halves) : halves);
        uint64_t good = _mm512_cmplt_epi8_mask(halves, _mm512_set1_epi8(eta == 2 ? 15 : 9));
        /* That a half byte is skipped says nothing about those that are kept. */
        wt_declassify(&good, sizeof good);
        wt_vec_store(kept + count, wt_vec_keep_bytes(values, good));
        count += (size_t)__builtin_popcountll(at + STEP <= WT_SHAKE256_RATE ? good : good & 0xffff);
    }
    for (size_t i = 0; i < wt_min(count, WT_MLDSA_N - have); i += WT_VEC_WORDS) {
        wt_vec_store(c + have + i, _mm512_cvtepi8_epi32(_mm_load_si128((const void *)(kept + i))));
    }
    return have + count;
}
#else
WT_INLINE size_t sample_bounded(int32_t *c, size_t have, const uint8_t *block, int eta) {
    /* A table in a register, so its index may be secret. */
    const wt_vec modulo5 = wt_vec_splat128(_mm_set_epi64x(0x0004030201000403, 0x0201000403020100));
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < WT_MLDSA_N; at += WT_VEC_WORDS / 2) {
        const ints halves = (ints)wt_vec_unpack32(block + at, 4);
        const ints values =
            eta - (eta == 2 ? (ints)WT_VEC(shuffle_epi8)(modulo5, (wt_vec)halves) : halves);
        /* That a half byte is skipped says nothing about those that are kept. */
        const unsigned good = wt_reveal(wt_vec_signs32((wt_vec)(halves - (eta == 2 ? 15 : 9))));
        wt_vec_store(c + have, wt_vec_keep_words((wt_vec)values, good));
        have += (size_t)__builtin_popcount(good);
    }
    return have;
}
#endif

/* Packs the fields for two vectors of coefficients, from number i. */
WT_INLINE void pack_two(uint8_t *bytes, size_t i, const ints fields[2], unsigned bits) {
    wt_vec a = (wt_vec)fields[0];
    wt_vec b = (wt_vec)fields[1];
    const size_t room = (WT_MLDSA_N - i) / 8 * bits;
    bytes += i / 8 * bits;
    if (bits <= 13) {
        wt_vec_unzip(&a, &b);
        wt_vec_pack32(bytes, room, a | wt_vec_shift_left32(b, bits), 2 * bits);
    } else {
        const size_t half = (size_t)WT_VEC_WORDS / 8 * bits;
        wt_vec_pack32(bytes, room, a, bits);
        wt_vec_pack32(bytes + half, room - half, b, bits);
    }
}

WT_INLINE void pack_at(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits) {
    const ints offset = (ints)wt_vec_splat32(PACK_OFFSET(bits));
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLDSA_N; i += (size_t)2 * WT_VEC_WORDS) {
        ints fields[2];
        WT_UNROLL
        for (size_t j = 0; j < 2; j++) {
            const ints c = load(p, i + j * WT_VEC_WORDS);
            fields[j] = bits == 10 ? c >> WT_MLDSA_D : offset - c;
        }
        pack_two(bytes, i, fields, bits);
    }
}

WT_INLINE void unpack_at(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits) {
    const ints offset = (ints)wt_vec_splat32(PACK_OFFSET(bits));
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLDSA_N;
         i += WT_VEC_WORDS, bytes += (size_t)WT_VEC_WORDS / 8 * bits) {
        const ints fields = (ints)wt_vec_unpack32(bytes, bits);
        store(p, i, bits == 10 ? fields << WT_MLDSA_D : offset - fields);
    }
}

WT_INLINE void unpack_small_at(wt_mldsa_small *s, const uint8_t *bytes, unsigned bits,
                               bool negate) {
    const ints twice_eta = (ints)WT_VEC(set1_epi8)(bits == 3 ? 4 : 8);
    const int32_t mask = (1 << bits) - 1;
    for (size_t i = 0; i < WT_MLDSA_HALF; i += WT_VEC_BYTES) {
        wt_vec minus[2];
        wt_vec plus[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const ints four =
                (ints)wt_vec_unpack32(bytes + (half * WT_MLDSA_HALF + i) / 8 * bits, 4 * bits);
            ints fields = {0};
            WT_UNROLL
            for (unsigned j = 0; j < 4; j++) {
                fields |= (four >> j * bits & mask) << 8 * j;
            }
            const ints opposite = twice_eta - fields;
            minus[half] = (wt_vec)(negate ? opposite : fields);
            plus[half] = (wt_vec)(negate ? fields : opposite);
        }
        const wt_vec parts[] = SMALL_PARTS(minus, plus);
        WT_UNROLL
        for (size_t n = 0; n < WT_COUNT(parts); n++) {
            wt_vec_store(s->c + n * WT_MLDSA_HALF + i, parts[n]);
        }
    }
}

/* From loose to [0, q): of a - q, a and a + q, the one that is least as an unsigned number. */
WT_INLINE ints tighten(ints a) {
    return (ints)WT_VEC(min_epu32)(WT_VEC(min_epu32)((wt_vec)(a - Q), (wt_vec)(a + Q)), (wt_vec)a);
}

WT_INLINE void power2round(wt_mldsa_poly *t, wt_mldsa_poly *s) {
    WT_UNROLL_TWICE
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_WORDS) {
        const ints r = tighten(load(t, i) + load(s, i));
        const ints high = (r + ((1 << (WT_MLDSA_D - 1)) - 1)) & -(1 << WT_MLDSA_D);
        store(t, i, high);
        store(s, i, r - high);
    }
}

/* Returns the high parts. */
WT_INLINE ints split(ints *low, ints loose, unsigned bits) {
    const ints r = tighten(loose);
    const ints coarse = (r + (GAMMA2(bits) - 1)) >> 9;
    const ints high =
        (ints)WT_VEC(mulhi_epu16)((wt_vec)coarse, wt_vec_splat32(HIGH_FACTOR(bits))) >>
        (HIGH_SHIFT(bits) - 16);
    const ints wraps = sign_mask(HIGH_VALUES(bits) - 1 - high);
    *low = r - high * (ints)wt_vec_factor32(2 * GAMMA2(bits)) + wraps;
    return high & ~wraps;
}

WT_INLINE void decompose_at(uint8_t *w1, wt_mldsa_poly *w, unsigned bits) {
    for (size_t i = 0; i < WT_MLDSA_N; i += (size_t)2 * WT_VEC_WORDS) {
        ints high[2];
        WT_UNROLL
        for (size_t j = 0; j < 2; j++) {
            ints low;
            high[j] = split(&low, load(w, i + j * WT_VEC_WORDS), bits);
            store(w, i + j * WT_VEC_WORDS, low);
        }
        pack_two(w1, i, high, bits);
    }
}

/* Number the stretches of gamma2 values from 1 - gamma2 on. The high part is half that number, and
 * a hint moves it up from an odd stretch and down from an even one. This all fits half words. */
WT_INLINE void use_hint_at(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint,
                           unsigned bits) {
    const wt_vec one = wt_vec_splat16(1);
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_HALVES) {
        const wt_vec coarse = wt_vec_narrow32(
            (wt_vec)((tighten(load(w, i)) + (GAMMA2(bits) - 1)) >> 8),
            (wt_vec)((tighten(load(w, i + WT_VEC_WORDS)) + (GAMMA2(bits) - 1)) >> 8));
        const wt_vec stretch = WT_VEC(srli_epi16)(
            WT_VEC(mulhi_epu16)(coarse, wt_vec_splat16(HIGH_FACTOR(bits))), HIGH_SHIFT(bits) - 16);
        const wt_vec step = WT_VEC(sub_epi16)(WT_VEC(add_epi16)(stretch & one, stretch & one), one);
        const wt_vec moved =
            wt_vec_add_where16(WT_VEC(srli_epi16)(stretch, 1), step,
                               (uint32_t)wt_load_le(hint->bits + i / 8, WT_VEC_HALVES / 8));
        /* From -1 to HIGH_VALUES, so as unsigned numbers the least of three is right. */
        const wt_vec high =
            WT_VEC(min_epu16)(WT_VEC(min_epu16)(moved, wt_vec_splat16(HIGH_VALUES(bits) - 1)),
                              WT_VEC(sub_epi16)(moved, wt_vec_splat16(HIGH_VALUES(bits))));
        wt_vec_pack16(w1 + i / 8 * bits, (WT_MLDSA_N - i) / 8 * bits, high, bits);
    }
}

WT_INLINE uint32_t make_hint_at(wt_mldsa_hint *hint, const wt_mldsa_poly *r0,
                                const wt_mldsa_poly *ct0, const uint8_t *w1, unsigned bits) {
    wt_vec largest = {0};
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_WORDS) {
        const ints change = load(ct0, i) - (sign_mask(Q / 2 - load(ct0, i)) & Q);
        const ints low = load(r0, i) + change;
        const ints high_is_zero = sign_mask((ints)wt_vec_unpack32(w1 + i / 8 * bits, bits) - 1);
        largest = track_largest(largest, (wt_vec)change);
        /* Low parts run from 1 - gamma2 to gamma2, and one further down under a high zero. */
        const ints outside = (GAMMA2(bits) - low) | (low + (GAMMA2(bits) - 1) - high_is_zero);
        wt_store_le(hint->bits + i / 8, wt_vec_signs32((wt_vec)outside), WT_VEC_WORDS / 8);
    }
    return reaches(largest, GAMMA2(bits));
}

/* VBMI does not help the arithmetic, so both AVX-512 tables name the copy in poly_avx512.c. */
void wt_mldsa_avx512_ntt(wt_mldsa_poly *p);
void wt_mldsa_avx512_inverse_ntt(wt_mldsa_poly *p);
void wt_mldsa_avx512_dot(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                         unsigned count);
uint32_t wt_mldsa_avx512_check_norm(const wt_mldsa_poly *p, int32_t bound);
void wt_mldsa_avx512_power2round(wt_mldsa_poly *t, wt_mldsa_poly *s);
uint32_t wt_mldsa_avx512_add_product(wt_mldsa_poly *p, const wt_mldsa_small *s,
                                     const wt_mldsa_challenge *c, unsigned eta, int32_t bound);

#define WT_MLDSA_AVX512_KERNELS                                                                    \
    {                                                                                              \
        .backend = WATTLE_BACKEND_AVX512, .attempts = 2, .sample_uniform = sample_uniform,         \
        .sample_eta2 = sample_eta2, .sample_eta4 = sample_eta4, .ntt = wt_mldsa_avx512_ntt,        \
        .inverse_ntt = wt_mldsa_avx512_inverse_ntt, .dot = wt_mldsa_avx512_dot, .pack = pack,      \
        .unpack = unpack, .check_norm = wt_mldsa_avx512_check_norm,                                \
        .power2round = wt_mldsa_avx512_power2round, .decompose = decompose, .use_hint = use_hint,  \
        .make_hint = make_hint, .unpack_small = unpack_small,                                      \
        .add_product = wt_mldsa_avx512_add_product                                                 \
    }

#endif
