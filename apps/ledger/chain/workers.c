#include "ledger/chain/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Some C libraries' default is too small for a verifier. */
enum { STACK_SIZE = 1 << 20 };

unsigned ledger_core_count(void) {
    cpu_set_t allowed;
    /* It fails on a machine with more cores than the set can hold. */
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) > LEDGER_MOST_THREADS) {
        return LEDGER_MOST_THREADS;
    }
    return (unsigned)CPU_COUNT(&allowed);
}

typedef struct shared_work {
    void (*task)(void *work, size_t index);
    void *work;
    size_t count;
    atomic_size_t taken;
} shared_work;

static void *take_tasks(void *argument) {
    shared_work *shared = argument;
    for (;;) {
        const size_t index = atomic_fetch_add_explicit(&shared->taken, 1, memory_order_relaxed);
        if (index >= shared->count) {
            return NULL;
        }
        shared->task(shared->work, index);
    }
}

void ledger_in_parallel(unsigned threads, void (*task)(void *work, size_t index), void *work,
                        size_t count) {
    shared_work shared = {.task = task, .work = work, .count = count};
    pthread_t others[LEDGER_MOST_THREADS];
    size_t running = 1;
    pthread_attr_t attributes;
    if (threads > 1 && count > 1 && pthread_attr_init(&attributes) == 0) {
        (void)pthread_attr_setstacksize(&attributes, STACK_SIZE);
        while (running < threads && running < count && running < LEDGER_MOST_THREADS &&
               pthread_create(&others[running], &attributes, take_tasks, &shared) == 0) {
            running++;
        }
        (void)pthread_attr_destroy(&attributes);
    }
    (void)take_tasks(&shared);
    while (--running > 0) {
        (void)pthread_join(others[running], NULL);
    }
}
