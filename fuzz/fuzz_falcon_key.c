/* Falcon's raw keys. The first byte picks the set and the part, and the rest is laid over a good
 * key from the offset that the next two give. What imports must encode back, and must work. */
#include "fuzz.h"
#include "schemes/falcon/falcon.h"

enum { MAX_KEY = 2305 };

static void check_secret(const wattle_key *key, const uint8_t *bytes, size_t len) {
    const unsigned logn = wt_falcon_params_of(wattle_key_scheme(key))->logn;
    wt_falcon_secret secret;
    uint8_t output[MAX_KEY];
    must(wt_falcon_decode_secret(&secret, bytes, logn) == WATTLE_OK);
    wt_falcon_encode_secret(output, &secret, logn);
    must(memcmp(output, bytes, len) == 0);
    must(wattle_sign(output, sizeof output, &len, key, "", 0, NULL) == WATTLE_OK);
    must(wattle_verify(key, output, len, "", 0, NULL) == WATTLE_OK);
}

static void check_public(const uint8_t *bytes, size_t len, unsigned logn, bool imported) {
    wt_falcon_poly h;
    uint8_t output[MAX_KEY];
    const bool valid = wt_falcon_poly_portable.unpack_public(h.c, bytes + 1, logn);
    must(imported == (valid && bytes[0] == logn));
    wt_falcon_encode_public(output, h.c, logn);
    must(memcmp(output + 1, bytes + 1, len - 1) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static wattle_key *good[2];
    if (size < 3) {
        return 0;
    }
    const size_t set = data[0] & 1;
    const wt_falcon_params *params = wt_falcon_params_at(set);
    const wattle_key_part part = data[0] & 2 ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC;
    const uint8_t seed[48] = {0};
    uint8_t bytes[MAX_KEY];
    size_t len = 0;
    must(good[set] != NULL || wattle_key_import(&good[set], params->scheme, WATTLE_KEY_SEED, seed,
                                                sizeof seed) == WATTLE_OK);
    must(wattle_key_export(bytes, sizeof bytes, &len, good[set], part) == WATTLE_OK);
    const size_t offset = (size_t)(data[1] << 8 | data[2]) % len;
    memcpy(bytes + offset, data + 3, wt_min(size - 3, len - offset));
    wattle_key *key = NULL;
    const bool imported = wattle_key_import(&key, params->scheme, part, bytes, len) == WATTLE_OK;
    if (part == WATTLE_KEY_PUBLIC) {
        check_public(bytes, len, params->logn, imported);
    } else if (imported) {
        check_secret(key, bytes, len);
    }
    wattle_key_free(key);
    return 0;
}
