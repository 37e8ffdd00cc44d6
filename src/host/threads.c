/* For sched_getaffinity(). NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE

#include "host/threads.h"

#include "base/system.h"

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

bool wt_thread_start(pthread_t *thread, void *(*run)(void *state), void *state,
                     bool in_background) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    (void)pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int policy = SCHED_OTHER;
    struct sched_param priority = {0};
    if (in_background && pthread_getschedparam(pthread_self(), &policy, &priority) == 0 &&
        (policy == SCHED_FIFO || policy == SCHED_RR)) {
        priority.sched_priority = sched_get_priority_min(SCHED_OTHER);
        (void)pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
        (void)pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
        (void)pthread_attr_setschedparam(&attributes, &priority);
    }
    sigset_t all;
    sigset_t earlier;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &earlier);
    const bool started = pthread_create(thread, &attributes, run, state) == 0;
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
    size_t started = 0;
    while (started < wanted - 1 && wt_thread_start(&helpers[started], drain, &tasks, false)) {
        started++;
    }
    (void)drain(&tasks);
    for (size_t i = 0; i < started; i++) {
        (void)pthread_join(helpers[i], NULL);
    }
}
