/* Lengths that are off by one, missing buffers, and what a refused call leaves behind. */
#include "support/support.h"

#include "base/compiler.h"

#include <string.h>

enum { ROOM = 8192 };

static const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_HAETAE_2, WATTLE_FALCON_PADDED_512,
                                        WATTLE_HAWK_512};
static const wattle_options allowed = {.flags = WATTLE_ALLOW_BROKEN};

static uint8_t public_key[ROOM];
static uint8_t secret_key[ROOM];
static uint8_t signature[ROOM];

static void assert_keygen_refused(wattle_scheme scheme, size_t public_size, size_t secret_size) {
    memset(public_key, 1, ROOM);
    memset(secret_key, 1, ROOM);
    assert_int_equal(
        wattle_key_generate_raw(public_key, public_size, secret_key, secret_size, scheme, &allowed),
        WATTLE_ERR_BUFFER);
    assert_true(all_zero(public_key, public_size) && all_zero(secret_key, secret_size));
    assert_true(public_key[public_size] == 1 && secret_key[secret_size] == 1);
}

static void assert_sign_refused(wattle_scheme scheme, size_t key_len, size_t size,
                                wattle_status status) {
    size_t len = 1;
    memset(signature, 1, ROOM);
    assert_int_equal(
        wattle_sign_raw(signature, size, &len, scheme, secret_key, key_len, "m", 1, &allowed),
        status);
    assert_true(len == 0 && all_zero(signature, size) && signature[size] == 1);
}

static void assert_import_refused(wattle_scheme scheme, wattle_key_part part, size_t len) {
    wattle_key *key = NULL;
    assert_int_equal(wattle_key_import(&key, scheme, part,
                                       part == WATTLE_KEY_PUBLIC ? public_key : secret_key, len),
                     WATTLE_ERR_KEY_LENGTH);
    assert_null(key);
}

static void lengths_off_by_one(void **state) {
    (void)state;
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        const wattle_scheme scheme = schemes[i];
        const wattle_scheme_info info = scheme_info(scheme);
        const size_t public_len = info.public_key_size;
        const size_t secret_len = info.secret_key_size;
        assert_keygen_refused(scheme, public_len - 1, secret_len);
        assert_keygen_refused(scheme, public_len, secret_len - 1);
        assert_ok(wattle_key_generate_raw(public_key, public_len, secret_key, secret_len, scheme,
                                          &allowed));
        assert_sign_refused(scheme, secret_len, info.signature_size - 1, WATTLE_ERR_BUFFER);
        for (size_t more = 0; more <= 2; more += 2) {
            assert_sign_refused(scheme, secret_len - 1 + more, info.signature_size,
                                WATTLE_ERR_KEY_LENGTH);
            assert_int_equal(wattle_verify_raw(scheme, public_key, public_len - 1 + more, signature,
                                               info.signature_size, "m", 1, NULL),
                             WATTLE_ERR_KEY_LENGTH);
            assert_import_refused(scheme, WATTLE_KEY_PUBLIC, public_len - 1 + more);
            assert_import_refused(scheme, WATTLE_KEY_SECRET, secret_len - 1 + more);
            assert_import_refused(scheme, WATTLE_KEY_SEED, info.seed_size - 1 + more);
        }
    }
}

static void missing_buffers(void **state) {
    (void)state;
    const wattle_scheme scheme = WATTLE_ML_DSA_44;
    wattle_key *key = seeded_key(scheme, 1);
    wattle_key *other = NULL;
    wattle_stream *stream = NULL;
    wattle_status verdict = WATTLE_OK;
    size_t len = 0;
    const wattle_batch_item two_keys = {.key = key, .public_key = public_key};
    const wattle_status statuses[] = {
        wattle_sign(NULL, ROOM, &len, key, "m", 1, NULL),
        wattle_sign(signature, ROOM, NULL, key, "m", 1, NULL),
        wattle_sign(signature, ROOM, &len, key, NULL, 1, NULL),
        wattle_sign_raw(signature, ROOM, &len, scheme, NULL, 2560, "m", 1, NULL),
        wattle_verify(key, NULL, 2420, "m", 1, NULL),
        wattle_verify(key, signature, 2420, NULL, 1, NULL),
        wattle_verify_raw(scheme, NULL, 1312, signature, 2420, "m", 1, NULL),
        wattle_verify_begin(&stream, key, NULL, 2420, NULL),
        wattle_verify_batch(&verdict, NULL, 1),
        wattle_verify_batch(&verdict, &two_keys, 1),
        wattle_key_import(&other, scheme, WATTLE_KEY_SEED, NULL, 32),
        wattle_key_export(NULL, ROOM, &len, key, WATTLE_KEY_SEED)};
    for (size_t i = 0; i < WT_COUNT(statuses); i++) {
        assert_int_equal(statuses[i], WATTLE_ERR_ARGUMENT);
    }
    wattle_key_free(key);
}

static void a_refused_key_leaves_the_callers_memory_clean(void **state) {
    (void)state;
    const wattle_scheme scheme = WATTLE_ML_DSA_44;
    wattle_key *key = seeded_key(scheme, 1);
    size_t len = 0;
    assert_ok(wattle_key_export(secret_key, ROOM, &len, key, WATTLE_KEY_SECRET));
    wattle_key_free(key);
    secret_key[0] ^= 1;
    const size_t size = wattle_key_memory_size(scheme, WATTLE_KEY_SECRET);
    uint8_t *memory = test_calloc(1, size);
    assert_int_not_equal(
        wattle_key_import_in(&key, memory, size, scheme, WATTLE_KEY_SECRET, secret_key, len),
        WATTLE_OK);
    assert_true(key == NULL && all_zero(memory, size));
    test_free(memory);
}

static void a_broken_scheme_signs_only_when_allowed(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_HAWK_512, 1);
    const wattle_options *const refused[] = {NULL, &(wattle_options){0}};
    for (size_t i = 0; i < WT_COUNT(refused); i++) {
        wattle_stream *stream = NULL;
        size_t len = 0;
        assert_int_equal(wattle_sign(signature, ROOM, &len, key, "m", 1, refused[i]),
                         WATTLE_ERR_BROKEN);
        assert_int_equal(wattle_sign_begin(&stream, key, refused[i]), WATTLE_ERR_BROKEN);
    }
    wattle_key_free(key);
}

static void a_digest_in_pieces_has_its_exact_length(void **state) {
    (void)state;
    const wattle_options options = {.flags = WATTLE_MESSAGE_IS_DIGEST, .prehash = WATTLE_SHA2_512};
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    const uint8_t digest[65] = {1};
    size_t len = 0;
    assert_ok(wattle_sign(signature, ROOM, &len, key, digest, 64, &options));
    const wattle_status verdicts[] = {WATTLE_ERR_MESSAGE_LENGTH, WATTLE_OK, WATTLE_ERR_STREAM};
    for (size_t total = 63; total <= 65; total++) {
        wattle_stream *stream = NULL;
        assert_ok(wattle_verify_begin(&stream, key, signature, len, &options));
        assert_ok(wattle_stream_update(stream, digest, 40));
        assert_int_equal(wattle_stream_update(stream, digest + 40, total - 40),
                         total <= 64 ? WATTLE_OK : WATTLE_ERR_MESSAGE_LENGTH);
        assert_int_equal(wattle_verify_finish(stream), verdicts[total - 63]);
        wattle_stream_free(stream);
    }
    wattle_key_free(key);
}

static void assert_needs_digest(wattle_scheme scheme, size_t least) {
    wattle_key *key = seeded_key(scheme, 1);
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        const bool weak = wattle_hash_size(hash) < least;
        const wattle_options plain = {.prehash = hash};
        const wattle_options weak_allowed = {.prehash = hash, .flags = WATTLE_ALLOW_BROKEN};
        wattle_stream *stream = NULL;
        size_t len = 0;
        assert_int_equal(wattle_prehash_is_weak(scheme, hash), weak);
        assert_int_equal(wattle_sign_begin(&stream, key, &plain),
                         weak ? WATTLE_ERR_WEAK_HASH : WATTLE_OK);
        wattle_stream_free(stream);
        if (weak && (scheme_info(scheme).abilities & WATTLE_CAN_MU) != 0) {
            assert_int_equal(wattle_compute_mu(signature, sizeof signature, key, "m", 1, &plain),
                             WATTLE_ERR_WEAK_HASH);
            assert_int_equal(wattle_sign(signature, sizeof signature, &len, key, "m", 1, &plain),
                             WATTLE_ERR_WEAK_HASH);
            assert_ok(wattle_sign(signature, sizeof signature, &len, key, "m", 1, &weak_allowed));
            assert_ok(wattle_verify(key, signature, len, "m", 1, &plain));
        }
    }
    wattle_key_free(key);
}

static void a_weak_prehash_signs_only_if_allowed(void **state) {
    (void)state;
    assert_needs_digest(WATTLE_ML_DSA_44, 32);
    assert_needs_digest(WATTLE_ML_DSA_65, 48);
    assert_needs_digest(WATTLE_ML_DSA_87, 64);
    assert_needs_digest(WATTLE_SLH_DSA_SHA2_128F, 32);
    assert_needs_digest(WATTLE_SLH_DSA_SHAKE_192F, 48);
    assert_needs_digest(WATTLE_SLH_DSA_SHA2_256F, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weak_prehash_signs_only_if_allowed),
        cmocka_unit_test(lengths_off_by_one),
        cmocka_unit_test(missing_buffers),
        cmocka_unit_test(a_refused_key_leaves_the_callers_memory_clean),
        cmocka_unit_test(a_broken_scheme_signs_only_when_allowed),
        cmocka_unit_test(a_digest_in_pieces_has_its_exact_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
