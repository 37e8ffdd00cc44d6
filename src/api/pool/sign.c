/* The online phase. */
#include "api/pool/pool.h"

#include "api/stateful/signer.h"
#include "base/secret.h"
#include "base/system.h"
#include "schemes/message.h"

#include <wattle/sign.h>

/* What the first permutation of a wave absorbs of each attempt. */
enum { ATTEMPT_HEAD_SIZE = 2 * WT_ALIGNMENT };

static void prefetch_attempts(const wt_ring *ring, size_t slot, size_t count) {
    for (size_t i = 0; i < wt_min(count, ring->capacity); i++) {
        wt_prefetch(wt_ring_entry(ring, wt_ring_slot_after(ring, slot, i)), ATTEMPT_HEAD_SIZE);
    }
}

/* A signal handler may fork at any point. The entries are then the parent's: the child must neither
 * give out a second signature from them, nor go on with a ring that may be shared. */
static bool has_forked(uint64_t epoch) {
    return wt_system_epoch() != epoch;
}

/* `computed` is space for mu, which the caller wipes (FIPS 204, 3.6.3). */
static wattle_status sign_with_attempts(uint8_t *signature, uint8_t computed[WATTLE_MU_SIZE],
                                        wattle_pool *pool, const wt_message *message,
                                        uint64_t epoch) {
    const wattle_key *key = pool->key;
    const wt_family *family = key->scheme.family;
    wt_ring *ring = &pool->ring;
    const size_t lanes = wt_pool_lanes(pool);
    wt_wave wave;
    size_t slot = wt_ring_take(&wave, ring, lanes);
    if (wave.count == 0) {
        return WATTLE_ERR_POOL_EMPTY;
    }
    prefetch_attempts(ring, slot, wave.count);
    if (!message->is_mu) {
        family->compute_mu(computed, &key->view, message);
    }
    if (has_forked(epoch)) {
        return WATTLE_ERR_FORKED;
    }
    const uint8_t *mu = message->is_mu ? message->body : computed;
    size_t accepted = 0;
    size_t spent = 0;
    size_t judged = 0;
    while (wave.count > 0) {
        prefetch_attempts(ring, wt_ring_slot_after(ring, slot, wave.count), lanes);
        accepted = pool->pooling->spend(signature, &wave, &key->view, mu);
        if (has_forked(epoch)) {
            return WATTLE_ERR_FORKED;
        }
        wt_ring_give_back(ring, slot, wave.count);
        spent += wave.count;
        judged += accepted != 0 ? accepted : wave.count;
        if (accepted != 0) {
            break;
        }
        slot = wt_ring_take(&wave, ring, lanes);
    }
    wt_pool_tally(&pool->rejected, judged - (accepted != 0));
    wt_pool_tally(&pool->unjudged, spent - judged);
    return accepted != 0 ? WATTLE_OK : WATTLE_ERR_POOL_EMPTY;
}

static wattle_status sign_with_leaf(uint8_t *signature, wattle_pool *pool,
                                    const wt_message *message, const wattle_options *options,
                                    uint64_t epoch) {
    wt_ring *ring = &pool->ring;
    wt_wave leaf;
    const size_t slot = wt_ring_take(&leaf, ring, 1);
    if (leaf.count == 0) {
        return WATTLE_ERR_POOL_EMPTY;
    }
    wt_ready_leaf_prefetch(wt_ring_entry(ring, wt_ring_slot_after(ring, slot, 1)));
    wt_ready_leaf_sign(signature, leaf.entries[0], &pool->key->signer->trees.key, message);
    if (has_forked(epoch)) {
        return WATTLE_ERR_FORKED;
    }
    wt_ready_leaf_note(leaf.entries[0], pool->key->signer, message, options);
    wt_ring_give_back(ring, slot, 1);
    return WATTLE_OK;
}

static wattle_status sign_online(uint8_t *signature, wattle_pool *pool, const wt_message *message,
                                 const wattle_options *options) {
    const uint64_t epoch = wt_system_epoch();
    const uint32_t vm_generation = wt_system_vm_generation();
    if (!wt_pool_is_owned(pool, epoch) || !wt_pool_is_current(pool, vm_generation)) {
        return WATTLE_ERR_POOL_EMPTY;
    }
    wattle_status status = WATTLE_OK;
    if (pool->key->signer != NULL) {
        status = sign_with_leaf(signature, pool, message, options, epoch);
    } else {
        uint8_t mu[WATTLE_MU_SIZE];
        status = sign_with_attempts(signature, mu, pool, message, epoch);
        wt_wipe(mu, sizeof mu);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    /* The machine was restored during this call, and its original may use these entries otherwise.
     */
    if (wt_system_vm_generation() != vm_generation) {
        wt_wipe(signature, pool->key->scheme.shape.signature_size);
        return WATTLE_ERR_POOL_EMPTY;
    }
    wt_pool_tally(&pool->signatures, 1);
    return WATTLE_OK;
}

static wattle_status miss(uint8_t *signature, wattle_pool *pool, const wt_message *message,
                          const wattle_options *options) {
    const bool writable = wt_pool_is_writable(pool, wt_system_epoch());
    wattle_status status = WATTLE_ERR_POOL_EMPTY;
    if ((pool->flags & WATTLE_POOL_NO_FALLBACK) == 0) {
        const wt_checked_key key = {pool->key->view, pool->key->scheme, pool->key->signer};
        size_t len = 0;
        status = wt_sign_message(signature, &len, &key, message, options);
    }
    /* The key's last leaves may be on their way into the pool. */
    if (status == WATTLE_ERR_EXHAUSTED && writable) {
        wt_pool_settle(pool);
        const wattle_status retried = sign_online(signature, pool, message, options);
        if (retried != WATTLE_ERR_POOL_EMPTY) {
            return retried;
        }
    }
    if (writable) {
        wt_pool_tally(&pool->misses, 1);
    }
    return status;
}

wattle_status wattle_pool_sign(uint8_t *signature, size_t signature_size, size_t *signature_len,
                               wattle_pool *pool, const void *message, size_t message_len,
                               const wattle_options *options) {
    wt_message framed;
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    wattle_status status = WATTLE_ERR_ARGUMENT;
    if (wt_pool_exists(pool) && signature_len != NULL) {
        *signature_len = pool->key->scheme.shape.signature_size;
        status = wt_check_output(signature, signature_size, *signature_len);
    }
    if (status == WATTLE_OK) {
        status = wt_permit_signing(&pool->key->view, &pool->key->scheme.shape, options);
    }
    if (status == WATTLE_OK) {
        status = wt_options_message(&framed, digest, message, message_len, options,
                                    pool->key->scheme.shape.abilities & ~WATTLE_CAN_DETERMINISTIC,
                                    pool->key->view.prehash);
    }
    const bool changed_dit = wt_dit_set();
    if (status == WATTLE_OK) {
        status = sign_online(signature, pool, &framed, options);
    }
    if (status == WATTLE_ERR_POOL_EMPTY) {
        status = miss(signature, pool, &framed, options);
    }
    wt_dit_restore(changed_dit);
    if (options != NULL && options->prehash != WATTLE_HASH_NONE) {
        wt_wipe(digest, sizeof digest);
    }
    if (status != WATTLE_OK) {
        wattle_wipe(signature, signature_size);
        wattle_wipe(signature_len, sizeof *signature_len);
    }
    return status;
}
