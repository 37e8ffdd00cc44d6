/* Threads, devices and guarded pages, as posix/ and windows/ supply them. */
#ifndef WT_HOST_PLATFORM_H
#define WT_HOST_PLATFORM_H

#include "base/system.h"

#include <wattle/pool.h>
#include <wattle/threads.h>

/* ---- Threads ---- */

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

/* How many cores the CPU quota of this process's control groups pays for, rounded up; SIZE_MAX if
 * there is none. The arguments are /proc/self/cgroup and /sys/fs/cgroup. Linux only. */
size_t wt_cpu_quota(const char *membership, const char *root);

/* A flag is raised once, and one thread may wait for that. */
bool wt_flag_begin(wt_flag *flag);
void wt_flag_raise(wt_flag *flag);
bool wt_flag_wait(wt_flag *flag, uint32_t microseconds); /* whether it is raised */
void wt_flag_end(wt_flag *flag);

/* ---- Virtual machines ---- */

/* For tests, on POSIX: watches these files in place of the devices. No other thread may be running.
 */
void wt_watch_vm_devices(const char *vmclock_path, const char *sysgenid_path);

/* ---- Zeroed private pages, for secrets that live long ---- */

size_t wt_page_size(void);

/* NULL if there are none. */
void *wt_pages_map(size_t size);
void wt_pages_release(void *memory, size_t size);

/* Takes each measure that the system has and its limits allow, and returns their WATTLE_POOL_ bits.
 * A forked child finds zeros from `entries_at` on. */
uint32_t wt_pages_protect(uint8_t *memory, size_t entries_at, size_t size);

#endif
