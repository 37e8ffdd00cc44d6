/* Algorithm 20. */
#include "hash/many.h"
#include "schemes/hawk/calls.h"
#include "schemes/hawk/distance.h"
#include "schemes/hawk/hashes.h"
#include "schemes/hawk/prepared.h"
#include "schemes/hawk/public.h"

static wattle_status verify_expanded(const wt_input *claim, const int32_t *expanded,
                                     const uint8_t *key_hash, wt_sponge *message) {
    const wt_hawk_params *params = wt_hawk_params_of(claim->key.scheme);
    if (claim->signature_len != params->signature_size) {
        return WATTLE_ERR_SIGNATURE;
    }
    /* Algorithm 11: the salt, s1, then zeros. */
    WT_ALIGNED int32_t s1[WT_HAWK_MAX_N];
    const uint8_t *code = claim->signature + params->seed_size;
    const size_t size = params->signature_size - params->seed_size;
    const size_t end = wt_hawk_decode_var(s1, wt_hawk_degree(params), code, size, params->s1);
    if (end == 0 || !wt_hawk_is_padding_var(code, size, end)) {
        return WATTLE_ERR_SIGNATURE;
    }
    uint8_t digest[WT_HAWK_DIGEST];
    uint8_t h[WT_HAWK_MAX_N / 4];
    wt_hawk_finish_digest(digest, message, params, key_hash);
    wt_hawk_hash_target(h, params, digest, claim->signature);
    return wt_hawk_is_close(params, expanded, h, s1) ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

static WT_NOINLINE wattle_status verify_unprepared(const wt_input *claim, const uint8_t *key_hash,
                                                   wt_sponge *message) {
    WT_ALIGNED int32_t expanded[WT_HAWK_MAX_EXPANDED];
    return wt_hawk_expand_public(expanded, wt_hawk_params_of(claim->key.scheme),
                                 claim->key.public_key)
               ? verify_expanded(claim, expanded, key_hash, message)
               : WATTLE_ERR_KEY_RANGE;
}

wattle_status wt_hawk_stream_verify(void *stream, const wt_input *claim) {
    const wt_hawk_prepared *prepared = claim->key.prepared;
    if (prepared != NULL) {
        return verify_expanded(claim, prepared->expanded, prepared->key_hash, stream);
    }
    uint8_t key_hash[WT_HAWK_MAX_KEY_HASH];
    wt_hawk_hash_key(key_hash, wt_hawk_params_of(claim->key.scheme), claim->key.public_key);
    return verify_unprepared(claim, key_hash, stream);
}

wattle_status wt_hawk_verify(const wt_input *claim) {
    WT_ALIGNED wt_sponge sponge;
    wt_hawk_absorb_message(&sponge, &claim->message);
    return wt_hawk_stream_verify(&sponge, claim);
}

/* Most of the hashing is that of the public keys, which share the lanes. */
void wt_hawk_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    const wt_hawk_params *params = wt_hawk_params_of(claims[0].key.scheme);
    wattle_bytes keys[WT_BATCH_GROUP] = {{0}};
    uint8_t key_hashes[WT_BATCH_GROUP * WT_HAWK_MAX_KEY_HASH];
    size_t unprepared = 0;
    for (size_t i = 0; i < count; i++) {
        if (claims[i].key.prepared == NULL) {
            keys[unprepared++] = (wattle_bytes){claims[i].key.public_key, params->public_key_size};
        }
    }
    wt_sponge_many(key_hashes, params->key_hash_size, WT_SHAKE256, keys, unprepared);
    const uint8_t *key_hash = key_hashes;
    for (size_t i = 0; i < count; i++) {
        if (claims[i].key.prepared != NULL) {
            verdicts[i] = wt_hawk_verify(&claims[i]);
        } else {
            WT_ALIGNED wt_sponge sponge;
            wt_hawk_absorb_message(&sponge, &claims[i].message);
            verdicts[i] = verify_unprepared(&claims[i], key_hash, &sponge);
            key_hash += params->key_hash_size;
        }
    }
}
