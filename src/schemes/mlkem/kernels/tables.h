/* The vector kernels' constants. The transform treats a pair of coefficients as one word. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_TABLES_H
#define WT_SCHEMES_MLKEM_KERNELS_TABLES_H

#include "base/ntt_table.h"

#define WT_NTT_WORDS 128
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;

extern const wt_ntt_table wt_mlkem_forward, wt_mlkem_inverse;

/* For each pair, 2^16 and 2^16 * gamma; then their quotients. */
extern const int16_t wt_mlkem_gammas[2][256];

/* Entry m is the byte shuffle that moves the half words which m selects to the front. */
extern const uint16_t wt_mlkem_keep[256][8];

#endif
