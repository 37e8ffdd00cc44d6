#include "base/system.h"

#ifndef WT_HOSTED
void wt_system_pause(unsigned attempt) {
    (void)attempt;
}

void wt_system_parallel(uint32_t threads, void (*task)(void *work, size_t index), void *work,
                        size_t count) {
    (void)threads;
    for (size_t i = 0; i < count; i++) {
        task(work, i);
    }
}
#endif
