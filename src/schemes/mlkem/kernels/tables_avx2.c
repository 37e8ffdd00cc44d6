#include "schemes/mlkem/kernels/tables.h"

#include "schemes/mlkem/kernels/field.h"

#define BOTH_HALVES(z) ((z)*0x10001)
#define VALUE(i) BOTH_HALVES(ROOT(i)),
#define RATIO(i) BOTH_HALVES(QUOTIENT(ROOT(i))),
#define VALUE2(j) VALUE((64 + (j)) / 2)
#define RATIO2(j) RATIO((64 + (j)) / 2)
#define VALUE4(j) VALUE((64 + (j)) / 4)
#define RATIO4(j) RATIO((64 + (j)) / 4)
#define VALUE8(j) VALUE((64 + (j)) / 8)
#define RATIO8(j) RATIO((64 + (j)) / 8)
#define ROW(f)                                                                                     \
    { WT_TABLE64(f, 0x0, 0x1, 0x2, 0x3) }
#define TABLE                                                                                      \
    {                                                                                              \
        {{WT_TABLE128(VALUE)}, {WT_TABLE128(RATIO)}}, {                                            \
            {ROW(VALUE2), ROW(RATIO2)}, {ROW(VALUE4), ROW(RATIO4)}, {                              \
                ROW(VALUE8), ROW(RATIO8)                                                           \
            }                                                                                      \
        }                                                                                          \
    }

#define ROOT(i) ZETA(i)
const wt_ntt_table wt_mlkem_forward = TABLE;
#undef ROOT

#define ROOT(i) TIMES((i) == 0 ? 1 : INVERSE_ZETA(i), (i) < 2 ? INVERSE_128 : 1)
const wt_ntt_table wt_mlkem_inverse = TABLE;

#define GAMMA_VALUE(i) MONTGOMERY, TIMES(GAMMA(i), MONTGOMERY),
#define GAMMA_RATIO(i) QUOTIENT(MONTGOMERY), QUOTIENT(TIMES(GAMMA(i), MONTGOMERY)),
WT_ALIGNED const int16_t wt_mlkem_gammas[2][256] = {{WT_TABLE128(GAMMA_VALUE)},
                                                    {WT_TABLE128(GAMMA_RATIO)}};
