#include "measure/bench/clock.h"

#include "kit/clock.h"
#include "measure/bench/ticks.h"

enum { CALIBRATION_NS = 20 * 1000 * 1000, OVERHEAD_SAMPLES = 1001, PROBE_STEPS = 4000 };

static const double most_spread = 0.15;
static const double most_waiting = 0.03;

/* Never inlined, so that the overhead is measured on the code that times everything else. */
__attribute__((noinline)) bool bench_clock_time(double *ns, const bench_clock *clock,
                                                bench_timed_fn *call, void *state, size_t index) {
    const uint64_t start = bench_ticks();
    const bool done = call(state, index);
    /* Signed, since a thread that moves to another core may see its counter behind. */
    const int64_t ticks = (int64_t)(bench_ticks() - start);
    const double elapsed = (double)ticks / clock->ticks_per_ns - clock->overhead_ns;
    *ns = elapsed > 1 ? elapsed : 1;
    return done;
}

typedef struct instant {
    uint64_t ticks;
    uint64_t ns;
} instant;

/* Of several tries, the one in which the least came between the two readings. */
static instant read_both(void) {
    instant best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 8; i++) {
        const instant now = {bench_ticks(), app_now_ns()};
        const uint64_t width = bench_ticks() - now.ticks;
        if (width < narrowest) {
            narrowest = width;
            best = now;
        }
    }
    return best;
}

/* Spinning also brings the core up to its working frequency. */
static double measure_ticks_per_ns(void) {
    const instant start = read_both();
    instant end = start;
    while (end.ns - start.ns < CALIBRATION_NS) {
        end = read_both();
    }
    return (double)(end.ticks - start.ticks) / (double)(end.ns - start.ns);
}

static bool do_nothing(void *state, size_t index) {
    (void)state;
    (void)index;
    return true;
}

bool bench_clock_start(bench_clock *clock) {
    *clock = (bench_clock){.ticks_per_ns = measure_ticks_per_ns()};
    bench_timed_fn *volatile empty = do_nothing;
    bench_samples samples = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < OVERHEAD_SAMPLES; i++) {
        double ns = 0;
        ok = bench_clock_time(&ns, clock, empty, NULL, i) && bench_samples_add(&samples, ns);
    }
    clock->overhead_ns = bench_percentile(&samples, 50);
    bench_samples_free(&samples);
    return ok;
}

void bench_clock_free(bench_clock *clock) {
    bench_samples_free(&clock->probes);
}

/* Independent chains fill the core, so that a busy sibling thread shows as a changed frequency
 * does. */
static bool fixed_work(void *state, size_t steps) {
    volatile uint64_t *sink = state;
    uint64_t chains[4] = {*sink, 1, 2, 3};
    for (size_t i = 0; i < steps; i++) {
        for (size_t k = 0; k < 4; k++) {
            chains[k] = (chains[k] ^ chains[k] >> 7) + i;
        }
    }
    *sink = chains[0] ^ chains[1] ^ chains[2] ^ chains[3];
    return true;
}

bool bench_clock_probe(bench_clock *clock) {
    uint64_t sink = 0;
    double ns = 0;
    return bench_clock_time(&ns, clock, fixed_work, &sink, PROBE_STEPS) &&
           bench_samples_add(&clock->probes, ns);
}

bench_noise bench_clock_noise(bench_clock *clock) {
    bench_noise noise = {0};
    if (clock->probes.count > 0) {
        noise.spread =
            bench_percentile(&clock->probes, 90) / bench_percentile(&clock->probes, 10) - 1;
    }
    if (clock->wall_ns > clock->running_ns) {
        noise.waiting = 1 - (double)clock->running_ns / (double)clock->wall_ns;
    }
    noise.too_high = noise.spread > most_spread || noise.waiting > most_waiting;
    return noise;
}
