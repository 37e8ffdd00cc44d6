/* HAETAE, release 1.2.0. */
#ifndef WT_SCHEMES_HAETAE_HAETAE_H
#define WT_SCHEMES_HAETAE_HAETAE_H

#include "schemes/family.h"

extern const wt_family wt_haetae_family;

#endif
