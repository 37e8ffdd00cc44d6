#define WT_LANES64 4
#include "merkle/kernels/sha512_lanes.h"

const wt_merkle_engine wt_xmss_sha512_avx2 = {WT_LANES, {xmss_walk, xmss_pair, NULL}, raw};
const wt_merkle_engine wt_slh_sha512_avx2 = {WT_LANES, {NULL, slh_pair, slh_join}, raw};
