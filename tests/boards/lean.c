/* ML-KEM or ML-DSA in a build with WATTLE_LOW_MEMORY. For each standard set it prints the name, the
 * stack of the three operations, the size of the keys and outputs, and the output in hex. */
#include "paint.h"

#include <stdio.h>
#include <string.h>
#include <wattle.h>

/* The keys and the output of the largest set. */
static uint8_t buffers[LARGEST_SET];
static uint8_t *secret_key;
static uint8_t *output;
static uint8_t secrets[2][32];
static wattle_scheme scheme;
static wattle_scheme_info info;
static unsigned failures;

/* A test's randomness: no real board may have this. */
static int repeat_5a(void *state, uint8_t *bytes, size_t len) {
    (void)state;
    memset(bytes, 0x5a, len);
    return 0;
}

static const wattle_options fixed = {.random = repeat_5a};

static void generate(void) {
    failures += wattle_key_generate_raw(buffers, info.public_key_size, secret_key,
                                        info.secret_key_size, scheme, &fixed) != WATTLE_OK;
}

static void sign(void) {
    size_t len = 0;
    failures +=
        wattle_sign_raw(output, info.signature_size, &len, scheme, secret_key, info.secret_key_size,
                        "text", 4, &(wattle_options){.flags = WATTLE_DETERMINISTIC}) != WATTLE_OK;
}

static void verify(void) {
    failures += wattle_verify_raw(scheme, buffers, info.public_key_size, output,
                                  info.signature_size, "text", 4, NULL) != WATTLE_OK;
}

static void encap(void) {
    failures += wattle_encap_raw(output, info.ciphertext_size, secrets[0], 32, scheme, buffers,
                                 info.public_key_size, &fixed) != WATTLE_OK;
}

static void decap(void) {
    failures += wattle_decap_raw(secrets[1], 32, scheme, secret_key, info.secret_key_size, output,
                                 info.ciphertext_size, NULL) != WATTLE_OK ||
                memcmp(secrets[0], secrets[1], 32) != 0;
}

int main(void) {
    for (size_t i = 0; i < 3; i++) {
        scheme = wattle_scheme_at(i);
        failures += wattle_scheme_describe(&info, scheme) != WATTLE_OK;
        const size_t output_len = info.signature_size + info.ciphertext_size;
        secret_key = buffers + info.public_key_size;
        output = secret_key + info.secret_key_size;
        printf("%s %u", info.name, (unsigned)stack_of(generate));
        printf(" %u", (unsigned)stack_of(info.signature_size > 0 ? sign : encap));
        printf(" %u", (unsigned)stack_of(info.signature_size > 0 ? verify : decap));
        printf(" %u ", (unsigned)((size_t)(output - buffers) + output_len));
        for (size_t at = 0; at < output_len; at++) {
            printf("%02x", output[at]);
        }
        puts("");
    }
    return failures != 0;
}
