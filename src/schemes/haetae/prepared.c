#include "schemes/haetae/prepared.h"

#include "schemes/haetae/calls.h"
#include "schemes/haetae/secret.h"

static size_t public_part_size(const wt_haetae_params *params) {
    return wt_align_size(sizeof(wt_haetae_prepared) +
                         (size_t)params->k * params->l * sizeof(wt_haetae_entry));
}

size_t wt_haetae_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_haetae_params *params = wt_haetae_params_of(scheme);
    return public_part_size(params) +
           (secret ? (params->l + params->k) * sizeof(wt_haetae_shifts) : 0);
}

void wt_haetae_prepare(void *memory, const wt_key *key) {
    wt_haetae_prepared *prepared = memory;
    wt_haetae_run run;
    wt_haetae_begin(&run, key->scheme);
    wt_sponge_begin(&prepared->after_key, WT_SHAKE256);
    wt_sponge_absorb(&prepared->after_key, key->public_key, wt_haetae_public_size(run.params));
    wt_haetae_start_matrix(&run, prepared->matrix, key->public_key);
    wt_haetae_finish_matrix(&run, prepared->matrix, key->public_key);
    prepared->s = NULL;
    if (key->secret_key != NULL) {
        wt_haetae_shifts *s = (void *)((uint8_t *)memory + public_part_size(run.params));
        wt_haetae_expand_secret(s, key->secret_key, run.params);
        prepared->s = s;
    }
    wt_lanes_end(&run.lanes);
}
