/* The order and number of calls. */
#include "measure/bench/rounds.h"
#include "kit/clock.h"
#include "support/support.h"

#include <string.h>
#include <time.h>

typedef struct script {
    char events[256];
    size_t count;
    size_t fail_at; /* the event that fails, from 1 */
    bench_round last_round;
} script;

typedef struct actor {
    script *script;
    char name;
} actor;

static bool record_event(script *s, char event) {
    assert_true(s->count + 1 < sizeof s->events);
    s->events[s->count++] = event;
    return s->count != s->fail_at;
}

static bool before(void *state, const bench_round *round) {
    script *s = ((actor *)state)->script;
    s->last_round = *round;
    return record_event(s, '[');
}

static bool after(void *state, const bench_round *round) {
    (void)round;
    return record_event(((actor *)state)->script, ']');
}

static bool call(void *state, size_t index) {
    const actor *a = state;
    return record_event(a->script, (char)(a->name + (int)index));
}

typedef struct outcome {
    bool ok;
    script script;
    bench_summary ns[2];
} outcome;

/* A clock whose overhead exceeds any time makes each call count as one nanosecond. */
static outcome run(bench_plan plan, size_t fail_at, bool whole_round) {
    outcome o = {.script = {.fail_at = fail_at}};
    actor actors[] = {{&o.script, 'a'}, {&o.script, 'A'}};
    bench_task tasks[] = {{&actors[0], before, after, call, false, {0}, 0},
                          {&actors[1], before, after, call, whole_round, {0}, 0}};
    bench_clock clock = {.ticks_per_ns = 1, .overhead_ns = 1e18};
    o.ok = bench_run_rounds(tasks, 2, &plan, &clock);
    o.ns[0] = tasks[0].ns;
    o.ns[1] = tasks[1].ns;
    bench_clock_free(&clock);
    return o;
}

static const bench_plan four_samples = {
    .limit_ns = 1e9, .least_samples = 4, .most_calls = 3, .units = 1};

static void tasks_take_turns_at_going_first(void **state) {
    (void)state;
    const outcome o = run(four_samples, 0, false);
    assert_true(o.ok);
    assert_string_equal(o.script.events, "[a][A][A][a][abc][ABC][ABC][abc]");
    assert_int_equal(o.script.last_round.number, 3);
    assert_int_equal(o.script.last_round.earlier_calls, 5);
    /* Neither the trial rounds nor a round's first call count. */
    assert_int_equal(o.ns[0].samples, 4);
    assert_int_equal(o.ns[1].samples, 4);
}

static void periodic_work_keeps_every_call(void **state) {
    (void)state;
    bench_plan plan = four_samples;
    plan.count_first_call = true;
    assert_int_equal(run(plan, 0, false).ns[0].samples, 6);
}

static void the_target_prolongs_and_the_limit_cuts_short(void **state) {
    (void)state;
    bench_plan plan = four_samples;
    plan.target_ns = 15;
    assert_int_equal(run(plan, 0, false).ns[0].samples, 10);
    plan.limit_ns = 1;
    assert_int_equal(run(plan, 0, false).ns[0].samples, 2);
}

static bool sleep_past_the_limit(void *state, size_t index) {
    (void)state;
    (void)index;
    return nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL) == 0;
}

static void the_others_go_on_without_a_slow_task(void **state) {
    (void)state;
    script s = {0};
    bench_task tasks[] = {{.state = &(actor){&s, 'a'}, .call = call},
                          {.call = sleep_past_the_limit}};
    const bench_plan plan = {.limit_ns = 250e6, .least_samples = 50, .most_calls = 1, .units = 1};
    bench_clock clock;
    assert_true(bench_clock_start(&clock));
    assert_true(bench_run_rounds(tasks, 2, &plan, &clock));
    bench_clock_free(&clock);
    assert_int_equal(tasks[0].ns.samples, 50);
    assert_int_equal(tasks[1].ns.samples, 1);
    assert_true(tasks[1].ns.p50 >= plan.limit_ns);
}

static void a_rest_comes_before_every_round(void **state) {
    (void)state;
    script s = {0};
    bench_task task = {.state = &(actor){&s, 'a'}, .before = before, .call = call, .rest_ns = 2e6};
    bench_clock clock = {.ticks_per_ns = 1, .overhead_ns = 1e18};
    const uint64_t start = app_now_ns();
    assert_true(bench_run_rounds(&task, 1, &four_samples, &clock));
    bench_clock_free(&clock);
    assert_string_equal(s.events, "[a[a[abc[abc");
    assert_true((double)(app_now_ns() - start) >= 4 * task.rest_ns);
}

static void samples_are_per_operation(void **state) {
    (void)state;
    bench_plan plan = four_samples;
    plan.units = 8;
    const outcome o = run(plan, 0, true);
    /* The first of each two is not timed. */
    assert_non_null(strstr(o.script.events, "[abc][DD][DD][abc]"));
    assert_float_equal((float)o.ns[0].mean, 1.0F / 8, 1e-6F);
    assert_float_equal((float)o.ns[1].mean, 1.0F / 24, 1e-6F);
}

static void any_failure_ends_the_measurement_at_once(void **state) {
    (void)state;
    const size_t events = run(four_samples, 0, false).script.count;
    for (size_t fail_at = 1; fail_at <= events; fail_at++) {
        const outcome o = run(four_samples, fail_at, false);
        assert_false(o.ok);
        assert_int_equal(o.script.count, fail_at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_take_turns_at_going_first),
        cmocka_unit_test(periodic_work_keeps_every_call),
        cmocka_unit_test(the_target_prolongs_and_the_limit_cuts_short),
        cmocka_unit_test(the_others_go_on_without_a_slow_task),
        cmocka_unit_test(a_rest_comes_before_every_round),
        cmocka_unit_test(samples_are_per_operation),
        cmocka_unit_test(any_failure_ends_the_measurement_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
