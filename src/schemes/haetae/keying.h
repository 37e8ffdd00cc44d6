/* The kernels that only making and checking keys need. */
#ifndef WT_SCHEMES_HAETAE_KEYING_H
#define WT_SCHEMES_HAETAE_KEYING_H

#include "schemes/haetae/poly.h"

/* A power has 16 bits behind the point. Sums stop at the cap, far above those of any good key. */
enum { WT_HAETAE_PEAKS = 5, WT_HAETAE_POWER_CAP = 1 << 30 };

typedef struct wt_haetae_spectrum {
    WT_ALIGNED int32_t real[WT_HAETAE_N];
    int32_t imaginary[WT_HAETAE_N];
    int32_t power[WT_HAETAE_N];
} wt_haetae_spectrum;

typedef struct wt_haetae_keying_kernels {
    wattle_backend backend;
    void (*widen)(wt_haetae_poly *p, const wt_haetae_small *s);
    /* Splits a + t + s2 modulo q as 2 * b + b0, where b0 is 0, or 1 or -1 with b even, and takes b0
     * from s2. `t` is from inverse_ntt(), and becomes b. */
    void (*round_public)(wt_haetae_poly *t, wt_haetae_small *s2, const wt_haetae_entry *a);
    /* The largest sums, over `count` polynomials, of |s(x)|^2 at a root x of x^N + 1, in falling
     * order. The roundings of the fixed-point FFT decide which key a seed gives, so they are exact.
     */
    void (*peaks)(int32_t peaks[WT_HAETAE_PEAKS], wt_haetae_spectrum *scratch,
                  const wt_haetae_small *s, unsigned count);
} wt_haetae_keying_kernels;

extern const wt_haetae_keying_kernels wt_haetae_keying_portable, wt_haetae_keying_avx2;

const wt_haetae_keying_kernels *wt_haetae_keying_current(void);

#endif
