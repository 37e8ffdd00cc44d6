/* Written by scripts/tables/ntru.py. */
#ifndef WT_FALCON_KEYGEN_TABLES_H
#define WT_FALCON_KEYGEN_TABLES_H

#include "base/compiler.h"

/* Entry k is 2^31 P(|x| > k), rounded, for the discrete Gaussian of deviation 1.17 sqrt(q / 2n) on
 * the range that the secret key's encoding has: up to 31 in size, or 15. */
static const int32_t tails_512[] = {
    1936112466, 1526042688, 1151756552, 830306351, 570537158, 373010563, 231682799,
    136536173,  76263109,   40336425,   20186428,  9552424,   4271831,   1804472,
    719680,     270910,     96221,      32237,     10185,     3034,      852,
    226,        56,         13,         3,         1};
static const int32_t tails_1024[] = {1848559639, 1286017867, 817369907, 471695957, 245952827,
                                     115428819,  48610702,   18325810,  6172746,   1854837,
                                     496557,     118260,     24976,     4610,      674};

#endif
