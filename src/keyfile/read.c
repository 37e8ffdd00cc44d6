#include "keyfile/read.h"

#include "base/secret.h"

/* The decoded PEM, and a part exported for comparison: neither is longer than the file. */
size_t wt_keyfile_scratch_size(size_t file_len) {
    return file_len <= WATTLE_MAX_KEYFILE_SIZE ? 2 * file_len : 0;
}

static bool agrees(uint8_t *scratch, const wattle_key *key, wattle_key_part part, wt_der stored) {
    if (stored.at == NULL) {
        return true;
    }
    size_t len = 0;
    /* Whether the file is consistent is the result of the call. */
    return wattle_key_export(scratch, stored.len, &len, key, part) == WATTLE_OK &&
           len == stored.len && wt_reveal(wt_differ(scratch, stored.at, len)) == 0;
}

static wattle_status check_other_parts(uint8_t *scratch, wattle_keyfile_info *info,
                                       const wattle_key *key, const wt_key_parts *parts) {
    if (info->form == WATTLE_FORM_BOTH && !agrees(scratch, key, WATTLE_KEY_SECRET, parts->secret)) {
        return WATTLE_ERR_KEY_SEED;
    }
    if (info->form != WATTLE_FORM_PUBLIC &&
        !(agrees(scratch, key, WATTLE_KEY_PUBLIC, parts->public_key) &&
          agrees(scratch, key, WATTLE_KEY_PUBLIC, parts->appended_public_key))) {
        info->detail = "the public key stored beside the secret key is not its own";
        return WATTLE_ERR_KEY_PAIR;
    }
    return WATTLE_OK;
}

/* The part that gives all the others. */
static wattle_key_part leading_part(wt_der *bytes, wattle_keyfile_info *info,
                                    const wt_key_parts *parts) {
    if (parts->seed.at != NULL) {
        *bytes = parts->seed;
        info->form = parts->secret.at != NULL ? WATTLE_FORM_BOTH : WATTLE_FORM_SEED;
        return WATTLE_KEY_SEED;
    }
    if (parts->secret.at != NULL) {
        *bytes = parts->secret;
        info->form = WATTLE_FORM_EXPANDED;
        return WATTLE_KEY_SECRET;
    }
    *bytes = parts->public_key;
    info->form = WATTLE_FORM_PUBLIC;
    return WATTLE_KEY_PUBLIC;
}

static wattle_status read_key(wattle_key **key, wattle_keyfile_info *info, uint8_t *memory,
                              size_t memory_size, wt_import_fn *import, wt_der file) {
    wt_key_parts parts = {0};
    wattle_status status = wt_keyfile_parse(&parts, info, memory, file.at, file.len);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_der bytes;
    const wattle_key_part part = leading_part(&bytes, info, &parts);
    info->key_len = bytes.len;
    const size_t scratch_size = wt_keyfile_scratch_size(file.len);
    status = import(key, memory + scratch_size, memory_size - scratch_size, info->scheme, part,
                    bytes.at, bytes.len);
    return status == WATTLE_OK ? check_other_parts(memory + file.len, info, *key, &parts) : status;
}

static wattle_status check_arguments(const void *memory, size_t memory_size, const void *file,
                                     size_t file_len) {
    if (file_len == 0) {
        return WATTLE_ERR_KEYFILE_NO_KEY;
    }
    if (file_len > WATTLE_MAX_KEYFILE_SIZE) {
        return WATTLE_ERR_KEYFILE_TOO_LARGE;
    }
    if (file == NULL || memory == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    return memory_size < wt_keyfile_scratch_size(file_len) ? WATTLE_ERR_BUFFER : WATTLE_OK;
}

wattle_status wt_keyfile_read(wattle_key **key, wattle_keyfile_info *info, void *memory,
                              size_t memory_size, wt_import_fn *import, const void *file,
                              size_t file_len) {
    wattle_keyfile_info found = {0};
    wattle_key *made = NULL;
    wattle_status status =
        key == NULL ? WATTLE_ERR_ARGUMENT : check_arguments(memory, memory_size, file, file_len);
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = read_key(&made, &found, memory, memory_size, import, (wt_der){file, file_len});
        wt_dit_restore(dit);
        wt_wipe(memory, wt_keyfile_scratch_size(file_len));
    }
    if (status != WATTLE_OK) {
        wattle_key_free(made);
        made = NULL;
    }
    if (key != NULL) {
        *key = made;
    }
    if (info != NULL) {
        *info = found;
        info->detail = found.detail != NULL ? found.detail : wattle_status_message(status);
    }
    return status;
}

static size_t largest_key_size(wattle_scheme scheme) {
    size_t largest = 0;
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
        const size_t size = wattle_key_memory_size(scheme, part);
        largest = size > largest ? size : largest;
    }
    return largest;
}

size_t wattle_keyfile_read_memory_size(wattle_scheme scheme, size_t file_len) {
    size_t largest = largest_key_size(scheme);
    for (size_t i = 0; scheme == 0 && wattle_scheme_at(i) != 0; i++) {
        const size_t size = largest_key_size(wattle_scheme_at(i));
        largest = size > largest ? size : largest;
    }
    return largest > 0 && file_len <= WATTLE_MAX_KEYFILE_SIZE
               ? largest + wt_keyfile_scratch_size(file_len)
               : 0;
}

wattle_status wattle_keyfile_read_in(wattle_key **key, wattle_keyfile_info *info, void *memory,
                                     size_t memory_size, const void *file, size_t file_len) {
    return wt_keyfile_read(key, info, memory, memory_size, wattle_key_import_in, file, file_len);
}
