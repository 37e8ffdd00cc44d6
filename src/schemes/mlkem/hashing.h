/* How much Keccak each operation needs: for the lane scheduler, and for benchmarks. */
#ifndef WT_SCHEMES_MLKEM_HASHING_H
#define WT_SCHEMES_MLKEM_HASHING_H

#include "schemes/mlkem/params.h"

wt_hash_work wt_mlkem_keygen_hashing(const wt_mlkem_params *params);
wt_hash_work wt_mlkem_encap_hashing(const wt_mlkem_params *params, bool prepared);
wt_hash_work wt_mlkem_decap_hashing(const wt_mlkem_params *params, bool prepared);

#endif
