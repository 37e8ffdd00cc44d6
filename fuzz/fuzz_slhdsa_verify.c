/* Verifying SLH-DSA. The input chooses a set, a back end and lengths, and then edits a key, message
 * and signature, so that most of them stay nearly right. Only an unchanged signature may be valid,
 * and a single call, a stream and a batch must agree. */
#include "fuzz.h"

enum { SETS = 12, MESSAGE_LEN = 200, HEADER = 4, EDIT = 3, LARGEST = 64 + MESSAGE_LEN + 49856 };

typedef struct sample {
    wattle_scheme scheme;
    wattle_scheme_info info;
    bool valid;
    uint8_t bytes[LARGEST]; /* the public key, the message, the signature */
} sample;

/* Signing is slow under the sanitizers, so only the smallest "f" sets start from a valid signature,
 * and the others from zeros. */
static const sample *sample_at(size_t index) {
    static sample samples[SETS];
    sample *made = &samples[index];
    if (made->scheme != 0) {
        return made;
    }
    made->scheme = WATTLE_SLH_DSA_SHA2_128S + (index << 8);
    must(wattle_scheme_describe(&made->info, made->scheme) == WATTLE_OK);
    made->valid = made->scheme == WATTLE_SLH_DSA_SHA2_128F ||
                  made->scheme == WATTLE_SLH_DSA_SHA2_192F ||
                  made->scheme == WATTLE_SLH_DSA_SHAKE_128F;
    if (made->valid) {
        const uint8_t seed[96] = {1};
        const wattle_options options = {.flags = WATTLE_DETERMINISTIC};
        uint8_t *message = made->bytes + made->info.public_key_size;
        wattle_key *key = NULL;
        size_t len = 0;
        must(wattle_key_import(&key, made->scheme, WATTLE_KEY_SEED, seed, made->info.seed_size) ==
             WATTLE_OK);
        must(wattle_key_export(made->bytes, 64, &len, key, WATTLE_KEY_PUBLIC) == WATTLE_OK);
        must(wattle_sign(message + MESSAGE_LEN, made->info.signature_size, &len, key, message,
                         MESSAGE_LEN, &options) == WATTLE_OK);
        wattle_key_free(key);
    }
    return made;
}

static wattle_batch_item item_in(const uint8_t *bytes, const sample *of, size_t signature_len) {
    const uint8_t *message = bytes + of->info.public_key_size;
    return (wattle_batch_item){.scheme = of->scheme,
                               .public_key = bytes,
                               .public_key_len = of->info.public_key_size,
                               .signature = message + MESSAGE_LEN,
                               .signature_len = signature_len,
                               .message = message,
                               .message_len = MESSAGE_LEN};
}

static void must_give(wattle_status expected, const wattle_batch_item *item, size_t split) {
    wattle_key *key = NULL;
    wattle_stream *stream = NULL;
    must(wattle_key_import(&key, item->scheme, WATTLE_KEY_PUBLIC, item->public_key,
                           item->public_key_len) == WATTLE_OK);
    must(wattle_verify(key, item->signature, item->signature_len, item->message, MESSAGE_LEN,
                       NULL) == expected);
    must(wattle_verify_begin(&stream, key, item->signature, item->signature_len, NULL) ==
         WATTLE_OK);
    must(wattle_stream_update(stream, item->message, split) == WATTLE_OK);
    must(wattle_stream_update(stream, (const uint8_t *)item->message + split,
                              MESSAGE_LEN - split) == WATTLE_OK);
    must(wattle_verify_finish(stream) == expected);
    wattle_stream_free(stream);
    wattle_key_free(key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER) {
        return 0;
    }
    const wattle_backend backend = (wattle_backend)(data[1] % 4);
    must(wattle_backend_select(wattle_backend_available(backend) ? backend : WATTLE_BACKEND_AUTO) ==
         WATTLE_OK);
    const sample *original = sample_at(data[0] % SETS);

    /* One input in eight has a signature of another length, from none to just over the right one.
     */
    const size_t right_len = original->info.signature_size;
    const size_t other_lens[] = {0, 1, right_len / 2, right_len - 1, right_len + 1};
    const size_t signature_len = data[2] < 224 ? right_len : other_lens[data[2] % 5];
    const size_t total = original->info.public_key_size + MESSAGE_LEN + signature_len;
    uint8_t *bytes = calloc(total, 1);
    must(bytes != NULL);
    memcpy(bytes, original->bytes, total < LARGEST ? total : LARGEST);
    for (size_t at = HEADER; at + EDIT <= size; at += EDIT) {
        bytes[(size_t)(data[at] << 8 | data[at + 1]) % total] ^= data[at + 2];
    }

    const wattle_status as_made = original->valid ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
    const bool intact = signature_len == right_len && memcmp(bytes, original->bytes, total) == 0;
    const wattle_status expected = intact ? as_made : WATTLE_ERR_SIGNATURE;
    const wattle_batch_item items[] = {item_in(bytes, original, signature_len),
                                       item_in(original->bytes, original, right_len)};
    wattle_status verdicts[2];
    must_give(expected, &items[0], data[3] % MESSAGE_LEN);
    must(wattle_verify_batch(verdicts, items, 2) == expected);
    must(verdicts[0] == expected && verdicts[1] == as_made);
    free(bytes);
    return 0;
}
