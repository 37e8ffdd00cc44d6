/* The names and counts behind `wattle bench --parts`. */
#include "bench/bench.h"
#include "merkle/batch.h"
#include "merkle/suites.h"

#include <stdlib.h>
#include <string.h>

static void every_part_runs_and_the_first_names_its_lanes(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        sample one;
        make_sample(&one, shape, &seed);
        do {
            const char *lanes = strrchr(wt_merkle_part_name(&one.key, 0), 'x') + 1;
            assert_int_equal(strtoul(lanes, NULL, 10),
                             wt_merkle_widest(one.key.chain_engines)->lanes);
            for (size_t part = 0; wt_merkle_part_name(&one.key, part) != NULL; part++) {
                wt_merkle_part_run(&one.key, part, 1);
            }
            wt_merkle_run_hashing(&one.key, &(wt_merkle_work){.leaves = 1, .nodes = 1}, 1);
        } while (drop_sha_instructions(&one, 1));
    }
}

static size_t raw_calls;

static void count_calls(size_t repeats) {
    raw_calls += repeats;
}

/* In blocks, on a stand-in with one lane. */
static size_t limit_of(suite shape, wt_merkle_work work) {
    static const wt_merkle_engine counter = {.lanes = 1, .raw = count_calls};
    uint64_t seed = 2;
    sample one;
    make_sample(&one, &shape, &seed);
    const wt_merkle_engines chains = {one.key.chain_engines->core, &counter, &counter, &counter,
                                      NULL};
    const wt_merkle_engines nodes = {one.key.node_engines->core, &counter, &counter, &counter,
                                     NULL};
    one.key.chain_engines = &chains;
    one.key.node_engines = &nodes;
    raw_calls = 0;
    wt_merkle_run_hashing(&one.key, &work, 1);
    return raw_calls;
}

static void limits_count_the_standards_blocks(void **state) {
    (void)state;
    const suite lms = {WT_MERKLE_LMS, WT_MERKLE_SHA2, 32, 4};
    const suite xmss = {WT_MERKLE_XMSS, WT_MERKLE_SHA2, 32, 4};
    const suite slh = {WT_MERKLE_SLH, WT_MERKLE_SHAKE256, 16, 4};
    assert_int_equal(limit_of(lms, (wt_merkle_work){.leaves = 1}), 67 * 16 + 34 + 1);
    assert_int_equal(limit_of(lms, (wt_merkle_work){.nodes = 1}), 2);
    assert_int_equal(limit_of(lms, (wt_merkle_work){.signed_digests = 2}), 2 * 67 + 67 * 15);
    assert_int_equal(limit_of(xmss, (wt_merkle_work){.leaves = 1}), 67 * (2 + 15 * 4) + 66 * 6);
    assert_int_equal(limit_of(slh, (wt_merkle_work){.recovered_digests = 2}), 35 * 15 + 2 * 5);
    assert_int_equal(limit_of(slh, (wt_merkle_work){.fors_leaves = 1}), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_runs_and_the_first_names_its_lanes),
        cmocka_unit_test(limits_count_the_standards_blocks)};
    return run_on_each_backend(tests);
}
