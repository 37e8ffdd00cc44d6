/* The external functions (FIPS 205, section 10), on a whole message or on one in pieces. */
#include "schemes/slhdsa/slhdsa.h"

#include "base/secret.h"
#include "hash/many.h"

/* Algorithms 22 and 23. */
static wattle_status slh_sign(uint8_t *sig, size_t *sig_len, const wt_key *key,
                              const wt_message *message, const wt_randomness *randomness) {
    wt_slh_message m_prime;
    wt_slh_encode_message(&m_prime, message);
    *sig_len = wt_slh_signature_size(wt_slh_params_of(key->scheme));
    return wt_slh_sign_internal(sig, key, &m_prime, randomness);
}

/* Algorithms 24 and 25. */
static wattle_status slh_verify(const wt_input *input) {
    wt_slh_message m_prime;
    wt_slh_encode_message(&m_prime, &input->message);
    return wt_slh_verify_internal(wt_slh_params_of(input->key.scheme), input->key.public_key,
                                  input->signature, input->signature_len, &m_prime);
}

/* H_msg starts with R, which depends on the whole message, so signing takes two passes. The second
 * one computes R again, and must get the same: whoever could change the message after R was fixed
 * could search for a digest that picks FORS leaves of their choice. */
typedef struct message_stream {
    wt_slh_hash prf_msg; /* in both passes of signing */
    wt_slh_hash h_msg;   /* in the second, and in verifying a signature of the right length */
    bool runs_prf_msg;
    bool runs_h_msg;
    uint8_t opt_rand[WT_SLH_MAX_N];
    uint8_t r[WT_SLH_MAX_N];
} message_stream;

static void update_pair(wt_slh_hash *first, wt_slh_hash *second, const uint8_t *piece, size_t len) {
    if (first->kind != NULL) {
        wt_sha2_update_pair(&first->as.sha2, &second->as.sha2, piece, len);
    } else {
        wt_sponge_absorb_pair(&first->as.sponge, &second->as.sponge, piece, len);
    }
}

static void stream_update(void *memory, const uint8_t *piece, size_t len) {
    message_stream *stream = memory;
    if (stream->runs_prf_msg && stream->runs_h_msg) {
        update_pair(&stream->prf_msg, &stream->h_msg, piece, len);
    } else if (stream->runs_prf_msg) {
        wt_slh_hash_update(&stream->prf_msg, piece, len);
    } else if (stream->runs_h_msg) {
        wt_slh_hash_update(&stream->h_msg, piece, len);
    }
}

/* `r` is NULL while it is not known. */
static void begin_pass(message_stream *stream, const wt_input *input, const uint8_t *r) {
    const wt_slh_params *params = wt_slh_params_of(input->key.scheme);
    if (stream->runs_prf_msg) {
        wt_slh_prf_msg_begin(&stream->prf_msg, params, input->key.secret_key, stream->opt_rand);
    }
    stream->runs_h_msg = r != NULL;
    if (stream->runs_h_msg) {
        wt_slh_h_msg_begin(&stream->h_msg, params, r, input->key.public_key);
    }
    uint8_t prefix[WT_MAX_PREFIX_SIZE];
    stream_update(stream, prefix, wt_message_prefix(prefix, &input->message));
}

static wattle_status stream_begin(void *memory, const wt_input *input,
                                  const wt_randomness *randomness) {
    const wt_slh_params *params = wt_slh_params_of(input->key.scheme);
    message_stream *stream = memory;
    stream->runs_prf_msg = randomness != NULL;
    if (!stream->runs_prf_msg) {
        const bool whole = input->signature_len == wt_slh_signature_size(params);
        begin_pass(stream, input, whole ? input->signature : NULL);
        return WATTLE_OK;
    }
    const wattle_status status =
        wt_slh_opt_rand(stream->opt_rand, params, input->key.secret_key, randomness);
    if (status == WATTLE_OK) {
        begin_pass(stream, input, NULL);
    }
    return status;
}

static void stream_rewind(void *memory, const wt_input *input) {
    const wt_slh_params *params = wt_slh_params_of(input->key.scheme);
    message_stream *stream = memory;
    wt_slh_prf_msg_finish(stream->r, &stream->prf_msg, params, input->key.secret_key);
    begin_pass(stream, input, stream->r);
}

static wattle_status stream_sign(void *memory, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness) {
    (void)randomness;
    const wt_slh_params *params = wt_slh_params_of(input->key.scheme);
    message_stream *stream = memory;
    uint8_t again[WT_SLH_MAX_N];
    wt_slh_prf_msg_finish(again, &stream->prf_msg, params, input->key.secret_key);
    /* Whether the message changed is reported. Neither R is, unless it did not. */
    const uint32_t changed = wt_reveal(wt_differ(again, stream->r, params->n));
    wt_wipe(again, sizeof again);
    if (changed != 0) {
        return WATTLE_ERR_MESSAGE_CHANGED;
    }
    /* R opens the signature, and the rest of H_msg's input is public. */
    wt_declassify(stream->r, params->n);
    wt_declassify(&stream->h_msg, sizeof stream->h_msg);
    wt_slh_digest digest;
    wt_slh_h_msg_finish(&digest, &stream->h_msg, params, stream->r, input->key.public_key);
    *signature_len = wt_slh_signature_size(params);
    return wt_slh_sign_digest(signature, &input->key, stream->r, &digest);
}

static wattle_status stream_verify(void *memory, const wt_input *input) {
    const wt_slh_params *params = wt_slh_params_of(input->key.scheme);
    message_stream *stream = memory;
    if (!stream->runs_h_msg) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_slh_digest digest;
    wt_slh_h_msg_finish(&digest, &stream->h_msg, params, input->signature, input->key.public_key);
    return wt_slh_verify_digest(params, input->key.public_key, input->signature, &digest);
}

/* Any 2n bytes are a public key. */
static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    (void)scheme;
    (void)public_key;
    return WATTLE_OK;
}

const wt_family wt_slhdsa_family = {
    .id = WT_SLH_FAMILY_ID,
    .scheme_at = wt_slh_scheme_at,
    .shape = wt_slh_shape,
    .describe = wt_slh_describe,
    .keygen = wt_slh_keygen_internal,
    .check_public = check_public,
    .check_secret = wt_slh_check_secret,
    .prepared_size = wt_slh_prepared_size,
    .prepare = wt_slh_prepare,
    .sign = slh_sign,
    .verify = slh_verify,
    .verify_group = wt_slh_verify_group,
    .stream_size = sizeof(message_stream),
    .stream_begin = stream_begin,
    .stream_rewind = stream_rewind,
    .stream_update = stream_update,
    .stream_sign = stream_sign,
    .stream_verify = stream_verify,
};
