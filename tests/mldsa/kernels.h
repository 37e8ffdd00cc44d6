/* What the tests of ML-DSA's kernels share. */
#ifndef TESTS_MLDSA_KERNELS_H
#define TESTS_MLDSA_KERNELS_H

#include "support/model.h"
#include "support/support.h"

#include "schemes/mldsa/challenge.h"

#include <stdlib.h>
#include <string.h>

enum { N = WT_MLDSA_N, Q = WT_MLDSA_Q };

static inline const wt_mldsa_kernels *kernels(void) {
    assert_int_equal(wt_mldsa_current()->backend, wattle_backend_current());
    return wt_mldsa_current();
}

#endif
