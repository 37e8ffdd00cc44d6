/* The secret in a key file, plain or sealed. */
#include "base/secret.h"
#include "host/store.h"
#include "schemes/family.h"

#include <stdlib.h>
#include <string.h>

static wattle_status transform(uint8_t *output, size_t output_size, size_t *output_len,
                               const wt_store *store, wattle_seal_fn *function,
                               const uint8_t *input, size_t input_len) {
    if (function) {
        *output_len = 0;
        const wattle_status status =
            function(store->options.state, output, output_size, output_len, input, input_len);
        return !status && (*output_len == 0 || *output_len > output_size) ? WATTLE_ERR_BUFFER
                                                                          : status;
    }
    if (input_len > output_size) {
        return WATTLE_ERR_BUFFER;
    }
    memcpy(output, input, input_len);
    *output_len = input_len;
    return WATTLE_OK;
}

wattle_status wt_store_put_secret(wt_share *share, const wt_store *store, const uint8_t *secret,
                                  size_t secret_len) {
    share->sealed = store->options.seal != NULL;
    return transform(share->secret, sizeof share->secret, &share->secret_len, store,
                     store->options.seal, secret, secret_len);
}

wattle_status wt_store_load_secret(void *state, uint8_t *secret, size_t secret_size,
                                   size_t *secret_len) {
    wt_store *store = state;
    wt_share share;
    wattle_status status = wt_store_read(&share, store);
    if (!status && share.sealed && !store->options.unseal) {
        status = wt_store_fail(store, WATTLE_ERR_KEYFILE_ENCRYPTED, store->path, 0);
    } else if (!status) {
        status =
            transform(secret, secret_size, secret_len, store,
                      share.sealed ? store->options.unseal : NULL, share.secret, share.secret_len);
    }
    wt_wipe(&share, sizeof share);
    return status;
}

/* The record goes by the file's public key, so that must be the secret's. Bare LMS and one-level
 * HSS differ only in a prefix. */
wattle_status wt_store_check_pair(const wattle_key *key, wt_store *store) {
    uint8_t public_key[WT_SHARE_MAX_PUBLIC];
    size_t len = 0;
    wt_share share;
    wattle_status status = wt_store_read(&share, store);
    status = status
                 ? status
                 : wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC);
    if (!status) {
        const size_t common = wt_min(len, share.public_key_len);
        const size_t prefix = len + share.public_key_len - 2 * common;
        if ((prefix != 0 &&
             (prefix != 4 || WT_FAMILY_ID(share.scheme) != WT_FAMILY_ID(WATTLE_LMS))) ||
            memcmp(public_key + len - common, share.public_key + share.public_key_len - common,
                   common) != 0) {
            status = wt_store_fail(store, WATTLE_ERR_KEY_PAIR, store->path, 0);
        }
    }
    wt_wipe(&share, sizeof share);
    return status;
}

WT_NOINLINE static wattle_status replace_secret(wt_store *store, const wt_share *source) {
    wt_key_edit edit;
    wattle_status status = wt_key_edit_begin(&edit, store);
    if (!status) {
        edit.share.sealed = source->sealed;
        edit.share.secret_len = source->secret_len;
        memcpy(edit.share.secret, source->secret, source->secret_len);
        status = wt_key_edit_save(&edit, store);
    }
    wt_key_edit_end(&edit);
    return status;
}

/* A cipher without authentication can accept a wrong passphrase, and storing what it gave would
 * destroy the key. So the secret must first open as the file's key. */
typedef struct unsealed {
    uint8_t secret[WATTLE_MAX_STORED_SECRET_SIZE];
    size_t len;
} unsealed;

static wattle_status load_unsealed(void *state, uint8_t *secret, size_t secret_size,
                                   size_t *secret_len) {
    const unsealed *plain = state;
    return transform(secret, secret_size, secret_len, NULL, NULL, plain->secret, plain->len);
}

static wattle_status reserve_nothing(void *state, wattle_count *first, uint64_t count) {
    (void)state, (void)first, (void)count;
    return WATTLE_ERR_EXHAUSTED;
}

static wattle_status nothing_remains(void *state, wattle_count *count) {
    (void)state;
    *count = wattle_count_of(0);
    return WATTLE_OK;
}

static wattle_status check_unsealed(unsealed *plain, wt_store *store) {
    const wattle_store calls = {.state = plain,
                                .load = load_unsealed,
                                .reserve = reserve_nothing,
                                .remaining = nothing_remains};
    wattle_key *key = NULL;
    wattle_status status = wattle_key_open(&key, &calls, NULL);
    status = status ? status : wt_store_check_pair(key, store);
    wattle_key_free(key);
    return status;
}

wattle_status wattle_file_store_reseal(const char *path, const wattle_file_store_options *options) {
    wt_store *store = NULL;
    unsealed plain;
    wt_share resealed;
    wattle_status status = wt_store_new(&store, path, options, 0);
    /* The callbacks may wait for a person, so they run before the lock is taken. */
    status = status ? status
                    : wt_store_load_secret(store, plain.secret, sizeof plain.secret, &plain.len);
    status = status ? status : check_unsealed(&plain, store);
    status = status ? status : wt_store_put_secret(&resealed, store, plain.secret, plain.len);
    status = status ? status : replace_secret(store, &resealed);
    wt_wipe(&plain, sizeof plain);
    wt_wipe(&resealed, sizeof resealed);
    free(store);
    return status;
}
