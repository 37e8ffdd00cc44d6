/* The top level of the solver, on values at the roots. With D = ff* + gg*, each solution is
 *
 *     (F, G) = u (f, g) + q (-g*, f*) / D,   where u = (Ff* + Gg*) / D = F / f + q g* / fD,
 *
 * and the solutions' u differ by integer polynomials. The tower gives F / f modulo 1, so the wanted
 * solution follows from the fractional part of u. */
#include "ntru/solve.h"

#include "base/secret.h"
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

/* The spectra lie in this order in the caller's room, and the tower lies over them. */
enum { SPECTRA = 8 };

typedef struct solver {
    wt_fixed *u;
    wt_fixed *spare;
    wt_fixed *basis[2];    /* f and g */
    wt_fixed *dual[2];     /* f* / D and g* / D, at scale 0 */
    wt_fixed *solution[2]; /* F and G */
    wt_tower *tower;
    int8_t polys[2][WT_NTRU_MAX_N]; /* f and g, and later F and G */
    const wt_ntru_kernels *kernels;
    size_t n;
    unsigned logn;
    uint32_t q;
} solver;

_Static_assert(3 * sizeof(wt_spectrum) <= offsetof(wt_tower, norms), "first_norms() has room");
_Static_assert(sizeof(wt_spectrum) <= offsetof(wt_tower, fraction), "lift_fraction() has room");
_Static_assert(SPECTRA * sizeof(wt_spectrum) <= WT_NTRU_ROOM(10) &&
                   sizeof(wt_tower) <= WT_NTRU_ROOM(10),
               "the room at degree 1024");
_Static_assert(SPECTRA * sizeof(wt_spectrum) / 2 <= WT_NTRU_ROOM(9) &&
                   sizeof(wt_tower) - WT_TOWER_DIGITS * sizeof(int32_t) <= WT_NTRU_ROOM(9),
               "the room at degree 512");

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
        wt_fixed *values = s->basis[0];
        int32_t *norm = wt_tower_norms(s->tower, s->logn, k);
        wt_spectrum_of(values, s->polys[k], s->logn, SHORT_SCALE, s->spare);
        for (size_t i = 0; i < half; i++) {
            s->u[i] = wt_shift_signed(values[2 * i], HEADROOM);
            s->u[half + i] = values[2 * i + 1];
        }
        s->kernels->multiply(s->u, s->u, s->u + half, s->logn - 1, 0);
        s->kernels->inverse(s->u, s->spare, s->logn - 1);
        for (size_t i = 0; i < half; i++) {
            norm[i] = round_fixed(s->u[i], 2 * SHORT_SCALE + HEADROOM - (s->logn - 2));
        }
    }
}

/* u = F / f = t_1(x^2) f(-x) g(-x). This is the last use of the tower, so f and g get their place
 * back. */
static void lift_fraction(solver *s) {
    const size_t n = s->n;
    const size_t half = n / 2;
    const int32_t *digits = s->tower->fraction;
    for (size_t i = 0; i < half; i++) {
        const wt_fixed high = wt_fixed_of(digits[half + i], FRACTION_SCALE + WT_DIGIT_BITS);
        const wt_fixed low = wt_fixed_of(digits[i], FRACTION_SCALE + WT_DIGIT_BITS);
        s->u[2 * i] = high + wt_shift_signed(low, WT_DIGIT_BITS);
        s->u[2 * i + 1] = 0;
    }
    s->kernels->forward(s->u, s->spare, s->logn);
    for (size_t k = 0; k < 2; k++) {
        wt_spectrum_of(s->basis[k], s->polys[k], s->logn, SHORT_SCALE, s->spare);
    }
    wt_fixed *product = s->solution[0];
    s->kernels->multiply(product, s->basis[0], s->basis[1], s->logn, 0);
    for (size_t i = 0; i < n; i++) {
        s->spare[i] = product[i ^ 1];
    }
    s->kernels->multiply(s->u, s->u, s->spare, s->logn, 0);
}

static void compute_dual(solver *s) {
    const size_t n = s->n;
    wt_fixed *gram = s->spare;
    wt_spectrum_gram(gram, s->basis[0], s->basis[1], s->logn);
    for (size_t i = 0; i < n / 2; i++) {
        gram[i] <<= 2 * SHORT_SCALE - GRAM_SCALE;
    }
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < n; i++) {
            const wt_fixed value = wt_shift_signed(s->basis[k][i], GRAM_SCALE - SHORT_SCALE);
            s->dual[k][i] = i < n / 2 ? value : 0 - value;
        }
        s->kernels->divide(s->dual[k], s->dual[k], gram, s->logn);
    }
}

/* u += q g* / fD. */
static void add_offset(solver *s) {
    const size_t n = s->n;
    for (size_t i = 0; i < n; i++) {
        s->spare[i] = times_q(s, s->dual[1][i], ESTIMATE_SCALE + SHORT_SCALE);
    }
    s->kernels->divide(s->spare, s->spare, s->basis[0], s->logn);
    for (size_t i = 0; i < n; i++) {
        s->u[i] += s->spare[i];
    }
}

/* Sets `solution` from the fractional part of u, which comes at `scale`. Their integer
 * coefficients also go to `polys`. Returns a word whose top bit says that one did not fit. */
static uint32_t solution_from_u(solver *s, unsigned scale) {
    const size_t n = s->n;
    const unsigned growth = s->logn - 1;
    s->kernels->inverse(s->u, s->spare, s->logn);
    for (size_t i = 0; i < n; i++) {
        const uint64_t fraction = s->u[i] << (64 - WT_FIXED_BITS + scale - growth);
        s->u[i] = wt_shift_signed(fraction, 64 - WT_FIXED_BITS + FRACTION_SCALE);
    }
    s->kernels->forward(s->u, s->spare, s->logn);

    uint32_t outside = 0;
    for (size_t k = 0; k < 2; k++) {
        wt_fixed *values = s->solution[k];
        for (size_t i = 0; i < n; i++) {
            const wt_fixed term = times_q(s, s->dual[1 - k][i], FRACTION_SCALE + SHORT_SCALE);
            values[i] = k == 0 ? 0 - term : term;
        }
        s->kernels->multiply(values, s->u, s->basis[k], s->logn, WT_NTRU_ADD);
        s->kernels->inverse(values, s->spare, s->logn);
        for (size_t i = 0; i < n; i++) {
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
    const size_t n = s->n;
    enum { SCALE = SHORT_SCALE + LONG_SCALE };
    s->kernels->multiply(s->u, s->basis[0], s->solution[1], s->logn, 0);
    s->kernels->multiply(s->spare, s->basis[1], s->solution[0], s->logn, 0);
    uint32_t stray = 0;
    for (size_t i = 0; i < n; i++) {
        const int32_t value = round_fixed(s->u[i] - s->spare[i], SCALE);
        stray |= (uint32_t)value ^ (i < n / 2 ? s->q : 0);
    }
    return stray | (0U - stray);
}

static wt_ntru_outcome solve_odd(solver *s) {
    first_norms(s);
    if (!wt_tower_solve(s->tower, s->logn, s->q)) {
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
                                unsigned logn, uint32_t q, void *room) {
    const size_t n = (size_t)1 << logn;
    wt_fixed *spectra = room;
    solver s = {.u = spectra,
                .spare = spectra + n,
                .basis = {spectra + 2 * n, spectra + 3 * n},
                .dual = {spectra + 4 * n, spectra + 5 * n},
                .solution = {spectra + 6 * n, spectra + 7 * n},
                .tower = room,
                .kernels = wt_ntru_current(),
                .n = n,
                .logn = logn,
                .q = q};
    const wt_ntru_outcome outcome = solve_either(&s, big_f, big_g, f, g);
    wt_wipe(room, WT_NTRU_ROOM(logn));
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return outcome;
}

/* The values of ff* + gg* at half of the roots sum to (|f|^2 + |g|^2) n/2, which is below 2^24. */
enum { DUAL_SCALE = 12, BOUND_BITS = 48, SUM_BITS = WT_FIXED_BITS - (WT_NTRU_MAX_LOGN - 1) };

/* The constant term of 1 / (ff* + gg*) is the mean of its values at the roots. */
bool wt_ntru_dual_norm_within(const int8_t *f, const int8_t *g, unsigned logn, uint64_t bound) {
    WT_ALIGNED wt_spectrum first;
    WT_ALIGNED wt_spectrum second;
    WT_ALIGNED wt_spectrum gram;
    const size_t points = (size_t)1 << (logn - 1);
    wt_spectrum_of(first, f, logn, DUAL_SCALE, gram);
    wt_spectrum_of(second, g, logn, DUAL_SCALE, gram);
    wt_spectrum_gram(gram, first, second, logn);

    const wt_fixed one = wt_fixed_of(1, 2 * DUAL_SCALE);
    for (size_t i = 0; i < points; i++) {
        first[i] = one;
        first[points + i] = 0;
    }
    wt_ntru_current()->divide(second, first, gram, logn);
    /* These two live across no call, which would spill them into this frame. */
    uint64_t sum = 0;
    uint64_t over = 0;
    for (size_t i = 0; i < points; i++) {
        sum += second[i] >> (WT_FIXED_BITS - SUM_BITS);
        /* A value below 1 is out of the kernel's range, but its reciprocal alone is too large. */
        over |= gram[i] - one;
    }
    over |= (bound << (SUM_BITS - BOUND_BITS + logn - 1)) - sum;
    /* A pair that fails is thrown away. */
    const uint32_t too_large = wt_reveal(wt_opaque((uint32_t)(over >> 63)));

    wt_wipe(second, sizeof *second << logn);
    wt_wipe(gram, sizeof *gram << logn);
    wt_wipe_stack();
    return too_large == 0;
}
