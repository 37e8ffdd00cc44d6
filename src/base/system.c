#include "base/system.h"

#ifndef WT_HOSTED
bool wt_system_entropy(uint8_t *output, size_t len) {
    wt_fill(output, 0, len);
    return false;
}

void *wt_system_allocate(size_t size) {
    (void)size;
    return NULL;
}

void wt_system_release(void *memory) {
    (void)memory;
}

uint64_t wt_system_time(void) {
    return 0;
}

unsigned wt_system_arm_features(void) {
    return 0;
}

uint64_t wt_system_epoch(void) {
    return 1;
}

uint32_t wt_system_vm_generation(void) {
    return 0;
}

bool wt_system_watches_vm(void) {
    return false;
}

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

uint32_t wt_system_call_threads(void) {
    return 1;
}
#endif
