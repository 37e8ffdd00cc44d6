#include "schemes/slhdsa/params.h"

/* FIPS 205, Table 2, in the order of the OIDs. */
static const wt_slh_params sets[] = {
    {"SLH-DSA-SHA2-128s", WT_MERKLE_SHA2, 16, 7, 9, 12, 14},
    {"SLH-DSA-SHA2-128f", WT_MERKLE_SHA2, 16, 22, 3, 6, 33},
    {"SLH-DSA-SHA2-192s", WT_MERKLE_SHA2, 24, 7, 9, 14, 17},
    {"SLH-DSA-SHA2-192f", WT_MERKLE_SHA2, 24, 22, 3, 8, 33},
    {"SLH-DSA-SHA2-256s", WT_MERKLE_SHA2, 32, 8, 8, 14, 22},
    {"SLH-DSA-SHA2-256f", WT_MERKLE_SHA2, 32, 17, 4, 9, 35},
    {"SLH-DSA-SHAKE-128s", WT_MERKLE_SHAKE256, 16, 7, 9, 12, 14},
    {"SLH-DSA-SHAKE-128f", WT_MERKLE_SHAKE256, 16, 22, 3, 6, 33},
    {"SLH-DSA-SHAKE-192s", WT_MERKLE_SHAKE256, 24, 7, 9, 14, 17},
    {"SLH-DSA-SHAKE-192f", WT_MERKLE_SHAKE256, 24, 22, 3, 8, 33},
    {"SLH-DSA-SHAKE-256s", WT_MERKLE_SHAKE256, 32, 8, 8, 14, 22},
    {"SLH-DSA-SHAKE-256f", WT_MERKLE_SHAKE256, 32, 17, 4, 9, 35},
};

const wt_slh_params *wt_slh_params_of(wattle_scheme scheme) {
    const wattle_scheme row = (scheme >> 8) - 1;
    return (scheme & 0xff) == WT_SLH_FAMILY_ID && row < WT_COUNT(sets) ? &sets[row] : NULL;
}
