#include "base/system.h"
#include "host/threads.h"

#include <stdatomic.h>

enum { MOST_THREADS = 256 };

typedef struct queue {
    void (*task)(void *work, size_t index);
    void *work;
    size_t count;
    atomic_size_t next;
} queue;

static void drain(void *state) {
    queue *tasks = state;
    for (size_t i; (i = atomic_fetch_add(&tasks->next, 1)) < tasks->count;) {
        tasks->task(tasks->work, i);
    }
}

void wt_system_parallel(uint32_t threads, void (*task)(void *work, size_t index), void *work,
                        size_t count) {
    if (count == 0) {
        return;
    }
    queue tasks = {.task = task, .work = work, .count = count};
    wt_thread helpers[MOST_THREADS - 1];
    const size_t wanted = wt_min(threads ? threads : wt_core_count(), wt_min(count, MOST_THREADS));
    size_t started = 0;
    while (started < wanted - 1 && wt_thread_start(&helpers[started], drain, &tasks, false)) {
        started++;
    }
    drain(&tasks);
    for (size_t i = 0; i < started; i++) {
        wt_thread_join(&helpers[i]);
    }
}
