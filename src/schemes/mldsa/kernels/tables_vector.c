#include "schemes/mldsa/kernels/field.h"

#define WT_NTT_ROOT(i) CENTRED(ROOT(i))
#define WT_NTT_QUOTIENT(i) QUOTIENT(ROOT(i))

#define ROOT(i) ZETA(i)
const wt_ntt_table wt_mldsa_forward = WT_NTT_INITIALISER(WT_TABLE256, WT_TABLE128);
#undef ROOT

#define ROOT(i) TIMES((i) == 0 ? 1 : INVERSE_ZETA(i), (i) < 2 ? FINAL_SCALE : 1)
const wt_ntt_table wt_mldsa_inverse = WT_NTT_INITIALISER(WT_TABLE256, WT_TABLE128);
