#include "schemes/haetae/matrix.h"

void wt_haetae_begin(wt_haetae_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_haetae_params_of(scheme);
    run->ring = wt_haetae_ring_current();
}

bool wt_haetae_public_in_range(const wt_haetae_params *params, const uint8_t *public_key) {
    const wt_haetae_ring_kernels *ring = wt_haetae_ring_current();
    const int32_t largest = wt_haetae_rounds_key(params) ? WT_HAETAE_Q / 2 : WT_HAETAE_Q - 1;
    for (size_t i = 0; i < params->k; i++) {
        wt_haetae_poly b;
        if (ring->unpack_public(&b, public_key + wt_haetae_b_offset(params, i),
                                params->public_bits) > largest) {
            return false;
        }
    }
    return true;
}

static void start_entries(wt_haetae_run *run, wt_fan *fan, wt_haetae_entry *entries,
                          const uint8_t *seed, unsigned nonce, unsigned count) {
    *fan = (wt_fan){.kind = WT_SHAKE128,
                    .seed = seed,
                    .seed_len = WT_HAETAE_SEED,
                    .nonce_len = 2,
                    .nonce = nonce,
                    .nonce_step = 1,
                    .count = count,
                    .sink = {entries, WT_HAETAE_N, run->ring->sample_uniform},
                    .stride = sizeof *entries};
    wt_lanes_add_fan(&run->lanes, fan);
}

void wt_haetae_start_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed,
                         unsigned i) {
    const wt_haetae_params *params = run->params;
    wt_haetae_entry *row = matrix + (size_t)i * params->l;
    start_entries(run, &run->rows[i][0], row, seed, (params->k << 8) + params->l - 1 + i,
                  wt_haetae_rounds_key(params) ? 1 : 0);
    start_entries(run, &run->rows[i][1], row + 1, seed, i << 8, params->l - 1);
}

void wt_haetae_start_matrix(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed) {
    for (unsigned i = 0; i < run->params->k; i++) {
        wt_haetae_start_row(run, matrix, seed, i);
    }
}

void wt_haetae_wait_row(wt_haetae_run *run, unsigned i) {
    wt_lanes_wait_fan(&run->lanes, &run->rows[i][0]);
    wt_lanes_wait_fan(&run->lanes, &run->rows[i][1]);
}

void wt_haetae_finish_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *public_key,
                          unsigned i) {
    const wt_haetae_params *params = run->params;
    wt_haetae_poly b;
    wt_haetae_wait_row(run, i);
    run->ring->unpack_public(&b, public_key + wt_haetae_b_offset(params, i), params->public_bits);
    run->ring->first_column(matrix + (size_t)i * params->l, &b, params->public_bits);
}

void wt_haetae_finish_matrix(wt_haetae_run *run, wt_haetae_entry *matrix,
                             const uint8_t *public_key) {
    for (unsigned i = 0; i < run->params->k; i++) {
        wt_haetae_finish_row(run, matrix, public_key, i);
    }
}
