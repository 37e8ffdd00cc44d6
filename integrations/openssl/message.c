#include "message.h"

#include "report.h"

#include <string.h>

/* A stream would keep a pointer to the test entropy, which its duplicates may outlive. */
static bool can_stream(const message_use *use) {
    const algorithm *of = use->key->algorithm;
    const bool in_one_pass = (of->info.abilities & WATTLE_CAN_SIGNATURE_LAST) &&
                             !(of->info.abilities & (WATTLE_TWO_PASS | WATTLE_IS_STATEFUL));
    return (in_one_pass || of->prehash != WATTLE_HASH_NONE) && use->options.random == NULL &&
           !(use->options.flags & (WATTLE_MESSAGE_IS_MU | WATTLE_MESSAGE_IS_ENCODED));
}

static bool hold(message *to, const algorithm *of, wattle_bytes piece) {
    const size_t len = to->held != NULL ? to->held->length : 0;
    if (piece.len > MAX_HELD_MESSAGE - len) {
        return fail(of->owner, WATTLE_ERR_MESSAGE_LENGTH,
                    "OpenSSL's calls need all of a message for %s in memory, and the limit is "
                    "1 GiB; 'wattle sign' and 'wattle verify' have none",
                    of->info.name);
    }
    to->held = to->held != NULL ? to->held : BUF_MEM_new();
    if (to->held == NULL || BUF_MEM_grow_clean(to->held, len + piece.len) == 0) {
        return check(of, WATTLE_ERR_MEMORY);
    }
    memcpy(to->held->data + len, piece.data, piece.len);
    return true;
}

static bool stream(message *to, const message_use *use, wattle_bytes piece) {
    const algorithm *of = use->key->algorithm;
    return (to->stream != NULL ||
            check(of, (use->signing ? wattle_sign_begin : wattle_verify_begin_unsigned)(
                          &to->stream, key_use(use->key)->plain, &use->options))) &&
           check(of, wattle_stream_update(to->stream, piece.data, piece.len));
}

bool message_add(message *to, const message_use *use, wattle_bytes piece) {
    const bool ok = piece.len == 0 ||
                    (to->held == NULL && can_stream(use) ? stream(to, use, piece)
                                                         : hold(to, use->key->algorithm, piece));
    to->spoilt |= !ok;
    return ok;
}

static wattle_bytes held_bytes(const message *whole) {
    return whole->held != NULL ? (wattle_bytes){whole->held->data, whole->held->length}
                               : (wattle_bytes){0};
}

bool message_copy(message *copy, const message *from, const algorithm *of) {
    *copy = (message){.spoilt = from->spoilt};
    if (from->stream != NULL) {
        return check(of, wattle_stream_copy(&copy->stream, from->stream));
    }
    return held_bytes(from).len == 0 || hold(copy, of, held_bytes(from));
}

void message_clear(message *cleared) {
    wattle_stream_free(cleared->stream);
    BUF_MEM_free(cleared->held);
    *cleared = (message){0};
}

hybrid_status message_sign(uint8_t *signature, size_t signature_size, size_t *signature_len,
                           message *whole, const message_use *use) {
    const wattle_bytes held = held_bytes(whole);
    if (whole->spoilt) {
        return WATTLE_ERR_STREAM;
    }
    const hybrid_status status =
        whole->stream != NULL
            ? wattle_sign_finish(whole->stream, signature, signature_size, signature_len)
            : wattle_sign(signature, signature_size, signature_len, key_use(use->key)->plain,
                          held.data, held.len, &use->options);
    message_clear(whole);
    return status;
}

hybrid_status message_verify(message *whole, const message_use *use, wattle_bytes signature) {
    const wattle_bytes held = held_bytes(whole);
    if (whole->spoilt) {
        return WATTLE_ERR_STREAM;
    }
    const hybrid_status status =
        whole->stream != NULL
            ? wattle_verify_finish_with(whole->stream, signature.data, signature.len)
            : wattle_verify(key_use(use->key)->plain, signature.data, signature.len, held.data,
                            held.len, &use->options);
    message_clear(whole);
    return status;
}
