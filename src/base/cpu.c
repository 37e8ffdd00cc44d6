#include "base/cpu.h"

#include "base/secret.h"
#include "base/system.h"

#include <stdatomic.h>

#ifdef WT_X86_KERNELS
#include <cpuid.h>

static bool all_set(unsigned word, unsigned bits) {
    return (word & bits) == bits;
}

/* No feature bit tells of this. So far it is AMD's family 0x1a, Zen 5. */
static bool is_full_width(unsigned signature) {
    return (signature >> 8 & 0xf) == 0xf && (signature >> 20 & 0xff) >= 0x1a - 0xf;
}

static unsigned detect(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) ||
        !all_set(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) {
        return 0;
    }
    const unsigned signature = eax;
    const bool has_aes = all_set(ecx, bit_AES);
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        return 0;
    }
    /* XCR0: bits 1 and 2 are the 128- and 256-bit registers, 5 to 7 the AVX-512 state. */
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (!all_set(saved, 0x06) || !all_set(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return 0;
    }
    unsigned features = WT_CPU_AVX2;
    if (all_set(saved, 0xe6) &&
        all_set(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | (unsigned)bit_AVX512VL)) {
        features |= WT_CPU_AVX512;
        features |= all_set(ecx, bit_AVX512VBMI | bit_AVX512VBMI2) ? WT_CPU_VBMI : 0;
        features |= is_full_width(signature) ? WT_CPU_FULL_WIDTH : 0;
    }
    if (all_set(ebx, bit_SHA)) {
        features |= WT_CPU_SHA;
    }
    if (has_aes) {
        features |= all_set(ecx, bit_VAES) ? WT_CPU_AES | WT_CPU_VAES : WT_CPU_AES;
    }
    return features;
}
#elif defined(WT_ARM_KERNELS)
/* NEON is part of AArch64. Without a system to ask, the compiler's flags tell of the rest. */
static unsigned detect(void) {
    unsigned features = WT_CPU_NEON | wt_system_arm_features();
#ifdef __ARM_FEATURE_SHA2
    features |= WT_CPU_SHA;
#endif
#ifdef __ARM_FEATURE_SHA3
    features |= WT_CPU_SHA3;
#endif
    return features;
}
#else
static unsigned detect(void) {
    return wt_system_arm_features() & WT_CPU_DIT;
}
#endif

enum { DETECTED = 1 << 15 };

/* Threads that race to fill this in store the same value. */
static atomic_uint known;

bool wt_cpu_has(unsigned features) {
    unsigned present = atomic_load_explicit(&known, memory_order_relaxed);
    if (present == 0) {
        present = detect() | DETECTED;
        atomic_store_explicit(&known, present, memory_order_relaxed);
    }
    return (present & features) == features;
}

void wt_cpu_hide(unsigned features) {
    atomic_store_explicit(&known, (detect() & ~features) | DETECTED, memory_order_relaxed);
}

#ifdef WT_HAS_DIT
/* The register goes by its number, since older assemblers lack its name. */
#define DIT_REGISTER "s3_3_c4_c2_5"
enum { DIT_BIT = 1 << 24 };

bool wt_dit_set(void) {
    uint64_t before = DIT_BIT;
    if (wt_cpu_has(WT_CPU_DIT)) {
        __asm__ volatile("mrs %0, " DIT_REGISTER : "=r"(before));
    }
    if ((before & DIT_BIT) != 0) {
        return false;
    }
    /* The barriers keep later instructions from running ahead under the old setting. */
    __asm__ volatile("msr " DIT_REGISTER ", %0\n\tdsb nsh\n\tisb"
                     :
                     : "r"((uint64_t)DIT_BIT)
                     : "memory");
    return true;
}

void wt_dit_restore(bool changed) {
    if (changed) {
        __asm__ volatile("msr " DIT_REGISTER ", xzr" : : : "memory");
    }
}
#endif
