/* For sched_getaffinity(). NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE

#include "host/platform.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The tasks of wattle_parallel() are the caller's, and some C libraries' default is small. */
enum { STACK_SIZE = 1 << 20 };

uint64_t wt_system_time(void) {
    const time_t now = time(NULL);
    return now > 0 ? (uint64_t)now : 0;
}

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

static size_t allowed_cores(void) {
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

#ifdef __linux__
enum { GROUP_PATH_SIZE = 1024 };

/* Up to two positive numbers from a small file. What is missing, "max" or -1 reads as zero. */
static void read_numbers(uint64_t numbers[2], const char *directory, const char *name) {
    char path[GROUP_PATH_SIZE + 32];
    char text[64] = "";
    (void)snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    char *rest = text;
    for (size_t i = 0; i < 2; i++) {
        const long long number = strtoll(rest, &rest, 10);
        numbers[i] = number > 0 ? (uint64_t)number : 0;
    }
}

static size_t quota_of_group(const char *directory, bool is_version_2) {
    uint64_t limit[2]; /* microseconds of processor time, in each period of so many */
    read_numbers(limit, directory, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us");
    if (!is_version_2 && limit[0] > 0) {
        uint64_t period[2];
        read_numbers(period, directory, "cpu.cfs_period_us");
        limit[1] = period[0];
    }
    const uint64_t cores = limit[0] > 0 && limit[1] > 0 ? (limit[0] - 1) / limit[1] + 1 : SIZE_MAX;
    return cores < SIZE_MAX ? (size_t)cores : SIZE_MAX;
}

/* A line is ID:CONTROLLERS:PATH, with no controllers in version 2. Every group above the process's
 * limits it too. A container often sees its own group as the root, which the walk also reaches. */
static size_t quota_of_line(char *line, const char *root) {
    char *rest = line;
    (void)strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    if (group == NULL) {
        return SIZE_MAX;
    }
    const bool is_version_2 = *controllers == '\0';
    bool limits_cpu = is_version_2;
    while (!limits_cpu && controllers != NULL) {
        limits_cpu = strcmp(strsep(&controllers, ","), "cpu") == 0;
    }
    char directory[GROUP_PATH_SIZE];
    (void)snprintf(directory, sizeof directory, "%s%s%s/", root, is_version_2 ? "" : "/cpu",
                   strcmp(group, "/") == 0 ? "" : group);
    size_t cores = SIZE_MAX;
    for (char *end; limits_cpu && (end = strrchr(directory + strlen(root), '/')) != NULL;) {
        *end = '\0';
        cores = wt_min(cores, quota_of_group(directory, is_version_2));
    }
    return cores;
}

size_t wt_cpu_quota(const char *membership, const char *root) {
    size_t cores = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (file != NULL) {
        for (char line[GROUP_PATH_SIZE]; fgets(line, sizeof line, file) != NULL;) {
            cores = wt_min(cores, quota_of_line(line, root));
        }
        (void)fclose(file);
    }
    return cores;
}
#endif

uint32_t wattle_thread_count(void) {
    size_t cores = allowed_cores();
#ifdef __linux__
    static atomic_size_t quota; /* read once, since that takes several files */
    if (atomic_load(&quota) == 0) {
        atomic_store(&quota, wt_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
    }
    cores = wt_min(cores, atomic_load(&quota));
#endif
    return (uint32_t)wt_min(cores, WATTLE_MAX_THREADS);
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
