#include "schemes/haetae/kernels/field.h"

#define WT_NTT_ROOT(i) CENTRED(ROOT(i))
#define WT_NTT_QUOTIENT(i) QUOTIENT(ROOT(i))

#define ROOT(i) ZETA(i)
const wt_ntt_table wt_haetae_forward = WT_NTT_INITIALISER(WT_TABLE256, WT_TABLE128);
#undef ROOT

#define ROOT(i) INVERSE_ZETA(i)
const wt_ntt_table wt_haetae_inverse = WT_NTT_INITIALISER(WT_TABLE256, WT_TABLE128);
