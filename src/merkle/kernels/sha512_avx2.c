#define WT_LANES64 4
#define WT_CORE 512
#include "merkle/kernels/families.h"

const wt_merkle_engine wt_xmss_sha512_avx2 = {
    WT_LANES, {xmss_walk, xmss_pair, NULL}, wt_stream_raw};
const wt_merkle_engine wt_slh_sha512_avx2 = {WT_LANES, {NULL, slh_pair, slh_join}, wt_stream_raw};
