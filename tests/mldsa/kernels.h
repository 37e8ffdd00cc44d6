/* What the tests of ML-DSA's kernels share. */
#ifndef TESTS_MLDSA_KERNELS_H
#define TESTS_MLDSA_KERNELS_H

#include "support/fence.h"
#include "support/model.h"
#include "support/support.h"

#include "schemes/mldsa/mldsa.h"

#include <stdlib.h>
#include <string.h>

enum { N = WT_MLDSA_N, Q = WT_MLDSA_Q };

static inline const wt_mldsa_kernels *kernels(void) {
    assert_int_equal(wt_mldsa_current()->backend, wattle_backend_current());
    return wt_mldsa_current();
}

static inline int32_t gamma2_of(unsigned bits) {
    return bits == 4 ? WT_MLDSA_GAMMA2_4 : WT_MLDSA_GAMMA2_6;
}

/* Algorithm 36. */
static inline int32_t model_high(int32_t *low, int32_t value, int32_t gamma2) {
    const int32_t r = (int32_t)model_mod(value, Q);
    *low = (r + gamma2 - 1) % (2 * gamma2) - gamma2 + 1;
    if (r - *low == Q - 1) {
        --*low;
        return 0;
    }
    return (r - *low) / (2 * gamma2);
}

static inline void check_rounding(const wt_mldsa_poly *w, unsigned bits,
                                  const wt_mldsa_hint *hint) {
    const int32_t values = (Q - 1) / (2 * gamma2_of(bits));
    uint8_t *plain = fenced(0, 32 * bits, FENCE_BEHIND);
    uint8_t *hinted = fenced(1, 32 * bits, FENCE_BEHIND);
    wt_mldsa_poly lows = *w;
    kernels()->decompose(plain, &lows, bits);
    kernels()->use_hint(hinted, w, hint, bits);
    for (size_t i = 0; i < N; i++) {
        int32_t low = 0;
        const int32_t high = model_high(&low, w->c[i], gamma2_of(bits));
        const int32_t step = (int32_t)model_field(hint->bits, i, 1) * (low > 0 ? 1 : -1);
        assert_int_equal(lows.c[i], low);
        assert_int_equal(model_field(plain, i, bits), high);
        assert_int_equal(model_field(hinted, i, bits), model_mod(high + step, values));
    }
}

#endif
