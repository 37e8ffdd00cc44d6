/* The vector kernels' roots of unity. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_TABLES_H
#define WT_SCHEMES_MLDSA_KERNELS_TABLES_H

#include "base/ntt_table.h"

#define WT_NTT_WORDS 256
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;

extern const wt_ntt_table wt_mldsa_forward, wt_mldsa_inverse;

#endif
