#include "api/key.h"
#include "api/stateful/signer.h"
#include "base/secret.h"
#include "schemes/message.h"

#include <wattle/sign.h>

size_t wattle_signature_size(const wattle_key *key) {
    return key != NULL ? key->scheme.shape.signature_size : 0;
}

int wattle_prehash_is_weak(wattle_scheme scheme, wattle_hash_id hash) {
    wattle_scheme_info info;
    const size_t digest_size = wattle_hash_size(hash);
    if (digest_size == 0 || wattle_scheme_describe(&info, scheme) != WATTLE_OK ||
        (info.abilities & WATTLE_CAN_PREHASH) == 0) {
        return 0;
    }
    const size_t above_level_2 = info.level == 3 ? 48 : 64;
    return digest_size < (info.level <= 2 ? 32 : above_level_2);
}

wattle_status wt_permit_signing(const wt_key *key, const wt_shape *shape,
                                const wattle_options *options) {
    if (options != NULL && (options->flags & WATTLE_ALLOW_BROKEN) == 0 &&
        wattle_prehash_is_weak(key->scheme, options->prehash)) {
        return WATTLE_ERR_WEAK_HASH;
    }
    return wt_options_permit(options, shape->abilities);
}

static wattle_status sign_stateful(uint8_t *signature, size_t *signature_len,
                                   const wt_checked_key *key, const wt_message *message,
                                   const wattle_options *options) {
    wt_pending_signature pending;
    const wattle_status status = wt_signature_begin(&pending, signature, key->signer, options);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signature_update(&pending, message->body, message->body_len);
    *signature_len = key->scheme.shape.signature_size;
    return wt_signature_finish(&pending, signature, key->signer);
}

wattle_status wt_sign_message(uint8_t *signature, size_t *signature_len, const wt_checked_key *key,
                              const wt_message *message, const wattle_options *options) {
    const wt_randomness randomness = wt_options_randomness(options);
    return WT_HAS_STATEFUL && key->signer != NULL
               ? sign_stateful(signature, signature_len, key, message, options)
               : key->scheme.family->sign(signature, signature_len, &key->view, message,
                                          &randomness);
}

/* `status` is that of checking the key. */
static wattle_status sign(uint8_t *signature, size_t signature_size, size_t *signature_len,
                          wattle_status status, const wt_checked_key *key, const void *body,
                          size_t body_len, const wattle_options *options) {
    wt_message message;
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    if (signature_len == NULL) {
        status = WATTLE_ERR_ARGUMENT;
    }
    if (status == WATTLE_OK) {
        status = wt_permit_signing(&key->view, &key->scheme.shape, options);
    }
    if (status == WATTLE_OK) {
        status = wt_check_output(signature, signature_size, key->scheme.shape.signature_size);
    }
    if (status == WATTLE_OK) {
        status = wt_options_message(&message, digest, body, body_len, options,
                                    key->scheme.shape.abilities, key->view.prehash);
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = wt_sign_message(signature, signature_len, key, &message, options);
        wt_dit_restore(dit);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(signature, signature_size);
        wattle_wipe(signature_len, sizeof *signature_len);
    }
    wt_wipe(digest, sizeof digest);
    return status;
}

wattle_status wattle_sign(uint8_t *signature, size_t signature_size, size_t *signature_len,
                          const wattle_key *key, const void *message, size_t message_len,
                          const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_SIGN, WATTLE_KEY_SECRET);
    return sign(signature, signature_size, signature_len, status, &checked, message, message_len,
                options);
}

wattle_status wattle_sign_raw(uint8_t *signature, size_t signature_size, size_t *signature_len,
                              wattle_scheme scheme, const uint8_t *secret_key,
                              size_t secret_key_len, const void *message, size_t message_len,
                              const wattle_options *options) {
    wt_checked_key checked;
    const wattle_status status = wt_check_raw_key(&checked, scheme, WATTLE_CAN_SIGN,
                                                  WATTLE_KEY_SECRET, secret_key, secret_key_len);
    return sign(signature, signature_size, signature_len, status, &checked, message, message_len,
                options);
}

wattle_status wattle_compute_mu(uint8_t *mu, size_t mu_size, const wattle_key *key,
                                const void *message, size_t message_len,
                                const wattle_options *options) {
    wt_checked_key checked;
    wt_message framed;
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_MU, WATTLE_KEY_PUBLIC);
    if (status == WATTLE_OK) {
        status = wt_permit_signing(&checked.view, &checked.scheme.shape, options);
    }
    if (status == WATTLE_OK) {
        status = wt_check_output(mu, mu_size, WATTLE_MU_SIZE);
    }
    if (status == WATTLE_OK) {
        status = wt_options_message(&framed, digest, message, message_len, options,
                                    checked.scheme.shape.abilities & ~WATTLE_CAN_MU,
                                    checked.view.prehash);
    }
    if (status == WATTLE_OK) {
        checked.scheme.family->compute_mu(mu, &checked.view, &framed);
    } else {
        wattle_wipe(mu, mu_size);
    }
    wt_wipe(digest, sizeof digest);
    return status;
}
