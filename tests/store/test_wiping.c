/* A stateful key's seeds are gone from the stack when a call returns. */
#include "store/scratch.h"
#include "support/memory_store.h"
#include "support/stack.h"

#include "api/key.h"
#include "api/stateful/signer.h"

#include <stdio.h>

static struct {
    wattle_scheme scheme;
    uint8_t seed[WT_MAX_STATEFUL_SEED_SIZE];
    wattle_key *key;
    wt_tree lowest;
    uint8_t signature[10000];
    size_t len;
} job;

static wattle_status create(void) {
    wattle_bytes seed = {job.seed, sizeof job.seed};
    const wattle_file_store_options replace = {.flags = WATTLE_FILE_STORE_REPLACE};
    const wattle_state_options options = {
        .threads = 1, .random = fixed_random, .random_state = &seed};
    wattle_key_free(job.key);
    return wattle_file_store_create(&job.key, job.scheme, "k", &replace, &options);
}

static wattle_status reopen(void) {
    wattle_key_free(job.key);
    return wattle_file_store_open(&job.key, "k", NULL, NULL);
}

/* The file store reads its file again after opening, and so writes over what that left. */
static wattle_status open_in_memory(void) {
    static memory_store store;
    wattle_key *key = NULL;
    store = (memory_store){0};
    const wattle_bytes seed = {job.seed, job.key->signer->trees.key.seed_size};
    wattle_status status =
        memory_store_create(&key, &store, job.scheme, seed, WATTLE_TOP_TREE_ONLY);
    wattle_key_free(key);
    key = NULL;
    status = status ? status : memory_store_open(&key, &store);
    wattle_key_free(key);
    memory_store_drop_cache(&store);
    return status;
}

static wattle_status reserve(void) {
    return wattle_key_reserve(job.key, wattle_key_held(job.key) + 1);
}

static wattle_status sign(void) {
    return wattle_sign(job.signature, sizeof job.signature, &job.len, job.key, "", 0, NULL);
}

static wattle_status find_lowest_tree(void) {
    const wt_hypertree *key = &job.key->signer->trees.key;
    key->calls->find_tree(&job.lowest, key, key->depth - 1, &(wattle_count){{0}});
    return WATTLE_OK;
}

static wattle_status split_one(void) {
    (void)remove("s");
    return split("s", "k", 1);
}

static wattle_status describe(void) {
    static wattle_file_store_info info;
    return wattle_file_store_describe(&info, "k", NULL);
}

static wattle_status reseal(void) {
    return wattle_file_store_reseal("k", NULL);
}

static wattle_status adopt_again(void) {
    return wattle_file_store_adopt("k", NULL);
}

static wattle_status move_past(void) {
    wattle_count leaf;
    const wattle_status status = wattle_key_find_leaf(&leaf, job.key, job.signature, job.len);
    return status ? status : wattle_key_move_past(job.key, &leaf);
}

static void assert_nothing_left(const char *name) {
    stack_job *const calls[] = {create, reopen,           open_in_memory, reserve,
                                sign,   find_lowest_tree, split_one,      describe,
                                reseal, adopt_again,      move_past};
    uint64_t seed = 1;
    seeded_fill(&seed, job.seed, sizeof job.seed);
    assert_ok(wattle_scheme_find(&job.scheme, name));
    for (size_t i = 0; i < WT_COUNT(calls); i++) {
        (void)stack_run(calls[i]);
        assert_ok(find_lowest_tree());
        const wt_hypertree *key = &job.key->signer->trees.key;
        if (frames_are_real && (on_stack_in_any_order(job.seed, key->secret_size) ||
                                on_stack_in_any_order(job.lowest.key.secret_seed, key->n))) {
            fail_msg("call %zu left a seed of %s", i, name);
        }
    }
    wattle_key_free(job.key);
    job.key = NULL;
}

static void no_call_leaves_a_seed(void **state) {
    (void)state;
    assert_nothing_left("HSS-SHA256-H5-W2/H5-W2");
    assert_nothing_left("HSS-SHAKE256_192-H5-W2/H5-W2");
    assert_nothing_left("XMSSMT-SHA2_20/4_256");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(no_call_leaves_a_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
