/* ML-DSA's transforms, for x86 and NEON. The including file defines the butterfly's arithmetic. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_TRANSFORM_VECTOR_H
#define WT_SCHEMES_MLDSA_KERNELS_TRANSFORM_VECTOR_H

#include "schemes/mldsa/kernels/field.h"
#include "schemes/mldsa/kernels/tables.h"

#include "base/vector_ntt.h"

/* Sums double with each of the 8 layers, and 256 * q is just below 2^31. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    (void)layer;
    return sum;
}

static void ntt(wt_mldsa_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mldsa_forward, false);
}

static void inverse_ntt(wt_mldsa_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mldsa_inverse, true);
}

#endif
