#include "support/stack.h"

#include <pthread.h>
#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) ||                         \
    __has_feature(thread_sanitizer)
#define INSTRUMENTED
#endif
#endif
#if defined(INSTRUMENTED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||      \
    !defined(__OPTIMIZE__)
const bool frames_are_real = false;
#else
const bool frames_are_real = true;
#endif

_Alignas(4096) uint8_t stack[STACK];
const uint8_t *stack_low;
const uint8_t *stack_top;

typedef struct thread_work {
    stack_job *job;
    wattle_status status;
} thread_work;

static void *in_thread(void *argument) {
    /* The job runs below this, where the thread's exit does not overwrite what it leaves. */
    volatile uint8_t gap[4 * KIB];
    thread_work *work = argument;
    gap[0] = 0;
    stack_top = (const uint8_t *)(uintptr_t)gap;
    work->status = work->job();
    return gap[0] == 0 ? work : NULL;
}

size_t stack_run_in(size_t size, stack_job *job) {
    pthread_attr_t attributes;
    pthread_t thread;
    thread_work work = {job, WATTLE_ERR_THREAD};
    memset(stack, PAINT, STACK);
    assert_false(pthread_attr_init(&attributes) ||
                 pthread_attr_setstack(&attributes, stack + STACK - size, size) ||
                 pthread_create(&thread, &attributes, in_thread, &work) ||
                 pthread_join(thread, NULL) || pthread_attr_destroy(&attributes));
    assert_ok(work.status);
    for (stack_low = stack; *stack_low == PAINT;) {
        stack_low++;
    }
    return (size_t)(stack + STACK - stack_low);
}

size_t stack_run(stack_job *job) {
    assert_ok(job());
    stack_run_in(STACK, job);
    return (size_t)(stack_top - stack_low);
}

bool on_stack(const uint8_t *bytes, size_t len) {
    for (const uint8_t *at = stack_low; at + 8 <= stack + STACK; at++) {
        for (size_t i = 0; i + 8 <= len; i += 8) {
            if (*at == bytes[i] && memcmp(at, bytes + i, 8) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool on_stack_in_any_order(const uint8_t *bytes, size_t len) {
    static const size_t flips[] = {0, 3, 7};
    bool found = false;
    for (size_t order = 0; order < sizeof flips / sizeof *flips; order++) {
        uint8_t turned[64];
        for (size_t i = 0; i < len; i++) {
            turned[i] = bytes[i ^ flips[order]];
        }
        found |= on_stack(turned, len);
    }
    return found;
}

/* One word could match by chance. */
bool on_stack_in_any_lanes(const uint8_t *bytes, size_t len) {
    size_t found = 0;
    for (size_t i = 0; i < len; i += 4) {
        const uint8_t turned[] = {bytes[i + 3], bytes[i + 2], bytes[i + 1], bytes[i]};
        bool seen = false;
        for (size_t at = (size_t)(stack_low - stack) / 4 * 4; at < STACK; at += 4) {
            seen |= memcmp(stack + at, bytes + i, 4) == 0 || memcmp(stack + at, turned, 4) == 0;
        }
        found += seen;
    }
    return found >= 2 || on_stack(bytes, len);
}

size_t bytes_left_of_key(stack_job *job, void (*choose_key)(uint8_t number)) {
    static uint8_t first[STACK];
    choose_key(0);
    stack_run(job);
    memcpy(first, stack, STACK);
    choose_key(1);
    stack_run(job);
    size_t count = 0;
    for (size_t at = 0; stack + at < stack_top; at++) {
        count += stack[at] != first[at];
    }
    return count;
}
