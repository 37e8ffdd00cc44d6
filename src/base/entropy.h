/* The one service that the freestanding code asks of a system. host/ defines it; a build without
 * host/ gets base/entropy.c, which always fails, so that callers must bring their own source. */
#ifndef WT_BASE_ENTROPY_H
#define WT_BASE_ENTROPY_H

#include "base/compiler.h"

bool wt_system_entropy(uint8_t *output, size_t len);

#endif
