#include "measure/bench/contest.h"

#include "kit/report.h"

#include <wattle/parts.h>

/* The smallest stateful key has 32 leaves. */
enum { MOST_STATEFUL_CALLS = 16 };

typedef struct contest {
    const bench_scheme *scheme;
    const bench_examples *examples;
    bench_operation operation;
    size_t cases_per_call;
    /* Shared, so that every library finds its inputs at the same addresses and equally warm. */
    bench_cases cases;
} contest;

typedef struct entrant {
    const contest *contest;
    const bench_library *library;
    bench_session *session;
    bench_operation measured;
    bench_call *call;
} entrant;

static bool blame(const entrant *e, const char *what) {
    return app_fail("%s %s of %s %s", e->contest->scheme->info.name,
                    bench_operation_name(e->measured), e->library->name, what);
}

static bool load_inputs(void *state, const bench_round *round) {
    const entrant *e = state;
    const contest *c = e->contest;
    const size_t count = round->calls * c->cases_per_call;
    for (size_t i = 0; i < count; i++) {
        bench_case_load(&c->cases.at[i], c->scheme, c->operation,
                        bench_example(c->examples, c->operation, round, i));
        if (bench_plain_form(c->operation) == BENCH_SIGN) {
            bench_case_set_message(&c->cases.at[i], round->earlier_calls + i);
        }
    }
    return bench_session_before(e->session, e->measured, c->cases.at, count) ||
           blame(e, "could not be set up");
}

static bool call_once(void *state, size_t index) {
    const entrant *e = state;
    return e->call(e->session, &e->contest->cases.at[index]) || blame(e, "failed on valid input");
}

/* In place of a batch. */
static bool call_on_each(void *state, size_t index) {
    const size_t count = ((const entrant *)state)->contest->cases_per_call;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = call_once(state, index * count + i);
    }
    return ok;
}

static bool check_results(void *state, const bench_round *round) {
    const entrant *e = state;
    const contest *c = e->contest;
    const bench_driver *driver = e->session->driver;
    bool ok = driver->after == NULL || driver->after(e->session, e->measured, c->cases.at);
    for (size_t i = 0; ok && i < round->calls * c->cases_per_call; i++) {
        ok = bench_case_is_correct(&c->cases.at[i], c->scheme, c->operation,
                                   bench_example(c->examples, c->operation, round, i));
    }
    return ok || blame(e, "gave a wrong result");
}

static bool run_hashing(void *state, size_t calls) {
    const contest *c = state;
    return wattle_part_run_hashing(c->scheme->id, bench_operation_name(c->operation),
                                   calls * c->cases_per_call) == WATTLE_OK;
}

static bench_plan plan_for(const contest *c, const bench_effort *effort) {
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

/* Returns their number. Wattle has every operation, so it is the first. */
static size_t enter(entrant *entrants, bench_task *tasks, const contest *c, bench_field *field) {
    size_t count = 0;
    for (size_t i = 0; i < field->count; i++) {
        bench_call *const *calls = field->sessions[i].driver->calls;
        const bench_operation measured =
            calls[c->operation] != NULL ? c->operation : bench_plain_form(c->operation);
        if (calls[measured] == NULL) {
            continue;
        }
        const bool lacks_batch = c->operation == BENCH_VERIFY_BATCH && measured != c->operation;
        entrants[count] =
            (entrant){c, field->libraries[i], &field->sessions[i], measured, calls[measured]};
        tasks[count] = (bench_task){.state = &entrants[count],
                                    .before = load_inputs,
                                    .call = lacks_batch ? call_on_each : call_once,
                                    .after = check_results};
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

static bool add_rows(bench_results *results, const contest *c, const entrant *entrants,
                     const bench_task *tasks, size_t count) {
    bench_row row = {.scheme = *c->scheme,
                     .operation = bench_operation_name(c->operation),
                     .by_mean = bench_is_quoted_by_mean(c->scheme, c->operation),
                     .batch_size = c->operation == BENCH_VERIFY_BATCH ? c->cases_per_call : 0,
                     .ns = tasks[count].ns};
    /* The task after the entrants is the hashing, or empty. */
    const double hashing_ns = bench_quoted_ns(&row);
    row.ns = tasks[0].ns;
    const double our_ns = bench_quoted_ns(&row);
    for (size_t i = 0; i < count; i++) {
        row.library = entrants[i].library;
        row.measured = bench_operation_name(entrants[i].measured);
        row.ns = tasks[i].ns;
        row.ratio = i == 0 ? 0 : bench_quoted_ns(&row) / our_ns;
        row.hashing_ns = i == 0 ? hashing_ns : 0;
        const bench_session *session = entrants[i].session;
        row.pool = entrants[i].measured == BENCH_SIGN_ONLINE ? session->driver->pool_costs(session)
                                                             : (bench_pool_costs){0};
        if (!add_row(results, &row)) {
            return false;
        }
    }
    return true;
}

bool bench_run_contest(bench_results *results, const bench_request *request, bench_field *field,
                       bench_operation operation, bench_clock *clock) {
    if (!bench_examples_make(&field->examples, operation)) {
        return false;
    }
    contest c = {.scheme = field->examples.scheme,
                 .examples = &field->examples,
                 .operation = operation,
                 .cases_per_call =
                     operation == BENCH_VERIFY_BATCH ? bench_batch_size(&field->examples) : 1};
    const bench_plan plan = plan_for(&c, &request->effort);
    entrant entrants[1 + BENCH_MOST_PEERS];
    bench_task tasks[2 + BENCH_MOST_PEERS] = {0};
    const size_t count = enter(entrants, tasks, &c, field);
    /* With no repeats, it only tells whether the scheme has this figure. */
    const bool hashing = request->parts && run_hashing(&c, 0);
    if (hashing) {
        tasks[count] = (bench_task){.state = &c, .call = run_hashing, .whole_round = true};
    }
    const bool ok = bench_cases_allocate(&c.cases, c.scheme, plan.most_calls * c.cases_per_call) &&
                    bench_run_rounds(tasks, count + hashing, &plan, clock) &&
                    add_rows(results, &c, entrants, tasks, count);
    bench_cases_free(&c.cases);
    return ok;
}
