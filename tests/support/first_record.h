/* NIST's known-answer files, or their record 0: the generator and the text. Link with libcrypto. */
#ifndef TESTS_SUPPORT_FIRST_RECORD_H
#define TESTS_SUPPORT_FIRST_RECORD_H

#include "support/support.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

/* CTR_DRBG of SP 800-90A on AES-256, without a derivation function: the key, then the counter. */
enum { DRBG_SIZE = 48, DRBG_MAX_DRAW = 4096 };

/* The key stream from one past the counter. */
static inline void key_stream(const uint8_t *drbg, uint8_t *output, size_t len) {
    uint8_t skipped[16] = {0};
    int written = 0;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    memset(output, 0, len);
    assert_true(EVP_EncryptInit(cipher, EVP_aes_256_ctr(), drbg, drbg + 32) &&
                EVP_EncryptUpdate(cipher, skipped, &written, skipped, sizeof skipped) &&
                EVP_EncryptUpdate(cipher, output, &written, output, (int)len));
    EVP_CIPHER_CTX_free(cipher);
}

static inline void drbg_seed(uint8_t *drbg, const uint8_t *seed) {
    key_stream((const uint8_t[DRBG_SIZE]){0}, drbg, DRBG_SIZE);
    for (size_t i = 0; i < DRBG_SIZE; i++) {
        drbg[i] ^= seed[i];
    }
}

static inline int drbg_generate(void *drbg, uint8_t *output, size_t len) {
    uint8_t stream[DRBG_MAX_DRAW + DRBG_SIZE];
    const size_t whole_blocks = (len + 15) / 16 * 16;
    assert_true(len <= DRBG_MAX_DRAW);
    key_stream(drbg, stream, whole_blocks + DRBG_SIZE);
    memcpy(output, stream, len);
    memcpy(drbg, stream + whole_blocks, DRBG_SIZE);
    return 0;
}

static inline void add_line(wattle_hasher *text, const char *start, const uint8_t *bytes,
                            size_t len) {
    assert_ok(wattle_hasher_update(text, start, strlen(start)));
    for (size_t i = 0; i < len; i++) {
        char digits[3];
        (void)snprintf(digits, sizeof digits, "%02X", bytes[i]);
        assert_ok(wattle_hasher_update(text, digits, 2));
    }
    assert_ok(wattle_hasher_update(text, "\n", 1));
}

static inline void add_number(wattle_hasher *text, const char *name, size_t number) {
    char line[32];
    (void)snprintf(line, sizeof line, "%s = %zu", name, number);
    add_line(text, line, NULL, 0);
}

/* Seeds the generator of the records' seeds and messages. */
static inline void begin_requests(uint8_t *drbg) {
    uint8_t entropy[DRBG_SIZE];
    for (size_t i = 0; i < sizeof entropy; i++) {
        entropy[i] = (uint8_t)i;
    }
    drbg_seed(drbg, entropy);
}

static inline void begin_whole_file(wattle_hasher *text, uint8_t *requests, const char *title) {
    char line[64];
    (void)snprintf(line, sizeof line, "# %s\n", title);
    begin_requests(requests);
    assert_ok(wattle_hasher_begin(text, WATTLE_SHA2_256));
    add_line(text, line, NULL, 0);
}

/* Begins the record's text, and seeds `drbg` for it. A signer's record also has a message. */
static inline void begin_first_record(wattle_hasher *text, uint8_t *drbg, uint8_t message[33]) {
    uint8_t seed[DRBG_SIZE];
    begin_requests(drbg);
    drbg_generate(drbg, seed, sizeof seed);
    assert_ok(wattle_hasher_begin(text, WATTLE_SHA2_256));
    add_line(text, "count = 0\nseed = ", seed, sizeof seed);
    if (message != NULL) {
        drbg_generate(drbg, message, 33);
        add_line(text, "mlen = 33\nmsg = ", message, 33);
    }
    drbg_seed(drbg, seed);
}

static inline void assert_first_record(record *r, wattle_hasher *text) {
    uint8_t digest[32];
    assert_ok(wattle_hasher_finish(text, digest, sizeof digest));
    assert_record_equal(r, "sha256", digest, sizeof digest);
}

#endif
