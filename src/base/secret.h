/* Handling secrets: constant-time choices, wiping, and the marks that the taint check follows. */
#ifndef WT_BASE_SECRET_H
#define WT_BASE_SECRET_H

#include "base/compiler.h"

/* The taint check treats secrets as uninitialised memory. wt_declassify() makes bytes public, and
 * every use says why that is safe. MemorySanitizer loses marks in carries and shuffles, so
 * wt_classify() also renews them behind such kernels. */
#if defined(WT_TAINT_VALGRIND)
#include <valgrind/memcheck.h>
#define wt_classify(memory, size) ((void)VALGRIND_MAKE_MEM_UNDEFINED(memory, size))
#define wt_declassify(memory, size) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, size))
#elif defined(WT_TAINT_MSAN)
#include <sanitizer/msan_interface.h>
#define wt_classify(memory, size) __msan_poison(memory, size)
#define wt_declassify(memory, size) __msan_unpoison(memory, size)
#else
#define wt_classify(memory, size) ((void)(memory), (void)(size))
#define wt_declassify(memory, size) ((void)(memory), (void)(size))
#endif

/* wt_declassify() for a value that is about to be branched on. */
WT_INLINE uint32_t wt_reveal(uint32_t value) {
    wt_declassify(&value, sizeof value);
    return value;
}

/* Hides a value's range from the optimiser, which could otherwise turn a mask into a branch. */
WT_INLINE uint32_t wt_opaque(uint32_t value) {
    /* MemorySanitizer would report the operand of the asm statement. */
#if defined(__GNUC__) && !defined(WT_TAINT_MSAN)
    __asm__("" : "+r"(value));
    return value;
#else
    volatile uint32_t hidden = value;
    return hidden;
#endif
}

WT_INLINE void wt_wipe(void *memory, size_t size) {
#ifdef __GNUC__
    /* With the size hidden, the compiler calls libc's vector memset instead of a slow "rep stos".
     */
    if (size > 64) {
        __asm__("" : "+r"(size));
    }
    wt_fill(memory, 0, size);
    __asm__ volatile("" : : "r"(memory) : "memory");
#else
    for (size_t i = 0; i < size; i++) {
        ((volatile uint8_t *)memory)[i] = 0;
    }
#endif
}

/* For some kilobytes. glibc clears more than two at once with "rep stos", which is slow to start.
 */
WT_INLINE void wt_wipe_in_pieces(void *memory, size_t size) {
    enum { PIECE = 2048 };
    for (size_t at = 0; at < size; at += PIECE) {
        wt_wipe((uint8_t *)memory + at, wt_min(size - at, PIECE));
    }
}

/* Wipes what the caller's callees left below its frame, such as a kernel's spilled registers. It
 * reaches WT_WIPED_STACK bytes down, so larger buffers belong in the caller's own frame. With x86's
 * wide kernels, calls need up to 3.5 KiB of that, and 5.5 in a build for size, whose loops keep
 * Keccak's states in memory. */
#if defined(WT_X86_KERNELS) && WT_FOR_SIZE
enum { WT_WIPED_STACK = 8192 };
#else
enum { WT_WIPED_STACK = 4096 };
#endif
void wt_wipe_stack(void);

/* Arm promises that an instruction's time is independent of its data only while the DIT bit is set.
 * Each public call that handles a secret sets it, and puts back what wt_dit_set() returned. */
#if defined(__aarch64__) && defined(__GNUC__) && defined(WT_HOSTED)
#define WT_HAS_DIT
bool wt_dit_set(void);
void wt_dit_restore(bool changed);
#else
WT_INLINE bool wt_dit_set(void) {
    return false;
}

WT_INLINE void wt_dit_restore(bool changed) {
    (void)changed;
}
#endif

/* All ones if the two differ and zero if not, in a time that depends only on `len`. */
uint32_t wt_differ(const void *a, const void *b, size_t len);

/* Copies where `mask` is all ones, and leaves `target` as it is where it is zero. */
void wt_copy_if(uint8_t *target, const uint8_t *source, size_t len, uint32_t mask);

#endif
