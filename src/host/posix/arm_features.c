#include "base/cpu.h"
#include "base/system.h"

#if defined(WT_ARM_KERNELS) && defined(__APPLE__)
#include <sys/sysctl.h>

/* Every Arm processor that macOS runs on has SHA-2. */
unsigned wt_system_arm_features(void) {
    int has_sha3 = 0;
    size_t size = sizeof has_sha3;
    (void)sysctlbyname("hw.optional.armv8_2_sha3", &has_sha3, &size, NULL, 0);
    return WT_CPU_SHA | (has_sha3 != 0 ? WT_CPU_SHA3 : 0);
}
#elif defined(WT_ARM_KERNELS) && (defined(__linux__) || defined(__FreeBSD__))
#include <sys/auxv.h>

unsigned wt_system_arm_features(void) {
    /* Both systems number the bits alike. */
    enum { SHA2 = 1 << 6, SHA3 = 1 << 17 };
    unsigned long bits = 0;
#ifdef __linux__
    bits = getauxval(AT_HWCAP);
#else
    (void)elf_aux_info(AT_HWCAP, &bits, sizeof bits);
#endif
    return ((bits & SHA2) != 0 ? WT_CPU_SHA : 0) | ((bits & SHA3) != 0 ? WT_CPU_SHA3 : 0);
}
#else
unsigned wt_system_arm_features(void) {
    return 0;
}
#endif
