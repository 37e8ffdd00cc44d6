#include "measure/bench/rounds.h"

#include "kit/clock.h"
#include "measure/bench/memory.h"

#include <stdlib.h>

static const double round_ns = 1e6;
/* A call this long has no use for warming up. */
static const double long_call_ns = 20e6;

typedef struct tally {
    bench_samples samples;
    double total_ns;
    double rested_ns;
    double last_call_ns;
} tally;

static bool run_round(tally *t, const bench_task *task, const bench_round *round,
                      const bench_plan *plan, const bench_clock *clock) {
    double ns[BENCH_MOST_CALLS] = {0};
    const size_t timings = task->whole_round ? 1 : round->calls;
    const size_t calls_each = task->whole_round ? round->calls : 1;
    bool ok = task->before == NULL || task->before(task->state, round);
    for (const uint64_t start = app_now_ns(); (double)(app_now_ns() - start) < task->rest_ns;) {
        /* A sleeping core would lower its clock instead. */
    }
    t->rested_ns += task->rest_ns;
    if (ok && calls_each > 1) {
        /* Some processors stall when wide vectors come back into use, and one timing has no median
         * to leave that out. */
        ok = task->call(task->state, calls_each);
    }
    for (size_t i = 0; ok && i < timings; i++) {
        ok = bench_clock_time(&ns[i], clock, task->call, task->state,
                              task->whole_round ? round->calls : i);
    }
    ok = ok && (task->after == NULL || task->after(task->state, round));
    for (size_t i = 0; ok && i < timings; i++) {
        t->total_ns += ns[i];
        t->last_call_ns = ns[i] / (double)calls_each;
        if (i > 0 || timings == 1 || plan->count_first_call) {
            ok = bench_samples_add(&t->samples, t->last_call_ns / (double)plan->units);
        }
    }
    return ok;
}

static double shortest_call(const tally *tallies, const bench_task *tasks, size_t task_count) {
    double shortest = tallies[0].last_call_ns;
    for (size_t i = 1; i < task_count; i++) {
        if (!tasks[i].whole_round && tallies[i].last_call_ns < shortest) {
            shortest = tallies[i].last_call_ns;
        }
    }
    return shortest;
}

static size_t calls_per_round(double call_ns, const bench_plan *plan) {
    const double calls = round_ns / call_ns + 1;
    return calls < (double)plan->most_calls ? (size_t)calls : plan->most_calls;
}

static bool is_out_of_time(const tally *t, const bench_plan *plan) {
    return t->total_ns >= plan->limit_ns;
}

static bool is_enough(const tally *tallies, const bench_task *tasks, size_t task_count,
                      const bench_plan *plan) {
    double shortfall_ns = 0;
    for (size_t i = 0; i < task_count; i++) {
        if (!is_out_of_time(&tallies[i], plan) && !tasks[i].whole_round) {
            if (tallies[i].samples.count < plan->least_samples) {
                return false;
            }
            shortfall_ns += plan->target_ns - tallies[i].total_ns - tallies[i].rested_ns;
        }
    }
    return shortfall_ns <= 0;
}

static void forget(tally *tallies, size_t task_count) {
    for (size_t i = 0; i < task_count; i++) {
        bench_samples_free(&tallies[i].samples);
        tallies[i].total_ns = 0;
        tallies[i].rested_ns = 0;
    }
}

static bool run_all(tally *tallies, const bench_task *tasks, size_t task_count,
                    const bench_plan *plan, bench_clock *clock) {
    /* One call pays for what happens only once, and another shows how long a round should be. */
    enum { TRIAL_ROUNDS = 2 };
    for (bench_round round = {.calls = 1};; round.number++) {
        bool ok = plan->waits || bench_clock_probe(clock);
        for (size_t turn = 0; ok && turn < task_count; turn++) {
            const size_t i = (round.number + turn) % task_count;
            ok = is_out_of_time(&tallies[i], plan) ||
                 run_round(&tallies[i], &tasks[i], &round, plan, clock);
        }
        if (!ok) {
            return false;
        }
        round.earlier_calls += round.calls;
        const double call_ns = shortest_call(tallies, tasks, task_count);
        if (round.number == TRIAL_ROUNDS - 1) {
            round.calls = calls_per_round(call_ns, plan);
        }
        if (round.number < TRIAL_ROUNDS && call_ns < long_call_ns) {
            forget(tallies, task_count);
        } else if (is_enough(tallies, tasks, task_count, plan)) {
            return true;
        }
    }
}

bool bench_run_rounds(bench_task *tasks, size_t task_count, const bench_plan *plan,
                      bench_clock *clock) {
    tally *tallies = bench_allocate(task_count, sizeof *tallies);
    if (tallies == NULL) {
        return false;
    }
    const uint64_t wall_ns = app_now_ns();
    const uint64_t running_ns = app_running_ns();
    const bool ok = run_all(tallies, tasks, task_count, plan, clock);
    if (!plan->waits) {
        clock->running_ns += app_running_ns() - running_ns;
        clock->wall_ns += app_now_ns() - wall_ns;
    }
    for (size_t i = 0; i < task_count; i++) {
        tasks[i].ns = bench_summarize(&tallies[i].samples);
    }
    forget(tallies, task_count);
    free(tallies);
    return ok;
}
