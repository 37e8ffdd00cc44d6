/* A bounded cache of prepared keys, by key id. Preparing costs more than it saves on one signature,
 * so a key is prepared only when it is seen again. */
#ifndef LEDGER_KEY_CACHE_H
#define LEDGER_KEY_CACHE_H

#include "ledger/chain/block.h"

/* Enough for a block of 1,000 senders with the largest prepared keys. */
enum { LEDGER_CACHE_BYTES = 96 << 20 };

struct ledger_cache_slot {
    ledger_hash id;
    wattle_key *prepared; /* or NULL */
    uint64_t last_round;  /* zero for a free slot */
    uint32_t bytes;       /* set aside for it */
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
    ledger_list wanted;
} ledger_key_cache;

/* A slot stays with its key until the next round. */
bool ledger_cache_begin_round(ledger_key_cache *cache);

/* Notes one use of a key. NULL if there is no slot for it. */
ledger_cache_slot *ledger_cache_see(ledger_key_cache *cache, const ledger_hash *id);

/* Offers the bytes for a slot that has no prepared key. They must last until the next call of
 * ledger_cache_prepare(), which passes over them if they are not that key's. */
bool ledger_cache_offer(ledger_key_cache *cache, ledger_cache_slot *slot, const ledger_key *key);

/* Prepares the offered keys that are worth it. */
void ledger_cache_prepare(ledger_key_cache *cache, unsigned threads);

/* Leaves it empty, and fit for use. */
void ledger_cache_free(ledger_key_cache *cache);

#endif
