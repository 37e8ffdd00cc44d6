/* The public LMS and HSS records. */
#include "support/stateful.h"

#include "base/bytes.h"

#include <stdio.h>
#include <string.h>

/* From the standards' names, such as LMS_SHAKE_M24_H5 and LMOTS_SHAKE_N24_W2. */
static wattle_scheme scheme_of(const record *r) {
    const char *tree = record_text(r, "lms");
    char name[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(name, sizeof name, "LMS-%s%s%s%s",
                   strstr(tree, "SHAKE") != NULL ? "SHAKE256" : "SHA256",
                   strstr(tree, "M24") != NULL ? "_192" : "", strrchr(tree, '_'),
                   strrchr(record_text(r, "ots"), '_'));
    return scheme_named(name);
}

static wattle_bytes prefixed(uint8_t *buffer, uint32_t prefix, wattle_bytes bare) {
    wt_store_be32(buffer, prefix);
    memcpy(buffer + 4, bare.data, bare.len);
    return (wattle_bytes){buffer, bare.len + 4};
}

static void verify_in_both_forms(record *r) {
    assert_record_verdict(r, scheme_of(r));
    static signed_note signature;
    uint8_t public_key[64];
    assert_verdict(record_is(r, "result", "valid") ? WATTLE_OK : WATTLE_ERR_SIGNATURE, WATTLE_HSS,
                   prefixed(public_key, 1, record_bytes(r, "pk")),
                   prefixed(signature.bytes, 0, record_bytes(r, "sig")), record_bytes(r, "msg"));
}

static void verify_hss(record *r) {
    assert_record_verdict(r, WATTLE_HSS);
}

static void every_signature_gets_its_verdict(void **state) {
    (void)state;
    assert_int_equal(for_each_record("lms/sigver.txt", verify_in_both_forms), 166);
    assert_int_equal(for_each_record("lms/hss-sigver.txt", verify_hss), 16);
}

/* The key of the current record of keygen.txt. */
static memory_store store;
static uint8_t public_key[64];
static size_t public_key_len;
static size_t signatures_reproduced;

/* The RFCs' examples derive C as Wattle does before it mixes in fresh bytes. If the record's lowest
 * level is this key's, zeros for those must give the same signature. */
static void sign_again(record *r) {
    const wattle_bytes record_key = record_bytes(r, "pk");
    const wattle_bytes signature = record_bytes(r, "sig");
    wattle_key *key = open_key(&store);
    const size_t size = wattle_signature_size(key);
    if (signature.len > size) {
        const uint8_t *bare = (const uint8_t *)signature.data + signature.len - size;
        const bool has_levels = signature.len > size + public_key_len;
        const uint8_t *signer =
            has_levels ? bare - public_key_len : (const uint8_t *)record_key.data + 4;
        if ((has_levels || record_key.len == public_key_len + 4) &&
            memcmp(signer, public_key, public_key_len) == 0) {
            static signed_note made;
            const wattle_bytes message = record_bytes(r, "msg");
            store.next = wattle_count_of(wt_load_be32(bare));
            assert_ok(wattle_sign(made.bytes, size, &made.len, key, message.data, message.len,
                                  &(wattle_options){.random = zero_random}));
            assert_memory_equal(made.bytes, bare, size);
            signatures_reproduced++;
        }
    }
    wattle_key_free(key);
}

static wattle_key *key_from_seed(record *r, wattle_scheme scheme) {
    const wattle_bytes secret = record_bytes(r, "seed");
    uint8_t seed[48];
    memcpy(seed, secret.data, secret.len);
    memcpy(seed + secret.len, record_bytes(r, "i").data, 16);
    wattle_key *key = NULL;
    store = (memory_store){0};
    assert_ok(memory_store_create(&key, &store, scheme, (wattle_bytes){seed, secret.len + 16}, 0));
    return key;
}

static void regenerate(record *r) {
    wattle_key *key = key_from_seed(r, scheme_of(r));
    assert_ok(
        wattle_key_export(public_key, sizeof public_key, &public_key_len, key, WATTLE_KEY_PUBLIC));
    assert_record_equal(r, "pk", public_key, public_key_len);
    if (strncmp(record_text(r, "id"), "RFC", 3) == 0) {
        for_each_record("lms/hss-sigver.txt", sign_again);
    }
    discard_key(key, &store);
}

static void keys_and_the_rfcs_signatures_are_reproduced(void **state) {
    (void)state;
    signatures_reproduced = 0;
    assert_int_equal(for_each_record("lms/keygen.txt", regenerate), 12);
    assert_int_equal(signatures_reproduced, 5);
}

static wattle_key *two_levels;

static void make_two_levels(record *r) {
    if (record_is(r, "id", "RFC8554-2-top")) {
        two_levels = key_from_seed(r, scheme_named("HSS-SHA256-H10-W4/H5-W8"));
    }
}

static void sign_with_two_levels(record *r) {
    if (record_is(r, "id", "RFC8554-2")) {
        static signed_note made;
        const wattle_bytes message = record_bytes(r, "msg");
        store.next = wattle_count_of(3 * 32 + 4);
        assert_ok(wattle_sign(made.bytes, sizeof made.bytes, &made.len, two_levels, message.data,
                              message.len, &(wattle_options){.random = zero_random}));
        assert_record_equal(r, "sig", made.bytes, made.len);
    }
}

/* So the derivation of lower trees, and of C above them, is that of the RFC's example. */
static void both_levels_of_rfc_8554_follow_from_the_top_seed(void **state) {
    (void)state;
    for_each_record("lms/keygen.txt", make_two_levels);
    for_each_record("lms/hss-sigver.txt", sign_with_two_levels);
    assert_int_equal(store.reservations, 1);
    discard_key(two_levels, &store);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_signature_gets_its_verdict),
        cmocka_unit_test(keys_and_the_rfcs_signatures_are_reproduced),
        cmocka_unit_test(both_levels_of_rfc_8554_follow_from_the_top_seed),
    };
    return run_on_each_backend(tests);
}
