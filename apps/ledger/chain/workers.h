/* Work on all cores. */
#ifndef LEDGER_WORKERS_H
#define LEDGER_WORKERS_H

#include <stddef.h>

enum { LEDGER_MOST_THREADS = 256 };

/* Those that this process may run on. */
unsigned ledger_core_count(void);

/* Calls task(work, i) once for each i below `count`, starting them in order, and returns when all
 * have returned. The caller is one of the threads, so the work gets done even if no other can be
 * started. */
void ledger_in_parallel(unsigned threads, void (*task)(void *work, size_t index), void *work,
                        size_t count);

#endif
