/* The top level of the solver, on values at the roots. With D = ff* + gg*, each solution is
 *
 *     (F, G) = u (f, g) + q (-g*, f*) / D,   where u = (Ff* + Gg*) / D = F / f + q g* / fD,
 *
 * and the solutions' u differ by integer polynomials. The tower gives F / f modulo 1, so the wanted
 * solution follows from the fractional part of u. */
#include "ntru/solve.h"

#include "base/secret.h"
#include "ntru/spectrum.h"
#include "ntru/tower.h"

/* Scales. The first two hold for any input, so the final check is exact. A pair that outgrows one
 * of the others only fails that check. */
enum {
    SHORT_SCALE = 11,   /* f and g */
    LONG_SCALE = 17,    /* F and G */
    GRAM_SCALE = 20,    /* D */
    FRACTION_SCALE = 8, /* a polynomial modulo 1 */
    Q_SCALE = 14,       /* q times a number at scale 0 */
    ESTIMATE_SCALE = FRACTION_SCALE + 2 * SHORT_SCALE
};

typedef struct solver {
    WT_ALIGNED wt_spectrum basis[2]; /* f and g */
    wt_spectrum u;
    wt_spectrum spare;
    union {
        wt_tower tower;
        struct {
            wt_spectrum dual[2];     /* f* / D and g* / D, at scale 0 */
            wt_spectrum solution[2]; /* F and G */
        };
    };
    int8_t polys[2][WT_NTRU_MAX_N]; /* f and g, and later F and G */
    const wt_ntru_kernels *kernels;
    size_t n;
    unsigned logn;
    uint32_t q;
} solver;

static int32_t round_fixed(wt_fixed value, unsigned scale) {
    const unsigned bits = WT_FIXED_BITS - scale;
    return (int32_t)wt_shift_signed(value + (UINT64_C(1) << (bits - 1)), bits);
}

static wt_fixed times_q(const solver *s, wt_fixed value, unsigned scale) {
    return wt_shift_signed(wt_shift_signed(value, Q_SCALE) * s->q, scale - Q_SCALE);
}

/* f_1(z^2) = f(z) f(-z), and the same for g. */
static void first_norms(solver *s) {
    enum { HEADROOM = 2 }; /* coefficients below 2^15, times n/4 */
    const size_t half = s->n / 2;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < half; i++) {
            s->u[i] = wt_shift_signed(s->basis[k][2 * i], HEADROOM);
            s->u[half + i] = s->basis[k][2 * i + 1];
        }
        s->kernels->multiply(s->u, s->u, s->u + half, s->logn - 1, 0);
        s->kernels->inverse(s->u, s->spare, s->logn - 1);
        for (size_t i = 0; i < half; i++) {
            const int32_t value = round_fixed(s->u[i], 2 * SHORT_SCALE + HEADROOM - (s->logn - 2));
            s->tower.norms[k][i] = value;
        }
    }
}

/* u = F / f = t_1(x^2) f(-x) g(-x). This is the last use of the tower. */
static void lift_fraction(solver *s) {
    const size_t half = s->n / 2;
    const int32_t *digits = s->tower.fraction;
    for (size_t i = 0; i < half; i++) {
        const wt_fixed high = wt_fixed_of(digits[half + i], FRACTION_SCALE + WT_DIGIT_BITS);
        const wt_fixed low = wt_fixed_of(digits[i], FRACTION_SCALE + WT_DIGIT_BITS);
        s->u[2 * i] = high + wt_shift_signed(low, WT_DIGIT_BITS);
        s->u[2 * i + 1] = 0;
    }
    s->kernels->forward(s->u, s->spare, s->logn);
    wt_fixed *product = s->solution[0];
    s->kernels->multiply(product, s->basis[0], s->basis[1], s->logn, 0);
    for (size_t i = 0; i < s->n; i++) {
        s->spare[i] = product[i ^ 1];
    }
    s->kernels->multiply(s->u, s->u, s->spare, s->logn, 0);
}

static void compute_dual(solver *s) {
    wt_fixed *gram = s->spare;
    wt_spectrum_gram(gram, s->basis[0], s->basis[1], s->logn);
    for (size_t i = 0; i < s->n / 2; i++) {
        gram[i] <<= 2 * SHORT_SCALE - GRAM_SCALE;
    }
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < s->n; i++) {
            const wt_fixed value = wt_shift_signed(s->basis[k][i], GRAM_SCALE - SHORT_SCALE);
            s->dual[k][i] = i < s->n / 2 ? value : 0 - value;
        }
        s->kernels->divide(s->dual[k], s->dual[k], gram, s->logn);
    }
}

/* u += q g* / fD. */
static void add_offset(solver *s) {
    for (size_t i = 0; i < s->n; i++) {
        s->spare[i] = times_q(s, s->dual[1][i], ESTIMATE_SCALE + SHORT_SCALE);
    }
    s->kernels->divide(s->spare, s->spare, s->basis[0], s->logn);
    for (size_t i = 0; i < s->n; i++) {
        s->u[i] += s->spare[i];
    }
}

/* Sets `solution` from the fractional part of u, which comes at `scale`. Their integer
 * coefficients also go to `polys`. Returns a word whose top bit says that one did not fit. */
static uint32_t solution_from_u(solver *s, unsigned scale) {
    const unsigned growth = s->logn - 1;
    s->kernels->inverse(s->u, s->spare, s->logn);
    for (size_t i = 0; i < s->n; i++) {
        const uint64_t fraction = s->u[i] << (64 - WT_FIXED_BITS + scale - growth);
        s->u[i] = wt_shift_signed(fraction, 64 - WT_FIXED_BITS + FRACTION_SCALE);
    }
    s->kernels->forward(s->u, s->spare, s->logn);

    uint32_t outside = 0;
    for (size_t k = 0; k < 2; k++) {
        wt_fixed *values = s->solution[k];
        for (size_t i = 0; i < s->n; i++) {
            const wt_fixed term = times_q(s, s->dual[1 - k][i], FRACTION_SCALE + SHORT_SCALE);
            values[i] = k == 0 ? 0 - term : term;
        }
        s->kernels->multiply(values, s->u, s->basis[k], s->logn, WT_NTRU_ADD);
        s->kernels->inverse(values, s->spare, s->logn);
        for (size_t i = 0; i < s->n; i++) {
            const int32_t value = round_fixed(values[i], FRACTION_SCALE + SHORT_SCALE - growth);
            outside |= (uint32_t)(INT8_MAX - value) | (uint32_t)(INT8_MAX + value);
            s->polys[k][i] = (int8_t)value;
            values[i] = wt_fixed_of(value, LONG_SCALE);
        }
        s->kernels->forward(values, s->spare, s->logn);
    }
    return outside;
}

static void u_from_solution(solver *s) {
    s->kernels->multiply(s->u, s->solution[0], s->dual[0], s->logn, 0);
    s->kernels->multiply(s->u, s->solution[1], s->dual[1], s->logn, WT_NTRU_ADD);
}

/* Returns a word whose top bit says that fG - gF is not q. The difference has integer coefficients,
 * so it is zero if its values at the roots are all below 1, and rounding errors are far smaller. */
static uint32_t equation_fails(solver *s) {
    enum { SCALE = SHORT_SCALE + LONG_SCALE };
    s->kernels->multiply(s->u, s->basis[0], s->solution[1], s->logn, 0);
    s->kernels->multiply(s->spare, s->basis[1], s->solution[0], s->logn, 0);
    uint32_t stray = 0;
    for (size_t i = 0; i < s->n; i++) {
        const int32_t value = round_fixed(s->u[i] - s->spare[i], SCALE);
        stray |= (uint32_t)value ^ (i < s->n / 2 ? s->q : 0);
    }
    return stray | (0U - stray);
}

static wt_ntru_outcome solve_odd(solver *s) {
    for (size_t k = 0; k < 2; k++) {
        wt_spectrum_of(s->basis[k], s->polys[k], s->logn, SHORT_SCALE, s->spare);
    }
    first_norms(s);
    if (!wt_tower_solve(&s->tower, s->logn, s->q)) {
        return WT_NTRU_COMMON_FACTOR;
    }
    lift_fraction(s);
    compute_dual(s);
    add_offset(s);
    /* This u is good enough to find a short solution, but not to decide a coefficient that is near
     * 1/2. The one that follows from that exact solution is. */
    (void)solution_from_u(s, ESTIMATE_SCALE);
    u_from_solution(s);
    const uint32_t outside = solution_from_u(s, LONG_SCALE);
    /* A pair that fails is thrown away. */
    if (wt_reveal(equation_fails(s) >> 31) != 0) {
        return WT_NTRU_OUT_OF_REACH;
    }
    return wt_reveal(outside >> 31) != 0 ? WT_NTRU_TOO_LARGE : WT_NTRU_SOLVED;
}

/* All ones if the resultant is even, as the sum of the coefficients then is. */
static uint32_t is_even(const int8_t *poly, size_t n) {
    uint8_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum ^= (uint8_t)poly[i];
    }
    return wt_opaque((sum & 1U) - 1);
}

/* In a frame of its own, so that wt_wipe_stack() reaches what it spills. */
static WT_NOINLINE wt_ntru_outcome solve_either(solver *s, int8_t *big_f, int8_t *big_g,
                                                const int8_t *f, const int8_t *g) {
    const size_t n = s->n;
    /* The tower needs an odd resultant first. If (G, F) solves for (g, f), (-F, -G) does for
     * (f, g). */
    const int32_t swap = (int32_t)is_even(f, n);
    for (size_t i = 0; i < n; i++) {
        const int32_t change = (f[i] ^ g[i]) & swap;
        s->polys[0][i] = (int8_t)(f[i] ^ change);
        s->polys[1][i] = (int8_t)(g[i] ^ change);
    }
    /* A pair of even resultants is thrown away. */
    const wt_ntru_outcome outcome =
        wt_reveal(is_even(s->polys[0], n)) != 0 ? WT_NTRU_COMMON_FACTOR : solve_odd(s);
    const bool solved = outcome == WT_NTRU_SOLVED;
    for (size_t i = 0; i < n; i++) {
        const int32_t change = (s->polys[0][i] ^ s->polys[1][i]) & swap;
        big_f[i] = (int8_t)(solved ? (s->polys[0][i] ^ change ^ swap) - swap : 0);
        big_g[i] = (int8_t)(solved ? (s->polys[1][i] ^ change ^ swap) - swap : 0);
    }
    return outcome;
}

wt_ntru_outcome wt_ntru_attempt(int8_t *big_f, int8_t *big_g, const int8_t *f, const int8_t *g,
                                unsigned logn, uint32_t q) {
    solver s;
    s.kernels = wt_ntru_current();
    s.n = (size_t)1 << logn;
    s.logn = logn;
    s.q = q;
    const wt_ntru_outcome outcome = solve_either(&s, big_f, big_g, f, g);
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return outcome;
}
