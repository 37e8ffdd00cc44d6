#include "measure/bench/parts.h"

#include "kit/report.h"
#include "measure/bench/rounds.h"

#include <wattle/parts.h>

/* Long enough to bury the making of a kernel's data. */
static const double least_call_ns = 100e3;

enum { MOST_REPEATS = 1 << 20 };

typedef struct part {
    wattle_scheme scheme;
    size_t index;
    size_t repeats;
} part;

static bool run_part(void *state, size_t call) {
    (void)call;
    const part *p = state;
    const wattle_status status = wattle_part_run(p->scheme, p->index, p->repeats);
    return status == WATTLE_OK ||
           app_fail("%s: %s", wattle_part_name(p->scheme, p->index), wattle_status_message(status));
}

/* Two long calls in a row, since one may have been interrupted. */
static bool choose_repeats(part *p, const bench_clock *clock) {
    p->repeats = 1;
    for (int long_calls = 0; long_calls < 2 && p->repeats < MOST_REPEATS;) {
        double ns = 0;
        if (!bench_clock_time(&ns, clock, run_part, p, 0)) {
            return false;
        }
        if (ns >= least_call_ns) {
            long_calls++;
        } else {
            long_calls = 0;
            p->repeats *= 2;
        }
    }
    return true;
}

bool bench_run_parts(bench_results *results, const bench_request *request,
                     const bench_scheme *scheme, bench_clock *clock) {
    for (part p = {.scheme = scheme->id}; wattle_part_name(p.scheme, p.index) != NULL; p.index++) {
        const char *name = wattle_part_name(p.scheme, p.index);
        if (request->progress != NULL) {
            request->progress(scheme->info.name, name);
        }
        if (!choose_repeats(&p, clock)) {
            return false;
        }
        /* Kernels are many, and steady. */
        const bench_plan plan = {.target_ns = request->effort.target_ns / 4,
                                 .limit_ns = request->effort.limit_ns,
                                 .least_samples = request->effort.least_for_median,
                                 .most_calls = BENCH_MOST_CALLS,
                                 .units = p.repeats};
        bench_task task = {.state = &p, .call = run_part};
        if (!bench_run_rounds(&task, 1, &plan, clock) ||
            !bench_results_add(results, &(bench_row){.scheme = *scheme,
                                                     .is_part = true,
                                                     .operation = name,
                                                     .measured = name,
                                                     .library = &bench_wattle,
                                                     .ns = task.ns})) {
            return false;
        }
    }
    return true;
}
