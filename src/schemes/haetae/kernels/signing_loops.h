/* Signing's kernels that are plain loops, which the compiler vectorises for each instruction set.
 */
#ifndef WT_SCHEMES_HAETAE_KERNELS_SIGNING_LOOPS_H
#define WT_SCHEMES_HAETAE_KERNELS_SIGNING_LOOPS_H

#include "schemes/haetae/kernels/pack_high.h"
#include "schemes/haetae/signing.h"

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
