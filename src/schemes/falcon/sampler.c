#include "schemes/falcon/sampler.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

void wt_falcon_sampler_begin(wt_falcon_sampler *sampler, const uint8_t *seed, size_t seed_len) {
    uint8_t key[sizeof sampler->key];
    wt_sponge_hash(key, sizeof key, WT_SHAKE256, seed, seed_len);
    *sampler = (wt_falcon_sampler){.next = WT_FALCON_QUEUE};
    for (size_t i = 0; i < WT_COUNT(sampler->key); i++) {
        sampler->key[i] = (uint32_t)wt_load_le(key + 4 * i, 4);
    }
    wt_wipe(key, sizeof key);
    wt_wipe_stack();
}
