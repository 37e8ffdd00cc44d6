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
    /* With `one_row`, rows take turns in one place, and each is started only when it is wanted. */
    bool one_row;
    wt_mlkem_poly *matrix;
    const uint8_t *rho;
    bool transposed;
} wt_mlkem_run;

/* The rows of the matrix that an operation has room for. */
enum { WT_MLKEM_KEPT_ROWS = WT_LOW_MEMORY ? 1 : WT_MLKEM_MAX_K };

WT_INLINE bool wt_mlkem_keeps_one_row(const wt_mlkem_run *run) {
    return WT_LOW_MEMORY && run->one_row;
}

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme);

/* Wipes what the run holds. */
void wt_mlkem_end(wt_mlkem_run *run);

#endif
