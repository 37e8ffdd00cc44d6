#include "schemes/slhdsa/stream.h"

#include "base/secret.h"
#include "hash/pair.h"
#include "schemes/slhdsa/randomizer.h"
#include "schemes/slhdsa/sign.h"
#include "schemes/slhdsa/verify.h"

static void update_pair(wt_slh_hash *first, wt_slh_hash *second, const uint8_t *piece, size_t len) {
    if (first->kind != NULL) {
        wt_sha2_update_pair(&first->as.sha2, &second->as.sha2, piece, len);
    } else {
        wt_sponge_absorb_pair(&first->as.sponge, &second->as.sponge, piece, len);
    }
}

void wt_slh_stream_update(void *memory, const uint8_t *piece, size_t len) {
    wt_slh_stream *stream = memory;
    if (stream->randomizing && stream->digesting) {
        update_pair(&stream->for_randomizer, &stream->for_digest, piece, len);
    } else if (stream->randomizing) {
        wt_slh_hash_update(&stream->for_randomizer, piece, len);
    } else if (stream->digesting) {
        wt_slh_hash_update(&stream->for_digest, piece, len);
    }
}

/* `randomizer` is NULL while it is not known. */
static void begin_pass(wt_slh_stream *stream, const wt_input *claim, const uint8_t *randomizer) {
    const wt_slh_params *params = wt_slh_params_of(claim->key.scheme);
    if (stream->randomizing) {
        wt_slh_randomizer_begin(&stream->for_randomizer, params, claim->key.secret_key,
                                stream->hedge);
    }
    stream->digesting = randomizer != NULL;
    if (stream->digesting) {
        wt_slh_digest_begin(&stream->for_digest, params, randomizer, claim->key.public_key);
    }
    uint8_t prefix[WT_MAX_PREFIX_SIZE];
    wt_slh_stream_update(stream, prefix, wt_message_prefix(prefix, &claim->message));
}

wattle_status wt_slh_stream_begin(void *memory, const wt_input *claim,
                                  const wt_randomness *randomness) {
    const wt_slh_params *params = wt_slh_params_of(claim->key.scheme);
    wt_slh_stream *stream = memory;
    stream->randomizing = randomness != NULL;
    if (!stream->randomizing) {
        const bool whole = claim->signature_len == wt_slh_signature_size(params);
        begin_pass(stream, claim, whole ? claim->signature : NULL);
        return WATTLE_OK;
    }
    const wattle_status status =
        wt_slh_draw_hedge(stream->hedge, params, claim->key.secret_key, randomness);
    if (status == WATTLE_OK) {
        begin_pass(stream, claim, NULL);
    }
    return status;
}

void wt_slh_stream_rewind(void *memory, const wt_input *claim) {
    const wt_slh_params *params = wt_slh_params_of(claim->key.scheme);
    wt_slh_stream *stream = memory;
    wt_slh_randomizer_finish(stream->randomizer, &stream->for_randomizer, params,
                             claim->key.secret_key);
    begin_pass(stream, claim, stream->randomizer);
}

wattle_status wt_slh_stream_sign(void *memory, uint8_t *signature, size_t *signature_len,
                                 const wt_input *claim, const wt_randomness *randomness) {
    (void)randomness;
    const wt_slh_params *params = wt_slh_params_of(claim->key.scheme);
    wt_slh_stream *stream = memory;
    uint8_t again[WT_SLH_MAX_N];
    wt_slh_randomizer_finish(again, &stream->for_randomizer, params, claim->key.secret_key);
    /* Whether the message changed is reported. Neither R is, unless it did not. */
    const uint32_t changed = wt_reveal(wt_differ(again, stream->randomizer, params->n));
    wt_wipe(again, sizeof again);
    if (changed != 0) {
        return WATTLE_ERR_MESSAGE_CHANGED;
    }
    /* R opens the signature, and the rest of H_msg's input is public. */
    wt_declassify(stream->randomizer, params->n);
    wt_declassify(&stream->for_digest, sizeof stream->for_digest);
    wt_slh_digest digest;
    wt_slh_digest_finish(&digest, &stream->for_digest, params, stream->randomizer,
                         claim->key.public_key);
    *signature_len = wt_slh_signature_size(params);
    return wt_slh_sign_digest(signature, &claim->key, stream->randomizer, &digest);
}

wattle_status wt_slh_stream_verify(void *memory, const wt_input *claim) {
    const wt_slh_params *params = wt_slh_params_of(claim->key.scheme);
    wt_slh_stream *stream = memory;
    if (!stream->digesting) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_slh_digest digest;
    wt_slh_digest_finish(&digest, &stream->for_digest, params, claim->signature,
                         claim->key.public_key);
    return wt_slh_verify_digest(params, claim->key.public_key, claim->signature, &digest);
}
