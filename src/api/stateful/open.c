/* Creating and opening a stateful key, and the secret that its store keeps in between. */
#include "api/stateful/signer.h"

#include "api/key.h"
#include "base/bytes.h"
#include "base/secret.h"

/* ---- The stored secret ---- */

enum { VERSION = 1, SCHEME_AT = 1, SEED_AT = SCHEME_AT + 8, CHECKSUM_SIZE = 16 };

_Static_assert(SEED_AT + WT_MAX_STATEFUL_SEED_SIZE + WT_MAX_STATEFUL_PUBLIC_SIZE + CHECKSUM_SIZE <=
                   WATTLE_MAX_STORED_SECRET_SIZE,
               "every secret fits the size that stores are promised");

wattle_status wt_stateful_plan(wt_hypertree *key, wattle_scheme scheme) {
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, scheme, WATTLE_IS_STATEFUL);
    if (status != WATTLE_OK) {
        return status;
    }
    if ((found.shape.abilities & WATTLE_IS_GENERIC) != 0) {
        return WATTLE_ERR_SCHEME_GENERIC;
    }
    wt_hypertree_plan(key, found.family->hypertree, scheme);
    return WATTLE_OK;
}

void wt_secret_write(wt_secret *secret, const wt_hypertree *key) {
    const size_t checksum_at = SEED_AT + key->seed_size + key->public_size;
    secret->bytes[0] = VERSION;
    wt_store_be64(secret->bytes + SCHEME_AT, key->scheme);
    wt_copy(secret->bytes + SEED_AT, key->seed, key->seed_size);
    wt_copy(secret->bytes + SEED_AT + key->seed_size, key->public_key, key->public_size);
    wt_sponge_hash(secret->bytes + checksum_at, CHECKSUM_SIZE, WT_SHAKE256, secret->bytes,
                   checksum_at);
    secret->len = checksum_at + CHECKSUM_SIZE;
}

static bool is_intact(const wt_secret *secret) {
    if (secret->len < SEED_AT + CHECKSUM_SIZE || secret->len > sizeof secret->bytes) {
        return false;
    }
    uint8_t checksum[CHECKSUM_SIZE];
    const size_t checksum_at = secret->len - CHECKSUM_SIZE;
    wt_sponge_hash(checksum, sizeof checksum, WT_SHAKE256, secret->bytes, checksum_at);
    /* The caller is told whether it matches. */
    return wt_reveal(wt_differ(checksum, secret->bytes + checksum_at, sizeof checksum)) == 0;
}

/* XMSS and XMSS^MT number their sets alike, so a public key alone fits both. */
static bool have_one_oid(wattle_scheme a, wattle_scheme b) {
    wattle_scheme_info first;
    wattle_scheme_info second;
    return wattle_scheme_describe(&first, a) == WATTLE_OK &&
           wattle_scheme_describe(&second, b) == WATTLE_OK &&
           wt_compare_var(first.oid, second.oid, sizeof first.oid) == 0;
}

/* Gives the key the form that `wanted` names, if it is a name of this key. */
static wattle_status change_form(wt_hypertree *key, wattle_scheme wanted) {
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, wanted, 0);
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t public_key[WT_MAX_STATEFUL_PUBLIC_SIZE];
    if (found.family->hypertree != key->calls || !have_one_oid(wanted, key->scheme) ||
        found.family->read_public(public_key, &wanted, key->public_key, key->public_size) !=
            WATTLE_OK) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    if (key->depth > 1) {
        const bool generic = (found.shape.abilities & WATTLE_IS_GENERIC) != 0;
        return generic || wanted == key->scheme ? WATTLE_OK : WATTLE_ERR_KEY_PARAMETERS;
    }
    wt_hypertree_plan(key, key->calls, wanted);
    wt_copy(key->public_key, public_key, key->public_size);
    return WATTLE_OK;
}

static void read_seed(wt_hypertree *key, const wt_secret *secret) {
    wt_copy(key->seed, secret->bytes + SEED_AT, key->seed_size);
    wt_classify(key->seed, key->secret_size);
}

/* The scheme and the seed fix all of a public key but its root. False if the stored one differs:
 * change_form() trusts it to state the scheme. */
static bool read_public_key(wt_hypertree *key, const wt_secret *secret) {
    const uint8_t *stored = secret->bytes + SEED_AT + key->seed_size;
    key->calls->frame_public_key(key);
    wt_copy(key->public_key + key->root_at, stored + key->root_at, key->n);
    return wt_compare_var(key->public_key, stored, key->public_size) == 0;
}

/* `wanted` is wattle_state_options.scheme. The caller wipes `key`, after a failure too. */
static wattle_status read_secret(wt_hypertree *key, const wt_secret *secret, wattle_scheme wanted) {
    if (!is_intact(secret)) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    if (secret->bytes[0] != VERSION) {
        return WATTLE_ERR_STATE_VERSION;
    }
    wattle_status status = wt_stateful_plan(key, wt_load_be64(secret->bytes + SCHEME_AT));
    if (status != WATTLE_OK) {
        return status == WATTLE_ERR_SCHEME ? status : WATTLE_ERR_STATE_DAMAGED;
    }
    if (secret->len != SEED_AT + key->seed_size + key->public_size + CHECKSUM_SIZE) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    read_seed(key, secret);
    if (!read_public_key(key, secret)) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    status = wanted != 0 ? change_form(key, wanted) : WATTLE_OK;
    /* Another form is planned afresh, without the seed. */
    read_seed(key, secret);
    return status;
}

/* ---- The key in memory: an ordinary public key, then the signer, then the trees ---- */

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
    return head_size(plan) + wt_trees_size(plan);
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

static wattle_status place_signer(wt_signer **placed, wt_key_memory *where,
                                  const wt_hypertree *plan, const wattle_store *store,
                                  const wattle_state_options *options) {
    if (where->allocate != NULL) {
        where->size = whole_size(plan);
        where->memory = where->allocate(where->size);
        if (where->memory == NULL) {
            return WATTLE_ERR_MEMORY;
        }
    }
    const wattle_status status = wt_check_output(where->memory, where->size, whole_size(plan));
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t *bytes = where->memory;
    wt_signer *signer = wt_align_pointer(bytes + public_size(plan));
    wt_fill(signer, 0, sizeof *signer);
    atomic_init(&signer->lock, 0);
    signer->store = *store;
    signer->options = *options;
    wt_trees_place(&signer->trees, bytes + head_size(plan), plan, &signer->store, &signer->options);
    *placed = signer;
    return WATTLE_OK;
}

static wattle_status place_public_key(wattle_key **key, const wt_key_memory *where,
                                      const wt_hypertree *plan) {
    return wattle_key_import_in(key, where->memory, public_size(plan), plan->scheme,
                                WATTLE_KEY_PUBLIC, plan->public_key, plan->public_size);
}

/* Joins the public key and the signer, or after a failure gives the memory back. */
static wattle_status finish_opening(wattle_key **key, const wt_key_memory *where, wt_signer *signer,
                                    wattle_status status) {
    const size_t size = head_size(&signer->trees.key);
    if (status == WATTLE_OK) {
        (*key)->signer = signer;
        (*key)->memory_size = size;
        (*key)->release = where->release;
        return WATTLE_OK;
    }
    *key = NULL;
    wt_wipe(where->memory, size);
    if (where->release != NULL) {
        where->release(where->memory);
    }
    return status;
}

static wattle_status generate(wt_trees *trees, const wattle_state_options *options) {
    wt_hypertree *key = &trees->key;
    const wt_randomness randomness = {.source = options->random, .state = options->random_state};
    const wattle_status status = wt_random_bytes(key->seed, key->seed_size, &randomness);
    /* The end of the seed is in the public key. */
    wt_declassify(key->seed + key->secret_size, key->seed_size - key->secret_size);
    return status == WATTLE_OK ? wt_trees_create(trees) : status;
}

static wattle_status store_new_key(wt_signer *signer, const wattle_key *public_key) {
    wt_trees *trees = &signer->trees;
    const wattle_count leaves = wt_index_power(wt_hypertree_height(&trees->key));
    wt_secret secret;
    wt_secret_write(&secret, &trees->key);
    const wattle_status status =
        signer->store.create(signer->store.state, public_key, secret.bytes, secret.len, &leaves);
    if (status == WATTLE_OK) {
        wt_cache_set_key(trees, secret.bytes, secret.len);
        wt_cache_save_top(trees);
        wt_cache_save_rest(trees, 0);
    }
    wt_wipe(&secret, sizeof secret);
    return status;
}

wattle_status wt_key_create(wattle_key **key, wt_key_memory where, wattle_scheme scheme,
                            const wattle_store *store, const wattle_state_options *options) {
    options = options != NULL ? options : &defaults;
    wt_hypertree plan;
    wt_signer *signer = NULL;
    wattle_status status = check_arguments(key, store, options, true);
    if (status == WATTLE_OK) {
        status = wt_stateful_plan(&plan, scheme);
    }
    if (status == WATTLE_OK) {
        status = place_signer(&signer, &where, &plan, store, options);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    const bool changed_dit = wt_dit_set();
    status = generate(&signer->trees, options);
    if (status == WATTLE_OK) {
        status = place_public_key(key, &where, &signer->trees.key);
    }
    if (status == WATTLE_OK) {
        status = store_new_key(signer, *key);
    }
    wt_dit_restore(changed_dit);
    return finish_opening(key, &where, signer, status);
}

wattle_status wt_key_open(wattle_key **key, wt_key_memory where, const wattle_store *store,
                          const wattle_state_options *options) {
    options = options != NULL ? options : &defaults;
    wt_secret secret = {.len = 0};
    wt_hypertree plan;
    wt_signer *signer = NULL;
    const bool changed_dit = wt_dit_set();
    wattle_status status = check_arguments(key, store, options, false);
    if (status == WATTLE_OK) {
        status = store->load(store->state, secret.bytes, sizeof secret.bytes, &secret.len);
    }
    if (status == WATTLE_OK) {
        status = read_secret(&plan, &secret, options->scheme);
    }
    if (status == WATTLE_OK) {
        status = place_signer(&signer, &where, &plan, store, options);
    }
    if (status == WATTLE_OK) {
        wt_cache_set_key(&signer->trees, secret.bytes, secret.len);
        status = finish_opening(key, &where, signer, place_public_key(key, &where, &plan));
    }
    wt_wipe(&secret, sizeof secret);
    wt_wipe(&plan, sizeof plan);
    wt_dit_restore(changed_dit);
    return status;
}

wattle_status wattle_key_create_in(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, const wattle_store *store,
                                   const wattle_state_options *options) {
    return wt_key_create(key, (wt_key_memory){.memory = memory, .size = memory_size}, scheme, store,
                         options);
}

wattle_status wattle_key_open_in(wattle_key **key, void *memory, size_t memory_size,
                                 const wattle_store *store, const wattle_state_options *options) {
    return wt_key_open(key, (wt_key_memory){.memory = memory, .size = memory_size}, store, options);
}
