/* Algorithm 31 in general registers: for the portable and NEON back ends. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_BOUNDED_H
#define WT_SCHEMES_MLDSA_KERNELS_BOUNDED_H

#include "base/secret.h"
#include "schemes/mldsa/poly.h"

WT_INLINE size_t sample_bounded(int32_t *c, size_t have, const uint8_t *block, int eta) {
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < WT_MLDSA_N; at++) {
        WT_UNROLL
        for (int shift = 0; shift < 8; shift += 4) {
            const int half = block[at] >> shift & 15;
            c[have] = eta - (eta == 2 ? half - (half * 13 >> 6) * 5 : half);
            /* That a half byte is skipped says nothing about those that are kept. */
            have += wt_reveal((uint32_t)(half - (eta == 2 ? 15 : 9)) >> 31);
        }
    }
    return have;
}

#endif
