#include "measure/study/study.h"

#include "kit/report.h"
#include "measure/bench/choice.h"
#include "measure/bench/output.h"
#include "measure/compare/page.h"

#include <string.h>
#include <unistd.h>

void study_progress(const char *scheme, const char *step) {
    if (isatty(STDERR_FILENO)) {
        bench_show_progress(scheme, step);
    }
}

/* The hash kernels belong to no scheme, and are left out. */
static bool take_parts_as_operations(json_t *document) {
    const json_t *parts = json_object_get(document, "parts");
    bool ok = document != NULL;
    for (size_t i = 0; ok && i < json_array_size(parts); i++) {
        json_t *part = json_array_get(parts, i);
        ok = compare_text_is(part, "scheme", "") ||
             json_array_append(json_object_get(document, "results"), part) == 0;
    }
    return ok || app_fail("out of memory");
}

json_t *study_measure(study_report *report, const study_request *asked) {
    bench_choice choice = {.quick = report->quick};
    bench_request request = {.parts = asked->parts, .progress = study_progress};
    bench_results results = {0};
    bool ok = true;
    for (const char *const *name = asked->schemes; ok && *name != NULL; name++) {
        ok = bench_choose_scheme(&choice, *name);
    }
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        choice.operations[operation] = asked->operations >> operation & 1;
    }
    ok = ok && bench_choice_apply(&request, &choice) && bench_run(&results, &request);
    json_t *document = ok ? bench_results_json(&results) : NULL;
    json_t *run = ok && take_parts_as_operations(document)
                      ? compare_run_from(document, "this machine")
                      : NULL;
    json_t *schemes = json_incref(json_object_get(run, "schemes"));
    if (results.noise.too_high) {
        report->failed |= json_object_set_new(report->document, "noisy", json_true()) != 0;
    }
    json_decref(run);
    json_decref(document);
    bench_results_free(&results);
    bench_choice_free(&choice);
    return schemes;
}

static bool has_path(const json_t *row, const char *const *path) {
    const json_t *ours = json_object_get(row, "ours");
    size_t same = 0;
    while (same < json_array_size(ours) && path[same] != NULL &&
           strcmp(path[same], json_string_value(json_array_get(ours, same))) == 0) {
        same++;
    }
    return path[same] == NULL && same == json_array_size(ours);
}

double study_published_at(const char *scheme, const char *const *path) {
    json_t *studies = json_loads((const char *)compare_published_figures, 0, NULL);
    double figure = 0;
    for (size_t s = 0; s < json_array_size(studies); s++) {
        const json_t *rows = json_object_get(json_array_get(studies, s), "rows");
        for (size_t r = 0; r < json_array_size(rows); r++) {
            const json_t *row = json_array_get(rows, r);
            if (compare_text_is(row, "scheme", scheme) && has_path(row, path)) {
                figure = compare_figure(row, "value");
            }
        }
    }
    json_decref(studies);
    return figure;
}
