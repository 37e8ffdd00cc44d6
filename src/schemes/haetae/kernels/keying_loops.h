/* The keys' kernels that are plain loops, which the compiler vectorises for each instruction set.
 */
#ifndef WT_SCHEMES_HAETAE_KERNELS_KEYING_LOOPS_H
#define WT_SCHEMES_HAETAE_KERNELS_KEYING_LOOPS_H

#include "schemes/haetae/keying.h"

/* Its square is the cap of a power. */
enum { AMPLITUDE_CAP = 1 << 23 };

static void widen(wt_haetae_poly *restrict p, const wt_haetae_small *restrict s) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        p->c[n] = (int32_t)s->c[n];
    }
}

static void round_public(wt_haetae_poly *restrict t, wt_haetae_small *restrict s2,
                         const wt_haetae_entry *restrict a) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t b = wt_haetae_reduce(a->c[n] + t->c[n] + s2->c[n]);
        const int32_t rounded = (b + (b >> 1 & 1)) >> 1;
        t->c[n] = rounded;
        s2->c[n] = (int8_t)(s2->c[n] - (b - 2 * rounded));
    }
}

#endif
