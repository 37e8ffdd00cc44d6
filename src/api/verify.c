#include "api/key.h"
#include "base/secret.h"
#include "schemes/message.h"

#include <wattle/sign.h>

static wattle_status make_input(wt_input *input, const wt_family **family,
                                uint8_t digest[WATTLE_MAX_DIGEST_SIZE],
                                const wattle_batch_item *item) {
    wt_checked_key key;
    const wattle_status status =
        item->key != NULL ? wt_check_key(&key, item->key, WATTLE_CAN_SIGN, WATTLE_KEY_PUBLIC)
                          : wt_check_raw_key(&key, item->scheme, WATTLE_CAN_SIGN, WATTLE_KEY_PUBLIC,
                                             item->public_key, item->public_key_len);
    if (status != WATTLE_OK) {
        return status;
    }
    if ((item->signature == NULL && item->signature_len > 0) ||
        (item->key != NULL &&
         (item->public_key != NULL || (item->scheme != 0 && item->scheme != key.view.scheme)))) {
        return WATTLE_ERR_ARGUMENT;
    }
    *family = key.scheme.family;
    input->key = key.view;
    input->signature = item->signature;
    input->signature_len = item->signature_len;
    return wt_options_message(&input->message, digest, item->message, item->message_len,
                              item->options, key.scheme.shape.abilities, key.view.prehash);
}

static wattle_status verify_item(const wattle_batch_item *item) {
    wt_input input;
    const wt_family *family = NULL;
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    wattle_status status = make_input(&input, &family, digest, item);
    if (status == WATTLE_OK) {
        status = family->verify(&input);
    }
    /* The message may be secret (FIPS 204, 3.6.3). */
    wt_wipe(digest, sizeof digest);
    return status;
}

wattle_status wattle_verify(const wattle_key *key, const uint8_t *signature, size_t signature_len,
                            const void *message, size_t message_len,
                            const wattle_options *options) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    return verify_item(&(wattle_batch_item){key, 0, NULL, 0, signature, signature_len, message,
                                            message_len, options});
}

wattle_status wattle_verify_raw(wattle_scheme scheme, const uint8_t *public_key,
                                size_t public_key_len, const uint8_t *signature,
                                size_t signature_len, const void *message, size_t message_len,
                                const wattle_options *options) {
    return verify_item(&(wattle_batch_item){NULL, scheme, public_key, public_key_len, signature,
                                            signature_len, message, message_len, options});
}

static wattle_scheme item_scheme(const wattle_batch_item *item) {
    return item->key != NULL ? wattle_key_scheme(item->key) : item->scheme;
}

/* How far ahead a batch looks for more signatures of one scheme. */
enum { WINDOW = 64 };

/* Verifies items[first] and the next pending items of its scheme together. */
static void verify_group(wattle_status *verdicts, bool *pending, const wattle_batch_item *items,
                         size_t first, size_t count) {
    wt_input inputs[WT_BATCH_GROUP];
    uint8_t digests[WT_BATCH_GROUP][WATTLE_MAX_DIGEST_SIZE];
    size_t origin[WT_BATCH_GROUP] = {0};
    const wt_family *family = NULL;
    size_t size = 0;
    for (size_t i = first; i < count && size < WT_BATCH_GROUP; i++) {
        if (pending[i] && item_scheme(&items[i]) == item_scheme(&items[first])) {
            pending[i] = false;
            verdicts[i] = make_input(&inputs[size], &family, digests[size], &items[i]);
            if (verdicts[i] == WATTLE_OK) {
                origin[size++] = i;
            }
        }
    }
    wattle_status results[WT_BATCH_GROUP];
    if (size > 1 && family->verify_group != NULL) {
        family->verify_group(results, inputs, size);
    } else {
        for (size_t i = 0; i < size; i++) {
            results[i] = family->verify(&inputs[i]);
        }
    }
    for (size_t i = 0; i < size; i++) {
        verdicts[origin[i]] = results[i];
    }
    wt_wipe(digests, sizeof digests);
}

wattle_status wattle_verify_batch(wattle_status *verdicts, const wattle_batch_item *items,
                                  size_t count) {
    for (size_t i = 0; verdicts != NULL && i < count; i++) {
        verdicts[i] = WATTLE_ERR_ARGUMENT;
    }
    if (count > 0 && (verdicts == NULL || items == NULL)) {
        return WATTLE_ERR_ARGUMENT;
    }
    for (size_t start = 0; start < count; start += WINDOW) {
        const size_t size = wt_min(count - start, WINDOW);
        bool pending[WINDOW];
        for (size_t i = 0; i < size; i++) {
            pending[i] = true;
        }
        for (size_t i = 0; i < size; i++) {
            if (pending[i]) {
                verify_group(verdicts + start, pending, items + start, i, size);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i] != WATTLE_OK) {
            return verdicts[i];
        }
    }
    return WATTLE_OK;
}
