/* A stateful key's seeds are gone from the stack when a call returns. */
#include "merkle/own_stack.h"
#include "store/scratch.h"
#include "support/memory_store.h"

#include "api/key.h"
#include "api/stateful/signer.h"

#include <stdio.h>

static struct {
    wattle_scheme scheme;
    uint8_t seed[WT_MAX_STATEFUL_SEED_SIZE];
    wattle_key *key;
    wt_tree lowest;
    wattle_status status;
} job;

static void *create(void *unused) {
    wattle_bytes seed = {job.seed, sizeof job.seed};
    const wattle_file_store_options replace = {.flags = WATTLE_FILE_STORE_REPLACE};
    const wattle_state_options options = {
        .threads = 1, .random = fixed_random, .random_state = &seed};
    wattle_key_free(job.key);
    job.status = wattle_file_store_create(&job.key, job.scheme, "k", &replace, &options);
    return unused;
}

static void *reopen(void *unused) {
    wattle_key_free(job.key);
    job.status = wattle_file_store_open(&job.key, "k", NULL, NULL);
    return unused;
}

/* The file store reads its file again after opening, and so writes over what that left. */
static void *open_in_memory(void *unused) {
    static memory_store store;
    wattle_key *key = NULL;
    store = (memory_store){0};
    const wattle_bytes seed = {job.seed, job.key->signer->forest.key.seed_size};
    job.status = memory_store_create(&key, &store, job.scheme, seed, WATTLE_TOP_TREE_ONLY);
    wattle_key_free(key);
    key = NULL;
    job.status = job.status ? job.status : memory_store_open(&key, &store);
    wattle_key_free(key);
    memory_store_drop_cache(&store);
    return unused;
}

static void *reserve(void *unused) {
    job.status = wattle_key_reserve(job.key, wattle_key_held(job.key) + 1);
    return unused;
}

static void *sign(void *unused) {
    static uint8_t signature[10000];
    size_t len = 0;
    job.status = wattle_sign(signature, sizeof signature, &len, job.key, "", 0, NULL);
    return unused;
}

static void *find_lowest_tree(void *unused) {
    const wt_hypertree *key = &job.key->signer->forest.key;
    key->calls->find_tree(&job.lowest, key, key->depth - 1, &(wattle_count){{0}});
    return unused;
}

static void *split_one(void *unused) {
    (void)remove("s");
    job.status = split("s", "k", 1);
    return unused;
}

static void *describe(void *unused) {
    static wattle_file_store_info info;
    job.status = wattle_file_store_describe(&info, "k", NULL);
    return unused;
}

static void *reseal(void *unused) {
    job.status = wattle_file_store_reseal("k", NULL);
    return unused;
}

static void assert_nothing_left(const char *name) {
    void *(*const calls[])(void *) = {create,           reopen,    open_in_memory, reserve, sign,
                                      find_lowest_tree, split_one, describe,       reseal};
    uint64_t seed = 1;
    seeded_fill(&seed, job.seed, sizeof job.seed);
    assert_ok(wattle_scheme_find(&job.scheme, name));
    for (size_t i = 0; i < WT_COUNT(calls); i++) {
        /* Once beforehand, so that the dynamic linker does not save registers on that stack. */
        calls[i](NULL);
        const size_t first = run_on_own_stack(calls[i]);
        assert_ok(job.status);
        find_lowest_tree(NULL);
        const wt_hypertree *key = &job.key->signer->forest.key;
        if (frames_are_real && (holds_any_of(first, job.seed, key->secret_size) ||
                                holds_any_of(first, job.lowest.key.secret_seed, key->n))) {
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
