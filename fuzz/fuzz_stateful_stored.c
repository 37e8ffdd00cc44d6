/* What a store gives back. No change to the cache may change a signature, and a changed secret
 * with a fitting checksum must be refused or open to a key that describes itself. */
#include "stateful_sample.h"

static void open_changed_secret(sample *changed, const uint8_t *data, size_t size) {
    enum { CHECKSUM_SIZE = 16 };
    blob *secret = &changed->secret;
    change(secret, data, size);
    if (secret->len >= CHECKSUM_SIZE) {
        const size_t body_len = secret->len - CHECKSUM_SIZE;
        must(wattle_hash(secret->bytes + body_len, CHECKSUM_SIZE, WATTLE_SHAKE_256, secret->bytes,
                         body_len) == WATTLE_OK);
    }
    const wattle_store store = store_of(changed);
    const wattle_state_options options = {.scheme = size % 2 == 0 ? WATTLE_LMS : 0};
    wattle_key *key = NULL;
    if (wattle_key_open(&key, &store, &options) == WATTLE_OK) {
        must(wattle_key_stateful_memory_size(wattle_key_scheme(key)) > 0);
    }
    wattle_key_free(key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sample valid;
    static sample changed;
    if (valid.signature.len == 0) {
        make_sample(&valid, "HSS-SHA256_192-H5-W2/H5-W2");
    }
    if (size == 0) {
        return 0;
    }
    changed = valid;
    if (data[0] >= 2) {
        open_changed_secret(&changed, data + 1, size - 1);
        return 0;
    }
    change(&changed.cache[data[0]], data + 1, size - 1);
    const wattle_store store = store_of(&changed);
    wattle_key *key = NULL;
    must(wattle_key_open(&key, &store, NULL) == WATTLE_OK);
    sign_sample(&changed, key);
    must(memcmp(changed.signature.bytes, valid.signature.bytes, valid.signature.len) == 0);
    return 0;
}
