#include "base/system.h"

#include "base/cpu.h"
#include "host/pages.h"

#include <windows.h>

#include <bcrypt.h>

bool wt_system_entropy(uint8_t *output, size_t len) {
    enum { MOST_PER_CALL = 1 << 20 };
    for (size_t at = 0; at < len; at += MOST_PER_CALL) {
        if (BCryptGenRandom(NULL, output + at, (ULONG)wt_min(len - at, MOST_PER_CALL),
                            BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
            return false;
        }
    }
    return true;
}

/* Windows has no fork. */
uint64_t wt_system_epoch(void) {
    return 1;
}

unsigned wt_system_arm_features(void) {
    return IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) ? WT_CPU_SHA : 0;
}

size_t wt_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *wt_pages_map(size_t size) {
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void wt_pages_release(void *memory, size_t size) {
    (void)size;
    (void)VirtualFree(memory, 0, MEM_RELEASE);
}

uint32_t wt_pages_protect(uint8_t *memory, size_t entries_at, size_t size) {
    (void)entries_at;
    return VirtualLock(memory, size) ? WATTLE_POOL_LOCKED : 0;
}
