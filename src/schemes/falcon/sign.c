/* Sign (Algorithm 10).
 *
 * Two different samples for one salt and message would give away a short vector of the lattice. So
 * all fresh randomness is drawn before the message, and the signature is a function of the stream
 * and the message. A stream that is finished twice, in a forked process or from restored memory,
 * then gives the very same signature, or an independent one for another message. */
#include "schemes/falcon/falcon.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/room.h"

/* Line 1: r || secret = SHAKE256(key digest || random bytes || padded || the sampler's version).
 * The secret key keeps a weak source from being predicted. The last two keep one salt from getting
 * two samples if the source repeats: a sample that one form publishes may be too long for the
 * other, and another sampler gives another sample. */
wattle_status wt_falcon_sign_begin(wt_falcon_stream *stream, const wt_key *key,
                                   const wt_randomness *randomness) {
    const wt_falcon_params *params = wt_falcon_params_of(key->scheme);
    const wt_falcon_prepared *prepared = key->prepared;
    uint8_t hashed[WT_FALCON_KEY_DIGEST_BYTES + WT_FALCON_RANDOM_BYTES + 2];
    const wattle_status status =
        wt_random_bytes(hashed + WT_FALCON_KEY_DIGEST_BYTES, WT_FALCON_RANDOM_BYTES, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    if (prepared != NULL) {
        wt_copy(hashed, prepared->key_digest, WT_FALCON_KEY_DIGEST_BYTES);
    } else {
        wt_falcon_digest_key(hashed, key->secret_key, params->logn);
    }
    hashed[sizeof hashed - 2] = params->padded;
    hashed[sizeof hashed - 1] = WT_FALCON_SAMPLER_VERSION;
    wt_sponge_hash(stream->bytes, WT_FALCON_SALT_BYTES + WT_FALCON_SECRET_BYTES, WT_SHAKE256,
                   hashed, sizeof hashed);
    wt_wipe(hashed, sizeof hashed);
    /* The salt is part of the signature. */
    wt_declassify(stream->bytes, WT_FALCON_SALT_BYTES);
    wt_falcon_point_begin(&stream->sponge, stream->bytes);
    return WATTLE_OK;
}

static void seed_sampler(wt_falcon_sampler *sampler, wt_falcon_stream *stream,
                         const wt_falcon_point *c) {
    uint8_t *seed = stream->bytes + WT_FALCON_SALT_BYTES;
    for (size_t i = 0; i < WT_FALCON_NAMING_COEFFICIENTS; i++) {
        wt_store_le(seed + WT_FALCON_SECRET_BYTES + 2 * i, c->c[i], 2);
    }
    wt_falcon_sampler_begin(sampler, seed, WT_FALCON_SAMPLER_SEED_BYTES);
}

typedef struct request {
    wt_falcon_stream *stream;
    uint8_t *signature;
    size_t *signature_len;
    const wt_key *key;
} request;

/* From line 2 on. `expanded` holds the basis and the tree T. */
static wattle_status sign_expanded(const void *expanded, const request *asked) {
    const wt_falcon_params *params = wt_falcon_params_of(asked->key->scheme);
    const unsigned logn = params->logn;
    const uint8_t *r = asked->stream->bytes;
    wt_falcon_point c;
    wt_falcon_sampler sampler;
    wt_falcon_poly s2;
    wt_falcon_point_finish(c.c, &asked->stream->sponge, logn);
    seed_sampler(&sampler, asked->stream, &c);
    do {
        wt_falcon_sample(s2.c, &sampler, logn, expanded, c.c);
    } while (!wt_falcon_s2_fits(params, s2.c));
    /* This one is the signature, and has replaced any that was not. */
    wt_declassify(s2.c, sizeof *s2.c << logn);
    *asked->signature_len = wt_falcon_encode_signature_var(asked->signature, params, r, s2.c);
    wt_wipe(&sampler, sizeof sampler);
    return WATTLE_OK;
}

static wattle_status expand_and_sign(void *expanded, const void *arguments) {
    const request *asked = arguments;
    const wattle_status status = wt_falcon_expand_secret(
        expanded, asked->key->secret_key, wt_falcon_params_of(asked->key->scheme)->logn);
    return status == WATTLE_OK ? sign_expanded(expanded, asked) : status;
}

wattle_status wt_falcon_sign_finish(wt_falcon_stream *stream, uint8_t *signature,
                                    size_t *signature_len, const wt_key *key) {
    const wt_falcon_prepared *prepared = key->prepared;
    const size_t size = wt_falcon_expanded_size(wt_falcon_params_of(key->scheme)->logn);
    const request *asked = &(request){stream, signature, signature_len, key};
    const wattle_status status = prepared != NULL ? sign_expanded(prepared->expanded, asked)
                                                  : wt_with_room(size, expand_and_sign, asked);
    wt_wipe(stream, sizeof *stream);
    return status;
}

wattle_status wt_falcon_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness) {
    WT_ALIGNED wt_falcon_stream stream;
    const wattle_status status = wt_falcon_sign_begin(&stream, key, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_sponge_absorb(&stream.sponge, message->body, message->body_len);
    return wt_falcon_sign_finish(&stream, signature, signature_len, key);
}
