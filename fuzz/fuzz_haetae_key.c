/* HAETAE's keys. The first byte picks the set. */
#include "haetae_sample.h"

/* Importing and the raw call agree on the range, and only the genuine key verifies. */
static void check_public(const sample *s, const uint8_t *bytes) {
    const size_t len = wt_haetae_public_size(s->params);
    wattle_key *key = NULL;
    wattle_status expected =
        wattle_key_import(&key, s->params->scheme, WATTLE_KEY_PUBLIC, bytes, len);
    must(expected == WATTLE_OK || expected == WATTLE_ERR_KEY_RANGE);
    if (expected == WATTLE_OK && memcmp(bytes, s->secret_key, len) != 0) {
        expected = WATTLE_ERR_SIGNATURE;
    }
    must(wattle_verify_raw(s->params->scheme, bytes, len, s->signature, s->signature_len, "", 0,
                           NULL) == expected);
    wattle_key_free(key);
}

/* A secret key that is accepted makes valid signatures. */
static void check_secret(const sample *s, const uint8_t *bytes) {
    wattle_key *key = NULL;
    if (wattle_key_import(&key, s->params->scheme, WATTLE_KEY_SECRET, bytes, s->secret_len) !=
        WATTLE_OK) {
        must(memcmp(bytes, s->secret_key, wt_haetae_k_offset(s->params)) != 0);
        return;
    }
    uint8_t signature[MAX_SIGNATURE];
    size_t len = 0;
    must(wattle_sign(signature, sizeof signature, &len, key, "", 0, &deterministic) == WATTLE_OK);
    must(wattle_verify(key, signature, len, "", 0, NULL) == WATTLE_OK);
    wattle_key_free(key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEAD) {
        return 0;
    }
    const sample *s = sample_of(data[0]);
    uint8_t *bytes = changed_copy(s->secret_key, s->secret_len, data, size);
    check_public(s, bytes);
    if (memcmp(bytes, s->secret_key, s->secret_len) != 0) {
        check_secret(s, bytes);
    }
    free(bytes);
    return 0;
}
