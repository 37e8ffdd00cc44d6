/* A stateful key's memory holds an ordinary public key, then the signer, then the trees. */
#include "api/stateful/open.h"

#include "api/key.h"
#include "api/stateful/secret.h"
#include "api/stateful/signer.h"
#include "base/secret.h"

static const wattle_state_options defaults;

static bool all_null(const void *const *pointers, size_t count) {
    while (count > 0 && pointers[count - 1] == NULL) {
        count--;
    }
    return count == 0;
}

static wattle_status check_arguments(wattle_key **key, const wattle_store *store,
                                     const wattle_state_options *options, bool creating) {
    if (key == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *key = NULL;
    if (store == NULL || (creating ? store->create == NULL : store->load == NULL) ||
        store->reserve == NULL || store->remaining == NULL ||
        (store->save_cache == NULL) != (store->load_cache == NULL) ||
        !all_null(store->reserved, WT_COUNT(store->reserved))) {
        return WATTLE_ERR_ARGUMENT;
    }
    const bool misplaced =
        creating ? options->scheme != 0 || (options->flags & ~WATTLE_TOP_TREE_ONLY) != 0
                 : options->random != NULL || options->flags != 0;
    return misplaced || !all_null(options->reserved, WT_COUNT(options->reserved))
               ? WATTLE_ERR_OPTION
               : WATTLE_OK;
}

static size_t public_size(const wt_hypertree *plan) {
    return wattle_key_memory_size(plan->scheme, WATTLE_KEY_PUBLIC);
}

/* All that is wiped when the key is freed. */
static size_t head_size(const wt_hypertree *plan) {
    return public_size(plan) + WT_ALIGNMENT - 1 + sizeof(wt_signer);
}

static size_t whole_size(const wt_hypertree *plan) {
    return head_size(plan) + wt_forest_size(plan);
}

size_t wattle_key_stateful_memory_size(wattle_scheme scheme) {
    wt_hypertree plan;
    return wt_stateful_plan(&plan, scheme) == WATTLE_OK ? whole_size(&plan) : 0;
}

wattle_status wattle_scheme_leaves(wattle_count *leaves, wattle_scheme scheme) {
    if (leaves == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_hypertree plan;
    const wattle_status status = wt_stateful_plan(&plan, scheme);
    *leaves = status == WATTLE_OK ? wt_index_power(wt_hypertree_height(&plan)) : wattle_count_of(0);
    return status;
}

static wattle_status place_signer(wt_signer **placed, wt_room *room, const wt_hypertree *plan,
                                  const wattle_store *store, const wattle_state_options *options) {
    if (room->allocate != NULL) {
        room->size = whole_size(plan);
        room->memory = room->allocate(room->size);
        if (room->memory == NULL) {
            return WATTLE_ERR_MEMORY;
        }
    }
    const wattle_status status = wt_check_output(room->memory, room->size, whole_size(plan));
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t *bytes = room->memory;
    wt_signer *signer = wt_align_pointer(bytes + public_size(plan));
    wt_fill(signer, 0, sizeof *signer);
    atomic_init(&signer->lock, 0);
    signer->store = *store;
    signer->options = *options;
    wt_forest_place(&signer->forest, bytes + head_size(plan), plan, &signer->store,
                    &signer->options);
    *placed = signer;
    return WATTLE_OK;
}

static wattle_status place_public_key(wattle_key **key, const wt_room *room,
                                      const wt_hypertree *plan) {
    return wattle_key_import_in(key, room->memory, public_size(plan), plan->scheme,
                                WATTLE_KEY_PUBLIC, plan->public_key, plan->public_size);
}

/* Joins the public key and the signer, or after a failure gives the memory back. */
static wattle_status hand_over(wattle_key **key, const wt_room *room, wt_signer *signer,
                               wattle_status status) {
    const size_t size = head_size(&signer->forest.key);
    if (status == WATTLE_OK) {
        (*key)->signer = signer;
        (*key)->memory_size = size;
        (*key)->release = room->release;
        return WATTLE_OK;
    }
    *key = NULL;
    wt_wipe(room->memory, size);
    if (room->release != NULL) {
        room->release(room->memory);
    }
    return status;
}

static wattle_status generate(wt_forest *forest, const wattle_state_options *options) {
    wt_hypertree *key = &forest->key;
    const wt_randomness randomness = {.source = options->random, .state = options->random_state};
    const wattle_status status = wt_random_bytes(key->seed, key->seed_size, &randomness);
    /* The end of the seed is in the public key. */
    wt_declassify(key->seed + key->secret_size, key->seed_size - key->secret_size);
    return status == WATTLE_OK ? wt_forest_plant(forest) : status;
}

static wattle_status hand_to_store(wt_signer *signer, const wattle_key *public_key) {
    wt_forest *forest = &signer->forest;
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&forest->key));
    wt_secret secret;
    wt_secret_write(&secret, &forest->key);
    const wattle_status status =
        signer->store.create(signer->store.state, public_key, secret.bytes, secret.len, &leaves);
    if (status == WATTLE_OK) {
        wt_cache_set_key(&forest->cache, secret.bytes, secret.len);
        wt_forest_save_top(forest);
        wt_forest_save(forest, 0);
    }
    wt_wipe(&secret, sizeof secret);
    return status;
}

wattle_status wt_key_create(wattle_key **key, wt_room room, wattle_scheme scheme,
                            const wattle_store *store, const wattle_state_options *options) {
    options = options != NULL ? options : &defaults;
    wt_hypertree plan;
    wt_signer *signer = NULL;
    wattle_status status = check_arguments(key, store, options, true);
    if (status == WATTLE_OK) {
        status = wt_stateful_plan(&plan, scheme);
    }
    if (status == WATTLE_OK) {
        status = place_signer(&signer, &room, &plan, store, options);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    status = generate(&signer->forest, options);
    if (status == WATTLE_OK) {
        status = place_public_key(key, &room, &signer->forest.key);
    }
    if (status == WATTLE_OK) {
        status = hand_to_store(signer, *key);
    }
    return hand_over(key, &room, signer, status);
}

wattle_status wt_key_open(wattle_key **key, wt_room room, const wattle_store *store,
                          const wattle_state_options *options) {
    options = options != NULL ? options : &defaults;
    wt_secret secret = {.len = 0};
    wt_hypertree plan;
    wt_signer *signer = NULL;
    wattle_status status = check_arguments(key, store, options, false);
    if (status == WATTLE_OK) {
        status = store->load(store->state, secret.bytes, sizeof secret.bytes, &secret.len);
    }
    if (status == WATTLE_OK) {
        status = wt_secret_read(&plan, &secret, options->scheme);
    }
    if (status == WATTLE_OK) {
        status = place_signer(&signer, &room, &plan, store, options);
    }
    if (status == WATTLE_OK) {
        wt_cache_set_key(&signer->forest.cache, secret.bytes, secret.len);
        status = hand_over(key, &room, signer, place_public_key(key, &room, &plan));
    }
    wt_wipe(&secret, sizeof secret);
    wt_wipe(&plan, sizeof plan);
    return status;
}

wattle_status wattle_key_create_in(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, const wattle_store *store,
                                   const wattle_state_options *options) {
    return wt_key_create(key, (wt_room){.memory = memory, .size = memory_size}, scheme, store,
                         options);
}

wattle_status wattle_key_open_in(wattle_key **key, void *memory, size_t memory_size,
                                 const wattle_store *store, const wattle_state_options *options) {
    return wt_key_open(key, (wt_room){.memory = memory, .size = memory_size}, store, options);
}
