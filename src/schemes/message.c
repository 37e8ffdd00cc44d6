#include "schemes/message.h"

#include "base/secret.h"
#include "base/system.h"

#include <wattle/sign.h>

size_t wt_message_prefix(uint8_t prefix[WT_MAX_PREFIX_SIZE], const wt_message *message) {
    /* DER of 2.16.840.1.101.3.4.2.n, less the last arc. */
    static const uint8_t hash_oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
    if (message->is_encoded) {
        return 0;
    }
    const bool prehashed = message->prehash != WATTLE_HASH_NONE;
    size_t len = 0;
    prefix[len++] = prehashed ? 1 : 0;
    prefix[len++] = (uint8_t)message->context_len;
    if (message->context_len > 0) {
        wt_copy(prefix + len, message->context, message->context_len);
        len += message->context_len;
    }
    if (prehashed) {
        wt_copy(prefix + len, hash_oid, sizeof hash_oid);
        len += sizeof hash_oid;
        prefix[len++] = (uint8_t)message->prehash;
    }
    return len;
}

wattle_status wt_random_bytes(uint8_t *output, size_t len, const wt_randomness *randomness) {
    const bool filled = randomness->source != NULL
                            ? randomness->source(randomness->state, output, len) == 0
                            : wt_system_entropy(output, len);
    if (!filled) {
        wt_wipe(output, len);
        return WATTLE_ERR_RANDOM;
    }
    wt_classify(output, len);
    return WATTLE_OK;
}

/* ---- Options ---- */

static const wattle_options defaults;

static bool uses_reserved(const wattle_options *options) {
    const uint32_t known = WATTLE_DETERMINISTIC | WATTLE_MESSAGE_IS_DIGEST | WATTLE_MESSAGE_IS_MU |
                           WATTLE_ALLOW_BROKEN | WATTLE_MESSAGE_IS_ENCODED;
    for (size_t i = 0; i < WT_COUNT(options->reserved); i++) {
        if (options->reserved[i] != NULL) {
            return true;
        }
    }
    return (options->flags & ~known) != 0;
}

wattle_status wt_options_check(const wattle_options *options, uint32_t abilities) {
    if (options == NULL) {
        return WATTLE_OK;
    }
    if (options->context == NULL && options->context_len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    const bool prehashed = options->prehash != WATTLE_HASH_NONE;
    const bool is_mu = (options->flags & WATTLE_MESSAGE_IS_MU) != 0;
    const bool is_encoded = (options->flags & WATTLE_MESSAGE_IS_ENCODED) != 0;
    const uint32_t needed =
        (options->context_len > 0 ? WATTLE_CAN_CONTEXT : 0) |
        (prehashed || is_encoded ? WATTLE_CAN_PREHASH : 0) |
        ((options->flags & WATTLE_DETERMINISTIC) != 0 ? WATTLE_CAN_DETERMINISTIC : 0) |
        (is_mu ? WATTLE_CAN_MU : 0);
    if (uses_reserved(options) || (needed & ~abilities) != 0 || (is_mu && is_encoded) ||
        ((is_mu || is_encoded) && (prehashed || options->context_len > 0)) ||
        ((options->flags & WATTLE_MESSAGE_IS_DIGEST) != 0 && !prehashed)) {
        return WATTLE_ERR_OPTION;
    }
    if (prehashed && wattle_hash_size(options->prehash) == 0) {
        return WATTLE_ERR_HASH;
    }
    return options->context_len > WATTLE_MAX_CONTEXT_SIZE ? WATTLE_ERR_CONTEXT_LENGTH : WATTLE_OK;
}

wattle_status wt_options_imply(const wattle_options **options, wattle_options *room,
                               wattle_hash_id implied) {
    if (implied == WATTLE_HASH_NONE) {
        return WATTLE_OK;
    }
    *room = *options != NULL ? **options : defaults;
    *options = room;
    /* Mu and M' already hold any pre-hash. */
    if (room->prehash != WATTLE_HASH_NONE ||
        (room->flags & (WATTLE_MESSAGE_IS_MU | WATTLE_MESSAGE_IS_ENCODED)) != 0) {
        return room->prehash == WATTLE_HASH_NONE || room->prehash == implied ? WATTLE_OK
                                                                             : WATTLE_ERR_OPTION;
    }
    room->prehash = implied;
    return WATTLE_OK;
}

wattle_status wt_options_permit(const wattle_options *options, uint32_t abilities) {
    const bool allowed = options != NULL && (options->flags & WATTLE_ALLOW_BROKEN) != 0;
    return (abilities & WATTLE_IS_BROKEN) == 0 || allowed ? WATTLE_OK : WATTLE_ERR_BROKEN;
}

wt_randomness wt_options_randomness(const wattle_options *options) {
    options = options != NULL ? options : &defaults;
    return (wt_randomness){(options->flags & WATTLE_DETERMINISTIC) != 0, options->random,
                           options->random_state};
}

wt_message wt_options_frame(const wattle_options *options) {
    options = options != NULL ? options : &defaults;
    return (wt_message){.context = options->context,
                        .context_len = options->context_len,
                        .prehash = options->prehash,
                        .is_mu = (options->flags & WATTLE_MESSAGE_IS_MU) != 0,
                        .is_encoded = (options->flags & WATTLE_MESSAGE_IS_ENCODED) != 0};
}

size_t wt_options_fixed_length(const wattle_options *options) {
    options = options != NULL ? options : &defaults;
    if ((options->flags & WATTLE_MESSAGE_IS_MU) != 0) {
        return WATTLE_MU_SIZE;
    }
    return (options->flags & WATTLE_MESSAGE_IS_DIGEST) != 0 ? wattle_hash_size(options->prehash)
                                                            : 0;
}

wattle_status wt_options_message(wt_message *message, uint8_t digest[WATTLE_MAX_DIGEST_SIZE],
                                 const void *body, size_t body_len, const wattle_options *options,
                                 uint32_t abilities, wattle_hash_id implied) {
    wattle_options room;
    wattle_status status = wt_options_imply(&options, &room, implied);
    if (status == WATTLE_OK) {
        status = wt_options_check(options, abilities);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    if (body == NULL && body_len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    *message = wt_options_frame(options);
    message->body = body;
    message->body_len = body_len;
    const size_t fixed_length = wt_options_fixed_length(options);
    if (fixed_length != 0) {
        return body_len == fixed_length ? WATTLE_OK : WATTLE_ERR_MESSAGE_LENGTH;
    }
    if (message->prehash == WATTLE_HASH_NONE) {
        return WATTLE_OK;
    }
    message->body = digest;
    message->body_len = wattle_hash_size(message->prehash);
    return wattle_hash(digest, message->body_len, message->prehash, body, body_len);
}
