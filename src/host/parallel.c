/* Tasks on several threads, which last only as long as the call. */
#include "host/platform.h"

#include <stdatomic.h>

static _Thread_local uint32_t call_threads = 1;

uint32_t wt_system_call_threads(void) {
    return call_threads;
}

uint32_t wattle_use_threads(uint32_t threads) {
    const uint32_t before = call_threads;
    call_threads = threads;
    return before;
}

typedef struct queue {
    wattle_task_fn *task;
    void *work;
    size_t count;
    atomic_size_t next;
} queue;

typedef struct team {
    queue *tasks;
    size_t size; /* in threads, with the one that leads it */
} team;

/* Each thread hands half of its team to a new thread until it is alone, so that threads start side
 * by side, and no stack holds a list of them all. */
static void lead(void *state) {
    enum { MOST_HALVINGS = 8 };
    _Static_assert(WATTLE_MAX_THREADS <= 1 << MOST_HALVINGS, "every team gets down to one");
    const team *own = state;
    queue *tasks = own->tasks;
    team halves[MOST_HALVINGS];
    wt_thread leaders[MOST_HALVINGS];
    size_t started = 0;
    for (size_t size = own->size; size > 1; size -= size / 2) {
        halves[started] = (team){tasks, size / 2};
        started += wt_thread_start(&leaders[started], lead, &halves[started], false);
    }
    for (size_t i; (i = atomic_fetch_add(&tasks->next, 1)) < tasks->count;) {
        tasks->task(tasks->work, i);
    }
    for (size_t i = 0; i < started; i++) {
        wt_thread_join(&leaders[i]);
    }
}

void wt_system_parallel(uint32_t threads, wattle_task_fn *task, void *work, size_t count) {
    queue tasks = {.task = task, .work = work, .count = count};
    const size_t most = wt_min(count, WATTLE_MAX_THREADS);
    const size_t size = wt_min(threads == 0 && most > 1 ? wattle_thread_count() : threads, most);
    /* The cores are taken, so the tasks start no threads of their own. */
    const uint32_t before = wattle_use_threads(size > 1 ? 1 : call_threads);
    lead(&(team){&tasks, size});
    call_threads = before;
}

void wattle_parallel(uint32_t threads, wattle_task_fn *task, void *work, size_t count) {
    if (task != NULL) {
        wt_system_parallel(threads, task, work, count);
    }
}
