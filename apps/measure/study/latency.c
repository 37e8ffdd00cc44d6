/* How long a signature takes once its message is there, and what is done before that. */
#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/rounds.h"
#include "measure/study/study.h"

#include <wattle/pool.h>

extern const unsigned char study_engine_figures[];

static const char *const schemes[] = {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87", NULL};

typedef struct refilling {
    wattle_pool *pool;
    uint64_t message;
} refilling;

static bool spend(void *state, const bench_round *round) {
    refilling *work = state;
    uint8_t signature[4627];
    size_t len = 0;
    work->message = round->number;
    return app_check(wattle_pool_sign(signature, sizeof signature, &len, work->pool, &work->message,
                                      sizeof work->message, NULL));
}

static bool refill(void *state, size_t index) {
    (void)index;
    return app_check(wattle_pool_fill(((refilling *)state)->pool, WATTLE_POOL_ALL));
}

/* The offline work of a signature is making good what it spent. */
static bool time_offline(bench_summary *ns, const char *name, const bench_effort *effort) {
    const bench_plan plan = {.target_ns = effort->target_ns,
                             .limit_ns = effort->limit_ns,
                             .least_samples = effort->least_for_mean,
                             .most_calls = 1,
                             .units = 1,
                             .count_first_call = true};
    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    refilling work = {0};
    bench_task task = {.state = &work, .before = spend, .call = refill};
    bench_clock clock = {0};
    study_progress(name, "offline");
    const bool ok =
        app_find_scheme(&scheme, name) && app_check(wattle_key_generate(&key, scheme, NULL)) &&
        app_check(wattle_pool_create(&work.pool, key,
                                     &(wattle_pool_options){.flags = WATTLE_POOL_NO_FALLBACK})) &&
        refill(&work, 0) && bench_clock_start(&clock) && bench_run_rounds(&task, 1, &plan, &clock);
    *ns = task.ns;
    bench_clock_free(&clock);
    wattle_pool_free(work.pool);
    wattle_key_free(key);
    return ok;
}

static bench_summary summary_of(const json_t *run, const char *scheme, const char *operation) {
    const json_t *times =
        json_object_get(json_object_get(json_object_get(run, scheme), "times"), operation);
    return (bench_summary){
        (size_t)compare_figure(times, "samples"), compare_figure(times, "mean_ns"),
        compare_figure(times, "p10_ns"),          compare_figure(times, "p50_ns"),
        compare_figure(times, "p90_ns"),          compare_figure(times, "p99_ns"),
        compare_figure(times, "p999_ns")};
}

static void add_distribution(study_report *report, const char *scheme, const char *way,
                             bench_summary ns) {
    const double figures[] = {ns.mean, ns.p10, ns.p50, ns.p90, ns.p99, ns.p999, (double)ns.samples};
    char label[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(label, sizeof label, "%s %s", scheme, way);
    report_row(report, label);
    for (size_t i = 0; i < STUDY_COUNT(figures); i++) {
        report_figure(report, figures[i]);
    }
}

static bool add_distributions(study_report *report, const json_t *run) {
    static const study_column columns[] = {{"way", "Signing", UNIT_TEXT, NULL},
                                           {"mean", "Mean", UNIT_NS, NULL},
                                           {"p10", "10%", UNIT_NS, "By percentile"},
                                           {"p50", "Median", UNIT_NS, "By percentile"},
                                           {"p90", "90%", UNIT_NS, "By percentile"},
                                           {"p99", "99%", UNIT_NS, "By percentile"},
                                           {"p999", "99.9%", UNIT_NS, NULL},
                                           {"samples", "Samples", UNIT_COUNT, NULL},
                                           {0}};
    report_table(report, "distribution", "The time of one signature in software", columns);
    for (const char *const *name = schemes; *name != NULL; name++) {
        bench_summary offline;
        if (!time_offline(&offline, *name,
                          report->quick ? &bench_quick_effort : &bench_full_effort)) {
            return false;
        }
        add_distribution(report, *name, "ordinary", summary_of(run, *name, "sign"));
        add_distribution(report, *name, "prepared", summary_of(run, *name, "sign-prepared"));
        add_distribution(report, *name, "offline", offline);
        add_distribution(report, *name, "online", summary_of(run, *name, "sign-online"));
    }
    return true;
}

static void add_cycle_row(study_report *report, const char *label, const char *source,
                          const double mean_median_p99[3]) {
    report_row(report, label);
    for (size_t i = 0; i < 3; i++) {
        report_figure(report, mean_median_p99[i]);
    }
    report_text(report, source);
}

static void add_software_cycles(study_report *report, const char *label, const json_t *run,
                                const char *scheme, const char *operation) {
    const bench_summary ns = summary_of(run, scheme, operation);
    const double rate = compare_figure(run, scheme, "times", operation, "mean_cycles") / ns.mean;
    add_cycle_row(report, label, "measured here",
                  (const double[]){rate * ns.mean, rate * ns.p50, rate * ns.p99});
}

static void add_engine_cycles(study_report *report, const json_t *recorded, const char *engine) {
    static const char *const spans[][2] = {{"verdict", "to the verdict"}, {"wait", "bus included"}};
    for (size_t i = 0; i < STUDY_COUNT(spans); i++) {
        char label[64];
        (void)snprintf(label, sizeof label, "ML-DSA-44 %s engine, %s", engine, spans[i][1]);
        const json_t *span = json_object_get(json_object_get(recorded, engine), spans[i][0]);
        add_cycle_row(report, label, "recorded in simulation",
                      (const double[]){compare_figure(span, "mean"), compare_figure(span, "median"),
                                       compare_figure(span, "p99")});
    }
}

static void add_cycles(study_report *report, const json_t *run) {
    static const study_column columns[] = {
        {"signer", "Signer", UNIT_TEXT, NULL},  {"mean", "Mean", UNIT_CYCLES, "Mean cycles"},
        {"p50", "Median", UNIT_CYCLES, NULL},   {"p99", "99%", UNIT_CYCLES, NULL},
        {"source", "Figures", UNIT_TEXT, NULL}, {0}};
    json_t *recorded = json_loads((const char *)study_engine_figures, 0, NULL);
    report->failed |= recorded == NULL;
    report_table(report, "cycles", "Cycles, beside the hardware", columns);
    add_cycle_row(report, "A 2015-era scheme on an FPGA, online", "published",
                  (const double[3]){study_published("A 2015-era lattice scheme", "times",
                                                    "sign-online", "cycles")});
    add_engine_cycles(report, json_object_get(recorded, "engines"), "fast");
    add_engine_cycles(report, json_object_get(recorded, "engines"), "compact");
    add_software_cycles(report, "ML-DSA-44 in software, online", run, "ML-DSA-44", "sign-online");
    add_cycle_row(report, "ML-DSA-87 on Adams Bridge, ordinary", "published",
                  (const double[3]){study_published("ML-DSA-87", "times", "sign", "cycles")});
    add_software_cycles(report, "ML-DSA-87 in software, ordinary", run, "ML-DSA-87", "sign");
    json_decref(recorded);
}

static bool run(study_report *report) {
    json_t *measured = study_measure(
        report, &(study_request){.schemes = schemes,
                                 .operations = 1U << BENCH_SIGN | 1U << BENCH_SIGN_PREPARED |
                                               1U << BENCH_SIGN_ONLINE});
    const bool ok = measured != NULL && add_distributions(report, measured);
    add_cycles(report, measured);
    json_decref(measured);
    report_difference(report,
                      "The published engine signs with a smaller scheme from 2015. Wattle's "
                      "engine and pools sign with standard ML-DSA.");
    report_difference(report,
                      "The engine's cycles were recorded by './dev hw' over 1,000 simulated "
                      "signatures. It has not been placed, routed or run on a board.");
    report_difference(report,
                      "Offline is the time to replace the attempts that one online signature "
                      "spent. Ordinary signing starts from the key's raw bytes.");
    report_difference(report, "A processor's cycle is some 100 times shorter than the FPGA's at 40 "
                              "MHz, so compare cycles only between engines.");
    return ok;
}

const study study_latency = {
    "latency", "Ordinary, offline and online signing, and the hardware",
    "latency-optimized lattice signatures, on a Cyclone IV GX150 at 40 MHz; and Adams Bridge", run};
