#include "measure/bench/clock.h"
#include "support/support.h"

/* The numbers 1 to `count`, shuffled by a step that shares no factor with it. */
static bench_samples one_to(size_t count) {
    bench_samples samples = {0};
    for (size_t i = 0; i < count; i++) {
        assert_true(bench_samples_add(&samples, (double)(i * 7 % count + 1)));
    }
    return samples;
}

static void assert_summary(bench_samples samples, float mean, float p50, float p99) {
    const bench_summary summary = bench_summarize(&samples);
    assert_int_equal(summary.samples, samples.count);
    assert_float_equal((float)summary.mean, mean, 1e-4F);
    assert_float_equal((float)summary.p50, p50, 1e-4F);
    assert_float_equal((float)summary.p99, p99, 1e-4F);
    bench_samples_free(&samples);
}

static void percentiles_go_by_nearest_rank(void **state) {
    (void)state;
    assert_summary(one_to(0), 0, 0, 0);
    assert_summary(one_to(1), 1, 1, 1);
    assert_summary(one_to(3), 2, 2, 3);
    assert_summary(one_to(100), 50.5F, 50, 99);
    assert_summary(one_to(101), 51, 51, 100);
    assert_summary(one_to(1000), 500.5F, 500, 990);
}

static void the_last_percentile_needs_a_thousand_samples(void **state) {
    (void)state;
    for (size_t count = 999; count <= 1000; count++) {
        bench_samples samples = one_to(count);
        const bench_summary summary = bench_summarize(&samples);
        assert_int_equal(summary.p10, 100);
        assert_int_equal(summary.p90, 900);
        assert_int_equal(summary.p999, count == 1000 ? 999 : 0);
        bench_samples_free(&samples);
    }
}

static void an_outlier_moves_the_mean_and_not_the_median(void **state) {
    (void)state;
    bench_samples samples = one_to(4);
    assert_true(bench_samples_add(&samples, 990));
    assert_summary(samples, 200, 3, 990);
}

/* Of 100 probes, some take 1.5 times as long. */
static bench_noise noise_of(size_t slow_probes, uint64_t running_percent) {
    bench_clock clock = {.wall_ns = 100, .running_ns = running_percent};
    for (size_t i = 0; i < 100; i++) {
        assert_true(bench_samples_add(&clock.probes, i < slow_probes ? 150 : 100));
    }
    const bench_noise noise = bench_clock_noise(&clock);
    bench_clock_free(&clock);
    return noise;
}

static void noise_is_an_unsteady_speed_or_a_shared_core(void **state) {
    (void)state;
    assert_false(noise_of(0, 100).too_high);
    assert_false(noise_of(5, 99).too_high);
    assert_true(noise_of(20, 100).too_high);
    assert_float_equal((float)noise_of(20, 100).spread, 0.5F, 1e-6F);
    assert_true(noise_of(0, 90).too_high);
    assert_float_equal((float)noise_of(0, 90).waiting, 0.1F, 1e-6F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_go_by_nearest_rank),
        cmocka_unit_test(the_last_percentile_needs_a_thousand_samples),
        cmocka_unit_test(an_outlier_moves_the_mean_and_not_the_median),
        cmocka_unit_test(noise_is_an_unsteady_speed_or_a_shared_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
