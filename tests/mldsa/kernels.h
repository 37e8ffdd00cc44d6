/* What the tests of ML-DSA's kernels share. */
#ifndef TESTS_MLDSA_KERNELS_H
#define TESTS_MLDSA_KERNELS_H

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

#endif
