/* Starting the library's own threads. */
#ifndef WT_HOST_THREADS_H
#define WT_HOST_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* The thread has every signal blocked, so the program's handlers never run in a thread that it does
 * not know of. One that is `in_background` does not inherit a real-time priority. */
bool wt_thread_start(pthread_t *thread, void *(*run)(void *state), void *state, bool in_background);

#endif
