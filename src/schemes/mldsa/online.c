/* A wave's sponges all have the same length, so they go through the permutation in step, without
 * the lane scheduler. That leaves a place between permutations for fetching what is read next: a
 * pool is seldom in the nearest caches. */
#include "schemes/mldsa/online.h"

#include "base/secret.h"
#include "schemes/mldsa/attempt.h"
#include "schemes/mldsa/offline.h"
#include "schemes/mldsa/prepared.h"

enum {
    RATE = WT_SHAKE256_RATE,
    /* About as many cache lines as a core can wait for without stalling. */
    FETCHED_PER_PERMUTATION = 24 * WT_ALIGNMENT
};

typedef struct lane {
    WT_ALIGNED uint8_t state[WT_KECCAK_BYTES];
} lane;

typedef struct hashing {
    lane lanes[WT_POOL_MAX_WAVE];
    uint8_t commitments[WT_POOL_MAX_WAVE][WT_MLDSA_HASH];
    uint8_t *states[WT_POOL_MAX_WAVE];
    const wt_keccak_kernels *keccak;
    const wt_mldsa_params *params;
    const wt_wave *wave;
    /* What to fetch next of the attempts' w0 and y. */
    size_t ahead_entry;
    size_t ahead_at;
} hashing;

/* The earlier attempts are the likelier to be judged, so they come first. */
static void fetch_ahead(hashing *work) {
    const size_t size = wt_mldsa_stored_size(work->params);
    if (work->ahead_entry < work->wave->count) {
        const size_t len = wt_min(size - work->ahead_at, FETCHED_PER_PERMUTATION);
        wt_prefetch(work->wave->entries[work->ahead_entry] + work->ahead_at, len);
        work->ahead_at += len;
    }
    if (work->ahead_at == size) {
        work->ahead_entry++;
        work->ahead_at = wt_mldsa_stored_w0_offset(work->params, 0);
    }
}

static void permute(hashing *work) {
    const size_t count = work->wave->count;
    const size_t width = work->keccak->lanes;
    fetch_ahead(work);
    for (size_t first = 0; first < count; first += width) {
        work->keccak->permute(work->states + first, (unsigned)wt_min(count - first, width));
    }
}

static void begin_state(uint8_t *state, const uint8_t *input, size_t len) {
    static const lane empty;
    wt_copy(state, empty.state, sizeof empty.state);
    wt_copy(state, input, len);
}

static void pad(uint8_t *state, size_t position) {
    state[position] ^= (uint8_t)(WT_SHAKE256 >> 8);
    state[RATE - 1] ^= 0x80;
}

/* Line 15: each commitment is H(mu || w1). */
static void hash_commitments(hashing *work, const uint8_t *mu) {
    const wt_wave *wave = work->wave;
    const size_t size = wt_mldsa_stored_w0_offset(work->params, 0);
    for (size_t n = 0; n < wave->count; n++) {
        work->states[n] = work->lanes[n].state;
        begin_state(work->states[n], mu, WT_MLDSA_HASH);
    }
    for (size_t at = 0, position = WT_MLDSA_HASH;; position = 0) {
        const size_t len = wt_min(size - at, RATE - position);
        const bool last = position + len < RATE;
        for (size_t n = 0; n < wave->count; n++) {
            work->keccak->mix(work->states[n] + position, wave->entries[n] + at, len);
            wt_prefetch(wave->entries[n] + at + len + WT_ALIGNMENT, RATE);
            if (last) {
                pad(work->states[n], position + len);
            }
        }
        permute(work);
        if (last) {
            return;
        }
        at += len;
    }
}

/* Leaves the first block of each challenge's hash (Algorithm 29) in the states, which then hold no
 * secret. */
static void hash_challenges(hashing *work) {
    const size_t size = work->params->commitment_size;
    for (size_t n = 0; n < work->wave->count; n++) {
        wt_copy(work->commitments[n], work->states[n], WT_MLDSA_HASH);
        wt_wipe(work->commitments[n] + size, WT_MLDSA_HASH - size);
        /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
        wt_declassify(work->commitments[n], size);
        begin_state(work->states[n], work->commitments[n], WT_MLDSA_HASH);
        pad(work->states[n], size);
    }
    permute(work);
}

static void draw_challenge(wt_mldsa_draws *draws, const hashing *work, size_t n) {
    const wt_sink sink = wt_mldsa_draws_sink(draws, work->params->tau);
    for (size_t have = 0; (have = sink.sampler(draws, have, work->states[n])) < sink.want;) {
        work->keccak->permute(work->states + n, 1);
    }
}

static size_t spend(uint8_t *signature, const wt_wave *wave, const wt_key *key, const uint8_t *mu) {
    const wt_mldsa_prepared *prepared = key->prepared;
    const wt_mldsa_params *params = wt_mldsa_params_of(key->scheme);
    const wt_mldsa_signer signer = {.s = prepared->s, .t0 = prepared->t0};
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    hashing work;
    work.keccak = wt_keccak_current();
    work.params = params;
    work.wave = wave;
    work.ahead_entry = 0;
    work.ahead_at = wt_mldsa_stored_w0_offset(params, 0);
    hash_commitments(&work, mu);
    hash_challenges(&work);

    wt_mldsa_poly w0[WT_MLDSA_MAX_K];
    wt_mldsa_scratch scratch;
    size_t accepted = 0;
    for (size_t n = 0; n < wave->count; n++) {
        uint8_t *stored = wave->entries[n];
        if (accepted == 0) {
            wt_mldsa_draws draws;
            draw_challenge(&draws, &work, n);
            const wt_mldsa_trial trial = {.params = params,
                                          .kernels = kernels,
                                          .commitment = work.commitments[n],
                                          .draws = &draws,
                                          .mask = stored + wt_mldsa_stored_y_offset(params, 0),
                                          .w1 = stored,
                                          .packed_w0 =
                                              stored + wt_mldsa_stored_w0_offset(params, 0),
                                          .w0 = w0};
            accepted = wt_mldsa_respond(signature, &trial, &scratch, &signer) ? n + 1 : 0;
        }
        wt_wipe(stored, wt_mldsa_stored_size(params));
    }
    wt_wipe_stack();
    wt_wipe(w0, params->k * sizeof w0[0]);
    wt_wipe(&scratch, offsetof(wt_mldsa_scratch, vector) + params->l * sizeof(wt_mldsa_poly));
    return accepted;
}

static size_t attempt_size(wattle_scheme scheme) {
    return wt_mldsa_stored_size(wt_mldsa_params_of(scheme));
}

const wt_pooling_calls wt_mldsa_pooling = {attempt_size, wt_mldsa_make_wave, spend};
