/* Signing with stored attempts: Algorithm 7, from line 15. */
#ifndef WT_SCHEMES_MLDSA_ONLINE_H
#define WT_SCHEMES_MLDSA_ONLINE_H

#include "schemes/pooling.h"

extern const wt_pooling_calls wt_mldsa_pooling;

#endif
