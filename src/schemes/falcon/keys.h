/* Making, checking and preparing Falcon's keys. */
#ifndef WT_FALCON_KEYS_H
#define WT_FALCON_KEYS_H

#include "schemes/falcon/encoding.h"
#include "schemes/falcon/trapdoor.h"
#include "schemes/falcon/verify.h"

enum { WT_FALCON_KEY_DIGEST_BYTES = 64 };

/* A prepared public key is `h` alone. */
typedef struct wt_falcon_prepared {
    wt_falcon_poly h;
    uint8_t key_digest[WT_FALCON_KEY_DIGEST_BYTES];
    WT_ALIGNED uint8_t expanded[];
} wt_falcon_prepared;

wattle_status wt_falcon_make_keys(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                                  const uint8_t *seed);
wattle_status wt_falcon_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key);
size_t wt_falcon_prepared_size(wattle_scheme scheme, bool secret);
void wt_falcon_prepare(void *prepared, const wt_key *key);

/* Decodes a secret key and works out G. The trapdoor makes the remaining checks. The caller wipes
 * `secret` in any case. */
wattle_status wt_falcon_load_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                    unsigned logn);

/* Stands for the secret key when signing derives its randomness. */
void wt_falcon_digest_key(uint8_t digest[WT_FALCON_KEY_DIGEST_BYTES], const uint8_t *secret_key,
                          unsigned logn);

WT_INLINE wt_falcon_basis wt_falcon_basis_of(const wt_falcon_secret *secret, unsigned logn) {
    return (wt_falcon_basis){logn, secret->f, secret->g, secret->big_f, secret->big_g};
}

WT_INLINE wattle_status wt_falcon_status_of(wt_falcon_flaw flaw) {
    if (flaw == WT_FALCON_SOUND) {
        return WATTLE_OK;
    }
    return flaw == WT_FALCON_NOT_NTRU ? WATTLE_ERR_KEY_EQUATION : WATTLE_ERR_KEY_NORM;
}

#endif
