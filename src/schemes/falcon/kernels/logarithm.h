/* The natural logarithm, without a division or a table look-up. */
#ifndef WT_SCHEMES_FALCON_KERNELS_LOGARITHM_H
#define WT_SCHEMES_FALCON_KERNELS_LOGARITHM_H

/* From the constant term up, the polynomial that equals ln(1 + t) / t at the 20 Chebyshev nodes of
 * [sqrt(1/2) - 1, sqrt(2) - 1]. Times t, it is within 2^-54 of ln(1 + t) there. */
/* clang-format off */
static const double logarithm_terms[5][4] = {
    {0x1.0000000000000p+0, -0x1.ffffffffffff2p-2, 0x1.555555555501cp-2, -0x1.00000000017a4p-2},
    {0x1.9999999a4e877p-3, -0x1.555555543e0a4p-3, 0x1.249248d8cd789p-3, -0x1.fffffffdcf830p-4},
    {0x1.c71c917ffdd56p-4, -0x1.9999bbf58edd3p-4, 0x1.74596b236b83fp-4, -0x1.554e2a4105229p-4},
    {0x1.3b50d6b02c5fap-4, -0x1.253ec870a7b88p-4, 0x1.0f0764ea8b136p-4, -0x1.ef336ae4a379bp-5},
    {0x1.ebb6aaf6d71fbp-5, -0x1.1642da3cc5f51p-4, 0x1.fffaa361b60c3p-5, -0x1.c3db5c12260c7p-6}};
/* clang-format on */

#define LN_2 0x1.62e42fefa39efp-1

/* Of a positive normal `a`, within 2^-51 max(1, |ln a|). */
WT_INLINE quad quad_logarithm(quad a) {
    quad exponent;
    const quad t = quad_sub(quad_significand(&exponent, a), QUAD(1));
    const quad t2 = quad_mul(t, t);
    const quad t4 = quad_mul(t2, t2);
    /* Four short chains in t^4 instead of a long one in t. */
    quad sums[4];
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        sums[i] = quad_splat(real_load(&logarithm_terms[4][i]));
        WT_UNROLL
        for (size_t row = 4; row > 0; row--) {
            sums[i] = quad_add(quad_mul(sums[i], t4),
                               quad_splat(real_load(&logarithm_terms[row - 1][i])));
        }
    }
    const quad low = quad_add(sums[0], quad_mul(sums[1], t));
    const quad high = quad_add(sums[2], quad_mul(sums[3], t));
    return quad_add(quad_mul(quad_add(low, quad_mul(high, t2)), t), quad_mul(exponent, QUAD(LN_2)));
}

#endif
