#define WT_LANES64 2
#include "merkle/kernels/keccak_lanes.h"

const wt_merkle_engine wt_lms_keccak_neon = {WT_LANES, {lms_walk, lms_pair, lms_join}, raw};
const wt_merkle_engine wt_xmss_keccak_neon = {WT_LANES, {xmss_walk, xmss_pair, NULL}, raw};
const wt_merkle_engine wt_slh_keccak_neon = {WT_LANES, {slh_walk, slh_pair, slh_join}, raw};
