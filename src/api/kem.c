#include "api/key.h"
#include "base/secret.h"
#include "schemes/message.h"

#include <wattle/kem.h>

/* A larger buffer would invite the caller to use its unwritten end as key material. */
static wattle_status check_secret_buffer(const uint8_t *buffer, size_t len, const wt_shape *shape) {
    return len > shape->shared_secret_size
               ? WATTLE_ERR_ARGUMENT
               : wt_check_output(buffer, len, shape->shared_secret_size);
}

/* In both, `status` is that of checking the key. */
static wattle_status encap(uint8_t *ciphertext, size_t ciphertext_size, uint8_t *shared_secret,
                           size_t shared_secret_len, wattle_status status,
                           const wt_checked_key *key, const wattle_options *options) {
    const wt_shape *shape = &key->scheme.shape;
    if (status == WATTLE_OK) {
        status = wt_check_output(ciphertext, ciphertext_size, shape->ciphertext_size);
    }
    if (status == WATTLE_OK) {
        status = check_secret_buffer(shared_secret, shared_secret_len, shape);
    }
    if (status == WATTLE_OK) {
        status = wt_options_check(options, 0);
    }
    if (status == WATTLE_OK) {
        const wt_randomness randomness = wt_options_randomness(options);
        const bool dit = wt_dit_set();
        status = key->scheme.family->encap(ciphertext, shared_secret, &key->view, &randomness);
        wt_dit_restore(dit);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(ciphertext, ciphertext_size);
        wattle_wipe(shared_secret, shared_secret_len);
    }
    return status;
}

static wattle_status decap(uint8_t *shared_secret, size_t shared_secret_len, wattle_status status,
                           const wt_checked_key *key, const uint8_t *ciphertext,
                           size_t ciphertext_len, const wattle_options *options) {
    const wt_shape *shape = &key->scheme.shape;
    if (status == WATTLE_OK) {
        status = check_secret_buffer(shared_secret, shared_secret_len, shape);
    }
    if (status == WATTLE_OK && ciphertext_len != shape->ciphertext_size) {
        status = WATTLE_ERR_CIPHERTEXT_LENGTH;
    }
    if (status == WATTLE_OK) {
        status = ciphertext != NULL ? wt_options_check(options, 0) : WATTLE_ERR_ARGUMENT;
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = key->scheme.family->decap(shared_secret, &key->view, ciphertext);
        wt_dit_restore(dit);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(shared_secret, shared_secret_len);
    }
    return status;
}

wattle_status wattle_encap(uint8_t *ciphertext, size_t ciphertext_size, uint8_t *shared_secret,
                           size_t shared_secret_len, const wattle_key *key,
                           const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_ENCAP, WATTLE_KEY_PUBLIC);
    return encap(ciphertext, ciphertext_size, shared_secret, shared_secret_len, status, &checked,
                 options);
}

wattle_status wattle_encap_raw(uint8_t *ciphertext, size_t ciphertext_size, uint8_t *shared_secret,
                               size_t shared_secret_len, wattle_scheme scheme,
                               const uint8_t *public_key, size_t public_key_len,
                               const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_raw_key(&checked, scheme, WATTLE_CAN_ENCAP,
                                                  WATTLE_KEY_PUBLIC, public_key, public_key_len);
    return encap(ciphertext, ciphertext_size, shared_secret, shared_secret_len, status, &checked,
                 options);
}

wattle_status wattle_decap(uint8_t *shared_secret, size_t shared_secret_len, const wattle_key *key,
                           const uint8_t *ciphertext, size_t ciphertext_len,
                           const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_ENCAP, WATTLE_KEY_SECRET);
    return decap(shared_secret, shared_secret_len, status, &checked, ciphertext, ciphertext_len,
                 options);
}

wattle_status wattle_decap_raw(uint8_t *shared_secret, size_t shared_secret_len,
                               wattle_scheme scheme, const uint8_t *secret_key,
                               size_t secret_key_len, const uint8_t *ciphertext,
                               size_t ciphertext_len, const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_raw_key(&checked, scheme, WATTLE_CAN_ENCAP,
                                                  WATTLE_KEY_SECRET, secret_key, secret_key_len);
    return decap(shared_secret, shared_secret_len, status, &checked, ciphertext, ciphertext_len,
                 options);
}
