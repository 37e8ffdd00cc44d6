/* Constants that scripts/tables/ntru.py works out from their definitions. */
#ifndef WT_NTRU_TABLES_H
#define WT_NTRU_TABLES_H

#include "ntru/kernels.h"

/* The real and the imaginary parts of the transform's factors, stage after stage. Stage s has
 * exp(i pi (4 reverse(b) + 1) / 2^(s + 2)) for each b of s bits, repeated to make at least four. */
enum { WT_NTRU_ROOTS = 516 };
extern const wt_fixed wt_ntru_roots[2][WT_NTRU_ROOTS];

/* Entry d bounds log2 of the size of a product of 2^d independent complex Gaussians of variance 1,
 * but for a chance of 2^-74 (Chernoff's bound): 2^-64 for a thousand such products. */
extern const int16_t wt_ntru_product_bits[11];

#endif
