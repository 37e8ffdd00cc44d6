/* For sched_getaffinity(). NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE

#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Some C libraries give a thread too small a stack for the tree builders. */
enum { MOST_THREADS = 256, STACK_SIZE = 1 << 20 };

void wt_system_pause(unsigned attempt) {
    enum { YIELDS = 16, MOST_DOUBLINGS = 7, FIRST_SLEEP_NS = 16000 };
    if (attempt < YIELDS) {
        (void)sched_yield();
        return;
    }
    const struct timespec pause = {.tv_nsec = FIRST_SLEEP_NS
                                              << wt_min(attempt - YIELDS, MOST_DOUBLINGS)};
    (void)nanosleep(&pause, NULL);
}

/* Those that this process may run on, which in a container are fewer than the machine's. */
static size_t core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

typedef struct queue {
    void (*task)(void *work, size_t index);
    void *work;
    size_t count;
    atomic_size_t next;
} queue;

static void *drain(void *state) {
    queue *tasks = state;
    for (size_t i; (i = atomic_fetch_add(&tasks->next, 1)) < tasks->count;) {
        tasks->task(tasks->work, i);
    }
    return NULL;
}

/* They inherit a full signal mask, so the program's handlers never run in threads that it does not
 * know of. */
static size_t start_helpers(pthread_t *helpers, size_t wanted, queue *tasks) {
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0) {
        return 0;
    }
    (void)pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all;
    sigset_t earlier;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &earlier);
    size_t started = 0;
    while (started < wanted && pthread_create(&helpers[started], &attributes, drain, tasks) == 0) {
        started++;
    }
    (void)pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

void wt_system_parallel(uint32_t threads, void (*task)(void *work, size_t index), void *work,
                        size_t count) {
    if (count == 0) {
        return;
    }
    queue tasks = {.task = task, .work = work, .count = count};
    pthread_t helpers[MOST_THREADS - 1];
    const size_t wanted = wt_min(threads ? threads : core_count(), wt_min(count, MOST_THREADS));
    const size_t started = start_helpers(helpers, wanted - 1, &tasks);
    (void)drain(&tasks);
    for (size_t i = 0; i < started; i++) {
        (void)pthread_join(helpers[i], NULL);
    }
}
