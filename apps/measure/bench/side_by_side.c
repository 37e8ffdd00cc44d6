#include "measure/bench/side_by_side.h"

#include "kit/report.h"

#include <wattle/parts.h>

/* The smallest stateful key has 32 leaves. */
enum { MOST_STATEFUL_CALLS = 16 };

typedef struct workload {
    const bench_scheme *scheme;
    const bench_examples *examples;
    bench_operation operation;
    size_t cases_per_call;
    /* Shared, so that every library finds its inputs at the same addresses and equally warm. */
    bench_cases cases;
} workload;

typedef struct runner {
    const workload *workload;
    const bench_library *library;
    bench_session *session;
    bench_operation measured;
    bench_call *call;
} runner;

static bool fail_with(const runner *e, const char *what) {
    return app_fail("%s %s of %s %s", e->workload->scheme->info.name,
                    bench_operation_name(e->measured), e->library->name, what);
}

static bool load_inputs(void *state, const bench_round *round) {
    const runner *e = state;
    const workload *c = e->workload;
    const size_t count = round->calls * c->cases_per_call;
    for (size_t i = 0; i < count; i++) {
        bench_case_load(&c->cases.at[i], c->scheme, c->operation,
                        bench_example(c->examples, c->operation, round, i));
        if (bench_plain_form(c->operation) == BENCH_SIGN) {
            bench_case_set_message(&c->cases.at[i], round->earlier_calls + i);
        }
    }
    return bench_session_before(e->session, e->measured, c->cases.at, count) ||
           fail_with(e, "could not be set up");
}

static bool call_once(void *state, size_t index) {
    const runner *e = state;
    return e->call(e->session, &e->workload->cases.at[index]) ||
           fail_with(e, "failed on valid input");
}

/* In place of a batch. */
static bool call_on_each(void *state, size_t index) {
    const size_t count = ((const runner *)state)->workload->cases_per_call;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = call_once(state, index * count + i);
    }
    return ok;
}

static bool check_results(void *state, const bench_round *round) {
    const runner *e = state;
    const workload *c = e->workload;
    const bench_driver *driver = e->session->driver;
    bool ok = driver->after == NULL || driver->after(e->session, e->measured, c->cases.at);
    for (size_t i = 0; ok && i < round->calls * c->cases_per_call; i++) {
        ok = bench_case_is_correct(&c->cases.at[i], c->scheme, c->operation,
                                   bench_example(c->examples, c->operation, round, i));
    }
    return ok || fail_with(e, "gave a wrong result");
}

static bool run_hashing(void *state, size_t calls) {
    const workload *c = state;
    return wattle_part_run_hashing(c->scheme->id, bench_operation_name(c->operation),
                                   calls * c->cases_per_call) == WATTLE_OK;
}

static bench_plan plan_for(const workload *c, const bench_effort *effort) {
    const bool stateful = bench_is_stateful(c->scheme);
    bench_plan plan = {.target_ns = effort->target_ns,
                       .limit_ns = effort->limit_ns,
                       .least_samples = bench_is_quoted_by_mean(c->scheme, c->operation)
                                            ? effort->least_for_mean
                                            : effort->least_for_median,
                       .most_calls = BENCH_MOST_CALLS,
                       .units = c->cases_per_call,
                       .waits = c->operation == BENCH_STORE_RESERVE};
    if (c->operation == BENCH_VERIFY_BATCH || (stateful && c->operation == BENCH_KEYGEN)) {
        plan.most_calls = 1;
    } else if (stateful && c->operation != BENCH_VERIFY) {
        plan.most_calls = MOST_STATEFUL_CALLS;
        plan.count_first_call = true;
    }
    return plan;
}

/* Some processors lower their clock for 512-bit instructions, until 2 ms after the last one. Wattle
 * runs before each of a peer's rounds, if only to check the previous one. */
static double peer_rest_ns(void) {
    return wattle_backend_current() == WATTLE_BACKEND_AVX512 ? 2.2e6 : 0;
}

/* Returns their number. Wattle has every operation, so it is the first. */
static size_t choose_runners(runner *runners, bench_task *tasks, const workload *c,
                             bench_libraries *all) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        bench_call *const *calls = all->sessions[i].driver->calls;
        const bench_operation measured =
            calls[c->operation] != NULL ? c->operation : bench_plain_form(c->operation);
        if (calls[measured] == NULL) {
            continue;
        }
        const bool lacks_batch = c->operation == BENCH_VERIFY_BATCH && measured != c->operation;
        runners[count] =
            (runner){c, all->libraries[i], &all->sessions[i], measured, calls[measured]};
        tasks[count] = (bench_task){.state = &runners[count],
                                    .before = load_inputs,
                                    .call = lacks_batch ? call_on_each : call_once,
                                    .after = check_results,
                                    .rest_ns = i > 0 ? peer_rest_ns() : 0};
        count++;
    }
    return count;
}

static bool add_row(bench_results *results, const bench_row *row) {
    return bench_results_add(results, row) &&
           (!row->by_mean || row->ns.samples >= BENCH_SAMPLES_FOR_MEAN ||
            bench_results_note(
                results, "%s %s of %s was too slow for more than %zu inputs: its mean is rough",
                row->scheme.info.name, row->operation, row->library->name, row->ns.samples));
}

static bool add_rows(bench_results *results, const workload *c, const runner *runners,
                     const bench_task *tasks, size_t count) {
    bench_row row = {.scheme = *c->scheme,
                     .operation = bench_operation_name(c->operation),
                     .by_mean = bench_is_quoted_by_mean(c->scheme, c->operation),
                     .batch_size = c->operation == BENCH_VERIFY_BATCH ? c->cases_per_call : 0,
                     .ns = tasks[count].ns};
    /* The task after the runners is the hashing, or empty. */
    const double hashing_ns = bench_quoted_ns(&row);
    row.ns = tasks[0].ns;
    const double our_ns = bench_quoted_ns(&row);
    double least_ratio = 0;
    for (size_t i = 1; i < count; i++) {
        row.ns = tasks[i].ns;
        const double ratio = bench_quoted_ns(&row) / our_ns;
        least_ratio = i == 1 || ratio < least_ratio ? ratio : least_ratio;
    }
    for (size_t i = 0; i < count; i++) {
        row.library = runners[i].library;
        row.measured = bench_operation_name(runners[i].measured);
        row.ns = tasks[i].ns;
        row.ratio = i == 0 ? 0 : bench_quoted_ns(&row) / our_ns;
        row.least_ratio = i == 0 ? least_ratio : 0;
        row.hashing_ns = i == 0 ? hashing_ns : 0;
        const bench_session *session = runners[i].session;
        row.pool = runners[i].measured == BENCH_SIGN_ONLINE ? session->driver->pool_costs(session)
                                                            : (bench_pool_costs){0};
        if (!add_row(results, &row)) {
            return false;
        }
    }
    return true;
}

bool bench_run_side_by_side(bench_results *results, const bench_request *request,
                            bench_libraries *all, bench_operation operation, bench_clock *clock) {
    if (!bench_examples_make(&all->examples, operation)) {
        return false;
    }
    workload c = {.scheme = all->examples.scheme,
                  .examples = &all->examples,
                  .operation = operation,
                  .cases_per_call =
                      operation == BENCH_VERIFY_BATCH ? bench_batch_size(&all->examples) : 1};
    const bench_plan plan = plan_for(&c, &request->effort);
    runner runners[1 + BENCH_MOST_PEERS];
    bench_task tasks[2 + BENCH_MOST_PEERS] = {0};
    const size_t count = choose_runners(runners, tasks, &c, all);
    /* With no repeats, it only tells whether the scheme has this figure. */
    const bool hashing = request->parts && run_hashing(&c, 0);
    if (hashing) {
        tasks[count] = (bench_task){.state = &c, .call = run_hashing, .whole_round = true};
    }
    const bool ok = bench_cases_allocate(&c.cases, c.scheme, plan.most_calls * c.cases_per_call) &&
                    bench_run_rounds(tasks, count + hashing, &plan, clock) &&
                    add_rows(results, &c, runners, tasks, count);
    bench_cases_free(&c.cases);
    return ok;
}
