/* The hybrid schemes through each kind of call of the library. */
#include "hybrid/schemes.h"
#include "hybrid/status.h"
#include "support/support.h"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <string.h>

enum { ROOM = 5200, SECRET_SIZE = 32, X_WING_PUBLIC = 1216, X_WING_CIPHERTEXT = 1120 };

static const char *const one_of_each_kind[] = {
    "MLDSA44-RSA2048-PSS-SHA256", "MLDSA44-Ed25519-SHA512", "MLDSA65-ECDSA-brainpoolP256r1-SHA512",
    "MLDSA87-Ed448-SHAKE256", "MLDSA87-ECDSA-P521-SHA512"};
enum { KINDS = sizeof one_of_each_kind / sizeof *one_of_each_kind };

static wattle_scheme named(const char *name) {
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, name));
    return scheme;
}

static wattle_key *generated(const char *name) {
    wattle_key *key = NULL;
    assert_ok(wattle_key_generate(&key, named(name), NULL));
    return key;
}

static void they_are_listed_only_once_added(void **state) {
    (void)state;
    wattle_scheme found = 0;
    size_t own = 0;
    while (wattle_scheme_at(own) != 0) {
        own++;
    }
    assert_int_equal(wattle_scheme_find(&found, "MLKEM768-X25519"), WATTLE_ERR_SCHEME);
    hybrid_register();
    hybrid_register();
    assert_int_equal(wattle_extend(&(wattle_extension){0}), WATTLE_ERR_ARGUMENT);
    for (size_t i = own; i < own + 19; i++) {
        const wattle_scheme_info info = scheme_info(wattle_scheme_at(i));
        assert_int_equal(info.standing, WATTLE_PRE_STANDARD);
        assert_int_equal(named(info.name), wattle_scheme_at(i));
        assert_ok(wattle_scheme_find_oid(&found, info.oid, info.oid_len));
        assert_int_equal(found, wattle_scheme_at(i));
    }
    assert_int_equal(wattle_scheme_at(own + 19), 0);
    assert_int_equal(named("xwing"), HYBRID_X_WING);
    assert_int_equal(wattle_scheme_find(&found, "Composite ML-DSA"), WATTLE_ERR_SCHEME);
    assert_non_null(strstr(wattle_status_message(HYBRID_ERR_SMALL_ORDER), "small order"));
}

static void check_stream(const wattle_key *key, const wattle_key *public_key) {
    uint8_t message[1000];
    uint8_t signature[ROOM];
    uint64_t seed = 1;
    size_t len = 0;
    seeded_fill(&seed, message, sizeof message);
    const wattle_options options = {.context = message, .context_len = WATTLE_MAX_CONTEXT_SIZE};
    wattle_stream *stream = NULL;
    wattle_stream *copy = NULL;
    assert_ok(wattle_sign_begin(&stream, key, &options));
    feed_in_pieces(stream, (wattle_bytes){message, sizeof message});
    assert_ok(wattle_stream_copy(&copy, stream));
    wattle_stream_free(stream);
    assert_ok(wattle_sign_finish(copy, signature, sizeof signature, &len));
    wattle_stream_free(copy);
    assert_ok(wattle_verify(public_key, signature, len, message, sizeof message, &options));

    assert_ok(wattle_verify_begin_unsigned(&stream, public_key, &options));
    feed_in_pieces(stream, (wattle_bytes){message, sizeof message});
    assert_ok(wattle_verify_finish_with(stream, signature, len));
    wattle_stream_free(stream);
    signature[len - 1] ^= 1;
    assert_int_equal(wattle_verify(public_key, signature, len, message, sizeof message, &options),
                     WATTLE_ERR_SIGNATURE);
    assert_int_equal(ERR_peek_error(), 0);
}

static void a_new_key_signs_streams_and_survives_its_file(void **state) {
    (void)state;
    for (size_t i = 0; i < KINDS; i++) {
        wattle_key *key = generated(one_of_each_kind[i]);
        wattle_key *read = NULL;
        wattle_key *public_key = NULL;
        char file[ROOM];
        size_t len = 0;
        assert_ok(wattle_keyfile_write(file, sizeof file, &len, key, WATTLE_FORM_SECRET,
                                       WATTLE_FORMAT_PEM));
        assert_ok(wattle_keyfile_read(&read, NULL, file, len));
        assert_true(wattle_key_equal(key, read, WATTLE_KEY_SECRET));
        assert_false(wattle_key_has(key, WATTLE_KEY_SEED));
        assert_ok(wattle_key_copy(&public_key, key, WATTLE_KEY_PUBLIC));
        assert_false(wattle_key_has(public_key, WATTLE_KEY_SECRET));
        wattle_key_free(key);
        check_stream(read, public_key);
        wattle_key_free(read);
        wattle_key_free(public_key);
    }
}

static void raw_keys_sign_and_verify(void **state) {
    (void)state;
    for (size_t i = 0; i < KINDS; i++) {
        const wattle_scheme scheme = named(one_of_each_kind[i]);
        const wattle_scheme_info info = scheme_info(scheme);
        uint8_t pk[ROOM];
        uint8_t sk[ROOM];
        uint8_t signature[ROOM];
        size_t len = 0;
        assert_ok(wattle_key_generate_raw(pk, sizeof pk, sk, sizeof sk, scheme, NULL));
        assert_ok(wattle_sign_raw(signature, sizeof signature, &len, scheme, sk,
                                  info.secret_key_size, "m", 1, NULL));
        assert_ok(
            wattle_verify_raw(scheme, pk, info.public_key_size, signature, len, "m", 1, NULL));
        assert_int_equal(
            wattle_verify_raw(scheme, pk, info.public_key_size, signature, len, "n", 1, NULL),
            WATTLE_ERR_SIGNATURE);
    }
}

static void options_that_libcrypto_cannot_honour_are_refused(void **state) {
    (void)state;
    uint64_t seed = 1;
    const wattle_options own_random = {.random = seeded_random, .random_state = &seed};
    const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};
    const wattle_options *const refused[] = {&own_random, &deterministic,
                                             &(wattle_options){.prehash = WATTLE_SHA2_512}};
    uint8_t signatures[2][ROOM] = {{0}};
    size_t len = 0;
    wattle_key *key = NULL;
    assert_int_equal(wattle_key_generate(&key, named("MLDSA44-Ed25519-SHA512"), &own_random),
                     WATTLE_ERR_OPTION);
    key = generated("MLDSA44-ECDSA-P256-SHA256");
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(wattle_sign(signatures[0], ROOM, &len, key, "m", 1, refused[i]),
                         WATTLE_ERR_OPTION);
    }
    wattle_key_free(key);
    key = generated("MLDSA44-Ed25519-SHA512");
    assert_ok(wattle_sign(signatures[0], ROOM, &len, key, "m", 1, &deterministic));
    assert_ok(wattle_sign(signatures[1], ROOM, &len, key, "m", 1, &deterministic));
    assert_memory_equal(signatures[0], signatures[1], len);
    assert_ok(wattle_sign(signatures[1], ROOM, &len, key, "m", 1, NULL));
    assert_memory_not_equal(signatures[0], signatures[1], len);
    wattle_key_free(key);
}

static void x_wing_binds_both_halves(void **state) {
    (void)state;
    wattle_key *key = generated("MLKEM768-X25519");
    uint8_t ciphertext[X_WING_CIPHERTEXT];
    uint8_t sent[SECRET_SIZE];
    uint8_t received[SECRET_SIZE];
    assert_ok(wattle_encap(ciphertext, sizeof ciphertext, sent, sizeof sent, key, NULL));
    /* X25519 ignores the last bit, but the combiner does not. */
    const size_t places[] = {0, sizeof ciphertext - 2, sizeof ciphertext - 1};
    for (size_t i = 0; i < 3; i++) {
        ciphertext[places[i]] ^= 0x80;
        assert_ok(
            wattle_decap(received, sizeof received, key, ciphertext, sizeof ciphertext, NULL));
        assert_memory_not_equal(sent, received, sizeof sent);
        ciphertext[places[i]] ^= 0x80;
    }
    assert_ok(wattle_decap(received, sizeof received, key, ciphertext, sizeof ciphertext, NULL));
    assert_memory_equal(sent, received, sizeof sent);

    uint8_t pk[X_WING_PUBLIC];
    size_t len = 0;
    assert_ok(wattle_key_export(pk, sizeof pk, &len, key, WATTLE_KEY_PUBLIC));
    memset(pk + sizeof pk - SECRET_SIZE, 0, SECRET_SIZE);
    assert_int_equal(wattle_encap_raw(ciphertext, sizeof ciphertext, sent, sizeof sent,
                                      HYBRID_X_WING, pk, sizeof pk, NULL),
                     HYBRID_ERR_SMALL_ORDER);
    assert_true(all_zero(sent, sizeof sent));
    ERR_clear_error();
    wattle_key_free(key);
}

static void a_key_keeps_the_library_that_made_it(void **state) {
    (void)state;
    OSSL_LIB_CTX *empty = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *nothing = OSSL_PROVIDER_load(empty, "null");
    wattle_key *key = generated("MLDSA44-Ed25519-SHA512");
    wattle_key *other = NULL;
    uint8_t signature[ROOM];
    size_t len = 0;
    hybrid_use_library(empty);
    assert_int_equal(wattle_key_generate(&other, HYBRID_X_WING, NULL), HYBRID_ERR_LIBCRYPTO);
    assert_ok(wattle_key_prepare(&other, key));
    assert_ok(wattle_sign(signature, sizeof signature, &len, other, "m", 1, NULL));
    hybrid_use_library(NULL);
    ERR_clear_error();
    wattle_key_free(other);
    wattle_key_free(key);
    OSSL_PROVIDER_unload(nothing);
    OSSL_LIB_CTX_free(empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_are_listed_only_once_added),
        cmocka_unit_test(a_new_key_signs_streams_and_survives_its_file),
        cmocka_unit_test(raw_keys_sign_and_verify),
        cmocka_unit_test(options_that_libcrypto_cannot_honour_are_refused),
        cmocka_unit_test(x_wing_binds_both_halves),
        cmocka_unit_test(a_key_keeps_the_library_that_made_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
