#include "measure/compare/measure.h"

#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/memory.h"
#include "measure/bench/output.h"
#include "measure/compare/baselines.h"
#include "measure/compare/footprint.h"
#include "measure/compare/run.h"
#include "measure/ledger/study.h"

#include <stdlib.h>
#include <string.h>

typedef struct plan {
    unsigned passes;
    double study_seconds;
    double longest_row_ns;
    /* A scheme with a longer operation gets one pass, and none on the portable back end. */
    double slow_ns;
} plan;

static const plan quick_plan = {
    .passes = 2, .study_seconds = 0.5, .longest_row_ns = 0.15e9, .slow_ns = 40e6};
static const plan full_plan = {
    .passes = 3, .study_seconds = 12, .longest_row_ns = 2e9, .slow_ns = 1e9};

/* Takes over the item. NULL has been reported. */
static bool append(json_t *document, const char *list, json_t *item) {
    if (json_object_get(document, list) == NULL) {
        (void)json_object_set_new(document, list, json_array());
    }
    return json_array_append_new(json_object_get(document, list), item) == 0 ||
           app_fail("out of memory");
}

static void tell(const bench_request *request, const char *scheme, const char *step) {
    if (request->progress != NULL) {
        request->progress(scheme, step);
    }
}

static bool is_compared(bench_operation operation) {
    return operation != BENCH_STORE_RESERVE && !bench_is_exchange(operation) &&
           !bench_is_imported(operation);
}

static json_t *time_operations(bench_request request, bool with_baselines) {
    bench_results results;
    const bool ok = bench_run(&results, &request) &&
                    (!with_baselines || compare_time_baselines(&results, &request.effort));
    json_t *document = ok ? bench_results_json(&results) : NULL;
    if (ok && document == NULL) {
        app_error("out of memory");
    }
    bench_results_free(&results);
    return document;
}

static double quoted_ns(const json_t *row) {
    return compare_figure(row, compare_text_is(row, "quoted", "mean") ? "mean_ns" : "p50_ns");
}

/* Returns how many of the request's schemes had no slow operation. */
static size_t keep_quick(wattle_scheme *kept, const bench_request *request, const json_t *rows,
                         double slow_ns) {
    size_t count = 0;
    for (size_t i = 0; i < request->scheme_count; i++) {
        const wattle_scheme_info info = app_describe(request->schemes[i]);
        bool slow = false;
        for (size_t at = 0; at < json_array_size(rows); at++) {
            const json_t *row = json_array_get(rows, at);
            slow |= compare_text_is(row, "scheme", info.name) && quoted_ns(row) > slow_ns;
        }
        kept[count] = request->schemes[i];
        count += !slow;
    }
    return count;
}

/* Schemes are timed one after another, so a busy spell would slow some and not others. Each row is
 * therefore that of its fastest pass. */
static bool time_again(json_t *rows, const bench_request *request) {
    json_t *pass = time_operations(*request, true);
    const json_t *again = json_object_get(pass, "results");
    bool ok = pass != NULL;
    /* The later pass has its rows in the same order, and perhaps fewer. */
    for (size_t at = 0, next = 0; ok && at < json_array_size(rows); at++) {
        const json_t *row = json_array_get(rows, at);
        json_t *rival = json_array_get(again, next);
        if (compare_text_is(rival, "scheme", compare_text(row, "scheme")) &&
            compare_text_is(rival, "operation", compare_text(row, "operation"))) {
            ok = quoted_ns(rival) >= quoted_ns(row) || json_array_set(rows, at, rival) == 0;
            next++;
        }
    }
    json_decref(pass);
    return ok;
}

static bool add_portable(json_t *document, bench_request request) {
    const wattle_backend vector = wattle_backend_current();
    if (vector == WATTLE_BACKEND_PORTABLE) {
        return true;
    }
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        request.skip[operation] = operation > BENCH_DECAP;
    }
    /* Portable code is several times slower, and only its ratio is wanted. */
    request.effort.limit_ns /= 4;
    request.effort.least_for_median = (request.effort.least_for_median + 2) / 3;
    json_t *portable = app_check(wattle_backend_select(WATTLE_BACKEND_PORTABLE))
                           ? time_operations(request, false)
                           : NULL;
    const bool ok =
        app_check(wattle_backend_select(vector)) && portable != NULL &&
        (json_object_set(document, "portable", json_object_get(portable, "results")) == 0 ||
         app_fail("out of memory"));
    json_decref(portable);
    return ok;
}

static bool add_footprint(json_t *document, const bench_library *library,
                          const bench_scheme *scheme) {
    json_t *row = compare_footprint(library, scheme);
    return row != NULL && append(document, "footprints", row);
}

static bool add_blocks(json_t *document, const bench_request *request, const bench_scheme *scheme,
                       double seconds) {
    const ledger_study_request study = {
        .scheme = scheme->id, .threads = 1, .seconds = seconds, .progress = request->progress};
    ledger_study_result results[COMPARE_LAYOUT_COUNT];
    bool ok = ledger_study_run(results, compare_layouts, COMPARE_LAYOUT_COUNT, &study);
    for (size_t i = 0; ok && i < COMPARE_LAYOUT_COUNT; i++) {
        const ledger_study_result *r = &results[i];
        ok = append(document, "ledger",
                    json_pack("{ss ss sI sI si sI sf sf sf}", "scheme", scheme->info.name, "layout",
                              ledger_layout_name(compare_layouts[i]), "transactions",
                              (json_int_t)r->transactions, "senders", (json_int_t)r->senders,
                              "threads", (int)r->threads, "block_bytes", (json_int_t)r->block_bytes,
                              "validate_ns", r->validate_ns, "validate_cached_ns",
                              r->validate_cached_ns, "refuse_ns", r->refuse_ns));
    }
    return ok;
}

static json_t *time_everything(bench_request request, const plan *how) {
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        request.skip[operation] = !is_compared(operation);
    }
    request.effort.limit_ns = how->longest_row_ns;
    wattle_scheme *quick_ones = bench_allocate(request.scheme_count, sizeof *quick_ones);
    json_t *document = quick_ones != NULL ? time_operations(request, true) : NULL;
    json_t *rows = json_object_get(document, "results");
    bool ok = document != NULL;
    if (ok) {
        request.scheme_count = keep_quick(quick_ones, &request, rows, how->slow_ns);
        request.schemes = quick_ones;
        ok = add_portable(document, request);
    }
    for (unsigned pass = 1; ok && pass < how->passes; pass++) {
        ok = time_again(rows, &request);
    }
    free(quick_ones);
    if (!ok) {
        json_decref(document);
    }
    return ok ? document : NULL;
}

json_t *compare_measure(const bench_request *request, bool quick) {
    const plan *how = quick ? &quick_plan : &full_plan;
    json_t *document = time_everything(*request, how);
    bool ok = document != NULL;
    for (size_t i = 0; ok && i < request->scheme_count; i++) {
        const bench_scheme scheme = {request->schemes[i], app_describe(request->schemes[i])};
        tell(request, scheme.info.name, "memory");
        /* A ledger takes no hybrid scheme. */
        ok = add_footprint(document, &bench_wattle, &scheme) &&
             ((scheme.info.abilities & WATTLE_CAN_SIGN) == 0 || bench_is_hybrid(scheme.id) ||
              add_blocks(document, request, &scheme, how->study_seconds));
    }
    for (size_t i = 0; ok && i < COMPARE_BASELINE_COUNT; i++) {
        ok = add_footprint(document, &compare_baselines[i].library, &compare_baselines[i].scheme);
    }
    tell(request, "", "");
    if (!ok) {
        json_decref(document);
    }
    return ok ? document : NULL;
}
