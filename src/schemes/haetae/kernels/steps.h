/* A candidate's step x, of the half-Gaussian. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_STEPS_H
#define WT_SCHEMES_HAETAE_KERNELS_STEPS_H

#include "schemes/haetae/gaussian_table.h"
#include "schemes/haetae/kernels/poly.h"

/* The 83 random bits are complemented and split like the table, so x is the number of tails that
 * exceed them. */
#define TAIL_LIMB(k, low, middle, high) [0][k] = (low), [1][k] = (middle), [2][k] = (high),
static const int32_t tails[3][WT_HAETAE_TAIL_ROOM] = {WT_HAETAE_TAILS(TAIL_LIMB)};

/* AVX-512 uses it too. */
void wt_haetae_find_steps_avx2(uint32_t steps[WT_HAETAE_CANDIDATES], const uint8_t *candidates);

#endif
