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

/* Set bit number n of m is at the count of those low parts of m that have at most n set bits. */
#define FEW(m, n, j) (__builtin_popcount((m) & ((2 << (j)) - 1)) <= (n))
#define PLACE(m, n)                                                                                \
    (FEW(m, n, 0) + FEW(m, n, 1) + FEW(m, n, 2) + FEW(m, n, 3) + FEW(m, n, 4) + FEW(m, n, 5) +     \
     FEW(m, n, 6))
#define PICK(m, n) (PLACE(m, n) * 0x0202 + 0x0100)
#define KEEP(m)                                                                                    \
    {PICK(m, 0), PICK(m, 1), PICK(m, 2), PICK(m, 3),                                               \
     PICK(m, 4), PICK(m, 5), PICK(m, 6), PICK(m, 7)},
WT_ALIGNED const uint16_t wt_mlkem_keep[256][8] = {WT_TABLE256(KEEP)};
