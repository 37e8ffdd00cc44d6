/* After N division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
 * inversion") there is a v with vg = +-2^N q modulo f. Let T be +-v / f modulo 2^N. Then
 * F = (Tf -+ v) / 2^N is an integer with gF = -q modulo f, and T / 2^N is next to F / f. So the
 * fraction comes from a division at the low end, which needs neither estimates nor f's size. */
#include "ntru/bezout.h"

#include "base/secret.h"

enum { COLUMN_F, COLUMN_G, COLUMN_V, COLUMN_W };

WT_INLINE uint64_t widen(uint32_t mask) {
    return (uint64_t)(int64_t)(int32_t)mask;
}

WT_INLINE uint32_t any_bit(uint32_t word) {
    return (word | (0U - word)) >> 31;
}

/* A digit's worth of steps on the lowest digits, as a matrix. `balance` is -1/2 - delta. Each row
 * of the matrix is kept as one number, its second entry 32 bits up. */
static uint32_t division_steps(int32_t matrix[4], uint32_t balance, uint32_t f, uint32_t g) {
    uint64_t rows[2] = {1, UINT64_C(1) << 32};
    for (unsigned step = 0; step < WT_DIGIT_BITS; step++) {
        const uint32_t subtract = wt_opaque(0U - (balance >> 31));
        const uint32_t odd = wt_opaque(0U - (g & 1));
        const uint32_t swap = subtract & odd;
        g += ((f ^ subtract) - subtract) & odd;
        f += g & swap;
        g >>= 1;
        rows[1] += ((rows[0] ^ widen(subtract)) - widen(subtract)) & widen(odd);
        rows[0] = 2 * (rows[0] + (rows[1] & widen(swap)));
        balance = (balance ^ swap) - 1;
    }
    for (size_t i = 0; i < 2; i++) {
        matrix[2 * i] = (int32_t)rows[i];
        matrix[2 * i + 1] = (int32_t)((rows[i] + (UINT64_C(1) << 31)) >> 32);
    }
    return balance;
}

/* The steps alone would leave the fraction off by about q / (f max(f, g)), and q / fg is already
 * too much. So they begin with some that may not swap f and g: these first bring g down to the size
 * of f, and then each halves the error. Returns their number. */
static uint32_t lead_in_steps(wt_long_poly f, wt_long_poly g) {
    uint32_t digits = WT_BEZOUT_LEAD_IN;
    uint32_t seen[2] = {0, 0};
    for (size_t j = f.len; j-- > 0;) {
        seen[0] |= (uint32_t)f.digits[j];
        seen[1] |= (uint32_t)g.digits[j];
        digits += wt_opaque(any_bit(seen[1])) & ~wt_opaque(any_bit(seen[0]));
    }
    return digits * WT_DIGIT_BITS;
}

/* Whether the steps have left 1 or -1 in place of f. */
static bool ended_in_unit(const wt_bezout_work *work, size_t len) {
    const int32_t lowest = (int32_t)work->rows[0][COLUMN_F];
    uint32_t stray = (uint32_t)(lowest + 1) & ~2U;
    for (size_t j = 1; j < len; j++) {
        stray |= (uint32_t)work->rows[j][COLUMN_F];
    }
    /* A pair with a common factor is thrown away. */
    return wt_reveal(any_bit(stray)) == 0;
}

/* Modulo 2^32. An odd number is its own inverse to 3 bits, and each step doubles them. */
static uint32_t invert_odd(uint32_t odd) {
    uint32_t inverse = odd;
    for (unsigned step = 0; step < 4; step++) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

/* quotient = +-v / f modulo 2^(28 len): each digit is the one that makes quotient times f agree
 * with v there. The kernel brings in the digits of earlier spans. */
static void divide_from_below(wt_bezout_work *work, wt_long_poly f, size_t len) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const int32_t sign = (int32_t)work->rows[0][COLUMN_F];
    const uint32_t inverse = invert_odd((uint32_t)f.digits[0]);
    wt_fill(work->divisor, 0, sizeof work->divisor);
    wt_copy(work->divisor, f.digits, f.len * sizeof *f.digits);
    uint64_t carry = 0;
    for (size_t start = 0; start < len; start += WT_NTRU_SPAN) {
        uint64_t sums[2][WT_NTRU_SPAN / 2] = {{0}};
        const size_t reach = wt_min(start, f.len);
        for (size_t parity = 0; parity < 2; parity++) {
            kernels->accumulate(sums[parity], work->quotient + start - reach, 1,
                                work->divisor + reach + parity, 1, reach);
        }
        for (size_t j = start; j < wt_min(len, start + WT_NTRU_SPAN); j++) {
            uint64_t excess = carry + sums[j % 2][(j - start) / 2] -
                              wt_digit_product(sign, (int32_t)work->rows[j][COLUMN_V]);
            for (size_t i = start; i < j; i++) {
                excess += wt_digit_product(work->quotient[i], work->divisor[j - i]);
            }
            work->quotient[j] = wt_digit_of(0U - (uint32_t)excess * inverse);
            carry = wt_carry_of(excess + wt_digit_product(work->quotient[j], f.digits[0]));
        }
    }
}

bool wt_ntru_bezout(wt_long_poly fraction, wt_long_poly f, wt_long_poly g, uint32_t q,
                    wt_bezout_work *work) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const size_t rounds = WT_BEZOUT_ROUNDS(f.len);
    wt_fill(work->rows, 0, (rounds + 2) * sizeof work->rows[0]);
    for (size_t j = 0; j < f.len; j++) {
        work->rows[j][COLUMN_F] = f.digits[j];
        work->rows[j][COLUMN_G] = g.digits[j];
    }
    work->rows[0][COLUMN_W] = q;
    uint32_t balance = lead_in_steps(f, g) - 1;
    for (size_t round = 0; round < rounds; round++) {
        int32_t matrix[4];
        balance = division_steps(matrix, balance, (uint32_t)work->rows[0][COLUMN_F],
                                 (uint32_t)work->rows[0][COLUMN_G]);
        /* f and g never grow, and v and w by at most a digit in each round. */
        kernels->combine(work->rows, (f.len > round + 2 ? f.len : round + 2) + 1, matrix);
    }
    if (!ended_in_unit(work, f.len)) {
        return false;
    }
    divide_from_below(work, f, rounds);
    wt_copy(fraction.digits, work->quotient + rounds - fraction.len,
            fraction.len * sizeof *fraction.digits);
    return true;
}
