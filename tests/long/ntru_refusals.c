/* The solver refuses no random pair for a reason of its own. */
#include "ntru/model.h"
#include "support/support.h"

#include <stdio.h>

enum { PAIRS = 20000 };

static void every_refusal_has_its_cause(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned set = 0; set < 4; set++) {
        const unsigned logn = 9 + set / 2;
        const uint32_t q = set % 2 == 0 ? 1 : 12289;
        unsigned outcomes[WT_NTRU_OUT_OF_REACH + 1] = {0};
        for (unsigned round = 0; round < PAIRS; round++) {
            ntru_basis basis;
            ntru_draw(&basis, logn, q, &seed);
            const wt_ntru_outcome outcome = ntru_attempt(&basis);
            outcomes[outcome]++;
            assert_true(outcome != WT_NTRU_COMMON_FACTOR || ntru_finds_common_factor(&basis));
            if (outcome == WT_NTRU_SOLVED && round % 50 == 0) {
                assert_reduced_solution(&basis);
            }
        }
        printf("n = %u, q = %u: %u solved, %u with a common factor, %u too large\n", 1U << logn, q,
               outcomes[WT_NTRU_SOLVED], outcomes[WT_NTRU_COMMON_FACTOR],
               outcomes[WT_NTRU_TOO_LARGE]);
        assert_int_equal(outcomes[WT_NTRU_OUT_OF_REACH], 0);
        assert_in_range(outcomes[WT_NTRU_TOO_LARGE], 0, PAIRS / 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_refusal_has_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
