/* The solver's kernels on four 64-bit lanes. */
#include "base/vector.h"
#include "ntru/kernels.h"

typedef uint64_t lane __attribute__((vector_size(32)));
enum { LANES = 4 };

WT_INLINE lane lane_splat(uint64_t value) {
    return (lane){value, value, value, value};
}

WT_INLINE lane lane_load(const void *memory) {
    return (lane)wt_vec_load(memory);
}

WT_INLINE void lane_store(void *memory, lane value) {
    wt_vec_store(memory, (wt_vec)value);
}

WT_INLINE void lane_load_pairs(lane *even, lane *odd, const wt_fixed *memory) {
    const __m128i *pairs = (const void *)memory;
    const wt_vec first = _mm256_loadu2_m128i(pairs + 2, pairs);
    const wt_vec second = _mm256_loadu2_m128i(pairs + 3, pairs + 1);
    *even = (lane)_mm256_unpacklo_epi64(first, second);
    *odd = (lane)_mm256_unpackhi_epi64(first, second);
}

WT_INLINE void lane_store_pairs(wt_fixed *memory, lane even, lane odd) {
    const wt_vec first = _mm256_unpacklo_epi64((wt_vec)even, (wt_vec)odd);
    const wt_vec second = _mm256_unpackhi_epi64((wt_vec)even, (wt_vec)odd);
    wt_vec_store(memory, _mm256_permute2x128_si256(first, second, 0x20));
    wt_vec_store(memory + LANES, _mm256_permute2x128_si256(first, second, 0x31));
}

/* Of the signed low words. */
WT_INLINE lane lane_product(lane a, lane b) {
    return (lane)_mm256_mul_epi32((wt_vec)a, (wt_vec)b);
}

WT_INLINE lane lane_shift_where(lane value, unsigned bits, lane mask) {
    return (lane)_mm256_sllv_epi64((wt_vec)value, (wt_vec)(mask & bits));
}

#include "ntru/kernels/fourier.h"

static void accumulate(uint64_t *sums, const int32_t *a, size_t a_step, const int32_t *b,
                       size_t b_step, size_t count) {
    enum { VECTORS = WT_NTRU_SPAN / WT_VEC_WORDS };
    lane parts[VECTORS];
    WT_UNROLL
    for (size_t k = 0; k < VECTORS; k++) {
        parts[k] = lane_load(sums + LANES * k);
    }
    for (size_t j = 0; j < count; j++) {
        const lane factor = (lane)wt_vec_splat32(a[j * a_step]);
        const int32_t *window = b - j * b_step;
        WT_UNROLL
        for (size_t k = 0; k < VECTORS; k++) {
            parts[k] += lane_product(factor, lane_load(window + WT_VEC_WORDS * k));
        }
    }
    WT_UNROLL
    for (size_t k = 0; k < VECTORS; k++) {
        lane_store(sums + LANES * k, parts[k]);
    }
}

/* A lane for each column, so that carries run in order. Sums are offset by 2^62 to stay positive,
 * and so each carry by 2^34. */
static void combine(int64_t (*rows)[4], size_t len, const int32_t matrix[4]) {
    const uint64_t offset = UINT64_C(1) << 62;
    const uint64_t addend = offset - (offset >> WT_DIGIT_BITS) + WT_DIGIT_HALF;
    const lane own = (lane)_mm256_setr_epi64x(matrix[0], matrix[3], matrix[0], matrix[3]);
    const lane other = (lane)_mm256_setr_epi64x(matrix[1], matrix[2], matrix[1], matrix[2]);
    lane carry = lane_splat(offset >> WT_DIGIT_BITS);
    lane previous = lane_splat(0);
    for (size_t j = 0; j < len; j++) {
        const lane row = lane_load(rows[j]);
        const lane swapped = (lane)_mm256_shuffle_epi32((wt_vec)row, 0x4e);
        const lane sum = lane_product(own, row) + lane_product(other, swapped) + addend + carry;
        const lane digits = (sum & (2 * WT_DIGIT_HALF - 1)) - WT_DIGIT_HALF;
        carry = sum >> WT_DIGIT_BITS;
        if (j > 0) {
            wt_vec_store(rows[j - 1], _mm256_blend_epi32((wt_vec)digits, (wt_vec)previous, 0xf0));
        }
        previous = digits;
    }
}

static void sample(int8_t *out, const uint8_t *random, size_t count, const int32_t *tails,
                   size_t tails_len) {
    for (size_t first = 0; first < count; first += WT_VEC_BYTES) {
        wt_vec uniform[4];
        wt_vec values[4];
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            uniform[i] = _mm256_srli_epi32(wt_vec_load(random + 4 * first + WT_VEC_BYTES * i), 1);
            values[i] = _mm256_setzero_si256();
        }
        for (size_t k = 0; k < tails_len; k++) {
            const wt_vec tail = wt_vec_splat32(tails[k]);
            WT_UNROLL
            for (size_t i = 0; i < 4; i++) {
                values[i] = _mm256_sub_epi32(values[i], _mm256_cmpgt_epi32(tail, uniform[i]));
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const wt_vec words = wt_vec_load(random + 4 * first + WT_VEC_BYTES * i);
            const wt_vec negative = _mm256_srai_epi32(_mm256_slli_epi32(words, 31), 31);
            values[i] = _mm256_sub_epi32(values[i] ^ negative, negative);
        }
        const wt_vec bytes = _mm256_packs_epi16(_mm256_packs_epi32(values[0], values[1]),
                                                _mm256_packs_epi32(values[2], values[3]));
        const wt_vec order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        wt_vec_store(out + first, _mm256_permutevar8x32_epi32(bytes, order));
    }
}

const wt_ntru_kernels wt_ntru_avx2 = {
    .backend = WATTLE_BACKEND_AVX2,
    .accumulate = accumulate,
    .combine = combine,
    .forward = forward,
    .inverse = inverse,
    .multiply = multiply,
    .divide = divide,
    .sample = sample,
};
