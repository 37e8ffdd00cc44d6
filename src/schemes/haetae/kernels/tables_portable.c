#include "schemes/haetae/kernels/field.h"
#include "schemes/haetae/kernels/roots.h"

#define FORWARD(i) (int16_t) CENTRED((ZETA(i) << 32) % Q),
#define INVERSE(i) (int16_t) CENTRED((INVERSE_ZETA(i) << 32) % Q),
const int16_t wt_haetae_zetas[WT_HAETAE_N] = {WT_TABLE256(FORWARD)};
const int16_t wt_haetae_inverse_zetas[WT_HAETAE_N] = {WT_TABLE256(INVERSE)};
