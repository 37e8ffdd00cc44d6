#include "schemes/mldsa/run.h"

void wt_mldsa_begin(wt_mldsa_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mldsa_params_of(scheme);
    run->kernels = wt_mldsa_current();
}

#define WITH_MATRIX(k, l)                                                                          \
    static WT_NOINLINE wattle_status with_##k##_rows(wt_mldsa_run *run, wt_mldsa_task *task,       \
                                                     const void *context) {                        \
        wt_mldsa_poly matrix[WT_MLDSA_MATRIX(k, l)];                                               \
        return task(run, matrix, context);                                                         \
    }
WITH_MATRIX(4, 4)
WITH_MATRIX(6, 5)
WITH_MATRIX(8, 7)

wattle_status wt_mldsa_with_matrix(wt_mldsa_run *run, wt_mldsa_task *task, const void *context) {
    if (run->params->k == 4) {
        return with_4_rows(run, task, context);
    }
    return run->params->k == 6 ? with_6_rows(run, task, context) : with_8_rows(run, task, context);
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

/* tr, mu and the commitment hash follow each other. */
wt_hash_work wt_mldsa_verify_hashing(const wt_mldsa_params *params) {
    const size_t chain =
        wt_blocks_to_absorb_var(wt_mldsa_t1_offset(params->k)) + 1 +
        wt_blocks_to_absorb_var(WT_MLDSA_HASH + params->k * wt_mldsa_w1_size(params));
    return (wt_hash_work){chain, chain + 1 + (size_t)params->k * params->l * WT_MLDSA_ENTRY_BLOCKS};
}
