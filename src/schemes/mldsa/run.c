#include "schemes/mldsa/run.h"

void wt_mldsa_begin(wt_mldsa_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mldsa_params_of(scheme);
    run->kernels = wt_mldsa_current();
}

void wt_mldsa_start_row(wt_mldsa_run *run, wt_mldsa_poly *matrix, const uint8_t *rho, unsigned i) {
    wt_mldsa_poly *row = matrix + wt_mldsa_row_offset(run->params, i);
    run->rows[i] = (wt_fan){.kind = WT_SHAKE128,
                            .seed = rho,
                            .seed_len = WT_MLDSA_SEED,
                            .nonce_len = 2,
                            .nonce = i << 8,
                            .nonce_step = 1,
                            .count = run->params->l,
                            .sink = {row, WT_MLDSA_N, run->kernels->sample_uniform},
                            .stride = sizeof *row};
    wt_lanes_add_fan(&run->lanes, &run->rows[i]);
}

void wt_mldsa_expand_t1(const wt_mldsa_run *run, wt_mldsa_poly *matrix, const uint8_t *public_key,
                        unsigned i) {
    wt_mldsa_poly *t1 = matrix + wt_mldsa_row_offset(run->params, i) + run->params->l;
    run->kernels->unpack(t1, public_key + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BITS);
    run->kernels->ntt(t1);
}
