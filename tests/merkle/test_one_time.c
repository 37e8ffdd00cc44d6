/* Leaves and one-time signatures against the model, on every engine. */
#include "merkle/merkle.h"
#include "merkle/model.h"
#include "merkle/suites.h"

enum { MANY = 19, SIGNATURE_BYTES = WT_MERKLE_MAX_CHAINS * 32, CANARY = 0xa5 };

static void chain_counts_are_the_standards(void **state) {
    (void)state;
    static const unsigned counts[][3] = {{32, 1, 265}, {32, 2, 133}, {32, 4, 67}, {32, 8, 34},
                                         {24, 1, 200}, {24, 2, 101}, {24, 4, 51}, {24, 8, 26},
                                         {16, 4, 35},  {64, 4, 131}};
    for (size_t i = 0; i < WT_COUNT(counts); i++) {
        assert_int_equal(wt_merkle_chain_count(counts[i][0], counts[i][1]), counts[i][2]);
    }
}

/* The model is slow, so it gives three of the leaves; each count must then agree on all. */
static void leaves_match_the_model(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 2, 6};
    uint64_t seed = 1;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        const size_t n = shape->n;
        const uint32_t first = any_leaf(&seed) / 2;
        uint8_t all[MANY * WT_MERKLE_MAX_N];
        uint8_t some[MANY * WT_MERKLE_MAX_N + 1];
        sample one;
        make_sample(&one, shape, &seed);
        wt_merkle_leaves(all, &one.tree, first, MANY);
        for (uint32_t i = 0; i < MANY; i += 9) {
            model_leaf(some, &one.tree, first + i);
            assert_memory_equal(all + i * n, some, n);
        }
        do {
            for (size_t i = 0; i < WT_COUNT(counts); i++) {
                const size_t skipped = 4 * i;
                memset(some, CANARY, sizeof some);
                wt_merkle_leaves(some, &one.tree, first + (uint32_t)skipped, counts[i]);
                assert_memory_equal(some, all + skipped * n, counts[i] * n);
                assert_int_equal(some[counts[i] * n], CANARY);
            }
        } while (next_engines(&one, 1));
    }
}

static struct {
    sample keys[MANY];
    uint8_t digests[MANY][WT_MERKLE_MAX_N];
    uint8_t signatures[MANY][SIGNATURE_BYTES];
    uint8_t nodes[MANY][WT_MERKLE_MAX_N];
    wt_merkle_signing signings[MANY];
    wt_merkle_signature recoveries[MANY];
} jobs;

/* The first two digests give the shortest and the longest chains. */
static void prepare_job(size_t i, const suite *shape, uint64_t *seed) {
    const uint32_t leaf = any_leaf(seed);
    const wt_merkle_tree *tree = &jobs.keys[i].tree;
    make_sample(&jobs.keys[i], shape, seed);
    seeded_fill(seed, jobs.digests[i], WT_MERKLE_MAX_N);
    if (i < 2) {
        memset(jobs.digests[i], i == 0 ? 0 : 0xff, WT_MERKLE_MAX_N);
    }
    jobs.signings[i] = (wt_merkle_signing){tree, leaf, jobs.digests[i], jobs.signatures[i]};
    jobs.recoveries[i] = (wt_merkle_signature){tree, leaf, jobs.digests[i], jobs.signatures[i],
                                               NULL, 0,    jobs.nodes[i]};
}

/* Compares every `stride`-th job, and the last. */
static void check_jobs(size_t first, size_t count, size_t stride) {
    memset(jobs.signatures, 0, sizeof jobs.signatures);
    memset(jobs.nodes, 0, sizeof jobs.nodes);
    wt_merkle_sign(jobs.signings + first, count);
    wt_merkle_recover(jobs.recoveries + first, count);
    for (size_t i = first; i < first + count; i++) {
        if ((i - first) % stride != 0 && i + 1 != first + count) {
            continue;
        }
        const wt_merkle_signing *job = &jobs.signings[i];
        uint8_t expected[SIGNATURE_BYTES] = {0};
        model_sign(expected, job->tree, job->leaf, job->digest);
        assert_memory_equal(job->signature, expected, SIGNATURE_BYTES);
        memset(expected, 0, WT_MERKLE_MAX_N);
        wt_merkle_leaves(expected, job->tree, job->leaf, 1);
        assert_memory_equal(jobs.nodes[i], expected, WT_MERKLE_MAX_N);
    }
}

static void signatures_match_the_model_and_recover_their_leaves(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        for (size_t i = 0; i < MANY; i++) {
            prepare_job(i, shape, &seed);
        }
        do {
            for (size_t i = 0; i < 3; i++) {
                check_jobs(i, 1, 1);
            }
            check_jobs(0, MANY, 7);
        } while (next_engines(jobs.keys, MANY));
    }
}

static void one_call_takes_a_mixture_of_parameters(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t i = 0; i < MANY; i++) {
        prepare_job(i, &suites[i == 5 ? 4 : i], &seed);
    }
    check_jobs(0, MANY, 1);
}

static void a_node_may_replace_its_digest(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        prepare_job(2, shape, &seed);
        check_jobs(2, 1, 1);
        jobs.recoveries[2].node = jobs.digests[2];
        wt_merkle_recover(&jobs.recoveries[2], 1);
        assert_memory_equal(jobs.digests[2], jobs.nodes[2], shape->n);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chain_counts_are_the_standards), cmocka_unit_test(leaves_match_the_model),
        cmocka_unit_test(signatures_match_the_model_and_recover_their_leaves),
        cmocka_unit_test(one_call_takes_a_mixture_of_parameters),
        cmocka_unit_test(a_node_may_replace_its_digest)};
    return run_on_each_backend(tests);
}
