/* The hints at the end of a signature: omega + k bytes. */
#ifndef WT_SCHEMES_MLDSA_HINTS_H
#define WT_SCHEMES_MLDSA_HINTS_H

#include "schemes/mldsa/params.h"

/* In constant time. */
uint32_t wt_mldsa_count_hints(const wt_mldsa_hint *hints, const wt_mldsa_params *params);

/* Algorithm 20, for at most omega hints. */
void wt_mldsa_pack_hints_var(uint8_t *bytes, const wt_mldsa_hint *hints,
                             const wt_mldsa_params *params);

/* Algorithm 21. False for anything but the one encoding that the packer gives. */
bool wt_mldsa_unpack_hints_var(wt_mldsa_hint *hints, const uint8_t *bytes,
                               const wt_mldsa_params *params);

#endif
