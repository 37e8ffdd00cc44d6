/* w1 from 100,000 pooled signatures, and the attempts of 50,000 in each set. */
#include "pool/campaign.h"
#include "pool/statistics.h"

static const char *program;

static void no_w1_repeats(void **state) {
    (void)state;
    run_campaign(program, 100000);
}

static void the_mean_number_of_attempts(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        const consumption mean = consume(mldsa_set(set), 4, 50000);
        print_message("%s: %.2f judged, %.2f spent\n", scheme_info(mldsa_set(set)).name,
                      (double)mean.judged / 100, (double)mean.spent / 100);
        assert_within(mean.judged, standard_repetitions(set), 4);
        assert_within(mean.spent, expected_spent(mean.judged, 4), 1);
    }
}

int main(int argc, char **argv) {
    serve_campaign(argc, argv);
    program = argv[0];
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_w1_repeats),
                                       cmocka_unit_test(the_mean_number_of_attempts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
