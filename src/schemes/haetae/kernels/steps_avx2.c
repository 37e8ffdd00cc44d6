/* The steps x of 32 candidates, without comparing each with all 166 tails: an estimate names the
 * one tail that can decide, and byte shuffles fetch it. No address depends on a candidate. */
#include "schemes/haetae/kernels/steps.h"

#include "base/vector.h"

typedef int32_t words __attribute__((vector_size(WT_VEC_BYTES)));

enum { GROUPS = WT_HAETAE_CANDIDATES / WT_VEC_WORDS, SHUFFLE_BYTES = 16 };

/* Each byte of each limb, in rows of 16 tails. A shuffle needs its row in both halves. */
#define HALF(k, limb, byte, value, half)                                                           \
    [limb][byte][(k) / 16][16 * (half) + (k) % 16] = (value) >> 8 * (byte)&0xff,
#define BYTE(k, limb, byte, value) HALF(k, limb, byte, value, 0) HALF(k, limb, byte, value, 1)
#define LIMB_BYTES(k, limb, value)                                                                 \
    BYTE(k, limb, 0, value) BYTE(k, limb, 1, value) BYTE(k, limb, 2, value) BYTE(k, limb, 3, value)
#define TAIL_BYTES(k, low, middle, high)                                                           \
    LIMB_BYTES(k, 0, low) LIMB_BYTES(k, 1, middle) LIMB_BYTES(k, 2, high)
static WT_ALIGNED const uint8_t
    tail_bytes[3][4][WT_HAETAE_TAIL_ROOM / SHUFFLE_BYTES][WT_VEC_BYTES] = {
        WT_HAETAE_TAILS(TAIL_BYTES)};

WT_INLINE words sign_masks(words x) {
    return (words)_mm256_srai_epi32((wt_vec)x, 31);
}

/* 16 bytes of one candidate, and of the one `apart` later. */
WT_INLINE wt_vec load_two(const uint8_t *bytes, size_t apart) {
    return _mm256_loadu2_m128i((const void *)(bytes + apart * WT_HAETAE_CANDIDATE),
                               (const void *)bytes);
}

WT_INLINE void load_limbs(words limbs[3], const uint8_t *bytes) {
    wt_vec rows[4];
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        rows[i] = load_two(bytes + i * WT_HAETAE_CANDIDATE, 4);
    }
    const wt_vec left = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const wt_vec right = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const wt_words first = (wt_words)_mm256_unpacklo_epi64(left, right);
    const wt_words second = (wt_words)_mm256_unpackhi_epi64(left, right);
    const wt_words third = (wt_words)_mm256_unpacklo_epi64(_mm256_unpackhi_epi32(rows[0], rows[1]),
                                                           _mm256_unpackhi_epi32(rows[2], rows[3]));
    limbs[0] = (words)(~first & 0x7fffffff);
    limbs[1] = (words)(~(first >> 31 | second << 1) & 0x7fffffff);
    limbs[2] = (words)(~(second >> 30 | third << 2) & 0x1fffff);
}

/* x or x - 1: a curve in the square root of the logarithm, fitted to pass within 0.25 of k + 0.5 at
 * tail k. No input is subnormal, and these instructions take the same time for all others. */
WT_INLINE words estimate_step(const words limbs[3]) {
    const __m256 number = __builtin_convertvector(limbs[2], __m256) * 0x1p62F +
                          __builtin_convertvector(limbs[1], __m256) * 0x1p31F +
                          (__builtin_convertvector(limbs[0], __m256) + 3.0F);
    /* A float's bits are nearly its logarithm, and a parabola in the mantissa mends the rest. */
    const __m256 mantissa = (__m256)(((words)number & 0x7fffff) | 0x3f800000);
    const __m256 depth = (127 + 83 + 1.75F) -
                         __builtin_convertvector((words)number, __m256) * 0x1p-23F -
                         (mantissa - 1.0F) * (2 * 0.346F - 0.346F * mantissa);
    return __builtin_convertvector(_mm256_rsqrt_ps(depth) * (19.0305F * depth - 27.6083F) - 4.5015F,
                                   words);
}

/* Whether this byte is zero in tail k, and so in all later ones. */
WT_INLINE bool is_past_top(size_t limb, size_t byte, size_t k) {
    return tails[limb][k] >> 8 * byte == 0 && (limb > 0 || tails[1][k] == 0) &&
           (limb > 1 || tails[2][k] == 0);
}

/* One limb of the tails that the bytes of `indexes` name, unpacked as those were packed. */
WT_INLINE void fetch_limb(words fetched[GROUPS], wt_vec indexes, size_t limb) {
    wt_vec bytes[4] = {{0}};
    /* Adding 0x70 sets the top bit, which gives zero, unless the index is among these 16. */
    WT_UNROLL
    for (size_t k = 0; k < WT_HAETAE_TAIL_ROOM; k += SHUFFLE_BYTES) {
        const wt_vec control = _mm256_adds_epu8(indexes, _mm256_set1_epi8(0x70));
        indexes = _mm256_sub_epi8(indexes, _mm256_set1_epi8(SHUFFLE_BYTES));
        WT_UNROLL
        for (size_t byte = 0; byte < 4; byte++) {
            if (!is_past_top(limb, byte, k)) {
                bytes[byte] |= _mm256_shuffle_epi8(
                    wt_vec_load(tail_bytes[limb][byte][k / SHUFFLE_BYTES]), control);
            }
        }
    }
    const wt_vec low[2] = {_mm256_unpacklo_epi8(bytes[0], bytes[1]),
                           _mm256_unpackhi_epi8(bytes[0], bytes[1])};
    const wt_vec high[2] = {_mm256_unpacklo_epi8(bytes[2], bytes[3]),
                            _mm256_unpackhi_epi8(bytes[2], bytes[3])};
    WT_UNROLL
    for (size_t half = 0; half < 2; half++) {
        fetched[2 * half] = (words)_mm256_unpacklo_epi16(low[half], high[half]);
        fetched[2 * half + 1] = (words)_mm256_unpackhi_epi16(low[half], high[half]);
    }
}

void wt_haetae_find_steps_avx2(uint32_t steps[WT_HAETAE_CANDIDATES], const uint8_t *candidates) {
    words limbs[GROUPS][3];
    words estimates[GROUPS];
    WT_UNROLL
    for (size_t i = 0; i < GROUPS; i++) {
        load_limbs(limbs[i], candidates + i * WT_VEC_WORDS * WT_HAETAE_CANDIDATE);
        estimates[i] = estimate_step(limbs[i]);
    }
    const wt_vec indexes =
        _mm256_packus_epi16(_mm256_packs_epi32((wt_vec)estimates[0], (wt_vec)estimates[1]),
                            _mm256_packs_epi32((wt_vec)estimates[2], (wt_vec)estimates[3]));
    words fetched[3][GROUPS];
    WT_UNROLL
    for (size_t limb = 0; limb < 3; limb++) {
        fetch_limb(fetched[limb], indexes, limb);
    }
    WT_UNROLL
    for (size_t i = 0; i < GROUPS; i++) {
        words borrow = {0};
        WT_UNROLL
        for (size_t limb = 0; limb < 3; limb++) {
            borrow = sign_masks(limbs[i][limb] - fetched[limb][i] + borrow);
        }
        wt_vec_store(steps + i * WT_VEC_WORDS, (wt_vec)(estimates[i] - borrow));
    }
}
