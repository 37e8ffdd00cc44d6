/* Checking one conformance record of SLH-DSA. */
#ifndef TESTS_SLHDSA_RECORDS_H
#define TESTS_SLHDSA_RECORDS_H

#include "schemes/slhdsa/slhdsa.h"
#include "slhdsa/fixtures.h"

static inline wattle_options record_options(record *r) {
    const wattle_bytes context = record_bytes(r, "ctx");
    wattle_options options = {.context = context.data, .context_len = context.len};
    if (record_is(r, "mode", "prehash")) {
        assert_ok(wattle_hash_find(&options.prehash, record_text(r, "hash")));
    }
    return options;
}

static inline void check_signing_record(record *r) {
    static uint8_t signature[LARGEST_SIGNATURE];
    const wattle_scheme scheme = record_scheme(r);
    const wattle_bytes secret = record_bytes(r, "sk");
    const wattle_bytes message = record_bytes(r, "msg");
    const bool deterministic = record_is(r, "variant", "deterministic");
    wattle_bytes hedge = deterministic ? (wattle_bytes){NULL, 0} : record_bytes(r, "rnd");
    size_t len = describe(scheme).signature_size;
    if (record_is(r, "mode", "internal")) {
        assert_ok(
            wt_slh_sign_internal(signature, &(wt_key){.scheme = scheme, .secret_key = secret.data},
                                 &(wt_slh_message){.body = message.data, .body_len = message.len},
                                 &(wt_randomness){deterministic, fixed_random, &hedge}));
    } else {
        wattle_options options = record_options(r);
        /* NIST pairs every set with every pre-hash, weak ones too. */
        options.flags = WATTLE_ALLOW_BROKEN;
        if (deterministic) {
            options.flags |= WATTLE_DETERMINISTIC;
        } else {
            options.random = fixed_random;
            options.random_state = &hedge;
        }
        assert_ok(wattle_sign_raw(signature, sizeof signature, &len, scheme, secret.data,
                                  secret.len, message.data, message.len, &options));
    }
    uint8_t digest[32];
    assert_int_equal(hedge.len, 0);
    assert_int_equal(len, strtoul(record_text(r, "sig_len"), NULL, 10));
    assert_ok(wattle_hash(digest, sizeof digest, WATTLE_SHA2_256, signature, len));
    assert_record_equal(r, "sig_sha256", digest, sizeof digest);
}

#endif
