/* All that the freestanding code asks of a system. host/ defines these. A build without host/ gets
 * base/system.c: no entropy, so that callers must bring their own, one thread, and no forks. */
#ifndef WT_BASE_SYSTEM_H
#define WT_BASE_SYSTEM_H

#include "base/compiler.h"

#include <wattle/status.h>

#ifdef WT_HOSTED
#define WT_HAS_SYSTEM true
#else
#define WT_HAS_SYSTEM false
#endif

bool wt_system_entropy(uint8_t *output, size_t len);

/* Working memory for one call, aligned to WT_ALIGNMENT; NULL if there is none. The caller wipes
 * what is secret before releasing it. */
void *wt_system_allocate(size_t size);
void wt_system_release(void *memory);

/* Seconds since 1970, or zero. Where the kernel shares its clock, this makes no system call. */
uint64_t wt_system_time(void);

/* WT_CPU_SHA, WT_CPU_SHA3 and WT_CPU_DIT on AArch64, where only the system can tell of them. */
unsigned wt_system_arm_features(void);

/* For noticing a fork. Never zero, the same throughout a process, and unlike any value that an
 * ancestor saw before forking it. Where the kernel can wipe a page on fork, only the first call
 * makes system calls. */
uint64_t wt_system_epoch(void);

/* Changes when this virtual machine is restored from a snapshot or cloned, if
 * wt_system_watches_vm(). Unlike a fork, that leaves all threads running. Only the first call makes
 * system calls. */
uint32_t wt_system_vm_generation(void);
bool wt_system_watches_vm(void);

/* Gives way to the thread that holds a lock, for longer as `attempt` grows from zero. The holder
 * may be syncing a file or building a tree. */
void wt_system_pause(unsigned attempt);

/* Calls task(work, i) once for each i below `count`, on at most `threads` threads (zero: one for
 * each core), the caller's among them. If no thread can be started, the caller does it all. */
void wt_system_parallel(uint32_t threads, void (*task)(void *work, size_t index), void *work,
                        size_t count);

/* The `threads` for that call, in work that has no option for them: see wattle_use_threads(). */
uint32_t wt_system_call_threads(void);

/* A program's own service: the messages of its extension's statuses. NULL until it adds one. */
extern const char *(*wt_status_message_of_extension)(wattle_status status);

#endif
