#include "schemes/boot.h"

#include "hash/sponge.h"

wt_boot *wt_boot_open(wattle_boot *memory, wattle_scheme scheme, wattle_bytes public_key,
                      wattle_bytes signature, const wattle_options *options, uint32_t abilities) {
    wt_boot *boot = (void *)memory;
    if (boot == NULL) {
        return NULL;
    }
    wt_fill(boot, 0, sizeof *boot);
    boot->scheme = scheme;
    boot->public_key = public_key.data;
    boot->signature = signature.data;
    boot->signature_len = signature.len;
    boot->failure = wt_options_check(options, abilities);
    if (public_key.data == NULL || (signature.data == NULL && signature.len > 0)) {
        boot->failure = WATTLE_ERR_ARGUMENT;
    }
    if (boot->failure == WATTLE_OK && options != NULL && options->prehash != WATTLE_HASH_NONE) {
        /* Hashing the image here would link every hash function into every bootloader. */
        boot->takes_digest = (options->flags & WATTLE_MESSAGE_IS_DIGEST) != 0;
        boot->digest_left = wattle_hash_size(options->prehash);
        boot->failure = boot->takes_digest ? WATTLE_OK : WATTLE_ERR_OPTION;
    }
    return boot;
}

WT_NOINLINE void wt_boot_take_prefix(wt_boot *boot, const wattle_options *options) {
    uint8_t prefix[WT_MAX_PREFIX_SIZE];
    const wt_message frame = wt_options_frame(options);
    boot->update(boot->hash, prefix, wt_message_prefix(prefix, &frame));
}

void wt_boot_absorb(void *sponge, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(sponge, piece, len);
}

static wattle_status standing_of(const wt_boot *boot) {
    if (boot == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    return boot->failure == WATTLE_OK && boot->finish == NULL ? WATTLE_ERR_STREAM : boot->failure;
}

wattle_status wattle_boot_update(wattle_boot *boot, const void *piece, size_t piece_len) {
    wt_boot *state = (void *)boot;
    const wattle_status status = standing_of(state);
    if (status != WATTLE_OK || piece_len == 0) {
        return status;
    }
    if (piece == NULL) {
        state->failure = WATTLE_ERR_ARGUMENT;
    } else if (state->takes_digest && piece_len > state->digest_left) {
        state->failure = WATTLE_ERR_MESSAGE_LENGTH;
    } else {
        state->digest_left -= state->takes_digest ? piece_len : 0;
        state->update(state->hash, piece, piece_len);
    }
    return state->failure;
}

wattle_status wattle_boot_finish(wattle_boot *boot) {
    wt_boot *state = (void *)boot;
    wattle_status status = standing_of(state);
    if (status == WATTLE_OK) {
        status = state->digest_left == 0 ? state->finish(state) : WATTLE_ERR_MESSAGE_LENGTH;
        state->finish = NULL;
    }
    return status;
}
