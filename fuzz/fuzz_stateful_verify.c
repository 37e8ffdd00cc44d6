/* LMS and XMSS public keys and signatures. The input changes a valid key or signature, which then
 * must not verify, and on which raw bytes, an imported key, a stream and a bootloader must agree.
 */
#include "stateful_sample.h"

#include <wattle/boot.h>

static sample samples[2];

/* Before the first input, whose time is limited. */
__attribute__((constructor)) static void make_samples(void) {
    make_sample(&samples[0], "HSS-SHA256_192-H5-W2/H5-W2/H5-W4");
    make_sample(&samples[1], "XMSSMT-SHA2_20/4_256");
}

/* In memory of exactly its length, so that reading past it is noticed. */
static uint8_t *exact_copy(const blob *source) {
    uint8_t *copy = malloc(source->len);
    must(copy != NULL);
    return memcpy(copy, source->bytes, source->len);
}

static wattle_status verify_imported(wattle_scheme scheme, wattle_bytes public_key,
                                     wattle_bytes signature) {
    wattle_key *key = NULL;
    wattle_status status =
        wattle_key_import(&key, scheme, WATTLE_KEY_PUBLIC, public_key.data, public_key.len);
    if (status == WATTLE_OK) {
        wattle_stream *stream = NULL;
        must(wattle_verify_begin(&stream, key, signature.data, signature.len, NULL) == WATTLE_OK);
        status = wattle_verify_finish(stream);
        wattle_stream_free(stream);
    }
    wattle_key_free(key);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const wattle_scheme schemes[] = {WATTLE_HSS, WATTLE_XMSSMT, WATTLE_LMS, WATTLE_XMSS};
    static sample changed;
    if (size == 0) {
        return 0;
    }
    changed = samples[data[0] % 2];
    const wattle_scheme scheme = schemes[data[0] % 4];
    const bool differs =
        change((data[0] & 4) != 0 ? &changed.public_key : &changed.signature, data + 1, size - 1);
    uint8_t *public_key = exact_copy(&changed.public_key);
    uint8_t *signature = exact_copy(&changed.signature);
    const wattle_status verdict =
        wattle_verify_raw(scheme, public_key, changed.public_key.len, signature,
                          changed.signature.len, NULL, 0, NULL);
    must((verdict == WATTLE_OK) == (!differs && scheme != WATTLE_XMSS));
    must(verdict == verify_imported(scheme, (wattle_bytes){public_key, changed.public_key.len},
                                    (wattle_bytes){signature, changed.signature.len}));
    wattle_boot boot;
    const wattle_status begun = (data[0] % 2 == 0 ? wattle_boot_begin_lms : wattle_boot_begin_xmss)(
        &boot, scheme, public_key, changed.public_key.len, signature, changed.signature.len, NULL);
    must(verdict == (begun == WATTLE_OK ? wattle_boot_finish(&boot) : begun));
    free(public_key);
    free(signature);
    return 0;
}
