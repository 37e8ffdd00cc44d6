/* ML-DSA (FIPS 204). */
#ifndef WT_SCHEMES_MLDSA_MLDSA_H
#define WT_SCHEMES_MLDSA_MLDSA_H

#include "schemes/family.h"

extern const wt_family wt_mldsa_family;

#endif
