#include "ledger/chain/key_cache.h"

#include "kit/names.h"
#include "kit/report.h"

#include <stdlib.h>

enum {
    WAYS = 8,
    SETS = 2048,
    SLOTS = WAYS * SETS,
    /* A key that was used this lately keeps its memory. Otherwise, with more senders than room,
     * each key would be prepared and then pushed out before its next use. */
    IDLE_ROUNDS = 16,
    MOST_LOOKS_FOR_ROOM = 64
};

static void drop_prepared(ledger_key_cache *cache, ledger_cache_slot *slot) {
    if (slot->bytes == 0) {
        return;
    }
    cache->prepared_count -= slot->prepared != NULL;
    cache->bytes -= slot->bytes;
    wattle_key_free(slot->prepared);
    slot->prepared = NULL;
    slot->bytes = 0;
}

/* Gives back the room of those that were not prepared after all. */
void ledger_cache_end_round(ledger_key_cache *cache) {
    ledger_cache_slot *const *wanted = cache->wanted.items;
    for (size_t i = 0; i < cache->wanted.count; i++) {
        if (wanted[i]->prepared != NULL) {
            cache->prepared_count++;
        } else {
            drop_prepared(cache, wanted[i]);
        }
    }
    cache->wanted.count = 0;
}

bool ledger_cache_begin_round(ledger_key_cache *cache) {
    cache->round++;
    if (cache->slots == NULL && cache->most_bytes > 0) {
        cache->slots = calloc(SLOTS, sizeof *cache->slots);
        return cache->slots != NULL || app_fail("out of memory");
    }
    return true;
}

static bool may_replace(const ledger_key_cache *cache, const ledger_cache_slot *slot) {
    return cache->round - slot->last_round >= (slot->bytes > 0 ? IDLE_ROUNDS : 1);
}

ledger_cache_slot *ledger_cache_see(ledger_key_cache *cache, const ledger_hash *id) {
    if (cache->slots == NULL) {
        return NULL;
    }
    ledger_cache_slot *set =
        cache->slots + (size_t)(id->bytes[0] << 8 | id->bytes[1]) % SETS * WAYS;
    ledger_cache_slot *oldest = NULL;
    for (ledger_cache_slot *slot = set; slot < set + WAYS; slot++) {
        /* A set fills from its start, and no slot becomes free again. */
        if (slot->last_round == 0) {
            oldest = slot;
            break;
        }
        if (ledger_same(&slot->id, id)) {
            slot->last_round = cache->round;
            slot->seen_again = true;
            return slot;
        }
        if (may_replace(cache, slot) && (oldest == NULL || slot->last_round < oldest->last_round)) {
            oldest = slot;
        }
    }
    if (oldest != NULL) {
        drop_prepared(cache, oldest);
        *oldest = (ledger_cache_slot){.id = *id, .last_round = cache->round};
    }
    return oldest;
}

static bool make_room(ledger_key_cache *cache, size_t bytes) {
    for (size_t i = 0; i < MOST_LOOKS_FOR_ROOM && cache->bytes + bytes > cache->most_bytes; i++) {
        ledger_cache_slot *slot = &cache->slots[cache->hand++ % SLOTS];
        if (may_replace(cache, slot)) {
            drop_prepared(cache, slot);
        }
    }
    return cache->bytes + bytes <= cache->most_bytes;
}

bool ledger_cache_offer(ledger_key_cache *cache, bool *wanted, ledger_cache_slot *slot,
                        wattle_scheme scheme) {
    *wanted = false;
    if (!slot->seen_again || slot->bytes > 0 || slot->gains_nothing) {
        return true;
    }
    const size_t bytes = wattle_key_prepared_memory_size(scheme, WATTLE_KEY_PUBLIC);
    /* An entry with a prepared key lacks its scheme, by which a stateful one's leaf is found. */
    slot->gains_nothing = bytes <= wattle_key_memory_size(scheme, WATTLE_KEY_PUBLIC) ||
                          (app_describe(scheme).abilities & WATTLE_IS_STATEFUL) != 0;
    if (slot->gains_nothing || !make_room(cache, bytes)) {
        return true;
    }
    *wanted = ledger_list_append(&cache->wanted, &slot, 1, sizeof(ledger_cache_slot *));
    slot->bytes = *wanted ? (uint32_t)bytes : 0;
    cache->bytes += slot->bytes;
    return *wanted;
}

/* A key that cannot be prepared is verified from its bytes, which gives the verdict. */
void ledger_cache_fill(ledger_cache_slot *slot, const ledger_key *key) {
    const ledger_hash id = ledger_key_id(key);
    wattle_key *plain = NULL;
    wattle_key *prepared = NULL;
    if (ledger_same(&id, &slot->id) &&
        wattle_key_import(&plain, key->scheme, WATTLE_KEY_PUBLIC, key->bytes.data,
                          key->bytes.len) == WATTLE_OK &&
        wattle_key_prepare(&prepared, plain) == WATTLE_OK) {
        atomic_store_explicit(&slot->prepared, prepared, memory_order_release);
    }
    wattle_key_free(plain);
}

void ledger_cache_free(ledger_key_cache *cache) {
    for (size_t i = 0; cache->slots != NULL && i < SLOTS; i++) {
        wattle_key_free(cache->slots[i].prepared);
    }
    free(cache->slots);
    ledger_list_free(&cache->wanted);
    *cache = (ledger_key_cache){.most_bytes = cache->most_bytes};
}
