/* The library's own threads. */
#ifndef WT_HOST_THREADS_H
#define WT_HOST_THREADS_H

#include "base/compiler.h"

#ifdef _WIN32
typedef void *wt_native_thread;
typedef struct wt_flag {
    void *event;
} wt_flag;
#else
#include <pthread.h>
typedef pthread_t wt_native_thread;
typedef struct wt_flag {
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool raised;
} wt_flag;
#endif

/* It stays in place until it is joined. */
typedef struct wt_thread {
    wt_native_thread native;
    void (*run)(void *state);
    void *state;
} wt_thread;

/* The thread has every signal blocked, so the program's handlers never run in a thread that it does
 * not know of. One that is `in_background` does not inherit a real-time priority. */
bool wt_thread_start(wt_thread *thread, void (*run)(void *state), void *state, bool in_background);
void wt_thread_join(const wt_thread *thread);

/* Those that this process may run on, which in a container are fewer than the machine's. */
size_t wt_core_count(void);

/* A flag is raised once, and one thread may wait for that. */
bool wt_flag_begin(wt_flag *flag);
void wt_flag_raise(wt_flag *flag);
bool wt_flag_wait(wt_flag *flag, uint32_t microseconds); /* whether it is raised */
void wt_flag_end(wt_flag *flag);

#endif
