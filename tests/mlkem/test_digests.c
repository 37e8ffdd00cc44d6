/* The published digests of the first record in NIST's known-answer format. */
#include "support/support.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

/* CTR_DRBG of SP 800-90A on AES-256, without a derivation function: the key, then the counter. */
enum { DRBG_SIZE = 48 };

/* The key stream from one past the counter. */
static void key_stream(const uint8_t *drbg, uint8_t *output, size_t len) {
    uint8_t skipped[16] = {0};
    int written = 0;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    memset(output, 0, len);
    assert_true(EVP_EncryptInit(cipher, EVP_aes_256_ctr(), drbg, drbg + 32) &&
                EVP_EncryptUpdate(cipher, skipped, &written, skipped, sizeof skipped) &&
                EVP_EncryptUpdate(cipher, output, &written, output, (int)len));
    EVP_CIPHER_CTX_free(cipher);
}

static void drbg_seed(uint8_t *drbg, const uint8_t *seed) {
    key_stream((const uint8_t[DRBG_SIZE]){0}, drbg, DRBG_SIZE);
    for (size_t i = 0; i < DRBG_SIZE; i++) {
        drbg[i] ^= seed[i];
    }
}

static int drbg_generate(void *drbg, uint8_t *output, size_t len) {
    uint8_t stream[64 + DRBG_SIZE];
    assert_true(len <= 64 && len % 16 == 0);
    key_stream(drbg, stream, len + DRBG_SIZE);
    memcpy(output, stream, len);
    memcpy(drbg, stream + len, DRBG_SIZE);
    return 0;
}

static void add_line(wattle_hasher *text, const char *start, const uint8_t *bytes, size_t len) {
    assert_ok(wattle_hasher_update(text, start, strlen(start)));
    for (size_t i = 0; i < len; i++) {
        char digits[3];
        (void)snprintf(digits, sizeof digits, "%02X", bytes[i]);
        assert_ok(wattle_hasher_update(text, digits, 2));
    }
    assert_ok(wattle_hasher_update(text, "\n", 1));
}

static size_t checked;

static void check_digest(record *r) {
    if (strncmp(record_text(r, "scheme"), "ML-KEM", 6) != 0) {
        return;
    }
    const wattle_scheme scheme = record_scheme(r);
    const wattle_scheme_info info = scheme_info(scheme);
    uint8_t seed[DRBG_SIZE];
    uint8_t drbg[DRBG_SIZE];
    for (size_t i = 0; i < sizeof seed; i++) {
        seed[i] = (uint8_t)i;
    }
    drbg_seed(drbg, seed);
    drbg_generate(drbg, seed, sizeof seed);
    drbg_seed(drbg, seed);

    const wattle_options options = {.random = drbg_generate, .random_state = drbg};
    uint8_t pk[1568];
    uint8_t sk[3168];
    uint8_t ct[1568];
    uint8_t ss[32];
    assert_ok(wattle_keygen_raw(pk, sizeof pk, sk, sizeof sk, scheme, &options));
    assert_ok(
        wattle_encap_raw(ct, sizeof ct, ss, sizeof ss, scheme, pk, info.public_key_size, &options));
    wattle_hasher text;
    assert_ok(wattle_hasher_begin(&text, WATTLE_SHA2_256));
    add_line(&text, "count = 0\nseed = ", seed, sizeof seed);
    add_line(&text, "pk = ", pk, info.public_key_size);
    add_line(&text, "sk = ", sk, info.secret_key_size);
    add_line(&text, "ct = ", ct, info.ciphertext_size);
    add_line(&text, "ss = ", ss, sizeof ss);
    uint8_t digest[32];
    assert_ok(wattle_hasher_finish(&text, digest, sizeof digest));
    assert_record_equal(r, "sha256", digest, sizeof digest);
    checked++;
}

static void first_records(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_digest);
    assert_int_equal(checked, 3);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_records)};
    return run_on_each_backend(tests);
}
