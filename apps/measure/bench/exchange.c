#include "measure/bench/exchange.h"

#include "kit/report.h"
#include "measure/bench/memory.h"
#include "measure/bench/rounds.h"

#include <stdlib.h>
#include <string.h>

/* In the order of the operations. */
typedef enum step { BEGIN, RESPOND, FINISH, STEPS } step;

/* One exchange, between parties of its own. A secret key also serves as its public one. */
typedef struct meeting {
    wattle_key *initiator;
    wattle_key *responder;
    wattle_exchange *exchange;
    uint8_t *memory; /* the initiator's state, the request, then the reply */
    uint8_t session_keys[2][WATTLE_SESSION_KEY_SIZE];
} meeting;

typedef struct trial {
    const bench_scheme *scheme;
    bench_operation operation;
    wattle_protocol protocol;
    step timed;
    size_t state_size;
    size_t request_size;
    size_t reply_size;
    meeting meetings[BENCH_MOST_CALLS];
} trial;

static bool blame(const trial *t, const char *what) {
    return app_fail("%s %s: %s", t->scheme->info.name, bench_operation_name(t->operation), what);
}

static bool succeeds(const trial *t, wattle_status status) {
    return status == WATTLE_OK || blame(t, wattle_status_message(status));
}

static bool take_step(const trial *t, meeting *m, step which) {
    uint8_t *request = m->memory + t->state_size;
    uint8_t *reply = request + t->request_size;
    switch (which) {
    case BEGIN:
        return succeeds(t, wattle_exchange_begin_in(&m->exchange, m->memory, t->state_size, request,
                                                    t->request_size, t->protocol, m->initiator,
                                                    m->responder, NULL));
    case RESPOND:
        return succeeds(t,
                        wattle_exchange_respond(reply, t->reply_size, m->session_keys[0],
                                                WATTLE_SESSION_KEY_SIZE, t->protocol, m->responder,
                                                m->initiator, request, t->request_size, NULL));
    default:
        return succeeds(t, wattle_exchange_finish(m->exchange, m->session_keys[1],
                                                  WATTLE_SESSION_KEY_SIZE, reply, t->reply_size));
    }
}

static bool set_up(const trial *t, meeting *m) {
    m->memory = bench_allocate(1, t->state_size + t->request_size + t->reply_size);
    return m->memory != NULL &&
           succeeds(t, wattle_key_generate(&m->responder, t->scheme->id, NULL)) &&
           (t->protocol == WATTLE_UAKE ||
            succeeds(t, wattle_key_generate(&m->initiator, t->scheme->id, NULL)));
}

static bool take_earlier_steps(void *state, const bench_round *round) {
    trial *t = state;
    bool ok = true;
    for (meeting *m = t->meetings; ok && m < t->meetings + round->calls; m++) {
        ok = m->memory != NULL || set_up(t, m);
        /* Unequal, so that no earlier result can pass for a new one. */
        memset(m->session_keys[0], 0, WATTLE_SESSION_KEY_SIZE);
        memset(m->session_keys[1], 1, WATTLE_SESSION_KEY_SIZE);
        for (step earlier = BEGIN; ok && earlier < t->timed; earlier++) {
            ok = take_step(t, m, earlier);
        }
    }
    return ok;
}

static bool take_timed_step(void *state, size_t index) {
    trial *t = state;
    return take_step(t, &t->meetings[index], t->timed);
}

static bool finish_and_check(void *state, const bench_round *round) {
    trial *t = state;
    bool ok = true;
    for (meeting *m = t->meetings; ok && m < t->meetings + round->calls; m++) {
        for (step later = t->timed + 1; ok && later < STEPS; later++) {
            ok = take_step(t, m, later);
        }
        ok = ok && (memcmp(m->session_keys[0], m->session_keys[1], WATTLE_SESSION_KEY_SIZE) == 0 ||
                    blame(t, "the two sides got different keys"));
    }
    return ok;
}

bool bench_run_exchange(bench_results *results, const bench_request *request,
                        const bench_scheme *scheme, bench_operation operation, bench_clock *clock) {
    const bool mutual = operation >= BENCH_AKE_BEGIN;
    const wattle_protocol protocol = mutual ? WATTLE_AKE : WATTLE_UAKE;
    trial t = {.scheme = scheme,
               .operation = operation,
               .protocol = protocol,
               .timed = (step)(operation - (mutual ? BENCH_AKE_BEGIN : BENCH_UAKE_BEGIN)),
               .state_size = wattle_exchange_memory_size(scheme->id),
               .request_size = wattle_exchange_request_size(scheme->id, protocol),
               .reply_size = wattle_exchange_reply_size(scheme->id, protocol)};
    const bench_plan plan = {.target_ns = request->effort.target_ns,
                             .limit_ns = request->effort.limit_ns,
                             .least_samples = request->effort.least_for_median,
                             .most_calls = BENCH_MOST_CALLS,
                             .units = 1};
    bench_task task = {.state = &t,
                       .before = take_earlier_steps,
                       .call = take_timed_step,
                       .after = finish_and_check};
    const char *name = bench_operation_name(operation);
    const bool ok = bench_run_rounds(&task, 1, &plan, clock) &&
                    bench_results_add(results, &(bench_row){.scheme = *scheme,
                                                            .operation = name,
                                                            .measured = name,
                                                            .library = &bench_wattle,
                                                            .ns = task.ns});
    for (meeting *m = t.meetings; m < t.meetings + BENCH_MOST_CALLS; m++) {
        wattle_exchange_free(m->exchange);
        wattle_key_free(m->initiator);
        wattle_key_free(m->responder);
        free(m->memory);
    }
    return ok;
}
