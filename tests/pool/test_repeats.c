/* No mask signs twice. tests/long/pool_repeats.c has the campaign at full size. */
#include "pool/campaign.h"

static const char *program;

static void across_refills_forks_and_restarts(void **state) {
    (void)state;
    run_campaign(program, 5000);
}

/* With the same fresh bytes for every fill, only the attempt's number keeps the masks apart. */
static void sign_with_a_stuck_source(uint64_t *fingerprints, size_t count, uint64_t least_spent) {
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.lanes = 8, .random = zero_random});
    for (size_t i = 0; i < count; i++) {
        assert_ok(wattle_pool_fill(pool, i % 16 == 0 ? WATTLE_POOL_ALL : 0));
        assert_ok(sign_and_recover(&fingerprints[i], pool, key, (uintptr_t)&fingerprints[i]));
    }
    assert_true(pool_info(pool).spent >= least_spent);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void past_the_end_of_a_16_bit_counter(void **state) {
    (void)state;
    static uint64_t fingerprints[7600];
    sign_with_a_stuck_source(fingerprints, WT_COUNT(fingerprints), 65536 + 1000);
    assert_int_equal(count_repeats(fingerprints, WT_COUNT(fingerprints)), 0);
}

/* This is why the source must not repeat, and shows that the search would notice. */
static void a_source_that_repeats_after_a_restart_repeats_masks(void **state) {
    (void)state;
    uint64_t fingerprints[200];
    sign_with_a_stuck_source(fingerprints, 100, 0);
    sign_with_a_stuck_source(fingerprints + 100, 100, 0);
    assert_true(count_repeats(fingerprints, 200) > 0);
}

int main(int argc, char **argv) {
    serve_campaign(argc, argv);
    program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(across_refills_forks_and_restarts),
        cmocka_unit_test(past_the_end_of_a_16_bit_counter),
        cmocka_unit_test(a_source_that_repeats_after_a_restart_repeats_masks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
