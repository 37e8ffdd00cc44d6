/* Polynomials as their values at the roots of x^n + 1, in fixed point. An array at scale s stands
 * for 2^s times its numbers, so scales add up in a product. */
#ifndef WT_NTRU_SPECTRUM_H
#define WT_NTRU_SPECTRUM_H

#include "ntru/kernels.h"
#include "ntru/solve.h"

typedef wt_fixed wt_spectrum[WT_NTRU_MAX_N];

WT_INLINE wt_fixed wt_fixed_of(int32_t value, unsigned scale) {
    return (wt_fixed)(int64_t)value << (WT_FIXED_BITS - scale);
}

WT_INLINE void wt_spectrum_of(wt_fixed *out, const int8_t *poly, unsigned logn, unsigned scale,
                              wt_fixed *spare) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        out[i] = wt_fixed_of(poly[i], scale);
    }
    wt_ntru_current()->forward(out, spare, logn);
}

/* ff* + gg*, which is real. */
WT_INLINE void wt_spectrum_gram(wt_fixed *out, const wt_fixed *f, const wt_fixed *g,
                                unsigned logn) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const size_t points = (size_t)1 << (logn - 1);
    kernels->multiply(out, f, f, logn, WT_NTRU_CONJUGATE);
    kernels->multiply(out, g, g, logn, WT_NTRU_CONJUGATE | WT_NTRU_ADD);
    wt_fill(out + points, 0, points * sizeof *out);
}

#endif
