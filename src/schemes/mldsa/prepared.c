#include "schemes/mldsa/prepared.h"

#include "base/secret.h"
#include "schemes/mldsa/dsa.h"

bool wt_mldsa_expand_s(const wt_mldsa_run *run, wt_mldsa_small *s, const uint8_t *secret_key) {
    const wt_mldsa_params *params = run->params;
    uint32_t excess = 0;
    for (size_t i = 0; i < params->l + params->k; i++) {
        excess |= run->kernels->unpack_small(&s[i], secret_key + wt_mldsa_s_offset(params, i),
                                             params->eta, i >= params->l);
    }
    /* It is zero for every real key. */
    return wt_reveal(excess) == 0;
}

void wt_mldsa_expand_t0(const wt_mldsa_params *params, const wt_mldsa_kernels *kernels,
                        wt_mldsa_poly *t0, const uint8_t *secret_key, size_t i) {
    kernels->unpack(t0, secret_key + wt_mldsa_t0_offset(params, i), WT_MLDSA_D);
    kernels->ntt(t0);
}

size_t wt_mldsa_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    const size_t public_size =
        sizeof(wt_mldsa_prepared) + wt_mldsa_row_offset(params, params->k) * sizeof(wt_mldsa_poly);
    const size_t secret_size =
        params->k * sizeof(wt_mldsa_poly) + (params->l + params->k) * sizeof(wt_mldsa_small);
    return public_size + (secret ? secret_size : 0);
}

void wt_mldsa_prepare(void *memory, const wt_key *key) {
    wt_mldsa_prepared *prepared = memory;
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    const unsigned k = run.params->k;
    wt_job tr;
    wt_lanes_hash(&run.lanes, &tr, wt_sink_bytes(prepared->tr, run.params->tr_size), WT_SHAKE256,
                  key->public_key, wt_mldsa_t1_offset(k));
    for (unsigned i = 0; i < k; i++) {
        wt_mldsa_start_row(&run, prepared->matrix, key->public_key, i);
        wt_mldsa_expand_t1(&run, prepared->matrix, key->public_key, i);
    }
    wt_lanes_wait(&run.lanes, &tr);
    for (unsigned i = 0; i < k; i++) {
        wt_lanes_wait_fan(&run.lanes, &run.rows[i]);
    }
    prepared->t0 = NULL;
    prepared->s = NULL;
    if (key->secret_key != NULL) {
        wt_mldsa_poly *t0 = prepared->matrix + wt_mldsa_row_offset(run.params, k);
        wt_mldsa_small *s = (void *)(t0 + k);
        for (unsigned i = 0; i < k; i++) {
            wt_mldsa_expand_t0(run.params, run.kernels, &t0[i], key->secret_key, i);
        }
        wt_mldsa_expand_s(&run, s, key->secret_key);
        prepared->t0 = t0;
        prepared->s = s;
    }
    wt_lanes_end(&run.lanes);
}
