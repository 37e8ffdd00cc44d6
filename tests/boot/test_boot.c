/* The small verifiers against the fast ones, and their calls used wrongly. The conformance tests
 * give them the published signatures. */
#include "base/compiler.h"
#include "support/stateful.h"

#include <string.h>

typedef struct sample {
    const char *name;
    boot_begin_fn *begin;
    wattle_scheme scheme;
    uint8_t key[2592];
    size_t key_len;
    signed_note signature;
} sample;

static sample samples[] = {{.name = "HSS-SHA256-H5-W1/H5-W4", .begin = wattle_boot_begin_lms},
                           {.name = "LMS-SHAKE256_192-H5-W2", .begin = wattle_boot_begin_lms},
                           {.name = "XMSSMT-SHA2_20/4_192", .begin = wattle_boot_begin_xmss},
                           {.name = "SLH-DSA-SHA2-128f", .begin = wattle_boot_begin_slhdsa},
                           {.name = "ML-DSA-44", .begin = wattle_boot_begin_mldsa},
                           {.name = "Dilithium5", .begin = wattle_boot_begin_mldsa},
                           {.name = "Falcon-512", .begin = wattle_boot_begin_falcon},
                           {.name = "Falcon-padded-1024", .begin = wattle_boot_begin_falcon}};
static const wattle_bytes note = {NOTE, sizeof NOTE};

static int make_samples(void **state) {
    (void)state;
    for (sample *s = samples; s < samples + WT_COUNT(samples); s++) {
        memory_store store = {0};
        s->scheme = scheme_named(s->name);
        wattle_key *key = (scheme_info(s->scheme).abilities & WATTLE_IS_STATEFUL) != 0
                              ? new_key(&store, s->name)
                              : seeded_key(s->scheme, 1);
        assert_ok(try_to_sign_note(&s->signature, key));
        assert_ok(wattle_key_export(s->key, sizeof s->key, &s->key_len, key, WATTLE_KEY_PUBLIC));
        discard_key(key, &store);
    }
    return 0;
}

static wattle_status verdict_of(const sample *s, wattle_bytes message,
                                const wattle_options *options) {
    return boot_verdict(s->begin, s->scheme, (wattle_bytes){s->key, s->key_len},
                        (wattle_bytes){s->signature.bytes, s->signature.len}, message, options);
}

static void assert_refused_alike(const sample *s, const wattle_options *options) {
    const wattle_status verdict = verdict_of(s, note, options);
    assert_int_not_equal(verdict, WATTLE_OK);
    assert_int_equal(verdict, wattle_verify_raw(s->scheme, s->key, s->key_len, s->signature.bytes,
                                                s->signature.len, note.data, note.len, options));
}

static void any_change_is_refused_as_by_the_fast_verifier(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (sample *s = samples; s < samples + WT_COUNT(samples); s++) {
        assert_ok(verdict_of(s, note, NULL));
        assert_int_equal(verdict_of(s, (wattle_bytes){NOTE, 5}, NULL), WATTLE_ERR_SIGNATURE);
        for (size_t round = 0; round < 24; round++) {
            const uint64_t draw = seeded_next(&seed);
            const size_t len = round % 2 == 0 ? s->key_len : s->signature.len;
            /* The first and the last bytes are the headers, the roots and the hints. */
            const size_t at = round < 12 ? round : round < 14 ? len - 1 : (size_t)(draw % len);
            uint8_t *byte = (round % 2 == 0 ? s->key : s->signature.bytes) + at;
            *byte ^= (uint8_t)(1 << (draw >> 61));
            assert_refused_alike(s, NULL);
            *byte ^= (uint8_t)(1 << (draw >> 61));
        }
        size_t *const lengths[] = {&s->key_len, &s->signature.len};
        for (size_t i = 0; i < 2; i++) {
            const size_t whole = *lengths[i];
            *lengths[i] = whole - 1;
            assert_refused_alike(s, NULL);
            *lengths[i] = 0;
            assert_refused_alike(s, NULL);
            *lengths[i] = whole;
        }
        assert_refused_alike(s, &(wattle_options){.context = "other", .context_len = 5});
        assert_refused_alike(s, &(wattle_options){.flags = 1U << 20});
    }
}

static void a_verifier_takes_only_its_own_family(void **state) {
    (void)state;
    for (const sample *s = samples; s < samples + WT_COUNT(samples); s++) {
        for (const sample *other = samples; other < samples + WT_COUNT(samples); other++) {
            wattle_boot boot;
            assert_int_equal(other->begin(&boot, s->scheme, s->key, s->key_len, s->signature.bytes,
                                          s->signature.len, NULL),
                             other->begin == s->begin ? WATTLE_OK : WATTLE_ERR_SCHEME);
        }
    }
}

static void a_damaged_scheme_number_is_judged_as_by_the_fast_verifier(void **state) {
    (void)state;
    for (const sample *s = samples; s < samples + WT_COUNT(samples); s++) {
        const wattle_bytes key = {s->key, s->key_len};
        const wattle_bytes signature = {s->signature.bytes, s->signature.len};
        for (unsigned bit = 8; bit < 64; bit++) {
            const wattle_scheme scheme = s->scheme ^ UINT64_C(1) << bit;
            assert_int_equal(boot_verdict(s->begin, scheme, key, signature, note, NULL),
                             wattle_verify_raw(scheme, key.data, key.len, signature.data,
                                               signature.len, note.data, note.len, NULL));
        }
    }
}

static void a_digest_has_its_exact_length(void **state) {
    (void)state;
    static sample s;
    s = samples[4];
    uint8_t digest[33] = {0};
    wattle_options options = {.prehash = WATTLE_SHA2_256};
    wattle_key *key = seeded_key(s.scheme, 1);
    assert_ok(wattle_sign(s.signature.bytes, sizeof s.signature.bytes, &s.signature.len, key,
                          note.data, note.len, &options));
    wattle_key_free(key);
    assert_ok(wattle_hash(digest, 32, WATTLE_SHA2_256, note.data, note.len));
    assert_int_equal(verdict_of(&s, note, &options), WATTLE_ERR_OPTION);
    options.flags = WATTLE_MESSAGE_IS_DIGEST;
    assert_ok(verdict_of(&s, (wattle_bytes){digest, 32}, &options));
    assert_int_equal(verdict_of(&s, (wattle_bytes){digest, 31}, &options),
                     WATTLE_ERR_MESSAGE_LENGTH);
    wattle_boot boot;
    assert_ok(
        s.begin(&boot, s.scheme, s.key, s.key_len, s.signature.bytes, s.signature.len, &options));
    assert_ok(wattle_boot_update(&boot, digest, 32));
    assert_int_equal(wattle_boot_update(&boot, digest, 1), WATTLE_ERR_MESSAGE_LENGTH);
    assert_int_equal(wattle_boot_finish(&boot), WATTLE_ERR_MESSAGE_LENGTH);
}

static void no_misuse_ends_in_a_valid_verdict(void **state) {
    (void)state;
    const sample *s = samples;
    const uint8_t *signature = s->signature.bytes;
    wattle_boot boot = {{0}};
    assert_int_equal(wattle_boot_update(&boot, NOTE, 1), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_boot_finish(&boot), WATTLE_ERR_STREAM);
    assert_int_equal(wattle_boot_finish(NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(s->begin(NULL, s->scheme, s->key, s->key_len, signature, 1, NULL),
                     WATTLE_ERR_ARGUMENT);
    assert_int_equal(s->begin(&boot, s->scheme, s->key, s->key_len, NULL, 1, NULL),
                     WATTLE_ERR_ARGUMENT);
    for (int spoiled = 0; spoiled < 2; spoiled++) {
        assert_ok(
            s->begin(&boot, WATTLE_HSS, s->key, s->key_len, signature, s->signature.len, NULL));
        assert_ok(wattle_boot_update(&boot, note.data, note.len));
        const wattle_status expected = spoiled ? WATTLE_ERR_ARGUMENT : WATTLE_OK;
        assert_int_equal(wattle_boot_update(&boot, NULL, (size_t)spoiled), expected);
        assert_int_equal(wattle_boot_finish(&boot), expected);
        assert_int_not_equal(wattle_boot_finish(&boot), WATTLE_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_change_is_refused_as_by_the_fast_verifier),
        cmocka_unit_test(a_verifier_takes_only_its_own_family),
        cmocka_unit_test(a_damaged_scheme_number_is_judged_as_by_the_fast_verifier),
        cmocka_unit_test(a_digest_has_its_exact_length),
        cmocka_unit_test(no_misuse_ends_in_a_valid_verdict)};
    return cmocka_run_group_tests(tests, make_samples, NULL);
}
