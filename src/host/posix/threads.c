/* For sched_getaffinity(). NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE

#include "host/threads.h"

#include "base/system.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* Some C libraries give a thread too small a stack for the tree builders. */
enum { STACK_SIZE = 1 << 20 };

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

size_t wt_core_count(void) {
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static void *enter(void *started) {
    const wt_thread *thread = started;
    thread->run(thread->state);
    return NULL;
}

bool wt_thread_start(wt_thread *thread, void (*run)(void *state), void *state, bool in_background) {
    thread->run = run;
    thread->state = state;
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
    const bool started = pthread_create(&thread->native, &attributes, enter, thread) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

void wt_thread_join(const wt_thread *thread) {
    (void)pthread_join(thread->native, NULL);
}

/* The wait must not follow the wall clock. macOS cannot choose a clock, but waits for a duration.
 */
bool wt_flag_begin(wt_flag *flag) {
    *flag = (wt_flag){.mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) {
        return false;
    }
    bool made = true;
#ifndef __APPLE__
    made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0;
#endif
    made = made && pthread_cond_init(&flag->wake, &attributes) == 0;
    (void)pthread_condattr_destroy(&attributes);
    return made;
}

bool wt_flag_wait(wt_flag *flag, uint32_t microseconds) {
    struct timespec end = {0};
#ifdef __APPLE__
#define TIMED_WAIT pthread_cond_timedwait_relative_np
#else
#define TIMED_WAIT pthread_cond_timedwait
    (void)clock_gettime(CLOCK_MONOTONIC, &end);
#endif
    const uint64_t ns = (uint64_t)end.tv_nsec + (uint64_t)microseconds * 1000;
    end.tv_sec += (time_t)(ns / 1000000000);
    end.tv_nsec = (long)(ns % 1000000000);
    (void)pthread_mutex_lock(&flag->mutex);
    while (!flag->raised && microseconds > 0 && TIMED_WAIT(&flag->wake, &flag->mutex, &end) == 0) {
    }
    const bool raised = flag->raised;
    (void)pthread_mutex_unlock(&flag->mutex);
    return raised;
}

void wt_flag_raise(wt_flag *flag) {
    (void)pthread_mutex_lock(&flag->mutex);
    flag->raised = true;
    (void)pthread_cond_signal(&flag->wake);
    (void)pthread_mutex_unlock(&flag->mutex);
}

void wt_flag_end(wt_flag *flag) {
    (void)pthread_cond_destroy(&flag->wake);
    (void)pthread_mutex_destroy(&flag->mutex);
}
