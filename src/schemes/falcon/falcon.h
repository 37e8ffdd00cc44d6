/* Falcon, as submitted to round 3 of NIST's process (specification 1.2). */
#ifndef WT_SCHEMES_FALCON_FALCON_H
#define WT_SCHEMES_FALCON_FALCON_H

#include "schemes/family.h"

extern const wt_family wt_falcon_family;

#endif
