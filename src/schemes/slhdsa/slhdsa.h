/* SLH-DSA (FIPS 205). */
#ifndef WT_SCHEMES_SLHDSA_SLHDSA_H
#define WT_SCHEMES_SLHDSA_SLHDSA_H

#include "schemes/family.h"

extern const wt_family wt_slhdsa_family;

#endif
