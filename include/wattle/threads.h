/* The threads on which the library builds trees, for a program's own work too. A build without
 * host/ lacks these calls. */
#ifndef WATTLE_THREADS_H
#define WATTLE_THREADS_H

#include <wattle/state.h>

#define WATTLE_MAX_THREADS 256

/* How many threads this process can keep busy: at least one, and no more than its processor
 * affinity and, on Linux, its container's CPU quota allow. The quota is read once. */
WATTLE_API uint32_t wattle_thread_count(void);

/* Calls task(work, i) once for each i below `count`, and returns when all have returned. Tasks are
 * taken in rising order by at most `threads` threads, the caller's among them; zero means
 * wattle_thread_count(). The others have every signal blocked and 1 MiB of stack. If none can be
 * started, the caller does all the work. */
WATTLE_API void wattle_parallel(uint32_t threads, wattle_task_fn *task, void *work, size_t count);

/* Lets each SLH-DSA call that this thread makes from now on use up to `threads` threads, to make,
 * import or prepare a key or to sign; zero means wattle_thread_count(). The results are the same.
 * Returns the number before. Every thread begins with one, as do tasks that run side by side. */
WATTLE_API uint32_t wattle_use_threads(uint32_t threads);

#endif
