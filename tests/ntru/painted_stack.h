/* Runs a step of Falcon or Hawk in a thread, on a painted stack that the test can then search. */
#ifndef TESTS_NTRU_PAINTED_STACK_H
#define TESTS_NTRU_PAINTED_STACK_H

#include "support/support.h"

#include <pthread.h>
#include <string.h>

enum { PAINTED_SIZE = 192 * 1024, PAINT = 0xa5 };

static _Alignas(4096) uint8_t painted_stack[PAINTED_SIZE];
static const uint8_t *painted_top;

/* Says whether it succeeded. */
typedef bool stack_job(void);

static inline void *painted_thread(void *job) {
    /* The job runs below this, where the thread's exit does not overwrite what it leaves. */
    volatile uint8_t gap[4096];
    gap[0] = 0;
    painted_top = (const uint8_t *)(uintptr_t)gap;
    return (*(stack_job **)job)() && gap[0] == 0 ? painted_stack : NULL;
}

/* Returns the bytes of stack that the job used. */
static inline size_t run_on_painted_stack(stack_job *job) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *succeeded = NULL;
    /* Once beforehand, so that the dynamic linker does not save registers on the painted stack. */
    assert_true(job());
    memset(painted_stack, PAINT, PAINTED_SIZE);
    assert_false(pthread_attr_init(&attributes) ||
                 pthread_attr_setstack(&attributes, painted_stack, PAINTED_SIZE) ||
                 pthread_create(&thread, &attributes, painted_thread, &job) ||
                 pthread_join(thread, &succeeded) || pthread_attr_destroy(&attributes));
    assert_non_null(succeeded);
    const uint8_t *lowest = painted_stack;
    while (*lowest == PAINT) {
        lowest++;
    }
    return (size_t)(painted_top - lowest);
}

/* Counts the bytes that differ after the job has run with each of two keys. That finds secrets in
 * any form, but public values too, so the two keys must share any that the job leaves. */
static inline size_t bytes_left_of_key(stack_job *job, void (*choose_key)(uint8_t number)) {
    static uint8_t first[PAINTED_SIZE];
    choose_key(0);
    run_on_painted_stack(job);
    memcpy(first, painted_stack, PAINTED_SIZE);
    choose_key(1);
    run_on_painted_stack(job);
    size_t count = 0;
    for (size_t at = 0; painted_stack + at < painted_top; at++) {
        count += painted_stack[at] != first[at];
    }
    return count;
}

#endif
