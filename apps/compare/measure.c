#include "compare/measure.h"

#include "bench/output.h"
#include "common/names.h"
#include "common/report.h"
#include "compare/baselines.h"
#include "compare/footprint.h"
#include "compare/run.h"
#include "ledger/study.h"

#include <string.h>

static const double quick_study_seconds = 1;
static const double full_study_seconds = 12;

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
    const char *name = bench_operation_name(operation);
    return operation == BENCH_KEYGEN || strncmp(name, "sign", 4) == 0 ||
           strncmp(name, "verify", 6) == 0 || bench_plain_form(operation) == BENCH_ENCAP ||
           bench_plain_form(operation) == BENCH_DECAP;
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
    bool ok = ledger_study_run_layouts(results, compare_layouts, COMPARE_LAYOUT_COUNT, &study);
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

json_t *compare_measure(const bench_request *request, bool quick) {
    bench_request timed = *request;
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        timed.skip[operation] = !is_compared(operation);
    }
    json_t *document = time_operations(timed, true);
    bool ok = document != NULL && add_portable(document, timed);
    for (size_t i = 0; ok && i < request->scheme_count; i++) {
        const bench_scheme scheme = {request->schemes[i], app_describe(request->schemes[i])};
        tell(request, scheme.info.name, "memory");
        ok = add_footprint(document, &bench_wattle, &scheme) &&
             ((scheme.info.abilities & WATTLE_CAN_SIGN) == 0 ||
              add_blocks(document, request, &scheme,
                         quick ? quick_study_seconds : full_study_seconds));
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
