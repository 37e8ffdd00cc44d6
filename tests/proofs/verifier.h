/* What the proofs of the small verifiers share. A hash gives any output, by the contracts below. */
#ifndef TESTS_PROOFS_VERIFIER_H
#define TESTS_PROOFS_VERIFIER_H

#include "any.h"
#include "hash_contracts.h"

#include "hash/hash.c"
#include "schemes/boot.c"
#include "schemes/message.c"

typedef wattle_status begin_fn(wattle_boot *boot, wattle_scheme scheme, const uint8_t *public_key,
                               size_t public_key_len, const uint8_t *signature,
                               size_t signature_len, const wattle_options *options);

typedef struct verifier {
    begin_fn *begin;
    wattle_scheme scheme;
    const uint8_t *key;
    size_t key_len;
} verifier;

/* One piece of any length leaves the hash in any state that more pieces could. */
WT_INLINE wattle_status verify(const verifier *v, const uint8_t *signature, size_t signature_len) {
    enum { LONGEST = 1 << 30 };
    wattle_boot boot;
    const wattle_status status =
        v->begin(&boot, v->scheme, v->key, v->key_len, signature, signature_len, NULL);
    if (status != WATTLE_OK) {
        return status;
    }
    const uint8_t *message = any_bytes(LONGEST);
    if (wattle_boot_update(&boot, message, (size_t)any_between(1, LONGEST)) != WATTLE_OK) {
        return WATTLE_ERR_MESSAGE_LENGTH;
    }
    return wattle_boot_finish(&boot);
}

WT_INLINE void verify_whole(const verifier *v, const uint8_t *signature, size_t signature_len) {
    if (verify(v, signature, signature_len) == WATTLE_OK) {
        reached();
    }
}

/* Signatures of all these lengths are refused, and no byte past the shortest is touched. */
WT_INLINE void claim_refused(const verifier *v, const uint8_t *signature, size_t shortest,
                             size_t longest) {
    claim_between(verify(v, signature, (size_t)any_between((int64_t)shortest, (int64_t)longest)), 1,
                  INT32_MAX);
}

/* For a set with one length of key and one of signature. */
WT_INLINE void verify_every_length(verifier v, size_t signature_size) {
    const uint8_t *nothing = any_bytes(0);
    const uint8_t *signature = any_bytes(signature_size);
    verify_whole(&v, signature, signature_size);
    claim_refused(&v, nothing, 0, signature_size - 1);
    claim_refused(&v, nothing, signature_size + 1, INT64_MAX);
}

WT_INLINE void refuse_other_keys(verifier v, size_t signature_size) {
    const size_t key_len = v.key_len;
    v.key = any_bytes(0);
    v.key_len = (size_t)any_between(0, (int64_t)key_len - 1);
    claim_refused(&v, v.key, signature_size, signature_size);
    v.key_len = (size_t)any_between((int64_t)key_len + 1, INT64_MAX);
    claim_refused(&v, v.key, signature_size, signature_size);
}

/* Options end up in the hash, which verify() leaves in any state. So beginning is enough. */
WT_INLINE void begin_with_every_context(verifier v, size_t signature_size) {
    const uint8_t *signature = any_bytes(signature_size);
    /*@ loop unroll 514; */
    for (size_t i = 0; i < 2 * (WATTLE_MAX_CONTEXT_SIZE + 2); i++) {
        const wattle_options options = {.flags = i % 2 == 0 ? 0 : WATTLE_MESSAGE_IS_DIGEST,
                                        .prehash = i % 2 == 0 ? WATTLE_HASH_NONE
                                                              : (wattle_hash_id)any_between(1, 255),
                                        .context = any_bytes(i / 2),
                                        .context_len = i / 2};
        wattle_boot boot;
        (void)v.begin(&boot, v.scheme, v.key, v.key_len, signature, signature_size, &options);
    }
}

#endif
