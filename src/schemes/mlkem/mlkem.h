/* ML-KEM (FIPS 203). */
#ifndef WT_SCHEMES_MLKEM_MLKEM_H
#define WT_SCHEMES_MLKEM_MLKEM_H

#include "schemes/family.h"

extern const wt_family wt_mlkem_family;

#endif
