/* The roots of unity modulo q. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_ROOTS_H
#define WT_SCHEMES_HAETAE_KERNELS_ROOTS_H

#include "base/ntt_table.h"

#define WT_NTT_WORDS 256
typedef WT_NTT_TABLE(WT_NTT_WORDS) wt_ntt_table;

/* For the portable kernels: times 2^32, for Montgomery's reduction. */
extern const int16_t wt_haetae_zetas[WT_NTT_WORDS], wt_haetae_inverse_zetas[WT_NTT_WORDS];

extern const wt_ntt_table wt_haetae_forward, wt_haetae_inverse;

#endif
