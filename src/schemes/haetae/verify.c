/* Verifying one signature or several. The steps are taken for all signatures in turn, so that their
 * hashes share the lanes with each other and with the matrices. */
#include "schemes/haetae/calls.h"
#include "schemes/haetae/challenge.h"
#include "schemes/haetae/mu.h"
#include "schemes/haetae/signature.h"

typedef struct check {
    wt_haetae_mu_job mu;
    wt_haetae_challenge challenge;
    const wt_input *claim;
    wattle_status *verdict;
    bool is_short; /* well formed, and with z within its bound */
} check;

/* w has the parity of the first polynomial of z1, less c. */
static void find_parity(uint8_t *parity, const uint8_t *signature) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        parity[n] = (signature[WT_HAETAE_LOW_OFFSET + n] ^ signature[n / 8] >> n % 8) & 1;
    }
}

/* Recovers w1 and hashes it, row by row. Each row of `matrix` that is used up starts on the next
 * public key, if there is one. */
static void recover_commitment(wt_haetae_run *run, check *item, wt_haetae_entry *matrix,
                               const uint8_t *next_key) {
    const wt_haetae_params *params = run->params;
    const wt_input *claim = item->claim;
    const wt_haetae_prepared *prepared = claim->key.prepared;
    wt_haetae_coded coded;
    wt_haetae_poly z1[WT_HAETAE_MAX_L];
    uint8_t parity[WT_HAETAE_N];
    uint64_t norm = 0;
    const bool decoded =
        wt_haetae_decode_var(&coded, claim->signature, claim->signature_len, params);
    if (decoded) {
        for (size_t j = 0; j < params->l; j++) {
            norm += run->ring->compose(&z1[j], coded.high + j * WT_HAETAE_N,
                                       claim->signature + WT_HAETAE_LOW_OFFSET + j * WT_HAETAE_N);
            run->ring->ntt(&z1[j]);
        }
        find_parity(parity, claim->signature);
        wt_haetae_open_challenge(&run->lanes, &item->challenge, parity, params);
    }
    for (unsigned i = 0; i < params->k; i++) {
        if (prepared == NULL) {
            wt_haetae_finish_row(run, matrix, claim->key.public_key, i);
        }
        if (decoded) {
            wt_haetae_poly t;
            wt_haetae_multiply_row(run, &t, prepared != NULL ? prepared->matrix : matrix, z1, i);
            norm += run->ring->use_hint(wt_haetae_w1_of(&item->challenge, i), &t,
                                        i == 0 ? parity : wt_haetae_all_even,
                                        coded.hint + (size_t)i * WT_HAETAE_N, params->low_bits);
            wt_haetae_feed_w1(&run->lanes, &item->challenge, i);
        }
        if (prepared == NULL && next_key != NULL) {
            wt_haetae_start_row(run, matrix, next_key, i);
        }
    }
    item->is_short = decoded && norm <= params->verify_bound;
}

/* The first of these public keys whose matrix has to be sampled. */
static const uint8_t *first_unprepared(const check *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].claim->key.prepared == NULL) {
            return items[i].claim->key.public_key;
        }
    }
    return NULL;
}

/* `matrix` may be NULL if all keys are prepared. */
static void check_all(wt_haetae_run *run, check *items, size_t count, wt_haetae_entry *matrix) {
    const wt_haetae_params *params = run->params;
    check *const end = items + count;
    for (check *item = items; item < end; item++) {
        wt_haetae_start_mu(run, &item->mu, wt_haetae_mu_of(&item->challenge, params),
                           &item->claim->key, &item->claim->message);
    }
    for (check *item = items; item < end; item++) {
        wt_haetae_feed_message(run, &item->mu, &item->claim->message);
    }
    for (size_t i = 0; i < count; i++) {
        recover_commitment(run, &items[i], matrix, first_unprepared(items + i + 1, count - i - 1));
    }
    for (check *item = items; item < end; item++) {
        if (item->is_short) {
            wt_lanes_wait(&run->lanes, &item->mu.job);
            wt_haetae_feed_mu(&run->lanes, &item->challenge, params);
        }
    }
    for (check *item = items; item < end; item++) {
        if (item->is_short) {
            wt_lanes_wait(&run->lanes, &item->challenge.hash);
            if (wt_compare_var(item->challenge.bits, item->claim->signature, WT_HAETAE_BITMAP) ==
                0) {
                *item->verdict = WATTLE_OK;
            }
        }
    }
}

/* Not inlined, so that prepared keys need no stack for a matrix. */
static WT_NOINLINE void check_with_matrix(wt_haetae_run *run, check *items, size_t count) {
    wt_haetae_entry matrix[WT_HAETAE_MAX_ENTRIES];
    wt_haetae_start_matrix(run, matrix, first_unprepared(items, count));
    check_all(run, items, count, matrix);
}

static void verify_all(wattle_status *verdicts, check *items, const wt_input *claims,
                       size_t total) {
    wt_haetae_run run;
    wt_haetae_begin(&run, claims[0].key.scheme);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const wt_key *key = &claims[i].key;
        if (key->prepared == NULL && !wt_haetae_public_in_range(run.params, key->public_key)) {
            verdicts[i] = WATTLE_ERR_KEY_RANGE;
            continue;
        }
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (claims[i].signature_len == run.params->signature_size) {
            items[count].claim = &claims[i];
            items[count++].verdict = &verdicts[i];
        }
    }
    if (first_unprepared(items, count) != NULL) {
        check_with_matrix(&run, items, count);
    } else {
        check_all(&run, items, count, NULL);
    }
}

wattle_status wt_haetae_verify(const wt_input *claim) {
    check item;
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    verify_all(&verdict, &item, claim, 1);
    return verdict;
}

void wt_haetae_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    check items[WT_BATCH_GROUP];
    verify_all(verdicts, items, claims, count);
}
