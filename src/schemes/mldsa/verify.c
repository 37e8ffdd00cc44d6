/* Algorithm 8, for one signature or several. The steps are taken for all signatures in turn, so
 * that their hashes share the lanes with each other and with the matrices. */
#include "schemes/mldsa/challenge.h"
#include "schemes/mldsa/dsa.h"
#include "schemes/mldsa/hints.h"
#include "schemes/mldsa/mu.h"
#include "schemes/mldsa/prepared.h"

typedef struct check {
    wt_mldsa_mu_job mu;
    wt_job hash; /* of the public key, and later of the transcript */
    wt_job ball;
    uint8_t transcript[WT_MLDSA_HASH + WT_MLDSA_MAX_W1]; /* mu, then w1 */
    uint8_t commitment[WT_MLDSA_HASH];
    wt_mldsa_hint hints[WT_MLDSA_MAX_K];
    wt_mldsa_draws draws;
    const wt_input *claim;
    wattle_status *verdict;
    bool z_in_range;
} check;

static bool is_well_formed(const wt_mldsa_params *params, check *item) {
    const wt_input *claim = item->claim;
    return claim->signature_len == wt_mldsa_signature_size(params) &&
           wt_mldsa_unpack_hints_var(
               item->hints, claim->signature + wt_mldsa_z_offset(params, params->l), params);
}

static void start_tr(wt_mldsa_run *run, check *item) {
    const wt_key *key = &item->claim->key;
    const wt_mldsa_prepared *prepared = key->prepared;
    item->hash.done = true;
    if (prepared != NULL) {
        wt_copy(item->mu.head, prepared->tr, run->params->tr_size);
    } else if (!item->claim->message.is_mu) {
        wt_lanes_hash(&run->lanes, &item->hash, wt_sink_bytes(item->mu.head, run->params->tr_size),
                      WT_SHAKE256, key->public_key, wt_mldsa_t1_offset(run->params->k));
    }
}

static void start_mu_and_challenge(wt_mldsa_run *run, check *item) {
    wt_lanes_wait(&run->lanes, &item->hash);
    wt_mldsa_start_mu(run, &item->mu, item->transcript, &item->claim->message);
    wt_lanes_hash(&run->lanes, &item->ball, wt_mldsa_draws_sink(&item->draws, run->params->tau),
                  WT_SHAKE256, item->claim->signature, run->params->commitment_size);
}

/* The transforms of z, then of -c. */
static void transform_response(wt_mldsa_run *run, wt_mldsa_poly *vector, check *item) {
    const wt_mldsa_params *params = run->params;
    uint32_t excess = 0;
    for (size_t j = 0; j < params->l; j++) {
        run->kernels->unpack(&vector[j], item->claim->signature + wt_mldsa_z_offset(params, j),
                             params->z_bits);
        excess |= run->kernels->check_norm(&vector[j], wt_mldsa_z_bound(params));
        run->kernels->ntt(&vector[j]);
    }
    item->z_in_range = excess == 0;
    wt_mldsa_challenge challenge;
    wt_lanes_wait(&run->lanes, &item->ball);
    wt_mldsa_challenge_from(&challenge, &item->draws);
    wt_mldsa_challenge_poly(&vector[params->l], &challenge, -1);
    run->kernels->ntt(&vector[params->l]);
}

/* Recovers w1 and hashes it, row by row. Each row of `matrix` that is used up starts on the next
 * public key, if there is one. */
static void start_commitment(wt_mldsa_run *run, check *item, wt_mldsa_poly *matrix,
                             const uint8_t *next_rho) {
    const wt_mldsa_params *params = run->params;
    const wt_key *key = &item->claim->key;
    const wt_mldsa_prepared *prepared = key->prepared;
    const wt_mldsa_poly *rows = prepared != NULL ? prepared->matrix : matrix;
    wt_mldsa_poly vector[WT_MLDSA_MAX_L + 1];
    transform_response(run, vector, item);
    wt_lanes_wait(&run->lanes, &item->mu.job);
    wt_lanes_open(&run->lanes, &item->hash,
                  wt_sink_bytes(item->commitment, params->commitment_size), WT_SHAKE256);
    wt_lanes_feed(&run->lanes, &item->hash, item->transcript, WT_MLDSA_HASH);
    for (unsigned i = 0; i < params->k; i++) {
        wt_mldsa_poly w;
        uint8_t *w1 = item->transcript + WT_MLDSA_HASH + i * wt_mldsa_w1_size(params);
        if (prepared == NULL) {
            wt_mldsa_expand_t1(run, matrix, key->public_key, i);
            wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
        }
        run->kernels->dot(&w, rows + wt_mldsa_row_offset(params, i), vector, params->l + 1);
        if (prepared == NULL && next_rho != NULL) {
            wt_mldsa_start_row(run, matrix, next_rho, i);
        }
        run->kernels->inverse_ntt(&w);
        run->kernels->use_hint(w1, &w, &item->hints[i], params->w1_bits);
        wt_lanes_feed(&run->lanes, &item->hash, w1, wt_mldsa_w1_size(params));
    }
    wt_job_close(&item->hash);
}

/* The seed of the first of these keys whose matrix has to be sampled. */
static const uint8_t *first_rho(const check *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].claim->key.prepared == NULL) {
            return items[i].claim->key.public_key;
        }
    }
    return NULL;
}

typedef struct group {
    check *items;
    size_t count;
} group;

/* `matrix` may be NULL if all keys are prepared. The verdicts go to the items. */
static wattle_status check_all(wt_mldsa_run *run, wt_mldsa_poly *matrix, const void *context) {
    check *items = ((const group *)context)->items;
    const size_t count = ((const group *)context)->count;
    const uint8_t *rho = first_rho(items, count);
    if (rho != NULL && count == 1) {
        /* The last permutations wait for the last row, so nothing can run beside them. */
        enum { ALONE = 2 };
        const wt_hash_work work = wt_mldsa_verify_hashing(run->params);
        wt_lanes_expect(&run->lanes, (wt_hash_work){work.chain - ALONE, work.total - ALONE});
    }
    for (unsigned i = 0; rho != NULL && i < run->params->k; i++) {
        wt_mldsa_start_row(run, matrix, rho, i);
    }
    for (size_t i = 0; i < count; i++) {
        start_mu_and_challenge(run, &items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        start_commitment(run, &items[i], matrix, first_rho(items + i + 1, count - i - 1));
    }
    for (check *item = items; item < items + count; item++) {
        wt_lanes_wait(&run->lanes, &item->hash);
        if (item->z_in_range && wt_compare_var(item->commitment, item->claim->signature,
                                               run->params->commitment_size) == 0) {
            *item->verdict = WATTLE_OK;
        }
    }
    return WATTLE_OK;
}

static void verify_all(wattle_status *verdicts, check *items, const wt_input *claims,
                       size_t total) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, claims[0].key.scheme);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        items[count].claim = &claims[i];
        items[count].verdict = &verdicts[i];
        if (is_well_formed(run.params, &items[count])) {
            start_tr(&run, &items[count++]);
        }
    }
    if (first_rho(items, count) != NULL) {
        wt_mldsa_with_matrix(&run, check_all, &(group){items, count});
    } else {
        check_all(&run, NULL, &(group){items, count});
    }
}

wattle_status wt_mldsa_verify(const wt_input *claim) {
    check item;
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    verify_all(&verdict, &item, claim, 1);
    return verdict;
}

void wt_mldsa_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    check items[WT_BATCH_GROUP];
    verify_all(verdicts, items, claims, count);
}
