/* Algorithm 8, ML-DSA.Verify_internal, for one signature or several. Each step is taken for all of
 * them in turn, so that their hashes share the lanes with each other and with the matrices. */
#include "schemes/mldsa/mldsa.h"

#include "base/system.h"

/* What one signature keeps from step to step. */
typedef struct verification {
    wt_job hash; /* to tr, then to mu, then to c_tilde' */
    wt_job ball_hash;
    union { /* in both unions, the first is hashed before the second is written */
        uint8_t head[WT_MLDSA_HEAD_SIZE];
        uint8_t w1_prime[WT_MLDSA_MAX_W1];
    };
    union {
        uint8_t mu[WT_MLDSA_HASH];
        uint8_t c_tilde_prime[WT_MLDSA_HASH];
    };
    wt_mldsa_hint h[WT_MLDSA_MAX_K];
    wt_mldsa_ball ball;
    uint32_t z_too_large;
    const wt_input *input;
    wattle_status *verdict;
} verification;

/* What the signatures use one after another. */
typedef struct verifier {
    wt_mldsa_run run;
    wt_mldsa_poly w_approx;
    wt_mldsa_poly vector[WT_MLDSA_MAX_L + 1]; /* NTT(z), then NTT(-c) */
    wt_mldsa_matrix A_hat;
} verifier;

/* Lines 2 and 3: sigDecode, as far as it can fail. */
static bool decode_hints(const wt_mldsa_params *params, verification *item) {
    const wt_input *input = item->input;
    return input->signature_len == wt_mldsa_signature_size(params) &&
           wt_mldsa_hint_bit_unpack_var(item->h, input->signature + wt_mldsa_h_offset(params),
                                        params);
}

/* Line 6: tr = H(pk). A prepared key has it, and an external mu does not need it. */
static void start_tr(wt_mldsa_run *run, verification *item) {
    const wt_key *key = &item->input->key;
    const wt_mldsa_prepared *prepared = key->prepared;
    item->hash.done = true;
    if (prepared != NULL) {
        wt_copy(item->head, prepared->tr, run->params->tr_size);
    } else if (!item->input->message.is_mu) {
        wt_lanes_hash(&run->lanes, &item->hash, wt_output_bytes(item->head, run->params->tr_size),
                      WT_SHAKE256, key->public_key, wt_mldsa_t1_offset(run->params->k));
    }
}

static void start_mu_and_c(wt_mldsa_run *run, verification *item) {
    const uint8_t *c_tilde = item->input->signature;
    /* Line 7: mu = H(tr || M'). */
    wt_lanes_wait(&run->lanes, &item->hash);
    wt_mldsa_start_mu(run, &item->hash, item->mu, item->head, &item->input->message);
    /* Line 8: c = SampleInBall(c_tilde). */
    wt_lanes_hash(&run->lanes, &item->ball_hash,
                  wt_mldsa_sample_in_ball(&item->ball, run->params->tau), WT_SHAKE256, c_tilde,
                  run->params->c_tilde_size);
}

/* For line 9. */
static void transform_z_and_c(wt_mldsa_run *run, wt_mldsa_poly *vector, verification *item) {
    const wt_mldsa_params *params = run->params;
    item->z_too_large = 0;
    for (size_t j = 0; j < params->l; j++) {
        run->kernels->unpack(&vector[j], item->input->signature + wt_mldsa_z_offset(params, j),
                             params->z_bits);
        item->z_too_large |= run->kernels->check_norm(&vector[j], wt_mldsa_z_bound(params));
        run->kernels->ntt(&vector[j]);
    }
    wt_lanes_wait(&run->lanes, &item->ball_hash);
    wt_mldsa_challenge_poly(&vector[params->l], &item->ball, -1);
    run->kernels->ntt(&vector[params->l]);
}

/* Puts NTT(t1[i] * 2^d) behind row i of A_hat. A prepared key has it there already. */
static void append_t1(verifier *state, const wt_key *key, unsigned i) {
    const wt_mldsa_prepared *prepared = key->prepared;
    state->A_hat.prepared = prepared != NULL ? prepared->matrix : NULL;
    if (prepared == NULL) {
        wt_mldsa_poly *t1_hat = wt_mldsa_slot(&state->A_hat) + state->run.params->l;
        state->run.kernels->unpack(t1_hat, key->public_key + wt_mldsa_t1_offset(i),
                                   WT_MLDSA_T1_BITS);
        state->run.kernels->ntt(t1_hat);
    }
}

/* Lines 9 to 12, row by row. The rows that are used up start on the matrix of `next_rho`. */
static void start_c_tilde_prime(verifier *state, verification *item, const uint8_t *next_rho) {
    wt_mldsa_run *run = &state->run;
    const wt_mldsa_params *params = run->params;
    transform_z_and_c(run, state->vector, item);
    wt_lanes_wait(&run->lanes, &item->hash);
    wt_lanes_open(&run->lanes, &item->hash,
                  wt_output_bytes(item->c_tilde_prime, params->c_tilde_size), WT_SHAKE256);
    wt_lanes_feed(&run->lanes, &item->hash, item->mu, WT_MLDSA_HASH);
    for (unsigned i = 0; i < params->k; i++) {
        /* Line 9: w'_approx = NTT^-1(A_hat * NTT(z) - NTT(c) * NTT(t1 * 2^d)). */
        append_t1(state, &item->input->key, i);
        wt_mldsa_multiply_row(run, &state->w_approx, &state->A_hat, i, state->vector, params->l + 1,
                              next_rho);
        run->kernels->inverse_ntt(&state->w_approx);
        /* Line 10: w1' = UseHint(h, w'_approx). */
        uint8_t *w1_prime = item->w1_prime + i * wt_mldsa_w1_size(params);
        run->kernels->use_hint(w1_prime, &state->w_approx, &item->h[i], params->w1_bits);
        /* Line 12: c_tilde' = H(mu || w1Encode(w1')). */
        wt_lanes_feed(&run->lanes, &item->hash, w1_prime, wt_mldsa_w1_size(params));
    }
    wt_job_close(&item->hash);
}

/* Of the first of these keys whose matrix has to be sampled, or NULL. */
static const uint8_t *first_rho(const verification *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].input->key.prepared == NULL) {
            return items[i].input->key.public_key;
        }
    }
    return NULL;
}

/* Section 3.6.3: a message or a signature may be confidential, so all but A_hat is wiped. These
 * stores cost less while the last hashes are still to come, since the processor overlaps the two.
 */
static void wipe_polynomials(verifier *state, wt_mldsa_room room) {
    const size_t l = state->run.params->l;
    for (size_t slot = 0; slot < state->A_hat.slots; slot++) {
        wt_wipe(room.polys + slot * room.stride + l, sizeof(wt_mldsa_poly));
    }
    for (size_t j = 0; j <= l; j++) {
        wt_wipe(&state->vector[j], sizeof(wt_mldsa_poly));
    }
    wt_wipe(&state->w_approx, sizeof state->w_approx);
}

/* From line 5, for signatures whose hints are well formed. */
static void verify_internal(verifier *state, verification *items, size_t count,
                            wt_mldsa_room room) {
    wt_mldsa_run *run = &state->run;
    /* Line 5: A_hat = ExpandA(rho). */
    const uint8_t *rho = first_rho(items, count);
    state->A_hat.slots = 0;
    if (rho != NULL) {
        wt_mldsa_expand_a(run, &state->A_hat, rho, room);
    }
    for (size_t n = 0; n < count; n++) {
        start_tr(run, &items[n]);
    }
    for (size_t n = 0; n < count; n++) {
        start_mu_and_c(run, &items[n]);
    }
    for (size_t n = 0; n < count; n++) {
        start_c_tilde_prime(state, &items[n], first_rho(items + n + 1, count - n - 1));
    }
    wipe_polynomials(state, room);
    for (verification *item = items; item < items + count; item++) {
        const uint8_t *c_tilde = item->input->signature;
        wt_lanes_wait(&run->lanes, &item->hash);
        /* Line 13: ||z|| < gamma1 - beta, and c_tilde = c_tilde'. */
        if (item->z_too_large == 0 &&
            wt_compare_var(c_tilde, item->c_tilde_prime, run->params->c_tilde_size) == 0) {
            *item->verdict = WATTLE_OK;
        }
    }
}

/* Scheduling and memory. */

/* tr, mu and c_tilde' follow each other. */
wt_hash_work wt_mldsa_verify_hashing(const wt_mldsa_params *params) {
    const size_t chain =
        wt_blocks_to_absorb_var(wt_mldsa_t1_offset(params->k)) + 1 +
        wt_blocks_to_absorb_var(WT_MLDSA_HASH + params->k * wt_mldsa_w1_size(params));
    return (wt_hash_work){chain, chain + 1 + (size_t)params->k * params->l * WT_MLDSA_ENTRY_BLOCKS};
}

/* No row is used up before mu is known. So beside the hashes to tr and mu, the other lanes have
 * only the rows that there is room for. Several signatures have several such hashes at once. */
static bool leaves_lanes_idle(const wt_mldsa_run *run, const verification *items, size_t count,
                              size_t rows) {
    const wt_mldsa_params *params = run->params;
    const wt_message *message = &items[0].input->message;
    const size_t hashed = message->is_mu ? 0 : wt_mldsa_t1_offset(params->k) + message->body_len;
    return count > 1 || wt_blocks_to_absorb_var(hashed) * (run->lanes.keccak->lanes - 1) >
                            rows * params->l * WT_MLDSA_ENTRY_BLOCKS;
}

/* Moves the room for rows to the heap, where that saves time and every key allows it. Returns what
 * is to be released, or NULL. */
static void *widen_room(wt_mldsa_room *room, const wt_mldsa_run *run, const verification *items,
                        size_t count) {
    const size_t row_size = room->stride * sizeof(wt_mldsa_poly);
    size_t rows = 1;
    while ((rows + 1) * row_size <= room->size) {
        rows++;
    }
    bool wanted = rows < run->params->k && leaves_lanes_idle(run, items, count, rows);
    for (size_t n = 0; n < count; n++) {
        wanted &= items[n].input->key.may_allocate;
    }
    void *memory = wanted ? wt_system_allocate(run->params->k * row_size) : NULL;
    if (memory != NULL) {
        room->polys = memory;
        room->size = run->params->k * row_size;
    }
    return memory;
}

static void verify_all(wattle_status *verdicts, const wt_input *inputs, size_t total,
                       verification *items, wt_mldsa_room room) {
    verifier state;
    wt_mldsa_begin(&state.run, inputs[0].key.scheme);
    const wt_mldsa_params *params = state.run.params;
    size_t count = 0;
    for (size_t n = 0; n < total; n++) {
        verdicts[n] = WATTLE_ERR_SIGNATURE;
        items[count].input = &inputs[n];
        items[count].verdict = &verdicts[n];
        count += decode_hints(params, &items[count]);
    }
    const bool sampling = first_rho(items, count) != NULL;
    room.stride = params->l + 1;
    void *heap = sampling ? widen_room(&room, &state.run, items, count) : NULL;
    if (sampling && count == 1) {
        /* The last permutations wait for the last row, so nothing can run beside them. */
        enum { ALONE = 2 };
        const wt_hash_work work = wt_mldsa_verify_hashing(params);
        wt_lanes_expect(&state.run.lanes, (wt_hash_work){work.chain - ALONE, work.total - ALONE});
    }
    verify_internal(&state, items, count, room);
    wt_lanes_end(&state.run.lanes);
    wt_wipe_in_pieces(items, total * sizeof items[0]);
    if (heap != NULL) {
        wt_system_release(heap);
    }
}

/* These two have as much room for rows as keeps the whole call under 55 KiB of stack. */

wattle_status wt_mldsa_verify(const wt_input *input) {
    verification item;
    wt_mldsa_poly rows[24];
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    verify_all(&verdict, input, 1, &item, (wt_mldsa_room){rows, sizeof rows, 0});
    return verdict;
}

void wt_mldsa_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    verification items[WT_BATCH_GROUP];
    wt_mldsa_poly rows[10];
    verify_all(verdicts, inputs, count, items, (wt_mldsa_room){rows, sizeof rows, 0});
}
