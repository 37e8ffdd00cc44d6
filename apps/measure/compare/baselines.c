#include "measure/compare/baselines.h"

#include "kit/report.h"
#include "measure/bench/rounds.h"
#include "measure/compare/classical.h"

const compare_baseline compare_baselines[COMPARE_BASELINE_COUNT] = {
    {.scheme.info = {.name = "Ed25519",
                     .abilities = WATTLE_CAN_SIGN,
                     .public_key_size = 32,
                     .secret_key_size = 64,
                     .signature_size = 64},
     .library = {.name = "libsodium", .version = SODIUM_RELEASE, .stateless = &compare_ed25519}},
    {.scheme.info = {.name = "ECDSA-secp256k1",
                     .abilities = WATTLE_CAN_SIGN,
                     .public_key_size = 33,
                     .secret_key_size = 32,
                     .signature_size = 64},
     .library = {.name = "libsecp256k1",
                 .version = SECP256K1_RELEASE,
                 .stateless = &compare_secp256k1}},
};

/* Each round takes fresh cases through all three steps, and one of the steps is timed. */
typedef struct trial {
    bench_session session;
    bench_cases cases;
    bench_operation timed;
} trial;

static bool run_step(trial *t, bench_operation step, size_t index) {
    return t->session.driver->calls[step](&t->session, &t->cases.at[index]) ||
           app_fail("%s %s failed", t->session.scheme->info.name, bench_operation_name(step));
}

static bool run_steps(trial *t, bench_operation first, bench_operation end, size_t count) {
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        for (bench_operation step = first; ok && step < end; step++) {
            ok = run_step(t, step, i);
        }
    }
    return ok;
}

static bool earlier_steps(void *state, const bench_round *round) {
    trial *t = state;
    for (size_t i = 0; i < round->calls; i++) {
        bench_case_load(&t->cases.at[i], t->session.scheme, BENCH_KEYGEN, NULL);
        bench_case_set_message(&t->cases.at[i], round->earlier_calls + i);
    }
    return run_steps(t, BENCH_KEYGEN, t->timed, round->calls);
}

static bool timed_step(void *state, size_t index) {
    trial *t = state;
    return run_step(t, t->timed, index);
}

static bool later_steps(void *state, const bench_round *round) {
    trial *t = state;
    return run_steps(t, t->timed + 1, BENCH_VERIFY + 1, round->calls);
}

static bool time_baseline(bench_results *results, const compare_baseline *baseline,
                          const bench_effort *effort, bench_clock *clock) {
    const bench_plan plan = {.target_ns = effort->target_ns,
                             .limit_ns = effort->limit_ns,
                             .least_samples = effort->least_for_mean,
                             .most_calls = BENCH_MOST_CALLS,
                             .units = 1};
    trial t = {0};
    if (!bench_session_open(&t.session, &baseline->library, &baseline->scheme)) {
        return app_fail("cannot start %s", baseline->library.name);
    }
    bool ok = bench_cases_allocate(&t.cases, &baseline->scheme, BENCH_MOST_CALLS);
    for (t.timed = BENCH_KEYGEN; ok && t.timed <= BENCH_VERIFY; t.timed++) {
        bench_task task = {
            .state = &t, .before = earlier_steps, .call = timed_step, .after = later_steps};
        const char *name = bench_operation_name(t.timed);
        ok = bench_run_rounds(&task, 1, &plan, clock) &&
             bench_results_add(results, &(bench_row){.scheme = baseline->scheme,
                                                     .operation = name,
                                                     .measured = name,
                                                     .library = &baseline->library,
                                                     .ns = task.ns});
    }
    bench_cases_free(&t.cases);
    bench_session_close(&t.session);
    return ok;
}

bool compare_time_baselines(bench_results *results, const bench_effort *effort) {
    bench_clock clock;
    bool ok = bench_clock_start(&clock);
    for (size_t i = 0; ok && i < COMPARE_BASELINE_COUNT; i++) {
        ok = time_baseline(results, &compare_baselines[i], effort, &clock);
    }
    bench_clock_free(&clock);
    return ok;
}
