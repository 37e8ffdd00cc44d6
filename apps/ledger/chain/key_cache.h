/* A bounded cache of prepared keys, by key id. Preparing costs more than it saves on one signature,
 * so a key is prepared only when it is seen again. */
#ifndef LEDGER_KEY_CACHE_H
#define LEDGER_KEY_CACHE_H

#include "ledger/chain/block.h"

#include <stdatomic.h>

/* Enough for a block of 1,000 senders with the largest prepared keys. */
enum { LEDGER_CACHE_BYTES = 96 << 20 };

struct ledger_cache_slot {
    ledger_hash id;
    _Atomic(wattle_key *) prepared; /* or NULL */
    uint64_t last_round;            /* zero for a free slot */
    uint32_t bytes;                 /* set aside for it */
    bool seen_again;
    bool gains_nothing;
};

/* Start with {.most_bytes = N}; with zero it caches nothing. */
typedef struct ledger_key_cache {
    size_t most_bytes;
    size_t bytes;
    size_t prepared_count;
    uint64_t round;
    size_t hand; /* where the search for room goes on */
    ledger_cache_slot *slots;
    ledger_list wanted; /* this round's slots to be filled */
} ledger_key_cache;

/* A slot stays with its key to the round's end. */
bool ledger_cache_begin_round(ledger_key_cache *cache);
void ledger_cache_end_round(ledger_key_cache *cache);

/* Notes one use of a key. NULL if there is no slot for it. */
ledger_cache_slot *ledger_cache_see(ledger_key_cache *cache, const ledger_hash *id);

/* Sets room aside if the slot's key is worth preparing. `wanted` then says that the caller should
 * have ledger_cache_fill() called, which it says only once in a round. */
bool ledger_cache_offer(ledger_key_cache *cache, bool *wanted, ledger_cache_slot *slot,
                        wattle_scheme scheme);

/* These two are for any thread, beside the one that makes the other calls. Filling passes over
 * bytes that are not those of the slot's key. */
void ledger_cache_fill(ledger_cache_slot *slot, const ledger_key *key);

static inline const wattle_key *ledger_cache_prepared(ledger_cache_slot *slot) {
    return slot != NULL ? atomic_load_explicit(&slot->prepared, memory_order_acquire) : NULL;
}

/* Leaves it empty, and fit for use. */
void ledger_cache_free(ledger_key_cache *cache);

#endif
