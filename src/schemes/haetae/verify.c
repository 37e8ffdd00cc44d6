/* Verify, of one signature or several. The steps are taken for all signatures in turn, so that
 * their hashes share the lanes with each other and with the matrices. What they leave tells of the
 * message and the signature, which may be confidential, so it is wiped. */
#include "schemes/haetae/haetae.h"

#include "base/secret.h"

typedef struct check {
    wt_haetae_mu_job mu;
    wt_haetae_challenge challenge;
    const wt_input *input;
    wattle_status *verdict;
    bool is_short; /* well formed, and with z within its bound */
} check;

/* w has the parity of the first polynomial of z1, less c. */
static void find_parity(uint8_t *parity, const uint8_t *signature) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        parity[n] = (signature[WT_HAETAE_LOW_OFFSET + n] ^ signature[n / 8] >> n % 8) & 1;
    }
}

/* The first of these public keys whose matrix has to be sampled. */
static const uint8_t *first_unprepared(const check *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].input->key.prepared == NULL) {
            return items[i].input->key.public_key;
        }
    }
    return NULL;
}

/* A row of A: that of a prepared key, or of `matrix` once it has been sampled. */
static const wt_haetae_entry *matrix_with_row(wt_haetae_run *run, const wt_key *key,
                                              wt_haetae_entry *matrix, unsigned i) {
    if (key->prepared != NULL) {
        return ((const wt_haetae_prepared *)key->prepared)->matrix;
    }
    wt_haetae_finish_row(run, matrix, key->public_key, i);
    return matrix;
}

/* w1 = h + HighBits(A1 z1 - q c j), hashed row by row, and whether |(z1, z2)| is within B''. Each
 * row of `matrix` that is used up starts on `next_key`, unless that is NULL. In a frame of its own,
 * which takes the place of the decoder's. */
static WT_NOINLINE bool recover_w1(wt_haetae_run *run, check *item, const wt_haetae_coded *coded,
                                   wt_haetae_entry *matrix, const uint8_t *next_key) {
    const wt_haetae_params *params = run->params;
    const uint8_t *signature = item->input->signature;
    wt_haetae_poly z1[WT_HAETAE_MAX_L];
    wt_haetae_poly a_z1;
    uint8_t lsb[WT_HAETAE_N];
    uint64_t norm = 0;
    for (size_t j = 0; j < params->l; j++) {
        norm += run->ring->compose(&z1[j], coded->high + j * WT_HAETAE_N,
                                   signature + WT_HAETAE_LOW_OFFSET + j * WT_HAETAE_N);
        run->ring->ntt(&z1[j]);
    }
    find_parity(lsb, signature);
    wt_haetae_open_challenge(&run->lanes, &item->challenge, lsb, params);
    for (unsigned i = 0; i < params->k; i++) {
        wt_haetae_multiply_row(run, &a_z1, matrix_with_row(run, &item->input->key, matrix, i), z1,
                               i);
        norm += run->ring->use_hint(wt_haetae_w1_of(&item->challenge, i), &a_z1,
                                    i == 0 ? lsb : wt_haetae_all_even,
                                    coded->hint + (size_t)i * WT_HAETAE_N, params->low_bits);
        wt_haetae_feed_w1(&run->lanes, &item->challenge, i);
        if (next_key != NULL) {
            wt_haetae_start_row(run, matrix, next_key, i);
        }
    }
    wt_wipe(z1, params->l * sizeof z1[0]);
    wt_wipe(&a_z1, sizeof a_z1);
    wt_wipe(lsb, sizeof lsb);
    wt_wipe_stack();
    return norm <= params->verify_bound;
}

/* `items` starts with the one to check, and goes on with those that follow it. */
static bool decode_and_recover(wt_haetae_run *run, check *items, size_t count,
                               wt_haetae_coded *coded, wt_haetae_entry *matrix) {
    const wt_input *input = items->input;
    const bool has_matrix = input->key.prepared == NULL;
    const uint8_t *next_key = has_matrix ? first_unprepared(items + 1, count - 1) : NULL;
    if (wt_haetae_decode_var(coded, input->signature, input->signature_len, run->params)) {
        return recover_w1(run, items, coded, matrix, next_key);
    }
    for (unsigned i = 0; next_key != NULL && i < run->params->k; i++) {
        wt_haetae_wait_row(run, i);
        wt_haetae_start_row(run, matrix, next_key, i);
    }
    return false;
}

/* `matrix` may be NULL if all keys are prepared. */
static void check_all(wt_haetae_run *run, check *items, size_t count, wt_haetae_entry *matrix) {
    const wt_haetae_params *params = run->params;
    check *const end = items + count;
    for (check *item = items; item < end; item++) {
        wt_haetae_start_mu(run, &item->mu, wt_haetae_mu_of(&item->challenge, params),
                           &item->input->key, &item->input->message);
    }
    for (check *item = items; item < end; item++) {
        wt_haetae_feed_message(run, &item->mu, &item->input->message);
    }
    wt_haetae_coded coded;
    for (size_t i = 0; i < count; i++) {
        items[i].is_short = decode_and_recover(run, items + i, count - i, &coded, matrix);
    }
    wt_wipe(&coded, sizeof coded);
    for (check *item = items; item < end; item++) {
        if (item->is_short) {
            wt_lanes_wait(&run->lanes, &item->mu.job);
            wt_haetae_feed_mu(&run->lanes, &item->challenge, params);
        }
    }
    for (check *item = items; item < end; item++) {
        if (item->is_short) {
            wt_lanes_wait(&run->lanes, &item->challenge.hash);
            if (wt_compare_var(item->challenge.bits, item->input->signature, WT_HAETAE_BITMAP) ==
                0) {
                *item->verdict = WATTLE_OK;
            }
        }
    }
    wt_lanes_end(&run->lanes);
    wt_wipe(items, count * sizeof *items);
}

/* Not inlined, so that prepared keys need no stack for a matrix. */
static WT_NOINLINE void check_with_matrix(wt_haetae_run *run, check *items, size_t count) {
    wt_haetae_entry matrix[WT_HAETAE_MAX_ENTRIES];
    wt_haetae_rows rows;
    wt_haetae_start_matrix(run, &rows, matrix, first_unprepared(items, count));
    check_all(run, items, count, matrix);
}

static void verify_all(wattle_status *verdicts, check *items, const wt_input *inputs,
                       size_t total) {
    wt_haetae_run run;
    wt_haetae_begin(&run, inputs[0].key.scheme);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const wt_key *key = &inputs[i].key;
        if (key->prepared == NULL && !wt_haetae_public_in_range(run.params, key->public_key)) {
            verdicts[i] = WATTLE_ERR_KEY_RANGE;
            continue;
        }
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (inputs[i].signature_len == run.params->signature_size) {
            items[count].input = &inputs[i];
            items[count++].verdict = &verdicts[i];
        }
    }
    if (first_unprepared(items, count) != NULL) {
        check_with_matrix(&run, items, count);
    } else {
        check_all(&run, items, count, NULL);
    }
}

wattle_status wt_haetae_verify(const wt_input *input) {
    check item;
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    verify_all(&verdict, &item, input, 1);
    return verdict;
}

static WT_NOINLINE void verify_prepared(wattle_status *verdicts, const wt_input *inputs,
                                        size_t count) {
    check items[WT_BATCH_GROUP];
    verify_all(verdicts, items, inputs, count);
}

/* A small stack has no room for a whole group beside a matrix, whose streams fill the lanes anyway.
 */
static WT_NOINLINE void verify_in_halves(wattle_status *verdicts, const wt_input *inputs,
                                         size_t count) {
    check items[WT_BATCH_GROUP / 2];
    for (size_t first = 0; first < count; first += WT_COUNT(items)) {
        verify_all(verdicts + first, items, inputs + first, wt_min(count - first, WT_COUNT(items)));
    }
}

void wt_haetae_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    bool all_prepared = true;
    for (size_t i = 0; i < count; i++) {
        all_prepared = all_prepared && inputs[i].key.prepared != NULL;
    }
    (all_prepared ? verify_prepared : verify_in_halves)(verdicts, inputs, count);
}
