/* Algorithm 7 in two halves. Lines 11 to 13 do not depend on the message, so attempts can be made
 * ahead, each with its mask from a seed of its own. A stored attempt is as secret as the key, and
 * must meet only one message.
 *
 * It has three parts, end to end, with the coefficients in the standard's order:
 *
 *                                                       ML-DSA-44   -65    -87
 *   w1   w1Encode(w1), as it is hashed (Algorithm 28)         768   768   1024
 *   w0   k times BitPack(w0, gamma1 - 1, gamma1)             2304  3840   5120
 *   y    l times the same: ExpandMask's bytes as they come   2304  3200   4480
 *
 * So a field of w0 or y is gamma1 minus the coefficient, in 18 or 20 bits, little-endian. w0 and w1
 * are Decompose(A * y). The rho'' of attempt n is the first 64 bytes of
 *
 *   SHAKE256("Wattle ML-DSA pool v1" || K || fresh || n as 8 bytes, little-endian). */
#include "schemes/mldsa/mldsa.h"

#include "base/bytes.h"

/* Before the message. */

static const char label[] = "Wattle ML-DSA pool v1";

enum {
    K_AT = sizeof label - 1,
    FRESH_AT = K_AT + WT_MLDSA_SEED,
    NUMBER_AT = FRESH_AT + WT_POOL_FRESH_SIZE,
    SEED_INPUT_SIZE = NUMBER_AT + 8
};

/* `seeds` has one for each attempt. Later masks are expanded in the lanes that earlier ones leave
 * free. This ends the run. */
static WT_NOINLINE void make_from_seeds(wt_mldsa_run *run, const wt_wave *wave,
                                        const wt_mldsa_poly *matrix, const uint8_t *seeds) {
    const wt_mldsa_params *params = run->params;
    const size_t y_at = wt_mldsa_stored_y_offset(params, 0);
    wt_fan masks[WT_POOL_MAX_WAVE];
    for (size_t n = 0; n < wave->count; n++) {
        wt_mldsa_expand_mask(run, &masks[n], wave->entries[n] + y_at, seeds + n * WT_MLDSA_HASH, 0,
                             1);
    }
    wt_mldsa_poly y_hat[WT_MLDSA_MAX_L];
    wt_mldsa_poly w0[WT_MLDSA_MAX_K];
    wt_mldsa_attempt attempt;
    wt_mldsa_matrix A_hat;
    A_hat.prepared = matrix;
    A_hat.rho = NULL;
    attempt.w0 = w0;
    for (size_t n = 0; n < wave->count; n++) {
        uint8_t *stored = wave->entries[n];
        wt_lanes_wait_fan(&run->lanes, &masks[n]);
        attempt.y = stored + y_at;
        attempt.w1 = stored;
        wt_mldsa_commit(run, &attempt, &A_hat, y_hat);
        for (size_t i = 0; i < params->k; i++) {
            run->kernels->pack(stored + wt_mldsa_stored_w0_offset(params, i), &w0[i],
                               params->z_bits);
        }
        wt_classify(stored, wt_mldsa_stored_size(params));
    }
    wt_lanes_end(&run->lanes);
    wt_wipe(w0, params->k * sizeof w0[0]);
    wt_wipe(y_hat, params->l * sizeof y_hat[0]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the wave.
void wt_mldsa_make_attempt(uint8_t *stored, wattle_scheme scheme, const wt_mldsa_poly *matrix,
                           const uint8_t seed[WT_MLDSA_HASH]) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    make_from_seeds(&run, &(wt_wave){1, {stored}}, matrix, seed);
}

static WT_NOINLINE void derive_mask_seeds(wt_lanes *lanes, uint8_t *seeds, size_t count,
                                          const uint8_t *sk, const uint8_t *fresh, uint64_t first) {
    wt_job jobs[WT_POOL_MAX_WAVE];
    uint8_t inputs[WT_POOL_MAX_WAVE][SEED_INPUT_SIZE];
    for (size_t n = 0; n < count; n++) {
        wt_copy(inputs[n], label, K_AT);
        wt_copy(inputs[n] + K_AT, sk + WT_MLDSA_K_OFFSET, WT_MLDSA_SEED);
        wt_copy(inputs[n] + FRESH_AT, fresh, WT_POOL_FRESH_SIZE);
        wt_store_le(inputs[n] + NUMBER_AT, first + n, 8);
        wt_lanes_hash(lanes, &jobs[n], wt_output_bytes(seeds + n * WT_MLDSA_HASH, WT_MLDSA_HASH),
                      WT_SHAKE256, inputs[n], SEED_INPUT_SIZE);
    }
    for (size_t n = 0; n < count; n++) {
        wt_lanes_wait(lanes, &jobs[n]);
    }
    wt_wipe_stack();
    wt_wipe(jobs, count * sizeof jobs[0]);
    wt_wipe(inputs, count * sizeof inputs[0]);
}

void wt_mldsa_make_wave(const wt_wave *wave, const wt_key *key,
                        const uint8_t fresh[WT_POOL_FRESH_SIZE], uint64_t first) {
    const wt_mldsa_prepared *prepared = key->prepared;
    uint8_t seeds[WT_POOL_MAX_WAVE * WT_MLDSA_HASH];
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    derive_mask_seeds(&run.lanes, seeds, wave->count, key->secret_key, fresh, first);
    make_from_seeds(&run, wave, prepared->matrix, seeds);
    wt_wipe(seeds, sizeof seeds);
}

/* With the message. A wave's sponges all have the same length, so they go through the permutation
 * in step, without the lane scheduler. That leaves a place between permutations for fetching what
 * is read next: a pool is seldom in the nearest caches. */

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
    uint8_t c_tilde[WT_POOL_MAX_WAVE][WT_MLDSA_HASH];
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

/* Line 15: c_tilde = H(mu || w1Encode(w1)). */
static void hash_to_c_tilde(hashing *work, const uint8_t *mu) {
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

/* Leaves the first block of each H(c_tilde) in the states, which then hold no secret. */
static void hash_challenges(hashing *work) {
    const size_t size = work->params->c_tilde_size;
    for (size_t n = 0; n < work->wave->count; n++) {
        wt_copy(work->c_tilde[n], work->states[n], WT_MLDSA_HASH);
        wt_wipe(work->c_tilde[n] + size, WT_MLDSA_HASH - size);
        /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
        wt_declassify(work->c_tilde[n], size);
        begin_state(work->states[n], work->c_tilde[n], WT_MLDSA_HASH);
        pad(work->states[n], size);
    }
    permute(work);
}

/* Line 16: c = SampleInBall(c_tilde), for attempt n. */
static void sample_in_ball(wt_mldsa_ball *ball, const hashing *work, size_t n) {
    const wt_output output = wt_mldsa_sample_in_ball(ball, work->params->tau);
    for (size_t have = 0; (have = output.sampler(ball, have, work->states[n])) < output.want;) {
        work->keccak->permute(work->states + n, 1);
    }
}

static size_t spend(uint8_t *signature, const wt_wave *wave, const wt_key *key, const uint8_t *mu) {
    const wt_mldsa_params *params = wt_mldsa_params_of(key->scheme);
    hashing work;
    work.keccak = wt_keccak_current();
    work.params = params;
    work.wave = wave;
    work.ahead_entry = 0;
    work.ahead_at = wt_mldsa_stored_w0_offset(params, 0);
    hash_to_c_tilde(&work, mu);
    hash_challenges(&work);

    wt_mldsa_poly w0[WT_MLDSA_MAX_K];
    wt_mldsa_poly z[WT_MLDSA_MAX_L];
    wt_mldsa_signer signer;
    signer.z = z;
    signer.params = params;
    signer.kernels = wt_mldsa_current();
    signer.key = key;
    size_t accepted = 0;
    for (size_t n = 0; n < wave->count; n++) {
        uint8_t *stored = wave->entries[n];
        if (accepted == 0) {
            wt_mldsa_attempt attempt;
            attempt.y = stored + wt_mldsa_stored_y_offset(params, 0);
            attempt.w1 = stored;
            attempt.w0 = w0;
            attempt.packed_w0 = stored + wt_mldsa_stored_w0_offset(params, 0);
            wt_copy(attempt.c_tilde, work.c_tilde[n], sizeof attempt.c_tilde);
            sample_in_ball(&attempt.ball, &work, n);
            accepted = wt_mldsa_respond(signature, &signer, &attempt) ? n + 1 : 0;
        }
        wt_wipe(stored, wt_mldsa_stored_size(params));
    }
    wt_wipe_stack();
    wt_wipe(w0, params->k * sizeof w0[0]);
    wt_wipe(z, params->l * sizeof z[0]);
    wt_wipe(&signer, sizeof signer);
    return accepted;
}

static size_t attempt_size(wattle_scheme scheme) {
    return wt_mldsa_stored_size(wt_mldsa_params_of(scheme));
}

const wt_pooling_calls wt_mldsa_pooling = {&wt_mldsa_family, attempt_size, wt_mldsa_make_wave,
                                           spend};
