#include "api/stream.h"

#include "api/key.h"
#include "api/stateful/signer.h"
#include "base/secret.h"
#include "schemes/message.h"

/* A stateful key's trees move on while a stream is open, so the stream keeps, after its state, the
 * parts of the signature that come from them. */
static size_t state_size(const wt_scheme *scheme, bool signing) {
    return signing && scheme->family->hypertree != NULL
               ? sizeof(wt_pending_signature) + scheme->shape.signature_size
               : scheme->family->stream_size;
}

static size_t memory_needed(const wt_scheme *scheme, bool signing) {
    return WT_ALIGNMENT - 1 + wt_align_size(sizeof(wattle_stream)) + state_size(scheme, signing);
}

static void *family_state(wattle_stream *stream) {
    return (uint8_t *)stream + wt_align_size(sizeof *stream);
}

size_t wattle_stream_memory_size(wattle_scheme scheme) {
    wt_scheme found;
    return wt_scheme_lookup(&found, scheme, WATTLE_CAN_SIGN) == WATTLE_OK
               ? memory_needed(&found, (found.shape.abilities & WATTLE_IS_GENERIC) == 0)
               : 0;
}

/* A stream in the caller's memory uses no heap, unless its key is there and cannot do without. */
static void keep_off_heap(wattle_stream *stream) {
    wt_key *key = &stream->input.key;
    key->may_allocate = key->may_allocate && stream->signing &&
                        stream->scheme.shape.room_size > 0 && key->prepared == NULL;
}

static wattle_status begin_route(wattle_stream *stream, const wattle_options *options) {
    const wattle_hash_id prehash = stream->input.message.prehash;
    stream->body_len = wt_options_fixed_length(options);
    if (stream->body_len != 0) {
        stream->route = WT_STREAM_COLLECT;
        return WATTLE_OK;
    }
    if (prehash != WATTLE_HASH_NONE) {
        stream->route = WT_STREAM_PREHASH;
        stream->body_len = wattle_hash_size(prehash);
        return wattle_hasher_begin(&stream->hasher, prehash);
    }
    stream->route = WT_STREAM_PURE;
    if (WT_HAS_STATEFUL && stream->signer != NULL) {
        wt_pending_signature *pending = family_state(stream);
        return wt_signature_begin(pending, (uint8_t *)(pending + 1), stream->signer, options);
    }
    stream->needs_rewind =
        stream->signing && (stream->scheme.shape.abilities & WATTLE_TWO_PASS) != 0;
    return stream->scheme.family->stream_begin(family_state(stream), &stream->input,
                                               stream->signing ? &stream->randomness : NULL);
}

static wattle_status begin(wattle_stream **made, void *memory, size_t memory_size,
                           const wattle_key *key, bool signing, const uint8_t *signature,
                           size_t signature_len, const wattle_options *options) {
    if (made == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *made = NULL;
    wt_checked_key checked;
    wattle_status status = wt_check_key(&checked, key, WATTLE_CAN_SIGN,
                                        signing ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC);
    wattle_options implied;
    if (status == WATTLE_OK) {
        status = wt_options_imply(&options, &implied, checked.view.prehash);
    }
    if (status == WATTLE_OK) {
        status = signature == NULL && signature_len > 0
                     ? WATTLE_ERR_ARGUMENT
                     : wt_options_check(options, checked.scheme.shape.abilities);
    }
    if (status == WATTLE_OK && signing) {
        status = wt_permit_signing(&checked.view, &checked.scheme.shape, options);
    }
    if (status == WATTLE_OK) {
        status = wt_check_output(memory, memory_size, memory_needed(&checked.scheme, signing));
    }
    if (status != WATTLE_OK) {
        return status;
    }
    wattle_stream *stream = wt_align_pointer(memory);
    *stream = (wattle_stream){
        .self = stream,
        .signing = signing,
        .scheme = checked.scheme,
        .signer = signing ? checked.signer : NULL,
        .state_size = state_size(&checked.scheme, signing),
        .input = {checked.view, signature, signature_len, wt_options_frame(options)},
        .randomness = wt_options_randomness(options),
        .memory = memory,
        .memory_size = memory_needed(&checked.scheme, signing)};
    wt_message *message = &stream->input.message;
    if (message->context_len > 0) {
        wt_copy(stream->context, message->context, message->context_len);
    }
    message->context = stream->context;
    keep_off_heap(stream);
    const bool dit = wt_dit_set();
    status = begin_route(stream, options);
    wt_dit_restore(dit);
    if (status == WATTLE_OK) {
        *made = stream;
    } else {
        wattle_stream_free(stream);
    }
    return status;
}

wattle_status wattle_sign_begin_in(wattle_stream **stream, void *memory, size_t memory_size,
                                   const wattle_key *key, const wattle_options *options) {
    return begin(stream, memory, memory_size, key, true, NULL, 0, options);
}

wattle_status wattle_verify_begin_in(wattle_stream **stream, void *memory, size_t memory_size,
                                     const wattle_key *key, const uint8_t *signature,
                                     size_t signature_len, const wattle_options *options) {
    return begin(stream, memory, memory_size, key, false, signature, signature_len, options);
}

/* Whether the state so far depends only on the key and the message. */
static bool hashes_message_first(const wattle_stream *stream) {
    return stream->route != WT_STREAM_PURE ||
           (stream->scheme.shape.abilities & WATTLE_CAN_SIGNATURE_LAST) != 0;
}

wattle_status wattle_verify_begin_unsigned_in(wattle_stream **stream, void *memory,
                                              size_t memory_size, const wattle_key *key,
                                              const wattle_options *options) {
    const wattle_status status = begin(stream, memory, memory_size, key, false, NULL, 0, options);
    if (status != WATTLE_OK) {
        return status;
    }
    if (!hashes_message_first(*stream)) {
        wattle_stream_free(*stream);
        *stream = NULL;
        return WATTLE_ERR_OPERATION;
    }
    (*stream)->signature_last = true;
    return WATTLE_OK;
}

static wattle_status check_open(const wattle_stream *stream) {
    if (stream == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    return stream->self == stream ? WATTLE_OK : WATTLE_ERR_STREAM;
}

/* A two-pass scheme derives its salt from the whole message, and checks the second pass. */
static bool is_safe_to_copy(const wattle_stream *stream) {
    return !stream->signing ||
           (stream->signer == NULL && (hashes_message_first(stream) ||
                                       (stream->scheme.shape.abilities & WATTLE_TWO_PASS) != 0));
}

wattle_status wattle_stream_copy_in(wattle_stream **copy, void *memory, size_t memory_size,
                                    const wattle_stream *stream) {
    if (copy == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *copy = NULL;
    wattle_status status = check_open(stream);
    if (status == WATTLE_OK) {
        status = is_safe_to_copy(stream) ? wt_check_output(memory, memory_size, stream->memory_size)
                                         : WATTLE_ERR_STREAM_COPY;
    }
    if (status != WATTLE_OK) {
        return status;
    }
    wattle_stream *made = wt_align_pointer(memory);
    wt_copy(made, stream, wt_align_size(sizeof *stream) + stream->state_size);
    made->self = made;
    made->input.message.context = made->context;
    keep_off_heap(made);
    made->memory = memory;
    made->release = NULL;
    *copy = made;
    return WATTLE_OK;
}

static void close_stream(wattle_stream *stream) {
    stream->self = NULL;
    wt_wipe(stream->body, sizeof stream->body);
    wt_wipe(&stream->hasher, sizeof stream->hasher);
    wt_wipe(family_state(stream), stream->state_size);
}

static wattle_status route_piece(wattle_stream *stream, const uint8_t *piece, size_t len) {
    if (piece == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (stream->route == WT_STREAM_PREHASH) {
        return wattle_hasher_update(&stream->hasher, piece, len);
    }
    if (WT_HAS_STATEFUL && stream->signer != NULL) {
        wt_signature_update(family_state(stream), piece, len);
        return WATTLE_OK;
    }
    if (stream->route == WT_STREAM_PURE) {
        stream->scheme.family->stream_update(family_state(stream), piece, len);
        return WATTLE_OK;
    }
    if (len > stream->body_len - stream->collected) {
        return WATTLE_ERR_MESSAGE_LENGTH;
    }
    wt_copy(stream->body + stream->collected, piece, len);
    stream->collected += len;
    return WATTLE_OK;
}

wattle_status wattle_stream_update(wattle_stream *stream, const void *piece, size_t piece_len) {
    wattle_status status = check_open(stream);
    if (status != WATTLE_OK || piece_len == 0) {
        return status;
    }
    const bool dit = wt_dit_set();
    status = route_piece(stream, piece, piece_len);
    wt_dit_restore(dit);
    if (status != WATTLE_OK) {
        close_stream(stream);
    }
    return status;
}

wattle_status wattle_stream_rewind(wattle_stream *stream) {
    const wattle_status status = check_open(stream);
    if (status != WATTLE_OK) {
        return status;
    }
    if (!stream->needs_rewind) {
        return WATTLE_ERR_STREAM;
    }
    stream->needs_rewind = false;
    const bool dit = wt_dit_set();
    stream->scheme.family->stream_rewind(family_state(stream), &stream->input);
    wt_dit_restore(dit);
    return WATTLE_OK;
}

/* Gives the input the digest or mu as its body, for the family's one-shot call. */
static wattle_status complete_body(wattle_stream *stream) {
    stream->input.message.body = stream->body;
    stream->input.message.body_len = stream->body_len;
    if (stream->route == WT_STREAM_PREHASH) {
        return wattle_hasher_finish(&stream->hasher, stream->body, stream->body_len);
    }
    return stream->collected == stream->body_len ? WATTLE_OK : WATTLE_ERR_MESSAGE_LENGTH;
}

static wattle_status sign_and_close(wattle_stream *stream, uint8_t *signature,
                                    size_t *signature_len) {
    const wt_family *family = stream->scheme.family;
    const wt_input *input = &stream->input;
    wattle_status status = WATTLE_OK;
    if (WT_HAS_STATEFUL && stream->signer != NULL) {
        wt_pending_signature *pending = family_state(stream);
        *signature_len = stream->scheme.shape.signature_size;
        wt_copy(signature, pending + 1, *signature_len);
        status = wt_signature_finish(pending, signature, stream->signer);
    } else if (stream->route == WT_STREAM_PURE) {
        status = family->stream_sign(family_state(stream), signature, signature_len, input,
                                     &stream->randomness);
    } else {
        status = complete_body(stream);
        if (status == WATTLE_OK) {
            status = family->sign(signature, signature_len, &input->key, &input->message,
                                  &stream->randomness);
        }
    }
    close_stream(stream);
    return status;
}

wattle_status wattle_sign_finish(wattle_stream *stream, uint8_t *signature, size_t signature_size,
                                 size_t *signature_len) {
    wattle_status status = signature_len != NULL ? check_open(stream) : WATTLE_ERR_ARGUMENT;
    if (status == WATTLE_OK && (!stream->signing || stream->needs_rewind)) {
        status = WATTLE_ERR_STREAM;
    }
    if (status == WATTLE_OK) {
        status = wt_check_output(signature, signature_size, stream->scheme.shape.signature_size);
    }
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status = sign_and_close(stream, signature, signature_len);
        wt_dit_restore(dit);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(signature, signature_size);
        wattle_wipe(signature_len, sizeof *signature_len);
    }
    return status;
}

static wattle_status verify_and_close(wattle_stream *stream) {
    const wt_family *family = stream->scheme.family;
    wattle_status status = WATTLE_OK;
    if (stream->route == WT_STREAM_PURE) {
        status = family->stream_verify(family_state(stream), &stream->input);
    } else {
        status = complete_body(stream);
        status = status == WATTLE_OK ? family->verify(&stream->input) : status;
    }
    close_stream(stream);
    return status;
}

static wattle_status check_verifying(const wattle_stream *stream, bool signature_last) {
    const wattle_status status = check_open(stream);
    return status == WATTLE_OK && (stream->signing || stream->signature_last != signature_last)
               ? WATTLE_ERR_STREAM
               : status;
}

wattle_status wattle_verify_finish(wattle_stream *stream) {
    const wattle_status status = check_verifying(stream, false);
    return status == WATTLE_OK ? verify_and_close(stream) : status;
}

wattle_status wattle_verify_finish_with(wattle_stream *stream, const uint8_t *signature,
                                        size_t signature_len) {
    const wattle_status status = signature != NULL || signature_len == 0
                                     ? check_verifying(stream, true)
                                     : WATTLE_ERR_ARGUMENT;
    if (status != WATTLE_OK) {
        return status;
    }
    stream->input.signature = signature;
    stream->input.signature_len = signature_len;
    return verify_and_close(stream);
}

void wattle_stream_free(wattle_stream *stream) {
    if (stream == NULL) {
        return;
    }
    void *memory = stream->memory;
    void (*release)(void *) = stream->release;
    wattle_wipe(memory, stream->memory_size);
    if (release != NULL) {
        release(memory);
    }
}
