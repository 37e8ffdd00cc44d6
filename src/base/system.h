/* What stateful keys ask of a system. host/ defines these; a build without host/ gets
 * base/system.c, which starts no threads. */
#ifndef WT_BASE_SYSTEM_H
#define WT_BASE_SYSTEM_H

#include "base/compiler.h"

/* Gives way to the thread that holds a lock, for longer as `attempt` grows from zero. The holder
 * may be syncing a file or building a tree. */
void wt_system_pause(unsigned attempt);

/* Calls task(work, i) once for each i below `count`, on at most `threads` threads (zero: one for
 * each core), the caller's among them. If no thread can be started, the caller does it all. */
void wt_system_parallel(uint32_t threads, void (*task)(void *work, size_t index), void *work,
                        size_t count);

#endif
