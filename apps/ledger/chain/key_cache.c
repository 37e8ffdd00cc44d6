#include "ledger/chain/key_cache.h"

#include "common/report.h"
#include "ledger/chain/workers.h"

#include <stdlib.h>

enum {
    WAYS = 8,
    SETS = 2048,
    SLOTS = WAYS * SETS,
    /* A key that was used this lately keeps its memory. Otherwise, with more senders than room,
     * each key would be prepared and then pushed out before its next use. */
    IDLE_ROUNDS = 16,
    MOST_LOOKS_FOR_ROOM = 64,
    KEYS_A_TASK = 8
};

typedef struct wanted_key {
    ledger_cache_slot *slot;
    ledger_key key;
} wanted_key;

static void drop_prepared(ledger_key_cache *cache, ledger_cache_slot *slot) {
    cache->prepared_count -= slot->prepared != NULL;
    cache->bytes -= slot->bytes;
    wattle_key_free(slot->prepared);
    slot->prepared = NULL;
    slot->bytes = 0;
}

/* Gives back the room of those that were not prepared after all. */
static void settle_wanted(ledger_key_cache *cache) {
    const wanted_key *wanted = cache->wanted.items;
    for (size_t i = 0; i < cache->wanted.count; i++) {
        if (wanted[i].slot->prepared != NULL) {
            cache->prepared_count++;
        } else {
            drop_prepared(cache, wanted[i].slot);
        }
    }
    cache->wanted.count = 0;
}

bool ledger_cache_begin_round(ledger_key_cache *cache) {
    settle_wanted(cache);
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

bool ledger_cache_offer(ledger_key_cache *cache, ledger_cache_slot *slot, const ledger_key *key) {
    if (!slot->seen_again || slot->bytes > 0 || slot->gains_nothing) {
        return true;
    }
    const size_t bytes = wattle_key_prepared_size(key->scheme, WATTLE_KEY_PUBLIC);
    slot->gains_nothing = bytes <= wattle_key_size(key->scheme, WATTLE_KEY_PUBLIC);
    if (slot->gains_nothing || !make_room(cache, bytes)) {
        return true;
    }
    if (!ledger_list_append(&cache->wanted, &(wanted_key){slot, *key}, 1, sizeof(wanted_key))) {
        return false;
    }
    slot->bytes = (uint32_t)bytes;
    cache->bytes += bytes;
    return true;
}

/* A key that cannot be prepared is verified from its bytes, which gives the verdict. */
static void prepare_one(const wanted_key *wanted, const ledger_hash *id) {
    const ledger_key *key = &wanted->key;
    wattle_key *plain = NULL;
    if (ledger_same(id, &wanted->slot->id) &&
        wattle_key_import(&plain, key->scheme, WATTLE_KEY_PUBLIC, key->bytes.data,
                          key->bytes.len) == WATTLE_OK &&
        wattle_key_prepare(&wanted->slot->prepared, plain) != WATTLE_OK) {
        wanted->slot->prepared = NULL;
    }
    wattle_key_free(plain);
}

static void prepare_some(void *work, size_t task) {
    const ledger_list *list = work;
    const wanted_key *wanted = (const wanted_key *)list->items + task * KEYS_A_TASK;
    const size_t rest = list->count - task * KEYS_A_TASK;
    const size_t count = rest < KEYS_A_TASK ? rest : KEYS_A_TASK;
    const ledger_key *keys[KEYS_A_TASK] = {0};
    ledger_hash ids[KEYS_A_TASK];
    for (size_t i = 0; i < count; i++) {
        keys[i] = &wanted[i].key;
    }
    ledger_key_ids(ids, keys, count);
    for (size_t i = 0; i < count; i++) {
        prepare_one(&wanted[i], &ids[i]);
    }
}

void ledger_cache_prepare(ledger_key_cache *cache, unsigned threads) {
    ledger_in_parallel(threads, prepare_some, &cache->wanted,
                       (cache->wanted.count + KEYS_A_TASK - 1) / KEYS_A_TASK);
    settle_wanted(cache);
}

void ledger_cache_free(ledger_key_cache *cache) {
    for (size_t i = 0; cache->slots != NULL && i < SLOTS; i++) {
        wattle_key_free(cache->slots[i].prepared);
    }
    free(cache->slots);
    ledger_list_free(&cache->wanted);
    *cache = (ledger_key_cache){.most_bytes = cache->most_bytes};
}
