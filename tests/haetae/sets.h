/* What the tests of HAETAE share. */
#ifndef TESTS_HAETAE_SETS_H
#define TESTS_HAETAE_SETS_H

#include "support/support.h"

#include "schemes/haetae/haetae.h"

#include <stdlib.h>
#include <string.h>

enum { N = WT_HAETAE_N, Q = WT_HAETAE_Q };
enum { SETS = 3, MAX_PUBLIC = 2080, MAX_SECRET = 2752, MAX_SIGNATURE = 2948 };

/* A loop that sets `params`. */
#define EACH_SET()                                                                                 \
    for (const wt_haetae_params *params = wt_haetae_params_at(0);                                  \
         params != wt_haetae_params_at(0) + SETS; params++)

/* The AVX-512 back end has kernels of its own only for signing. */
static inline void assert_kernels_current(wattle_backend backend) {
    assert_int_equal(backend, portable_or_avx2());
}

#endif
