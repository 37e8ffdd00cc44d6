/* One operation's surroundings. */
#ifndef WT_SCHEMES_MLKEM_RUN_H
#define WT_SCHEMES_MLKEM_RUN_H

#include "schemes/mlkem/params.h"

/* K-PKE's secrets. Only as much of the two arrays is wiped as the set uses. */
typedef struct wt_mlkem_scratch {
    wt_mlkem_poly sum;
    wt_mlkem_poly term;
    uint8_t seeds[2 * WT_MLKEM_SEED];
    wt_mlkem_factor factors[WT_MLKEM_MAX_K];
    uint8_t noise[2 * WT_MLKEM_MAX_K + 1][64 * 3];
} wt_mlkem_scratch;

/* Matrix rows are sampled in the background, each by its own fan. */
typedef struct wt_mlkem_run {
    wt_lanes lanes;
    wt_mlkem_scratch scratch;
    const wt_mlkem_params *params;
    const wt_mlkem_kernels *kernels;
    wt_fan rows[WT_MLKEM_MAX_K];
    struct wt_mlkem_sha2 *background; /* for wt_mlkem_overlap(), or NULL */
    bool sampling;                    /* whether `rows` are in use */
} wt_mlkem_run;

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme);

/* Wipes what the run holds. */
void wt_mlkem_end(wt_mlkem_run *run);

#endif
