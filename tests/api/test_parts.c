/* <wattle/parts.h>, whose kernels run on made-up data that nothing else gives them. */
#include "support/support.h"

#include <wattle/parts.h>

static size_t run_parts(wattle_scheme scheme) {
    size_t count = 0;
    for (; wattle_part_name(scheme, count) != NULL; count++) {
        for (size_t i = 0; i < count; i++) {
            assert_string_not_equal(wattle_part_name(scheme, i), wattle_part_name(scheme, count));
        }
        assert_ok(wattle_part_run(scheme, count, 2));
    }
    assert_int_equal(wattle_part_run(scheme, count, 1), WATTLE_ERR_ARGUMENT);
    return count;
}

static void every_part_that_has_a_name_runs(void **state) {
    (void)state;
    assert_true(run_parts(0) > 0);
    size_t count = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme scheme = wattle_scheme_at(i);
        count += (scheme_info(scheme).abilities & WATTLE_IS_UNCOMMON) == 0 ? run_parts(scheme) : 0;
    }
    assert_true(count > 100);
    assert_int_equal(run_parts(UINT64_MAX), 0);
}

static void hashing_runs_only_for_a_schemes_own_operations(void **state) {
    (void)state;
    const wattle_scheme signers[] = {WATTLE_ML_DSA_44, WATTLE_FALCON_512, WATTLE_HAETAE_2,
                                     WATTLE_HAWK_512, WATTLE_SLH_DSA_SHA2_128F};
    for (size_t i = 0; i < sizeof signers / sizeof *signers; i++) {
        assert_ok(wattle_part_run_hashing(signers[i], "verify", 1));
        assert_int_equal(wattle_part_run_hashing(signers[i], "encap", 1), WATTLE_ERR_OPERATION);
    }
    assert_ok(wattle_part_run_hashing(WATTLE_ML_DSA_44, "sign", 10));
    assert_ok(wattle_part_run_hashing(WATTLE_ML_KEM_768, "encap", 1));
    assert_int_equal(wattle_part_run_hashing(WATTLE_ML_KEM_768, "sign", 1), WATTLE_ERR_OPERATION);
    assert_int_equal(wattle_part_run_hashing(WATTLE_ML_KEM_768, NULL, 1), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_part_run_hashing(UINT64_MAX, "sign", 1), WATTLE_ERR_SCHEME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_that_has_a_name_runs),
        cmocka_unit_test(hashing_runs_only_for_a_schemes_own_operations)};
    return run_on_each_backend(tests);
}
