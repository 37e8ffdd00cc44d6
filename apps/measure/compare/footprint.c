#include "measure/compare/footprint.h"

#include "kit/clock.h"
#include "kit/report.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 2 << 20, PAGE_SIZE_AT_MOST = 1 << 16, PAINT = 0xa5, MOST_SIGNATURES = 30 };

static const uint64_t signing_budget_ns = 10 * 1000 * 1000;

typedef struct errand {
    bench_session *session;
    bench_case *c;
    bench_operation operation;
    bool ok;
    uintptr_t top;
} errand;

static void *run_errand(void *argument) {
    errand *e = argument;
    e->top = (uintptr_t)__builtin_frame_address(0);
    e->ok = e->session->driver->calls[e->operation](e->session, e->c);
    return NULL;
}

/* Reads memory that a sanitizer may still count as dead frames. */
__attribute__((no_sanitize_address)) static uintptr_t lowest_touched(const uint8_t *stack) {
    while (*stack == PAINT) {
        stack++;
    }
    return (uintptr_t)stack;
}

/* Runs the operation in a thread whose stack is painted, and gives how deep the paint is gone.
 * Zero for a failure. */
static size_t stack_used(bench_session *session, bench_case *c, bench_operation operation) {
    uint8_t *stack = aligned_alloc(PAGE_SIZE_AT_MOST, STACK_SIZE);
    errand e = {.session = session, .c = c, .operation = operation};
    pthread_attr_t attributes;
    pthread_t thread;
    size_t used = 0;
    if (stack != NULL && bench_session_before(session, operation, c, 1) &&
        pthread_attr_init(&attributes) == 0) {
        memset(stack, PAINT, STACK_SIZE);
        if (pthread_attr_setstack(&attributes, stack, STACK_SIZE) == 0 &&
            pthread_create(&thread, &attributes, run_errand, &e) == 0 &&
            pthread_join(thread, NULL) == 0 && e.ok) {
            used = e.top - lowest_touched(stack);
        }
        (void)pthread_attr_destroy(&attributes);
    }
    free(stack);
    return used;
}

/* Zero for a failure. */
static double mean_signature_len(bench_session *session, bench_case *c) {
    const uint64_t start = app_now_ns();
    size_t total = c->signature_len;
    size_t count = 1;
    for (; count < MOST_SIGNATURES && app_now_ns() - start < signing_budget_ns; count++) {
        bench_case_set_message(c, count);
        if (!bench_session_before(session, BENCH_SIGN, c, 1) ||
            !session->driver->calls[BENCH_SIGN](session, c)) {
            return 0;
        }
        total += c->signature_len;
    }
    return (double)total / (double)count;
}

static bool set_size(json_t *row, const char *name, size_t size) {
    return json_object_set_new(row, name,
                               size > 0 ? json_integer((json_int_t)size) : json_null()) == 0;
}

static size_t prepared_size(const bench_scheme *scheme, wattle_key_part part) {
    const size_t size = wattle_key_prepared_memory_size(scheme->id, part);
    return size > wattle_key_memory_size(scheme->id, part) ? size : 0;
}

static bool fill_row(json_t *row, bench_session *session, bench_case *c) {
    const bench_scheme *scheme = session->scheme;
    const bool signs = (scheme->info.abilities & WATTLE_CAN_SIGN) != 0;
    const bench_operation steps[] = {BENCH_KEYGEN, signs ? BENCH_SIGN : BENCH_ENCAP,
                                     signs ? BENCH_VERIFY : BENCH_DECAP};
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof steps / sizeof *steps; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%s_stack_bytes", bench_operation_name(steps[i]));
        const size_t used = stack_used(session, c, steps[i]);
        ok = used > 0 && set_size(row, name, used);
    }
    if (ok && signs) {
        const double len = mean_signature_len(session, c);
        ok = len > 0 && set_size(row, "mean_signature_bytes", (size_t)(len + 0.5));
    }
    return ok && set_size(row, "prepared_public_bytes", prepared_size(scheme, WATTLE_KEY_PUBLIC)) &&
           set_size(row, "prepared_secret_bytes", prepared_size(scheme, WATTLE_KEY_SECRET));
}

json_t *compare_footprint(const bench_library *library, const bench_scheme *scheme) {
    json_t *row =
        json_pack("{ss ss}", "scheme", scheme->info.name, "implementation", library->name);
    bench_session session;
    bench_cases cases = {0};
    bool ok = row != NULL && bench_session_open(&session, library, scheme);
    if (ok) {
        ok = bench_cases_allocate(&cases, scheme, 1) && fill_row(row, &session, cases.at);
        bench_session_close(&session);
    }
    bench_cases_free(&cases);
    if (!ok) {
        app_error("cannot measure the memory of %s", scheme->info.name);
        json_decref(row);
    }
    return ok ? row : NULL;
}
