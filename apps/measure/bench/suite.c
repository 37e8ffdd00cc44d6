#include "measure/bench/suite.h"

#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/exchange.h"
#include "measure/bench/parts.h"
#include "measure/bench/side_by_side.h"
#include "measure/bench/ticks.h"

const bench_effort bench_quick_effort = {.target_ns = 15e6,
                                         .limit_ns = 1e9,
                                         .examples_ns = 50e6,
                                         .least_for_median = 3,
                                         .least_for_mean = BENCH_SAMPLES_FOR_MEAN};

const bench_effort bench_full_effort = {.target_ns = 200e6,
                                        .limit_ns = 10e9,
                                        .examples_ns = 1e9,
                                        .least_for_median = 11,
                                        .least_for_mean = 3000};

/* Wattle comes first. */
static bool open_libraries(bench_libraries *all, bench_results *results,
                           const bench_request *request) {
    const bench_scheme *scheme = all->examples.scheme;
    for (size_t i = 0; i <= request->peer_count; i++) {
        const bench_library *library = i == 0 ? &bench_wattle : &request->peers[i - 1];
        if (bench_session_open(&all->sessions[all->count], library, scheme)) {
            all->libraries[all->count++] = library;
        } else if (i == 0) {
            return app_fail("cannot measure %s", scheme->info.name);
        } else if (!bench_results_note(results, "%s does not have %s", library->name,
                                       scheme->info.name)) {
            return false;
        }
    }
    return true;
}

static bool run_scheme(bench_results *results, const bench_request *request,
                       const bench_scheme *scheme, bench_clock *clock) {
    bench_libraries all = {
        .examples = {.scheme = scheme, .budget_ns = request->effort.examples_ns}};
    bool ok = open_libraries(&all, results, request);
    for (bench_operation operation = 0; ok && operation < BENCH_OPERATION_COUNT; operation++) {
        if (request->skip[operation] || !bench_scheme_has(scheme, operation)) {
            continue;
        }
        if (request->progress != NULL) {
            request->progress(scheme->info.name, bench_operation_name(operation));
        }
        ok = bench_is_exchange(operation)
                 ? bench_run_exchange(results, request, scheme, operation, clock)
                 : bench_run_side_by_side(results, request, &all, operation, clock);
    }
    for (size_t i = 0; i < all.count; i++) {
        bench_session_close(&all.sessions[i]);
    }
    bench_examples_free(&all.examples);
    return ok && (!request->parts || bench_run_parts(results, request, scheme, clock));
}

bool bench_run(bench_results *results, const bench_request *request) {
    *results = (bench_results){.machine = bench_describe_machine(),
                               .peers = request->peers,
                               .peer_count = request->peer_count};
    bench_clock clock;
    bool ok = bench_clock_start(&clock);
    for (size_t i = 0; ok && i < request->scheme_count; i++) {
        const bench_scheme scheme = {request->schemes[i], app_describe(request->schemes[i])};
        ok = run_scheme(results, request, &scheme, &clock);
    }
    const bench_scheme hash_kernels = {0};
    ok = ok && (!request->parts || bench_run_parts(results, request, &hash_kernels, &clock));
    for (size_t i = 0; ok && i < request->peer_count; i++) {
        const bench_library *peer = &request->peers[i];
        ok = peer->caveat == NULL || bench_results_note(results, "%s %s", peer->name, peer->caveat);
    }
    results->cycles_per_ns = bench_ticks_are_cycles() ? clock.ticks_per_ns : 0;
    results->timer_overhead_ns = clock.overhead_ns;
    results->noise = bench_clock_noise(&clock);
    bench_clock_free(&clock);
    return ok;
}
