/* Falcon's signature decoder on every back end, against a bit-by-bit model. The first byte picks
 * the set. Random bytes seldom hold exactly n coefficients, so they are also tried as changes to a
 * well-formed signature. */
#include "../tests/falcon/model.h"
#include "fuzz.h"
#include "schemes/falcon/falcon.h"

static bool model_accepts(int16_t *s2, const wt_falcon_params *params, const uint8_t *signature,
                          size_t len) {
    if (len <= WT_FALCON_S2_OFFSET || len > params->signature_size ||
        (params->padded && len != params->signature_size) || signature[0] != 0x30 + params->logn) {
        return false;
    }
    const uint8_t *body = signature + WT_FALCON_S2_OFFSET;
    const size_t bits = 8 * (len - WT_FALCON_S2_OFFSET);
    const size_t used = model_decompress(s2, body, bits, (size_t)1 << params->logn);
    bool valid = used > 0 && (params->padded || bits - used < 8);
    for (size_t bit = used; valid && bit < bits; bit++) {
        valid = get_bits(body, bit, 1) == 0;
    }
    return valid;
}

static void check(const wt_falcon_params *params, const uint8_t *signature, size_t len) {
    int16_t expected[MAX_N];
    int16_t s2[MAX_N];
    uint8_t again[MAX_SIGNATURE];
    const bool valid = model_accepts(expected, params, signature, len);
    for (wattle_backend backend = WATTLE_BACKEND_PORTABLE; backend <= WATTLE_BACKEND_AVX2;
         backend++) {
        if (wattle_backend_select(backend) == WATTLE_OK) {
            must(wt_falcon_decode_signature_var(s2, params, signature, len) == valid);
            must(!valid || memcmp(s2, expected, sizeof *s2 << params->logn) == 0);
        }
    }
    /* One encoding for each signature. */
    must(!valid || (wt_falcon_s2_fits(params, expected) &&
                    wt_falcon_encode_signature_var(again, params, signature + 1, expected) == len &&
                    memcmp(again, signature, len) == 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    const wt_falcon_params *params = wt_falcon_params_at(data[0] & 3);
    check(params, data + 1, size - 1);

    int16_t s2[MAX_N];
    for (size_t i = 0; i < MAX_N; i++) {
        s2[i] = (int16_t)((data[1 + i % (size - 1)] - 128) * (data[0] >> 2) / 16);
    }
    uint8_t whole[MAX_SIGNATURE];
    const uint8_t salt[WT_FALCON_SALT_BYTES] = {0};
    if (wt_falcon_s2_fits(params, s2)) {
        const size_t len = wt_falcon_encode_signature_var(whole, params, salt, s2);
        uint8_t *exact = malloc(len);
        must(exact != NULL);
        memcpy(exact, whole, len);
        check(params, exact, len);
        for (size_t i = 1; i + 3 <= size && i < 64; i += 3) {
            exact[(size_t)(data[i] << 8 | data[i + 1]) % len] ^= data[i + 2];
        }
        check(params, exact, len);
        free(exact);
    }
    return 0;
}
