/* What the layer leaves on the stack, and how much of it it takes. */
#include "merkle/batch.h"
#include "merkle/model.h"
#include "merkle/suites.h"
#include "support/stack.h"

enum { STACK_LIMIT = 42 * KIB, LEAVES = 16 };

static sample one;
static uint8_t digest[WT_MERKLE_MAX_N];
static uint8_t output[WT_MERKLE_MAX_CHAINS * 32];

static wattle_status build(void) {
    wt_merkle_build(&(wt_merkle_subtree){.tree = &one.tree, .height = 4, .root = output}, 1);
    return WATTLE_OK;
}

static wattle_status sign(void) {
    wt_merkle_sign(&(wt_merkle_signing){&one.tree, LEAVES - 1, digest, output}, 1);
    return WATTLE_OK;
}

static wattle_status recover(void) {
    wt_merkle_roots(&(wt_merkle_signature){&one.tree, 0, digest, output, output, 5, output}, 1);
    return WATTLE_OK;
}

/* Shows that the search works. */
static wattle_status leak(void) {
    uint8_t value[WT_MERKLE_MAX_N];
    model_chain(value, &one.tree, LEAVES - 1, one.key.chains - 1, 0);
    __asm__ volatile("" : : "r"(value) : "memory");
    return WATTLE_OK;
}

/* The seed, and the first and the last secret of each of the last leaf's last chains. */
static bool holds_a_secret(unsigned last_secret_step) {
    bool found = on_stack_in_any_lanes(one.key.secret_seed, one.key.n);
    for (uint32_t chain = one.key.chains - 8; chain < one.key.chains; chain++) {
        uint8_t value[WT_MERKLE_MAX_N];
        model_chain(value, &one.tree, LEAVES - 1, chain, 0);
        found |= on_stack_in_any_lanes(value, one.key.n);
        model_chain(value, &one.tree, LEAVES - 1, chain, last_secret_step);
        found |= on_stack_in_any_lanes(value, one.key.n);
    }
    return found;
}

static void check_call(stack_job *call, unsigned last_secret_step) {
    const size_t depth = stack_run(call);
    if (frames_are_real) {
        assert_in_range(depth, 1, STACK_LIMIT);
        assert_false(holds_a_secret(last_secret_step));
    }
}

static void calls_stay_small_and_leave_no_secret(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        make_sample(&one, shape, &seed);
        seeded_fill(&seed, digest, sizeof digest);
        if (frames_are_real) {
            stack_run(leak);
            assert_true(holds_a_secret(0));
        }
        do {
            check_call(build, (1U << shape->width) - 2);
            check_call(sign, 0);
            memset(output, 0, sizeof output);
            check_call(recover, 0);
        } while (drop_sha_instructions(&one, 1));
    }
}

static void choose_seed(uint8_t number) {
    memset(one.key.secret_seed, 0x35 + number * 0x4d, one.key.n);
}

static const wt_merkle_engine *real_engine;

/* Drops the results, so that nothing public depends on the seed. */
static void walk_to_zeros(const wt_merkle_jobs *jobs) {
    real_engine->run[WT_MERKLE_WALK](jobs);
    for (size_t lane = 0; lane < real_engine->lanes && jobs->steps > 0; lane++) {
        memset(jobs->to[lane], 0, jobs->parameters->n);
    }
}

/* No search for bytes finds them once they are sliced, so this compares what two seeds leave. */
static void keccak_leaves_no_secret_in_any_form(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        make_sample(&one, shape, &seed);
        real_engine = wt_merkle_widest(one.key.chain_engines);
        if (!frames_are_real || shape->hash == WT_MERKLE_SHA2 || real_engine->lanes == 1) {
            continue;
        }
        wt_merkle_engine dropping = *real_engine;
        dropping.run[WT_MERKLE_WALK] = walk_to_zeros;
        const wt_merkle_engines engines = {WT_CORE_KECCAK, one.key.chain_engines->single, &dropping,
                                           &dropping, NULL};
        assert_int_equal(bytes_left_of_key(sign, choose_seed), 0);
        one.key.chain_engines = &engines;
        assert_int_equal(bytes_left_of_key(build, choose_seed), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_stay_small_and_leave_no_secret),
                                       cmocka_unit_test(keccak_leaves_no_secret_in_any_form)};
    return run_on_each_backend(tests);
}
