#include "schemes/mlkem/kernels/tables.h"

#include "schemes/mlkem/kernels/field.h"

/* The same in both halves of a word. */
#define WT_NTT_ROOT(i) (ROOT(i) * 0x10001)
#define WT_NTT_QUOTIENT(i) (QUOTIENT(ROOT(i)) * 0x10001)

#define ROOT(i) ZETA(i)
const wt_ntt_table wt_mlkem_forward = WT_NTT_INITIALISER(WT_TABLE128, WT_TABLE64);
#undef ROOT

#define ROOT(i) TIMES((i) == 0 ? 1 : INVERSE_ZETA(i), (i) < 2 ? INVERSE_128 : 1)
const wt_ntt_table wt_mlkem_inverse = WT_NTT_INITIALISER(WT_TABLE128, WT_TABLE64);

#define GAMMA_VALUE(i) MONTGOMERY, TIMES(GAMMA(i), MONTGOMERY),
#define GAMMA_RATIO(i) QUOTIENT(MONTGOMERY), QUOTIENT(TIMES(GAMMA(i), MONTGOMERY)),
WT_ALIGNED const int16_t wt_mlkem_gammas[2][256] = {{WT_TABLE128(GAMMA_VALUE)},
                                                    {WT_TABLE128(GAMMA_RATIO)}};
