#include "api/stack/painted.h"

static wattle_status careless(const wattle_options *options) {
    volatile uint64_t copy[200];
    for (size_t i = 0; i < 200; i++) {
        uint64_t word = 0;
        memcpy(&word, job.random, sizeof word);
        copy[i] = word;
    }
    return copy[0] != 0 && options != NULL ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

static void the_search_finds_what_is_left(void **state) {
    (void)state;
    uint64_t seed = 1;
    seeded_fill(&seed, job.random, sizeof job.random);
    run(careless);
    assert_true(on_stack(job.random, sizeof job.random));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ml_kem),
        cmocka_unit_test(kyber),
        cmocka_unit_test(key_exchange),
        cmocka_unit_test(ml_dsa),
        cmocka_unit_test(ml_dsa_in_little_memory),
        cmocka_unit_test(ml_dsa_pools),
        cmocka_unit_test(falcon),
        cmocka_unit_test(the_ntru_solver_leaves_one_stack_for_all_keys),
        cmocka_unit_test(haetae),
        cmocka_unit_test(hawk),
        cmocka_unit_test(hashes),
        cmocka_unit_test(sha2_schedules_in_lanes),
        cmocka_unit_test(the_search_finds_what_is_left)};
    return run_on_each_variant(tests);
}
