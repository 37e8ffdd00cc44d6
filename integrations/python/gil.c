/* Giving up the GIL around a call of the library.
 *
 * A thread that finds the GIL taken goes to sleep, and waking it takes longer than several ML-DSA
 * verifications. Between two calls of a loop the GIL is held for well under a microsecond, so a
 * thread first waits briefly for the other to come round. The mark is only a hint: the GIL decides.
 */
#include "module.h"

#include <stdatomic.h>

enum { MOST_LOOKS = 8192 }; /* a few microseconds */

/* Set while some thread is between two calls. */
static atomic_bool taken;

PyThreadState *gil_release(void) {
    PyThreadState *thread = PyEval_SaveThread();
    atomic_store_explicit(&taken, false, memory_order_relaxed);
    return thread;
}

void gil_take(PyThreadState *thread) {
    for (int i = 0; i < MOST_LOOKS; i++) {
        if (!atomic_load_explicit(&taken, memory_order_relaxed) &&
            !atomic_exchange_explicit(&taken, true, memory_order_relaxed)) {
            break;
        }
    }
    PyEval_RestoreThread(thread);
}
