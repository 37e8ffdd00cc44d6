/* A prepared secret key is its crown: every node of the top layer or two of the hypertree. Those
 * layers have so few trees that signatures keep coming back to them. */
#ifndef WT_SCHEMES_SLHDSA_CROWN_H
#define WT_SCHEMES_SLHDSA_CROWN_H

#include "schemes/family.h"
#include "schemes/slhdsa/digest.h"

/* Two layers of an "f" set, or one of an "s" set, cost no more to build than one signature. */
WT_INLINE unsigned wt_slh_crown_layers(const wt_slh_params *params) {
    return params->height <= 4 ? 2 : 1;
}

/* The hooks of wt_family. */
size_t wt_slh_prepared_size(wattle_scheme scheme, bool secret);
void wt_slh_prepare(void *prepared, const wt_key *key);

/* What wt_merkle_build() would give for a leaf in one of the crown's layers. */
void wt_slh_crown_read(uint8_t *root, uint8_t *path, const uint8_t *crown,
                       const wt_slh_params *params, unsigned layer, wt_slh_position position);

#endif
