/* ML-KEM's transforms, for x86 and NEON. The including file defines the butterfly's arithmetic. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_TRANSFORM_VECTOR_H
#define WT_SCHEMES_MLKEM_KERNELS_TRANSFORM_VECTOR_H

#include "schemes/mlkem/kernels/field.h"
#include "schemes/mlkem/kernels/tables.h"

#include "base/vector_ntt.h"

static void ntt(wt_mlkem_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mlkem_forward, false);
}

static void inverse_ntt(wt_mlkem_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mlkem_inverse, true);
}

#endif
