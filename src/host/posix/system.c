/* Guarded pages, and the features of an Arm processor. */
#include "base/cpu.h"
#include "host/platform.h"

#include <sys/mman.h>
#include <unistd.h>

size_t wt_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *wt_pages_map(size_t size) {
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no descriptor */
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    /* cppcheck-suppress memleak ; the caller releases it */
    return memory != MAP_FAILED ? memory : NULL;
}

void wt_pages_release(void *memory, size_t size) {
    (void)munmap(memory, size);
}

uint32_t wt_pages_protect(uint8_t *memory, size_t entries_at, size_t size) {
    uint32_t protection = 0;
#if defined(MADV_DONTDUMP)
    protection |= madvise(memory, size, MADV_DONTDUMP) == 0 ? WATTLE_POOL_UNDUMPED : 0;
#elif defined(MADV_NOCORE)
    protection |= madvise(memory, size, MADV_NOCORE) == 0 ? WATTLE_POOL_UNDUMPED : 0;
#endif
    uint8_t *entries = memory + entries_at;
    bool wiped = false;
#if defined(MADV_WIPEONFORK)
    wiped = madvise(entries, size - entries_at, MADV_WIPEONFORK) == 0;
#elif defined(INHERIT_ZERO)
    wiped = minherit(entries, size - entries_at, INHERIT_ZERO) == 0;
#elif defined(MAP_INHERIT_ZERO)
    wiped = minherit(entries, size - entries_at, MAP_INHERIT_ZERO) == 0;
#else
    (void)entries;
#endif
#ifdef MADV_HUGEPAGE
    /* With small pages, nearly every entry that is read misses the TLB. */
    (void)madvise(entries, size - entries_at, MADV_HUGEPAGE);
#endif
    return protection | (wiped ? WATTLE_POOL_WIPED_ON_FORK : 0) |
           (mlock(memory, size) == 0 ? WATTLE_POOL_LOCKED : 0);
}

#if defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>

static bool has_feature(const char *name) {
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname(name, &present, &size, NULL, 0) == 0 && present != 0;
}

/* Every Arm processor that macOS runs on has SHA-2. */
unsigned wt_system_arm_features(void) {
    return WT_CPU_SHA | (has_feature("hw.optional.armv8_2_sha3") ? WT_CPU_SHA3 : 0) |
           (has_feature("hw.optional.arm.FEAT_DIT") ? WT_CPU_DIT : 0);
}
#elif defined(__aarch64__) && (defined(__linux__) || defined(__FreeBSD__))
#include <sys/auxv.h>

unsigned wt_system_arm_features(void) {
    /* Both systems number the bits alike. */
    enum { SHA2 = 1 << 6, SHA3 = 1 << 17, DIT = 1 << 24 };
    unsigned long bits = 0;
#ifdef __linux__
    bits = getauxval(AT_HWCAP);
#else
    (void)elf_aux_info(AT_HWCAP, &bits, sizeof bits);
#endif
    return ((bits & SHA2) != 0 ? WT_CPU_SHA : 0) | ((bits & SHA3) != 0 ? WT_CPU_SHA3 : 0) |
           ((bits & DIT) != 0 ? WT_CPU_DIT : 0);
}
#else
unsigned wt_system_arm_features(void) {
    return 0;
}
#endif
