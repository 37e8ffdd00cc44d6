#include "schemes/falcon/keys.h"

#include "base/secret.h"
#include "schemes/falcon/keygen.h"
#include "schemes/falcon/modq.h"

wattle_status wt_falcon_load_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                    unsigned logn) {
    const wattle_status status = wt_falcon_decode_secret(secret, secret_key, logn);
    if (status != WATTLE_OK) {
        return status;
    }
    return wt_falcon_complete_basis(secret->big_g, secret->f, secret->g, secret->big_f, logn)
               ? WATTLE_OK
               : WATTLE_ERR_KEY_EQUATION;
}

void wt_falcon_digest_key(uint8_t digest[WT_FALCON_KEY_DIGEST_BYTES], const uint8_t *secret_key,
                          unsigned logn) {
    wt_sponge_hash(digest, WT_FALCON_KEY_DIGEST_BYTES, WT_SHAKE256, secret_key,
                   wt_falcon_secret_size(logn));
}

wattle_status wt_falcon_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key) {
    const unsigned logn = wt_falcon_params_of(scheme)->logn;
    wt_falcon_secret secret;
    wattle_status status = wt_falcon_load_secret(&secret, secret_key, logn);
    if (status == WATTLE_OK) {
        const wt_falcon_basis basis = wt_falcon_basis_of(&secret, logn);
        status = wt_falcon_status_of(wt_falcon_check_basis(&basis));
    }
    if (status == WATTLE_OK) {
        wt_falcon_poly h;
        wt_falcon_public_poly(h.c, secret.f, secret.g, logn);
        wt_falcon_encode_public(public_key, h.c, logn);
    }
    wt_wipe(&secret, sizeof secret);
    return status;
}

static WT_NOINLINE void derive_secret(uint8_t *secret_key, const uint8_t *seed, unsigned logn) {
    wt_falcon_secret secret;
    wt_falcon_derive_basis(secret.f, secret.g, secret.big_f, secret.big_g, seed, logn);
    wt_falcon_encode_secret(secret_key, &secret, logn);
    wt_wipe(&secret, sizeof secret);
}

/* The new key goes through import's checks, so none is ever handed out that would not load. */
wattle_status wt_falcon_make_keys(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                                  const uint8_t *seed) {
    derive_secret(secret_key, seed, wt_falcon_params_of(scheme)->logn);
    return wt_falcon_check_secret(public_key, scheme, secret_key);
}

size_t wt_falcon_prepared_size(wattle_scheme scheme, bool secret) {
    return secret ? sizeof(wt_falcon_prepared) +
                        wt_falcon_expanded_size(wt_falcon_params_of(scheme)->logn)
                  : sizeof(wt_falcon_poly);
}

/* The key has passed the checks that these calls repeat. */
void wt_falcon_prepare(void *prepared, const wt_key *key) {
    const unsigned logn = wt_falcon_params_of(key->scheme)->logn;
    (void)wt_falcon_expand_public(prepared, key->public_key, logn);
    if (key->secret_key == NULL) {
        return;
    }
    wt_falcon_prepared *signer = prepared;
    wt_falcon_secret secret;
    (void)wt_falcon_load_secret(&secret, key->secret_key, logn);
    const wt_falcon_basis basis = wt_falcon_basis_of(&secret, logn);
    (void)wt_falcon_expand(signer->expanded, &basis);
    wt_falcon_digest_key(signer->key_digest, key->secret_key, logn);
    wt_wipe(&secret, sizeof secret);
}
