#include "schemes/falcon/sign.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/falcon/keys.h"
#include "schemes/falcon/point.h"

/* salt || secret = SHAKE256(key digest || random bytes || padded). The secret key keeps a weak
 * source from being predicted. The two forms get different salts, since a sample that one of them
 * publishes may be too long for the other, which would then publish a second. */
wattle_status wt_falcon_sign_begin(wt_falcon_draft *draft, const wt_key *key,
                                   const wt_randomness *randomness) {
    const wt_falcon_params *params = wt_falcon_params_of(key->scheme);
    const wt_falcon_prepared *prepared = key->prepared;
    uint8_t input[WT_FALCON_KEY_DIGEST_BYTES + WT_FALCON_RANDOM_BYTES + 1];
    const wattle_status status =
        wt_random_bytes(input + WT_FALCON_KEY_DIGEST_BYTES, WT_FALCON_RANDOM_BYTES, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    if (prepared != NULL) {
        wt_copy(input, prepared->key_digest, WT_FALCON_KEY_DIGEST_BYTES);
    } else {
        wt_falcon_digest_key(input, key->secret_key, params->logn);
    }
    input[sizeof input - 1] = params->padded;
    wt_sponge_hash(draft->bytes, WT_FALCON_SALT_BYTES + WT_FALCON_SECRET_BYTES, WT_SHAKE256, input,
                   sizeof input);
    wt_wipe(input, sizeof input);
    /* The salt is part of the signature. */
    wt_declassify(draft->bytes, WT_FALCON_SALT_BYTES);
    wt_falcon_point_begin(&draft->sponge, draft->bytes);
    return WATTLE_OK;
}

static void seed_sampler(wt_falcon_sampler *sampler, wt_falcon_draft *draft,
                         const wt_falcon_point *point) {
    uint8_t *seed = draft->bytes + WT_FALCON_SALT_BYTES;
    for (size_t i = 0; i < WT_FALCON_NAMING_COEFFICIENTS; i++) {
        wt_store_le(seed + WT_FALCON_SECRET_BYTES + 2 * i, point->c[i], 2);
    }
    wt_falcon_sampler_begin(sampler, seed, WT_FALCON_SAMPLER_SEED_BYTES);
}

static WT_NOINLINE wattle_status sample_raw(int16_t *s2, wt_falcon_sampler *sampler,
                                            const uint8_t *secret_key, const wt_falcon_point *point,
                                            unsigned logn) {
    wt_falcon_secret secret;
    wattle_status status = wt_falcon_load_secret(&secret, secret_key, logn);
    if (status == WATTLE_OK) {
        const wt_falcon_basis basis = wt_falcon_basis_of(&secret, logn);
        status = wt_falcon_status_of(wt_falcon_expand_and_sample(s2, sampler, &basis, point->c));
    }
    wt_wipe(&secret, sizeof secret);
    return status;
}

wattle_status wt_falcon_sign_finish(wt_falcon_draft *draft, uint8_t *signature,
                                    size_t *signature_len, const wt_key *key) {
    const wt_falcon_params *params = wt_falcon_params_of(key->scheme);
    const wt_falcon_prepared *prepared = key->prepared;
    const unsigned logn = params->logn;
    wt_falcon_point point;
    wt_falcon_sampler sampler;
    wt_falcon_poly s2;
    wattle_status status = WATTLE_OK;
    wt_falcon_point_finish(point.c, &draft->sponge, logn);
    seed_sampler(&sampler, draft, &point);
    do {
        if (prepared != NULL) {
            wt_falcon_sample(s2.c, &sampler, logn, prepared->expanded, point.c);
        } else {
            status = sample_raw(s2.c, &sampler, key->secret_key, &point, logn);
        }
    } while (status == WATTLE_OK && !wt_falcon_s2_fits(params, s2.c));
    if (status == WATTLE_OK) {
        /* This one is the signature, and has replaced any that was not. */
        wt_declassify(s2.c, sizeof *s2.c << logn);
        *signature_len = wt_falcon_encode_signature_var(signature, params, draft->bytes, s2.c);
    }
    wt_wipe(&sampler, sizeof sampler);
    wt_wipe(draft, sizeof *draft);
    return status;
}

wattle_status wt_falcon_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness) {
    WT_ALIGNED wt_falcon_draft draft;
    const wattle_status status = wt_falcon_sign_begin(&draft, key, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_sponge_absorb(&draft.sponge, message->body, message->body_len);
    return wt_falcon_sign_finish(&draft, signature, signature_len, key);
}
