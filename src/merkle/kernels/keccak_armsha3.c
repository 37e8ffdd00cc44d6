#define WT_LANES64 2
#define WT_CORE 1600
#include "merkle/kernels/families.h"

const wt_merkle_engine wt_lms_keccak_armsha3 = {
    WT_LANES, {lms_walk, lms_pair, lms_join}, wt_stream_raw};
const wt_merkle_engine wt_xmss_keccak_armsha3 = {
    WT_LANES, {xmss_walk, xmss_pair, NULL}, wt_stream_raw};
const wt_merkle_engine wt_slh_keccak_armsha3 = {
    WT_LANES, {slh_walk, slh_pair, slh_join}, wt_stream_raw};
