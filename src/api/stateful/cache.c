#include "api/stateful/cache.h"

#include "base/secret.h"
#include "hash/sponge.h"

enum { VERSION = 1, STRIPES = 8, STRIPE_DIGEST_SIZE = 64 };

static void hash_pair(uint8_t digest[32], const void *first, size_t first_len, const void *second,
                      size_t second_len) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, first, first_len);
    wt_sponge_absorb(&sponge, second, second_len);
    wt_sponge_squeeze(&sponge, digest, 32);
    wt_wipe(&sponge, sizeof sponge);
}

void wt_cache_set_key(wt_cache *cache, const uint8_t *secret, size_t secret_len) {
    static const char label[] = "Wattle tree cache";
    hash_pair(cache->tag_key, label, sizeof label - 1, secret, secret_len);
}

static bool make_tag(uint8_t *tag, const wt_cache *cache, wt_cache_part part) {
    const size_t len = cache->sizes[part] - WT_CACHE_TAG_SIZE;
    wattle_bytes stripes[STRIPES];
    for (size_t i = 0; i < STRIPES; i++) {
        const size_t start = i * (len / STRIPES);
        stripes[i] = (wattle_bytes){cache->bytes[part] + start,
                                    i + 1 < STRIPES ? len / STRIPES : len - start};
    }
    uint8_t digests[STRIPES * STRIPE_DIGEST_SIZE];
    const wattle_status status =
        wattle_hash_many(digests, STRIPE_DIGEST_SIZE, WATTLE_SHAKE_256, stripes, STRIPES);
    hash_pair(tag, cache->tag_key, sizeof cache->tag_key, digests, sizeof digests);
    return status == WATTLE_OK;
}

static void notify(const wt_cache *cache, wattle_status what) {
    if (what != WATTLE_OK && cache->options->notice != NULL) {
        cache->options->notice(cache->options->state, what);
    }
}

void wt_cache_clear(const wt_cache *cache) {
    for (size_t part = 0; part < WT_CACHE_PARTS; part++) {
        wt_fill(cache->bytes[part], 0, cache->sizes[part]);
    }
}

static wattle_status load_part(const wt_cache *cache, wt_cache_part part) {
    uint8_t *bytes = cache->bytes[part];
    const size_t size = cache->sizes[part];
    size_t len = 0;
    const wattle_status status =
        cache->store->load_cache(cache->store->state, (uint32_t)part, bytes, size, &len);
    if (status == WATTLE_ERR_CACHE_MISSING) {
        return status;
    }
    if (status != WATTLE_OK || len != size || bytes[0] != VERSION || bytes[1] != part) {
        return WATTLE_ERR_CACHE_DAMAGED;
    }
    uint8_t tag[WT_CACHE_TAG_SIZE];
    const bool made = make_tag(tag, cache, part);
    /* Whether the cache is genuine shows in the time that the first signature takes. */
    const bool forged = wt_reveal(wt_differ(tag, bytes + size - sizeof tag, sizeof tag)) != 0;
    wt_wipe(tag, sizeof tag);
    return made && !forged ? WATTLE_OK : WATTLE_ERR_CACHE_DAMAGED;
}

void wt_cache_load(const wt_cache *cache) {
    if (cache->store->load_cache == NULL) {
        wt_cache_clear(cache);
        return;
    }
    wattle_status worst = WATTLE_OK;
    for (wt_cache_part part = WT_CACHE_TOP; part < WT_CACHE_PARTS; part++) {
        const wattle_status status = cache->sizes[part] > 0 ? load_part(cache, part) : WATTLE_OK;
        if (status != WATTLE_OK) {
            wt_fill(cache->bytes[part], 0, cache->sizes[part]);
            worst = worst == WATTLE_ERR_CACHE_DAMAGED ? worst : status;
        }
    }
    notify(cache, worst);
}

void wt_cache_save(const wt_cache *cache, wt_cache_part part) {
    uint8_t *bytes = cache->bytes[part];
    const size_t size = cache->sizes[part];
    if (cache->store->save_cache == NULL || size == 0) {
        return;
    }
    bytes[0] = VERSION;
    bytes[1] = (uint8_t)part;
    uint8_t *tag = bytes + size - WT_CACHE_TAG_SIZE;
    const bool made = make_tag(tag, cache, part);
    /* A tag does not reveal its key. */
    wt_declassify(tag, WT_CACHE_TAG_SIZE);
    if (!made ||
        cache->store->save_cache(cache->store->state, (uint32_t)part, bytes, size) != WATTLE_OK) {
        notify(cache, WATTLE_ERR_CACHE_NOT_SAVED);
    }
}
