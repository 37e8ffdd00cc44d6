/* IEEE 754 binary64 in integers, rounded to nearest even, for processors whose floating point is
 * missing, wider or not constant-time. Values are bit patterns. Operands are zero or normal, no
 * result may overflow, and one below the normal range becomes zero. Nothing branches, and every
 * shift is by a constant. */
#ifndef WT_SCHEMES_FALCON_BINARY64_H
#define WT_SCHEMES_FALCON_BINARY64_H

#include "base/compiler.h"

#define WT_BINARY64_SIGN ((uint64_t)1 << 63)
#define WT_BINARY64_FRACTION (((uint64_t)1 << 52) - 1)

uint64_t wt_binary64_from_int(int32_t value);
uint64_t wt_binary64_add(uint64_t a, uint64_t b);
uint64_t wt_binary64_multiply(uint64_t a, uint64_t b);

/* 1 / a, for a normal `a`. */
uint64_t wt_binary64_invert(uint64_t a);

#endif
