#include "measure/bench/leaf_counter.h"

/* The secret is not kept, since the key is never opened again. */
static wattle_status start_counting(void *store, const wattle_key *public_key,
                                    const uint8_t *secret, size_t secret_len,
                                    const wattle_count *leaves) {
    (void)public_key;
    (void)secret;
    (void)secret_len;
    *(bench_leaf_counter *)store = (bench_leaf_counter){.end = wattle_count_clamp(leaves)};
    return WATTLE_OK;
}

static wattle_status take_leaves(void *store, wattle_count *first, uint64_t count) {
    bench_leaf_counter *leaves = store;
    if (count > leaves->end - leaves->next) {
        return WATTLE_ERR_EXHAUSTED;
    }
    *first = wattle_count_of(leaves->next);
    leaves->next += count;
    return WATTLE_OK;
}

static wattle_status count_leaves(void *store, wattle_count *count) {
    const bench_leaf_counter *leaves = store;
    *count = wattle_count_of(leaves->end - leaves->next);
    return WATTLE_OK;
}

wattle_store bench_leaf_counter_store(bench_leaf_counter *counter) {
    return (wattle_store){.state = counter,
                          .create = start_counting,
                          .reserve = take_leaves,
                          .remaining = count_leaves};
}
