/* The exchange on ML-KEM, rebuilt from docs/formats/derivations.md with the bare KEM and libcrypto.
 */
#include "exchange/session.h"

#include <openssl/evp.h>
#include <string.h>

typedef struct text {
    uint8_t bytes[4 * MAX_MESSAGE];
    size_t len;
} text;

static void append(text *to, const void *bytes, size_t len) {
    memcpy(to->bytes + to->len, bytes, len);
    to->len += len;
}

static void append_public_key(text *to, const wattle_key *key) {
    size_t len = 0;
    assert_ok(wattle_key_export(to->bytes + to->len, MAX_MESSAGE, &len, key, WATTLE_KEY_PUBLIC));
    to->len += len;
}

static void append_ciphertext(text *to, uint8_t *secret, const wattle_key *key,
                              const wattle_options *options) {
    assert_ok(wattle_encap(to->bytes + to->len, MAX_MESSAGE, secret, 32, key, options));
    to->len += scheme_info(wattle_key_scheme(key)).ciphertext_size;
}

static void assert_as_documented(wattle_scheme scheme, uint8_t number, bool mutual) {
    const party initiator = party_of(seeded_key(scheme, 1));
    const party responder = party_of(seeded_key(scheme, 2));
    uint64_t seed = 3;
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    session s = session_of(mutual ? WATTLE_AKE : WATTLE_UAKE, initiator, responder);
    s.options = &options;
    run_session(&s);

    seed = 3;
    text request = {0};
    text reply = {0};
    text input = {0};
    uint8_t for_responder[32];
    uint8_t secret[32];
    wattle_key *ephemeral = NULL;
    assert_ok(wattle_key_generate(&ephemeral, scheme, &options));
    append_public_key(&request, ephemeral);
    append_ciphertext(&request, for_responder, responder.public_key, &options);

    append(&input, "Wattle key exchange v1", 22);
    append(&input, (uint8_t[]){mutual ? 2 : 1, 0, 0, 0, 0, 0, 0, number, 1}, 9);
    append_ciphertext(&reply, secret, ephemeral, &options);
    append(&input, secret, 32);
    if (mutual) {
        append_ciphertext(&reply, secret, initiator.public_key, &options);
        append(&input, secret, 32);
    }
    append(&input, for_responder, 32);
    if (mutual) {
        append_public_key(&input, initiator.public_key);
    }
    append_public_key(&input, responder.public_key);
    append(&input, request.bytes, request.len);
    append(&input, reply.bytes, reply.len);

    EVP_MD_CTX *shake = EVP_MD_CTX_new();
    assert_true(EVP_DigestInit(shake, EVP_shake256()) &&
                EVP_DigestUpdate(shake, input.bytes, input.len) &&
                EVP_DigestFinalXOF(shake, secret, sizeof secret));
    EVP_MD_CTX_free(shake);
    assert_int_equal(s.initiator.sent_len, request.len);
    assert_memory_equal(s.initiator.sent, request.bytes, request.len);
    assert_int_equal(s.responder.sent_len, reply.len);
    assert_memory_equal(s.responder.sent, reply.bytes, reply.len);
    assert_memory_equal(s.initiator.key, secret, KEY);
    assert_memory_equal(s.responder.key, secret, KEY);
    wattle_key_free(ephemeral);
    party_free(initiator);
    party_free(responder);
}

static void both_protocols_at_each_size(void **state) {
    (void)state;
    for (int mutual = 0; mutual < 2; mutual++) {
        assert_as_documented(WATTLE_ML_KEM_512, 1, mutual);
        assert_as_documented(WATTLE_ML_KEM_768, 2, mutual);
        assert_as_documented(WATTLE_ML_KEM_1024, 3, mutual);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_protocols_at_each_size)};
    return run_on_each_backend(tests);
}
