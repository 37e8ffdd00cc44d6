/* Algorithm 7. Attempts are made in waves and judged in their order, so the signature is the
 * standard's. While one wave's commitments are hashed, the spare lanes expand the next masks. */
#include "base/secret.h"
#include "schemes/mldsa/attempt.h"
#include "schemes/mldsa/dsa.h"
#include "schemes/mldsa/mu.h"
#include "schemes/mldsa/prepared.h"
#include "schemes/mldsa/seeds.h"

enum { MAX_WAVE = 2, MAX_MASK_BYTES = WT_MLDSA_MAX_L * 32 * 20 };

typedef struct work {
    wt_mldsa_attempt attempts[MAX_WAVE];
    wt_mldsa_scratch scratch;
    WT_ALIGNED uint8_t masks[2 * MAX_WAVE * MAX_MASK_BYTES]; /* for this wave and the next */
    uint8_t mu[WT_MLDSA_HASH];
    uint8_t mask_seed[WT_MLDSA_HASH];
} work;

static size_t mask_size(const wt_mldsa_params *params) {
    return (size_t)params->l * 32 * params->z_bits;
}

static void wipe_work(const wt_mldsa_run *run, work *secrets) {
    const wt_mldsa_params *params = run->params;
    for (size_t i = 0; i < run->kernels->attempts; i++) {
        wt_wipe(&secrets->attempts[i],
                offsetof(wt_mldsa_attempt, w0) + params->k * sizeof(wt_mldsa_poly));
    }
    wt_wipe(&secrets->scratch,
            offsetof(wt_mldsa_scratch, vector) + params->l * sizeof(wt_mldsa_poly));
    wt_wipe(secrets->masks, (size_t)2 * run->kernels->attempts * mask_size(params));
    wt_wipe(secrets->mask_seed, sizeof secrets->mask_seed);
}

/* mu, and rho'' = H(K || rnd || mu). */
static wattle_status derive_seeds(wt_mldsa_run *run, work *secrets, const uint8_t *secret_key,
                                  const wt_message *message, const wt_randomness *randomness) {
    uint8_t input[2 * WT_MLDSA_SEED + WT_MLDSA_HASH];
    size_t len = 0;
    const wattle_status status = wt_mldsa_hedge(input, &len, run->params, secret_key, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t *mu = input + len;
    wt_mldsa_mu_job hash;
    wt_copy(hash.head, secret_key + WT_MLDSA_TR_OFFSET, run->params->tr_size);
    wt_mldsa_start_mu(run, &hash, mu, message);
    wt_lanes_wait(&run->lanes, &hash.job);
    wt_copy(secrets->mu, mu, WT_MLDSA_HASH);
    wt_lanes_hash(&run->lanes, &hash.job, wt_sink_bytes(secrets->mask_seed, WT_MLDSA_HASH),
                  WT_SHAKE256, input, len + WT_MLDSA_HASH);
    wt_lanes_wait(&run->lanes, &hash.job);
    wt_wipe(&hash.job, sizeof hash.job);
    wt_wipe(input, sizeof input);
    return WATTLE_OK;
}

/* Algorithm 34, for the wave that begins with attempt number `first`. */
static void start_masks(wt_mldsa_run *run, wt_fan *fan, uint8_t *masks, const uint8_t *seed,
                        unsigned first) {
    const unsigned l = run->params->l;
    const size_t each = (size_t)32 * run->params->z_bits;
    *fan = wt_mldsa_secret_fan(seed, first * l, run->kernels->attempts * l,
                               wt_sink_bytes(masks, each), each);
    wt_lanes_add_fan(&run->lanes, fan);
}

static bool make_attempts(wt_mldsa_run *run, wt_fan *fan, uint8_t *signature, work *secrets,
                          const wt_mldsa_signer *signer) {
    const unsigned wave = run->kernels->attempts;
    const size_t size = mask_size(run->params);
    uint8_t *masks = secrets->masks;
    uint8_t *next_masks = masks + wave * size;
    start_masks(run, fan, masks, secrets->mask_seed, 0);
    for (unsigned first = 0; first < WT_MLDSA_MAX_ATTEMPTS; first += wave) {
        wt_lanes_wait_fan(&run->lanes, fan);
        start_masks(run, fan, next_masks, secrets->mask_seed, first + wave);
        for (size_t i = 0; i < wave; i++) {
            secrets->attempts[i].mask = masks + i * size;
            wt_mldsa_commit(run, &secrets->attempts[i], &secrets->scratch, signer);
        }
        wt_mldsa_challenge_all(run, secrets->attempts, wave, secrets->mu);
        for (size_t i = 0; i < wave; i++) {
            const wt_mldsa_trial trial = wt_mldsa_trial_of(run, &secrets->attempts[i]);
            if (wt_mldsa_respond(signature, &trial, &secrets->scratch, signer)) {
                return true;
            }
        }
        uint8_t *used = masks;
        masks = next_masks;
        next_masks = used;
    }
    return false;
}

typedef struct request {
    uint8_t *signature;
    const uint8_t *secret_key;
    const wt_message *message;
    const wt_randomness *randomness;
} request;

static WT_NOINLINE wattle_status sign_with(wt_mldsa_run *run, const wt_mldsa_signer *signer,
                                           const request *asked) {
    work secrets;
    wt_fan masks;
    wattle_status status =
        derive_seeds(run, &secrets, asked->secret_key, asked->message, asked->randomness);
    if (status == WATTLE_OK && !make_attempts(run, &masks, asked->signature, &secrets, signer)) {
        status = WATTLE_ERR_KEY_PAIR;
    }
    wt_lanes_end(&run->lanes);
    wipe_work(run, &secrets);
    return status;
}

static wattle_status sign_from_bytes(wt_mldsa_run *run, wt_mldsa_poly *matrix,
                                     const void *context) {
    const request *asked = context;
    wt_mldsa_small s[WT_MLDSA_MAX_L + WT_MLDSA_MAX_K];
    wattle_status status = WATTLE_ERR_KEY_RANGE;
    if (wt_mldsa_expand_s(run, s, asked->secret_key)) {
        /* rho is part of the public key. */
        wt_declassify(asked->secret_key, WT_MLDSA_SEED);
        for (unsigned i = 0; i < run->params->k; i++) {
            wt_mldsa_start_row(run, matrix, asked->secret_key, i);
        }
        status =
            sign_with(run, &(wt_mldsa_signer){matrix, true, s, NULL, asked->secret_key}, asked);
    }
    wt_wipe(s, (run->params->l + run->params->k) * sizeof s[0]);
    return status;
}

wattle_status wt_mldsa_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                            const wt_message *message, const wt_randomness *randomness) {
    const wt_mldsa_prepared *prepared = key->prepared;
    const request asked = {signature, key->secret_key, message, randomness};
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    *signature_len = wt_mldsa_signature_size(run.params);
    if (prepared == NULL) {
        return wt_mldsa_with_matrix(&run, sign_from_bytes, &asked);
    }
    return sign_with(
        &run, &(wt_mldsa_signer){prepared->matrix, false, prepared->s, prepared->t0, NULL}, &asked);
}
