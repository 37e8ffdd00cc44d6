#include "keys/signer.h"

#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"

#include <inttypes.h>

bool signer_load(signer *self, const signer_options *options) {
    *self = (signer){.options = *options, .name = input_name(options->path)};
    const key_query query = {.name = self->name,
                             .scheme = options->scheme,
                             .need = NEED_SECRET,
                             .phrase = options->phrase};
    key_store_begin(&self->store, options->path, options->phrase, NULL);
    if (!key_load(&self->loaded, options->path, &query, WATTLE_CAN_SIGN)) {
        return false;
    }
    self->info = app_describe(wattle_key_scheme(self->loaded.key));
    return scheme_is_permitted(&self->info, options->allow_broken);
}

bool signer_check(signer *self, wattle_status status) {
    if (!signer_is_stateful(self)) {
        return app_check(status);
    }
    if (status == WATTLE_ERR_EXHAUSTED) {
        return app_fail("%s: the key is exhausted: no signatures remain; go on with another share "
                        "or a new key",
                        self->name);
    }
    return key_store_check(&self->store, status);
}

bool signer_open(signer *self) {
    if (!signer_is_stateful(self)) {
        return true;
    }
    key_store *store = &self->store;
    wattle_key **key = &self->loaded.key;
    /* After -s LMS or -s HSS, this is the form that the user wants. */
    store->state_options.scheme =
        wattle_key_scheme(*key) != self->loaded.share.scheme ? self->options.scheme : 0;
    wattle_key_free(*key);
    *key = NULL;
    if (signer_is_bound(self) && self->options.open_bound != NULL) {
        return self->options.open_bound(self, self->options.bound_settings);
    }
    if (!signer_check(self, wattle_file_store_open(key, self->options.path, &store->file_options,
                                                   &store->state_options))) {
        return false;
    }
    /* The store refuses this, so that a service learns it as it starts, not at its first message.
     */
    return !self->loaded.share.needs_adopting || self->options.is_adopting ||
           signer_check(self, wattle_key_reserve(*key, 1));
}

bool signer_remaining(signer *self, uint64_t *remaining) {
    wattle_count left = wattle_count_of(UINT64_MAX);
    const bool ok = !signer_is_stateful(self) ||
                    signer_check(self, wattle_key_remaining(&left, self->loaded.key));
    *remaining = wattle_count_clamp(&left);
    return ok;
}

bool signer_prepare(signer *self) {
    wattle_key *prepared = NULL;
    if (signer_is_stateful(self)) {
        return true;
    }
    if (!app_check(wattle_key_prepare(&prepared, self->loaded.key))) {
        return false;
    }
    wattle_key_free(self->loaded.key);
    self->loaded.key = prepared;
    return true;
}

bool signer_reserve(signer *self, uint64_t count) {
    if (!signer_is_stateful(self)) {
        return count <= 1 || signer_prepare(self);
    }
    const wattle_status status = wattle_key_reserve(self->loaded.key, count);
    uint64_t remaining = 0;
    if (status == WATTLE_ERR_EXHAUSTED && !signer_remaining(self, &remaining)) {
        return false;
    }
    return remaining == 0 ? signer_check(self, status)
                          : app_fail("%s: this takes %" PRIu64 " signatures, and the key's "
                                     "remaining signatures are %" PRIu64 "; nothing was signed",
                                     self->name, count, remaining);
}

bool signer_sign(signer *self, buffer *signature, const void *message, size_t message_len,
                 const wattle_options *options) {
    const wattle_key *key = self->loaded.key;
    return (signature->data != NULL || buffer_make(signature, wattle_signature_size(key))) &&
           signer_check(self, wattle_sign(signature->data, signature->size, &signature->len, key,
                                          message, message_len, options));
}

bool signer_move_past(signer *self, const wattle_count *leaf) {
    return !signer_is_stateful(self) ||
           signer_check(self, wattle_key_move_past(self->loaded.key, leaf));
}

void signer_report_lost(signer *self, uint64_t pooled) {
    const uint64_t lost = pooled + wattle_key_held(self->loaded.key);
    if (signer_is_stateful(self) && lost > 0) {
        app_warn("%s: leaves reserved but not used, and now lost: %" PRIu64, self->name, lost);
    }
}

void signer_warn_near_end(signer *self, uint64_t few, const char *advice) {
    const wattle_file_store_info *share = &self->loaded.share;
    wattle_count left;
    wattle_count all;
    if (!signer_is_stateful(self) || wattle_key_remaining(&left, self->loaded.key) != WATTLE_OK ||
        wattle_count_subtract(&all, &share->end, &share->first) != WATTLE_OK) {
        return;
    }
    const uint64_t count = wattle_count_clamp(&left) - wattle_key_held(self->loaded.key);
    if (count <= few || count <= wattle_count_clamp(&all) / 10) {
        app_warn("%s: remaining signatures: %" PRIu64 "; %s", self->name, count, advice);
    }
}

void signer_close(signer *self) {
    wattle_key_free(self->loaded.key);
    self->loaded.key = NULL;
}
