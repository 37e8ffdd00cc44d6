/* A solution at one depth gives one at the depth above: F_d(x) = F_(d+1)(x^2) g_d(-x) (Pornin and
 * Prest, "More efficient algorithms for the NTRU key generation using the field norm"). F_d matters
 * only modulo f_d, so it is carried as the fraction t_d = F_d / f_d modulo 1, for which
 *
 *     t_d(x) = t_(d+1)(x^2) f_d(-x) g_d(-x).
 *
 * Dropping the integer part is then all the reduction that a level needs. Nothing is divided, so
 * it does no harm that the values of f_d at the roots differ widely in size. */
#include "ntru/tower.h"

#include "base/secret.h"

/* ---- Products ---- */

/* Schoolbook products. The digits of a whole polynomial number a few hundred at any depth, which is
 * too few for a transform to pay. */

/* The sums for digits `first` to first + len - 1 of a(x) b(x), or of a(x^2) b(x) if a has the lower
 * degree. */
typedef struct convolution {
    wt_long_poly a;
    wt_long_poly b;
    bool mirrored;   /* with b(-x) for b(x) */
    size_t parities; /* 1 leaves out the odd coefficients */
    size_t first;
    size_t len;
} convolution;

static void copy_factor(int32_t *out, const int32_t *digits, size_t count, int32_t even_sign,
                        int32_t odd_sign) {
    for (size_t i = 0; i < count; i += 2) {
        out[i] = even_sign * digits[i];
        out[i + 1] = odd_sign * digits[i + 1];
    }
}

/* For a high degree the kernel runs along the coefficients, for one digit of each factor. With -b
 * written before b, every x^i b is a window. */
static void convolve_by_digit(const convolution *job, wt_product_work *work) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const size_t n = (size_t)1 << job->b.logn;
    const size_t a_n = (size_t)1 << job->a.logn;
    const int32_t odd_sign = job->mirrored ? -1 : 1;
    work->factor[2 * n] = 0;
    for (size_t b_digit = 0; b_digit < job->b.len; b_digit++) {
        copy_factor(work->factor, job->b.digits + b_digit * n, n, -1, -odd_sign);
        copy_factor(work->factor + n, job->b.digits + b_digit * n, n, 1, odd_sign);
        const size_t lowest = job->first - wt_min(job->first, b_digit);
        for (size_t j = lowest; j < job->a.len && j + b_digit < job->first + job->len; j++) {
            const size_t row = (j + b_digit - job->first) * n;
            for (size_t parity = 0; parity < job->parities; parity++) {
                for (size_t i = 0; i < n; i += WT_NTRU_SPAN) {
                    kernels->accumulate(work->sums[parity] + (row + i) / 2, job->a.digits + j * a_n,
                                        1, work->factor + n + i + parity, n >> job->a.logn, a_n);
                }
            }
        }
    }
}

/* Multiplies by x, moving the start down by one word so that only the wrapped coefficient is
 * touched. */
static int32_t *times_x(int32_t *digits, size_t n, size_t len) {
    int32_t *moved = digits - 1;
    for (size_t j = 0; j < len; j++) {
        moved[j * n] = -moved[(j + 1) * n];
    }
    moved[len * n] = 0;
    return moved;
}

/* For a low degree the kernel runs along the digits of one coefficient of a, against all of x^i b
 * between margins of zeros. */
static void convolve_by_coefficient(const convolution *job, wt_product_work *work) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const unsigned logn = job->b.logn;
    const size_t n = (size_t)1 << logn;
    const size_t a_n = (size_t)1 << job->a.logn;
    int32_t *b = work->factor + (size_t)2 * WT_NTRU_SPAN;
    wt_fill(work->factor, 0, sizeof work->factor);
    copy_factor(b, job->b.digits, job->b.len * n, 1, job->mirrored ? -1 : 1);
    for (size_t i = 0; i < a_n; i++) {
        for (size_t at = 0; at < job->len * n; at += WT_NTRU_SPAN) {
            const size_t digit = job->first + (at >> logn);
            const size_t lowest = digit + 1 - wt_min(digit + 1, job->b.len);
            const size_t end = wt_min(job->a.len, digit + ((size_t)WT_NTRU_SPAN >> logn));
            for (size_t parity = 0; lowest < end && parity < job->parities; parity++) {
                kernels->accumulate(work->sums[parity] + at / 2, job->a.digits + lowest * a_n + i,
                                    a_n, b + (digit - lowest) * n + parity, n, end - lowest);
            }
        }
        for (size_t turn = 0; turn < n >> job->a.logn; turn++) {
            b = times_x(b, n, job->b.len);
        }
    }
}

/* Keeps the top out.len digits. */
static void convolve(wt_long_poly out, const convolution *job, wt_product_work *work) {
    const size_t half = (size_t)1 << (job->b.logn - 1);
    const size_t count = job->len * half;
    const size_t skipped = (job->len - out.len) * half;
    for (size_t parity = 0; parity < job->parities; parity++) {
        wt_fill(work->sums[parity], 0, (count + WT_NTRU_SPAN / 2) * sizeof(uint64_t));
    }
    if (2 * half >= WT_NTRU_SPAN) {
        convolve_by_digit(job, work);
    } else {
        convolve_by_coefficient(job, work);
    }
    for (size_t parity = 0; parity < job->parities; parity++) {
        uint64_t *sums = work->sums[parity];
        for (size_t i = half; i < count; i++) {
            sums[i] += wt_carry_of(sums[i - half]);
        }
        for (size_t i = skipped; i < count; i++) {
            out.digits[(i - skipped) * job->parities + parity] = wt_digit_of(sums[i]);
        }
    }
}

void wt_long_multiply(wt_long_poly out, wt_long_poly a, wt_long_poly b, wt_product_work *work) {
    convolve(out, &(convolution){.a = a, .b = b, .parities = 2, .len = out.len}, work);
}

void wt_long_field_norm(wt_long_poly out, wt_long_poly a, wt_product_work *work) {
    const convolution job = {.a = a, .b = a, .mirrored = true, .parities = 1, .len = out.len};
    convolve(out, &job, work);
}

void wt_long_lift(wt_long_poly out, wt_long_poly fraction, wt_long_poly b, wt_product_work *work) {
    const convolution job = {.a = fraction,
                             .b = b,
                             .mirrored = true,
                             .parities = 2,
                             .first = fraction.len - out.len - 1,
                             .len = out.len + 1};
    convolve(out, &job, work);
}

/* ---- The equation over the integers ---- */

/* After N division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
 * inversion") there is a v with vg = +-2^N q modulo f. Let T be +-v / f modulo 2^N. Then
 * F = (Tf -+ v) / 2^N is an integer with gF = -q modulo f, and T / 2^N is next to F / f. So the
 * fraction comes from a division at the low end, which needs neither estimates nor f's size. */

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

/* ---- The tower ---- */

/* Beyond the factor by which the levels above multiply a fraction's error. */
enum { FRACTION_GUARD_BITS = 12 };

/* A bound on a product of 2^log_count values of f or g at the roots. Their deviation is |f|: below
 * 2^(418/64) for Falcon's 1.17 sqrt(q/2), and n / 16 for Hawk. */
static size_t product_bits(unsigned logn, uint32_t q, unsigned log_count) {
    const uint32_t sixty_fourths = q == 1 ? 64 * (logn - 4) : 418;
    const int32_t of_deviations = (int32_t)(((sixty_fourths << log_count) + 63) / 64);
    const int32_t bits = of_deviations + wt_ntru_product_bits[log_count];
    return (size_t)bits;
}

/* With room for the sign. At -Os a compiler would divide, which the object code must not. */
static size_t digits_for(size_t bits) {
    enum { INVERSE = (1 << 20) / WT_DIGIT_BITS + 1 };
    return ((bits + 1) * INVERSE >> 20) + 1;
}

wt_tower_level wt_tower_plan(unsigned logn, uint32_t q, unsigned depth) {
    /* A resultant's factors come in conjugate pairs, so only half of them are independent. */
    const bool last = depth == logn;
    const size_t single =
        last ? 2 * product_bits(logn, q, depth - 1) : product_bits(logn, q, depth);
    const size_t both = last ? 2 * product_bits(logn, q, depth) : product_bits(logn, q, depth + 1);
    return (wt_tower_level){digits_for(single), digits_for(both),
                            depth == 1 ? WT_TOWER_FRACTION_DIGITS
                                       : digits_for(both + FRACTION_GUARD_BITS)};
}

bool wt_tower_solve(wt_tower *tower, unsigned logn, uint32_t q) {
    wt_product_work *work = &tower->product.work;
    wt_long_poly norms[WT_NTRU_MAX_LOGN + 1][2] = {0};
    wt_tower_level level = {0};
    size_t used = 0;
    for (unsigned depth = 1; depth <= logn; depth++) {
        level = wt_tower_plan(logn, q, depth);
        for (size_t i = 0; i < 2; i++) {
            norms[depth][i] =
                (wt_long_poly){wt_tower_norms(tower, logn, i) + used, level.norm, logn - depth};
            if (depth > 1) {
                wt_long_field_norm(norms[depth][i], norms[depth - 1][i], work);
            }
        }
        used += level.norm << (logn - depth);
    }

    wt_long_poly fraction = {tower->fraction, level.fraction, 0};
    if (!wt_ntru_bezout(fraction, norms[logn][0], norms[logn][1], q, &tower->bezout)) {
        return false;
    }

    for (unsigned depth = logn; depth-- > 1;) {
        level = wt_tower_plan(logn, q, depth);
        const wt_long_poly product = {tower->product.digits, level.product, logn - depth};
        const wt_long_poly lifted = {tower->fraction, level.fraction, logn - depth};
        wt_long_multiply(product, norms[depth][0], norms[depth][1], work);
        wt_long_lift(lifted, fraction, product, work);
        fraction = lifted;
    }
    return true;
}
