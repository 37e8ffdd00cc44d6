/* The solver's kernels in plain C, with no product wider than 32 by 32 bits. */
#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"
#include "ntru/kernels.h"

typedef uint64_t lane;
enum { LANES = 1 };

WT_INLINE lane lane_splat(uint64_t value) {
    return value;
}

WT_INLINE lane lane_load(const wt_fixed *memory) {
    return *memory;
}

WT_INLINE void lane_store(wt_fixed *memory, lane value) {
    *memory = value;
}

WT_INLINE void lane_load_pairs(lane *even, lane *odd, const wt_fixed *memory) {
    *even = memory[0];
    *odd = memory[1];
}

WT_INLINE void lane_store_pairs(wt_fixed *memory, lane even, lane odd) {
    memory[0] = even;
    memory[1] = odd;
}

WT_INLINE lane lane_product(lane a, lane b) {
    return wt_digit_product((int32_t)a, (int32_t)b);
}

WT_INLINE lane lane_shift_where(lane value, unsigned bits, lane mask) {
    const lane hidden = (lane)(int64_t)(int32_t)wt_opaque((uint32_t)mask);
    return value ^ (hidden & (value ^ value << bits));
}

#include "ntru/kernels/fourier.h"

static void accumulate(uint64_t *sums, const int32_t *a, size_t a_step, const int32_t *b,
                       size_t b_step, size_t count) {
    enum { AT_ONCE = 4 };
    for (size_t first = 0; first < WT_NTRU_SPAN / 2; first += AT_ONCE) {
        uint64_t part[AT_ONCE];
        wt_copy(part, sums + first, sizeof part);
        for (size_t j = 0; j < count; j++) {
            const int32_t *window = b + 2 * first - j * b_step;
            WT_UNROLL
            for (size_t k = 0; k < AT_ONCE; k++) {
                part[k] += wt_digit_product(a[j * a_step], window[2 * k]);
            }
        }
        wt_copy(sums + first, part, sizeof part);
    }
}

/* The two columns from `column` on, moving each digit down by `drop` places. */
WT_INLINE void combine_pair(int64_t (*rows)[4], size_t len, const int32_t matrix[4], size_t column,
                            size_t drop) {
    uint64_t carries[2] = {0, 0};
    for (size_t j = 0; j < len - 1 + drop; j++) {
        const int32_t first = (int32_t)rows[j][column];
        const int32_t second = (int32_t)rows[j][column + 1];
        WT_UNROLL
        for (size_t k = 0; k < 2; k++) {
            const uint64_t sum = carries[k] + wt_digit_product(matrix[2 * k], first) +
                                 wt_digit_product(matrix[2 * k + 1], second);
            carries[k] = wt_carry_of(sum);
            if (j >= drop) {
                rows[j - drop][column + k] = wt_digit_of(sum);
            }
        }
    }
}

static void combine(int64_t (*rows)[4], size_t len, const int32_t matrix[4]) {
    combine_pair(rows, len, matrix, 0, 1);
    combine_pair(rows, len, matrix, 2, 0);
}

static void sample(int8_t *out, const uint8_t *random, size_t count, const int32_t *tails,
                   size_t tails_len) {
    enum { AT_ONCE = 16 };
    for (size_t first = 0; first < count; first += AT_ONCE) {
        uint32_t words[AT_ONCE];
        uint32_t sizes[AT_ONCE] = {0};
        for (size_t i = 0; i < AT_ONCE; i++) {
            words[i] = (uint32_t)wt_load_le(random + 4 * (first + i), 4);
        }
        for (size_t k = 0; k < tails_len; k++) {
            for (size_t i = 0; i < AT_ONCE; i++) {
                sizes[i] += ((words[i] >> 1) - (uint32_t)tails[k]) >> 31;
            }
        }
        for (size_t i = 0; i < AT_ONCE; i++) {
            const uint32_t negative = 0U - (words[i] & 1);
            out[first + i] = (int8_t)((sizes[i] ^ negative) - negative);
        }
    }
}

const wt_ntru_kernels wt_ntru_portable = {
    .backend = WATTLE_BACKEND_PORTABLE,
    .accumulate = accumulate,
    .combine = combine,
    .forward = forward,
    .inverse = inverse,
    .multiply = multiply,
    .divide = divide,
    .sample = sample,
};

const wt_ntru_kernels *wt_ntru_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_AVX2_KERNELS_FOR(wt_ntru, backend);
}
