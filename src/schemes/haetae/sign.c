/* Signing: the seeds, then attempts until one is accepted. */
#include "base/secret.h"
#include "schemes/haetae/attempt.h"
#include "schemes/haetae/calls.h"
#include "schemes/haetae/hyperball.h"
#include "schemes/haetae/mu.h"
#include "schemes/haetae/secret.h"

/* One attempt in five or six is accepted, so a real key fails with a chance below 2^-256. The
 * streams' 16-bit numbers do not repeat within this many. */
enum { MAX_ATTEMPTS = 1024 };

typedef struct request {
    uint8_t *signature;
    wt_key key;
    const wt_message *message;
    const wt_randomness *randomness;
    const wt_haetae_entry *matrix;
    wt_haetae_entry *unfinished; /* the matrix if it is being sampled, or NULL */
    const wt_haetae_shifts *s;
} request;

/* mu, and the masks' seed H(K || rnd || mu). */
static wattle_status derive_seeds(wt_haetae_run *run, uint8_t *mu, uint8_t *mask_seed,
                                  const request *asked) {
    uint8_t input[2 * WT_HAETAE_SEED + WT_HAETAE_HASH] = {0};
    if (!asked->randomness->deterministic) {
        const wattle_status status =
            wt_random_bytes(input + WT_HAETAE_SEED, WT_HAETAE_SEED, asked->randomness);
        if (status != WATTLE_OK) {
            return status;
        }
    }
    wt_haetae_mu_job hash;
    wt_haetae_start_mu(run, &hash, mu, &asked->key, asked->message);
    wt_haetae_feed_message(run, &hash, asked->message);
    wt_lanes_wait(&run->lanes, &hash.job);
    wt_copy(input, asked->key.secret_key + wt_haetae_k_offset(run->params), WT_HAETAE_SEED);
    wt_copy(input + (size_t)2 * WT_HAETAE_SEED, mu, WT_HAETAE_HASH);
    wt_lanes_hash(&run->lanes, &hash.job, wt_sink_bytes(mask_seed, WT_HAETAE_HASH), WT_SHAKE256,
                  input, sizeof input);
    wt_lanes_wait(&run->lanes, &hash.job);
    wt_wipe(&hash.job, sizeof hash.job);
    wt_wipe(input, sizeof input);
    return WATTLE_OK;
}

/* Not inlined, so that its locals lie in the part of the stack that is wiped. */
static WT_NOINLINE bool make_attempts(wt_haetae_run *run, wt_haetae_attempt *attempt,
                                      wt_haetae_hyperball *ball, const request *asked) {
    wt_haetae_hyperball_begin(run, ball);
    if (asked->unfinished != NULL) {
        wt_haetae_finish_matrix(run, asked->unfinished, asked->key.public_key);
    }
    for (unsigned number = 0; number < MAX_ATTEMPTS; number++) {
        if (!wt_haetae_hyperball_draw(run, ball, attempt->y)) {
            continue;
        }
        wt_haetae_commit(run, attempt, asked->matrix);
        wt_lanes_wait(&run->lanes, &attempt->challenge.hash);
        attempt->coins = wt_haetae_hyperball_coins(ball);
        if (wt_haetae_respond(attempt, asked->s, run->params) &&
            wt_haetae_write_signature(asked->signature, attempt, run->params)) {
            return true;
        }
    }
    return false;
}

static WT_NOINLINE wattle_status sign_with(wt_haetae_run *run, const request *asked) {
    wt_haetae_attempt attempt;
    wt_haetae_hyperball ball;
    wattle_status status =
        derive_seeds(run, wt_haetae_mu_of(&attempt.challenge, run->params), ball.seed, asked);
    if (status == WATTLE_OK && !make_attempts(run, &attempt, &ball, asked)) {
        status = WATTLE_ERR_KEY_RANGE;
    }
    wt_lanes_end(&run->lanes);
    wt_haetae_hyperball_wipe(run, &ball);
    wt_wipe(&attempt, sizeof attempt);
    return status;
}

static WT_NOINLINE wattle_status sign_from_bytes(wt_haetae_run *run, request asked) {
    const wt_haetae_params *params = run->params;
    wt_haetae_entry matrix[WT_HAETAE_MAX_ENTRIES];
    wt_haetae_shifts s[WT_HAETAE_MAX_POLYS];
    asked.key.public_key = asked.key.secret_key;
    asked.matrix = matrix;
    asked.unfinished = matrix;
    asked.s = s;
    /* A secret key begins with the public one. */
    wt_declassify(asked.key.public_key, wt_haetae_public_size(params));
    wattle_status status = WATTLE_ERR_KEY_RANGE;
    if (wt_haetae_public_in_range(params, asked.key.public_key) &&
        wt_haetae_expand_secret(s, asked.key.secret_key, params)) {
        wt_haetae_start_matrix(run, matrix, asked.key.public_key);
        status = sign_with(run, &asked);
    }
    wt_wipe(s, sizeof s);
    return status;
}

wattle_status wt_haetae_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness) {
    const wt_haetae_prepared *prepared = key->prepared;
    request asked = {.key = *key, .message = message, .randomness = randomness};
    asked.signature = signature;
    wt_haetae_run run;
    wt_haetae_begin(&run, key->scheme);
    *signature_len = run.params->signature_size;
    if (prepared == NULL) {
        return sign_from_bytes(&run, asked);
    }
    asked.matrix = prepared->matrix;
    asked.s = prepared->s;
    return sign_with(&run, &asked);
}
