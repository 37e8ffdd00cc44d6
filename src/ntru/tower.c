/* A solution at one depth gives one at the depth above: F_d(x) = F_(d+1)(x^2) g_d(-x) (Pornin and
 * Prest, "More efficient algorithms for the NTRU key generation using the field norm"). F_d matters
 * only modulo f_d, so it is carried as the fraction t_d = F_d / f_d modulo 1, for which
 *
 *     t_d(x) = t_(d+1)(x^2) f_d(-x) g_d(-x).
 *
 * Dropping the integer part is then all the reduction that a level needs. Nothing is divided, so
 * it does no harm that the values of f_d at the roots differ widely in size. */
#include "ntru/tower.h"

#include "ntru/solve.h"
#include "ntru/tables.h"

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
            norms[depth][i] = (wt_long_poly){tower->norms[i] + used, level.norm, logn - depth};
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
