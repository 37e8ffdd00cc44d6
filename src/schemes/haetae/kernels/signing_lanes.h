/* What signing's kernels share: the Gaussian sampler in lanes of any width, and plain loops that
 * the compiler vectorises. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_SIGNING_LANES_H
#define WT_SCHEMES_HAETAE_KERNELS_SIGNING_LANES_H

#include "base/lanes64.h"
#include "schemes/haetae/kernels/field.h"
#include "schemes/haetae/kernels/steps.h"

/* The arithmetic of Gaussian sampling, on WT_LANES64 numbers at once and with 32-bit products only.
 *
 * A candidate's bytes are 11 for a step x of a half-Gaussian of width 16, 6 for the coin that
 * accepts it, and 9 for a uniform fraction. With y = x + fraction, y / 16 is accepted with the
 * chance exp(-(y^2 - x^2) / 512). Each rounding shows in the signatures, so none may change. */

/* The includer's: the products of the low 32 bits. */
WT_INLINE wt_lanes64 times(wt_lanes64 a, wt_lanes64 b);

#define LOW_BITS(count) ((UINT64_C(1) << (count)) - 1)

/* The coin and the fraction lie in two 8-byte words from this byte on. */
enum { COIN_WORD = 10, EXP_DEGREE = 10 };

typedef struct candidate {
    wt_lanes64 magnitude;
    wt_lanes64 square_low; /* as in wt_haetae_squares */
    wt_lanes64 square_high;
    wt_lanes64 coin;
    wt_lanes64 exponent; /* with 48 bits behind the point; below 0.66 */
} candidate;

WT_INLINE candidate make_candidate(wt_lanes64 x, wt_lanes64 first, wt_lanes64 second) {
    /* y * 2^72 = a + b * 2^28 + c * 2^56. */
    const wt_lanes64 a = (first >> 56 | second << 8) & LOW_BITS(28);
    const wt_lanes64 b = second >> 20 & LOW_BITS(28);
    const wt_lanes64 whole = x << 16;
    const wt_lanes64 c = second >> 48 | whole;
    const wt_lanes64 at_28 = (times(a, a) >> 28) + times(a + a, b);
    const wt_lanes64 at_56 = (at_28 >> 28) + times(b, b) + times(a + a, c);
    const wt_lanes64 at_76 = (at_56 >> 20) + (times(b, c) << 9);
    const wt_lanes64 at_112 = times(c, c);
    return (candidate){.magnitude = (x << 56) + (((second >> 7) + 1) >> 1),
                       .square_low = at_76 & LOW_BITS(36),
                       .square_high = at_112 + (at_76 >> 36),
                       .coin = first >> 8 & LOW_BITS(48),
                       .exponent =
                           (((at_112 - times(whole, whole)) << 8) + (at_76 >> 28) + 1) >> 1};
}

/* The scheme's polynomial for exp(-t), from the top and without the signs, which alternate. */
static const uint64_t exp_coefficients[EXP_DEGREE + 1] = {
    55868746,       743564434,      6953427278,      55833338892,     390932311155,   2345623661771,
    11728123872951, 46912496106200, 140737488354861, 281474976710650, 281474976710657};

/* Step 1 to EXP_DEGREE of Horner's rule, on magnitudes. The signed product is always rounded up. */
WT_INLINE wt_lanes64 exp_step(wt_lanes64 sum, wt_lanes64 exponent, size_t step) {
    const wt_lanes64 upper = exponent >> 16;
    const wt_lanes64 lowest =
        times(sum, exponent & LOW_BITS(16)) + (step % 2 == 1 ? LOW_BITS(48) : 0);
    const wt_lanes64 middle = (lowest >> 16) + times(sum, upper);
    if (exp_coefficients[step - 1] >> 32 == 0) {
        return exp_coefficients[step] - (middle >> 32);
    }
    return exp_coefficients[step] - times(sum >> 32, upper) -
           ((middle + times(sum >> 32, exponent << 16)) >> 32);
}

/* The top bit accepts. Zero would come with both signs, so the coin's last bit drops half of it. */
WT_INLINE wt_lanes64 verdict_on(const candidate *tried, wt_lanes64 chance) {
    const wt_lanes64 counts = tried->magnitude | (0 - tried->magnitude) | tried->coin << 63;
    return ((tried->coin & ~UINT64_C(1)) - chance) & counts;
}

/* (magnitude * factor + 2^31 + 2^59 + 2^122) / 2^123, in the low 32 bits: three roundings in one.
 */
WT_INLINE wt_lanes64 scaled(wt_lanes64 magnitude, const wt_lanes64 factor[3]) {
    const wt_lanes64 upper = magnitude >> 32;
    const wt_lanes64 at_0 = times(magnitude, factor[0]) + (1U << 31);
    const wt_lanes64 at_32 = times(magnitude, factor[1]) + (at_0 >> 32) + (1U << 27);
    const wt_lanes64 all_32 = times(upper, factor[0]) + (at_32 & LOW_BITS(32));
    const wt_lanes64 at_64 = times(upper, factor[1]) + (at_32 >> 32) + (all_32 >> 32);
    const wt_lanes64 all_64 = times(magnitude, factor[2]) + (at_64 & LOW_BITS(32));
    return (times(upper, factor[2]) + (at_64 >> 32) + (all_64 >> 32) + (1U << 26)) >> 27;
}

/* So many terms of c * s fit a signed byte. */
enum { TERMS_IN_BYTE = 63 };

static void round_poly(wt_haetae_poly *restrict whole, const wt_haetae_poly *restrict y) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        whole->c[n] = wt_haetae_round(y->c[n]);
    }
}

static void commit(uint8_t *w1, wt_haetae_poly *restrict w, const wt_haetae_poly *restrict y,
                   const uint8_t *restrict parity, unsigned low_bits) {
    uint16_t high[WT_HAETAE_N];
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        w->c[n] = wt_haetae_lift(w->c[n] + wt_haetae_round(y->c[n]), parity[n]);
        high[n] = (uint16_t)wt_haetae_high_bits(w->c[n], low_bits);
    }
    pack_high(w1, high, low_bits);
}

#endif
