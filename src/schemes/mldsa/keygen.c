/* Making an ML-DSA key, and checking one by making its public half again. */
#include "base/secret.h"
#include "schemes/mldsa/dsa.h"
#include "schemes/mldsa/run.h"
#include "schemes/mldsa/seeds.h"

/* From s1 and s2 (which it overwrites) and the matrix under way: t1 for the public key that already
 * holds rho, the packed t0, and tr. That hash follows t1 row by row, beside the matrix. */
static void derive_public(wt_mldsa_run *run, uint8_t *public_key, uint8_t *t0, uint8_t *tr,
                          wt_mldsa_poly *s, const wt_mldsa_poly *matrix) {
    const wt_mldsa_kernels *kernels = run->kernels;
    const unsigned l = run->params->l;
    wt_job hash;
    wt_lanes_open(&run->lanes, &hash, wt_sink_bytes(tr, run->params->tr_size), WT_SHAKE256);
    wt_lanes_feed(&run->lanes, &hash, public_key, WT_MLDSA_SEED);
    for (size_t j = 0; j < l; j++) {
        kernels->ntt(&s[j]);
    }
    for (size_t i = 0; i < run->params->k; i++) {
        wt_mldsa_poly t;
        uint8_t *t1 = public_key + wt_mldsa_t1_offset(i);
        wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
        kernels->dot(&t, matrix + wt_mldsa_row_offset(run->params, i), s, l);
        kernels->inverse_ntt(&t);
        kernels->power2round(&t, &s[l + i]);
        kernels->pack(t1, &t, WT_MLDSA_T1_BITS);
        kernels->pack(t0 + i * WT_MLDSA_T0_BYTES, &s[l + i], WT_MLDSA_D);
        /* t1 is part of the public key, and all that is left in t. */
        wt_declassify(t1, WT_MLDSA_T1_BYTES);
        wt_lanes_feed(&run->lanes, &hash, t1, WT_MLDSA_T1_BYTES);
    }
    wt_lanes_wait(&run->lanes, &hash);
}

typedef struct request {
    uint8_t *public_key;
    uint8_t *secret_key;  /* NULL when checking */
    const uint8_t *input; /* the seed, or the secret key to check */
} request;

/* Algorithm 6. */
static wattle_status generate(wt_mldsa_run *run, wt_mldsa_poly *matrix, const void *context) {
    const request *asked = context;
    uint8_t *public_key = asked->public_key;
    uint8_t *secret_key = asked->secret_key;
    const wt_mldsa_params *params = run->params;
    const unsigned count = params->l + params->k;

    uint8_t seeds[WT_MLDSA_SEEDS];
    wt_mldsa_expand_seed(seeds, public_key, secret_key, params, asked->input);

    /* What the first part of t needs goes first. The fan for s is Algorithm 33. */
    wt_mldsa_poly s[WT_MLDSA_MAX_L + WT_MLDSA_MAX_K];
    const wt_sink sink = wt_mldsa_secret_sink(s, params, run->kernels);
    wt_fan secrets = wt_mldsa_secret_fan(seeds + WT_MLDSA_SEED, 0, count, sink, sizeof s[0]);
    wt_mldsa_start_row(run, matrix, seeds, 0);
    wt_lanes_add_fan(&run->lanes, &secrets);
    for (unsigned i = 1; i < params->k; i++) {
        wt_mldsa_start_row(run, matrix, seeds, i);
    }
    wt_lanes_wait_fan(&run->lanes, &secrets);
    for (size_t i = 0; i < count; i++) {
        run->kernels->pack(secret_key + wt_mldsa_s_offset(params, i), &s[i],
                           wt_mldsa_s_bits(params));
    }
    derive_public(run, public_key, secret_key + wt_mldsa_t0_offset(params, 0),
                  secret_key + WT_MLDSA_TR_OFFSET, s, matrix);
    wt_wipe(s, count * sizeof s[0]);
    wt_wipe(seeds, sizeof seeds);
    wt_lanes_end(&run->lanes);
    return WATTLE_OK;
}

static wattle_status check(wt_mldsa_run *run, wt_mldsa_poly *matrix, const void *context) {
    const request *asked = context;
    uint8_t *public_key = asked->public_key;
    const uint8_t *secret_key = asked->input;
    const wt_mldsa_params *params = run->params;
    wt_mldsa_poly s[WT_MLDSA_MAX_L + WT_MLDSA_MAX_K];
    uint8_t t0[WT_MLDSA_MAX_K * WT_MLDSA_T0_BYTES];
    uint8_t tr[WT_MLDSA_HASH];

    wt_copy(public_key, secret_key, WT_MLDSA_SEED);
    /* rho is part of the public key. */
    wt_declassify(public_key, WT_MLDSA_SEED);
    for (unsigned i = 0; i < params->k; i++) {
        wt_mldsa_start_row(run, matrix, public_key, i);
    }
    uint32_t excess = 0;
    for (size_t i = 0; i < params->l + params->k; i++) {
        run->kernels->unpack(&s[i], secret_key + wt_mldsa_s_offset(params, i),
                             wt_mldsa_s_bits(params));
        excess |= run->kernels->check_norm(&s[i], (int32_t)params->eta + 1);
    }
    derive_public(run, public_key, t0, tr, s, matrix);
    const wattle_status status =
        wt_mldsa_key_verdict(excess,
                             wt_differ(t0, secret_key + wt_mldsa_t0_offset(params, 0),
                                       (size_t)params->k * WT_MLDSA_T0_BYTES),
                             wt_differ(tr, secret_key + WT_MLDSA_TR_OFFSET, params->tr_size));
    wt_wipe(s, sizeof s);
    wt_wipe(t0, sizeof t0);
    wt_lanes_end(&run->lanes);
    return status;
}

wattle_status wt_mldsa_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                              const uint8_t *seed) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    return wt_mldsa_with_matrix(&run, generate, &(request){public_key, secret_key, seed});
}

wattle_status wt_mldsa_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                    const uint8_t *secret_key) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    return wt_mldsa_with_matrix(&run, check, &(request){public_key, NULL, secret_key});
}
