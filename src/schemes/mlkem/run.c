#include "schemes/mlkem/run.h"

#include "base/secret.h"

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mlkem_params_of(scheme);
    run->kernels = wt_mlkem_current();
    run->background = NULL;
    run->sampling = false;
    run->one_row = WT_LOW_MEMORY;
}

void wt_mlkem_end(wt_mlkem_run *run) {
    wt_wipe(&run->scratch,
            offsetof(wt_mlkem_scratch, factors) + run->params->k * sizeof(wt_mlkem_factor));
    wt_wipe(run->scratch.noise, (2 * run->params->k + 1) * sizeof run->scratch.noise[0]);
    wt_lanes_end(&run->lanes);
}
