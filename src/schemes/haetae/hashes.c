/* ExpandA, mu and SampleBinaryChallenge, as work for the lane scheduler. */
#include "schemes/haetae/haetae.h"

#include "base/bytes.h"
#include "base/secret.h"

/* ---- The matrix ---- */

void wt_haetae_begin(wt_haetae_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_haetae_params_of(scheme);
    run->ring = wt_haetae_ring_current();
}

static void start_entries(wt_haetae_run *run, wt_fan *fan, wt_haetae_entry *entries,
                          const uint8_t *seed, unsigned nonce, unsigned count) {
    wt_fan_set(fan, WT_SHAKE128, seed, WT_HAETAE_SEED, nonce, count);
    fan->output = (wt_output){entries, WT_HAETAE_N, run->ring->sample_uniform};
    fan->stride = sizeof *entries;
    wt_lanes_add_fan(&run->lanes, fan);
}

void wt_haetae_start_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed,
                         unsigned i) {
    const wt_haetae_params *params = run->params;
    wt_haetae_entry *row = matrix + (size_t)i * params->l;
    start_entries(run, &run->rows->fans[i][0], row, seed, (params->k << 8) + params->l - 1 + i,
                  wt_haetae_rounds_key(params) ? 1 : 0);
    start_entries(run, &run->rows->fans[i][1], row + 1, seed, i << 8, params->l - 1);
}

void wt_haetae_start_matrix(wt_haetae_run *run, wt_haetae_rows *rows, wt_haetae_entry *matrix,
                            const uint8_t *seed) {
    run->rows = rows;
    for (unsigned i = 0; i < run->params->k; i++) {
        wt_haetae_start_row(run, matrix, seed, i);
    }
}

void wt_haetae_wait_row(wt_haetae_run *run, unsigned i) {
    wt_lanes_wait_fan(&run->lanes, &run->rows->fans[i][0]);
    wt_lanes_wait_fan(&run->lanes, &run->rows->fans[i][1]);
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

/* ---- mu ---- */

void wt_haetae_start_mu(wt_haetae_run *run, wt_haetae_mu_job *work, uint8_t *mu, const wt_key *key,
                        const wt_message *message) {
    const wt_haetae_prepared *prepared = key->prepared;
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_HAETAE_HASH);
        work->job.done = true;
        return;
    }
    wt_lanes_open(&run->lanes, &work->job, wt_output_bytes(mu, WT_HAETAE_HASH), WT_SHAKE256);
    if (prepared != NULL) {
        work->job.sponge = prepared->after_key;
    } else {
        wt_lanes_feed(&run->lanes, &work->job, key->public_key, wt_haetae_public_size(run->params));
    }
}

void wt_haetae_feed_message(wt_haetae_run *run, wt_haetae_mu_job *work, const wt_message *message) {
    if (message->is_mu) {
        return;
    }
    work->prefix[0] = (uint8_t)message->context_len;
    if (message->context_len > 0) {
        wt_copy(work->prefix + 1, message->context, message->context_len);
    }
    wt_lanes_feed(&run->lanes, &work->job, work->prefix, 1 + message->context_len);
    wt_lanes_feed(&run->lanes, &work->job, message->body, message->body_len);
    wt_job_close(&work->job);
}

/* ---- The challenge ---- */

const uint8_t wt_haetae_all_even[WT_HAETAE_N] = {0};

/* Exactly tau ones, by the last tau steps of a shuffle. */
static size_t draw_places_var(wt_haetae_challenge *challenge, size_t have, const uint8_t *block) {
    uint8_t *bits = challenge->bits;
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < challenge->tau; at++) {
        const size_t last = WT_HAETAE_N - challenge->tau + have;
        const size_t drawn = block[at];
        const unsigned usable = drawn <= last;
        const size_t place = (bits[drawn / 8] >> drawn % 8 & 1) != 0 ? last : drawn;
        bits[place / 8] = (uint8_t)(bits[place / 8] | usable << place % 8);
        have += usable;
    }
    return have;
}

/* Any bits or their complement, whichever has fewer ones. In a tie, the one that begins with 0. */
static size_t draw_lighter_var(wt_haetae_challenge *challenge, const uint8_t *block) {
    unsigned weight = block[0] & 1U;
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        const unsigned pairs = block[i] - (block[i] >> 1 & 0x55U);
        const unsigned halves = (pairs & 0x33) + (pairs >> 2 & 0x33);
        weight += 2 * ((halves + (halves >> 4)) & 15);
    }
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        challenge->bits[i] = weight > WT_HAETAE_N ? (uint8_t)~block[i] : block[i];
    }
    return challenge->tau;
}

static size_t draw(void *output, size_t have, const uint8_t *block) {
    wt_haetae_challenge *challenge = output;
    /* Even for an attempt that is rejected: this is a hash of the message and the mask alone. */
    wt_declassify(block, WT_SHAKE256_RATE);
    return challenge->tau == WT_HAETAE_N / 2 ? draw_lighter_var(challenge, block)
                                             : draw_places_var(challenge, have, block);
}

void wt_haetae_open_challenge(wt_lanes *lanes, wt_haetae_challenge *challenge,
                              const uint8_t *parity, const wt_haetae_params *params) {
    uint8_t *packed = wt_haetae_w1_of(challenge, params->k);
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        /* The product gathers the last bit of each byte in the top one. */
        packed[i] = (uint8_t)(wt_load_le(parity + 8 * i, 8) * 0x0102040810204080 >> 56);
    }
    wt_fill(challenge->bits, 0, sizeof challenge->bits);
    challenge->tau = params->tau;
    wt_lanes_open(lanes, &challenge->hash, (wt_output){challenge, params->tau, draw}, WT_SHAKE256);
}
