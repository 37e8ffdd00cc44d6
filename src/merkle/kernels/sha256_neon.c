#define WT_LANES32 4
#include "merkle/kernels/sha256_lanes.h"

const wt_merkle_engine wt_lms_sha256_neon = {
    WT_LANES, {lms_walk, lms_pair, lms_join}, wt_stream_raw};
const wt_merkle_engine wt_xmss_sha256_neon = {
    WT_LANES, {xmss_walk, xmss_pair, NULL}, wt_stream_raw};
const wt_merkle_engine wt_slh_sha256_neon = {
    WT_LANES, {slh_walk, slh_pair, slh_join}, wt_stream_raw};
