#include "base/system.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* `mark` holds the epoch, and is zero in a new child. Two things clear it: the kernel, which also
 * sees clone() and _Fork(), and a fork handler, for emulators that accept the kernel's flag and
 * ignore it. Without the kernel's help, the process id becomes part of the epoch. */
static atomic_uint ordinary_mark;
static atomic_uint *mark = &ordinary_mark;
static atomic_uint last_epoch;
static bool needs_process_id = true;
static pthread_once_t prepared = PTHREAD_ONCE_INIT;

static void clear_mark(void) {
    atomic_store(mark, 0);
}

static void prepare(void) {
#ifdef MADV_WIPEONFORK
    void *page =
        mmap(NULL, sizeof *mark, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED && madvise(page, sizeof *mark, MADV_WIPEONFORK) == 0) {
        mark = page;
        needs_process_id = false;
    } else if (page != MAP_FAILED) {
        (void)munmap(page, sizeof *mark);
    }
#endif
    if (pthread_atfork(NULL, NULL, clear_mark) != 0) {
        needs_process_id = true;
    }
}

uint64_t wt_system_epoch(void) {
    (void)pthread_once(&prepared, prepare);
    unsigned epoch = atomic_load(mark);
    if (epoch == 0) {
        /* Of threads that get here together, all take the first one's number. */
        const unsigned fresh = atomic_fetch_add(&last_epoch, 1) + 1;
        if (atomic_compare_exchange_strong(mark, &epoch, fresh)) {
            epoch = fresh;
        }
    }
    return (needs_process_id ? (uint64_t)getpid() << 32 : 0) | epoch;
}
