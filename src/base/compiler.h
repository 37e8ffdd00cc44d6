/* What the library needs from the compiler and from the four functions of a freestanding libc. */
#ifndef WT_BASE_COMPILER_H
#define WT_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
/* The builtins keep small copies inline under -ffreestanding. */
#define wt_copy __builtin_memcpy
#define wt_move __builtin_memmove
#define wt_fill __builtin_memset
#define wt_compare_var __builtin_memcmp
#define WT_ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#ifdef __clang__
#define WT_NOINLINE __attribute__((noinline))
#else
#define WT_NOINLINE __attribute__((noinline, noclone))
#endif
#define WT_MAY_ALIAS __attribute__((may_alias))
#define WT_RARELY(condition) __builtin_expect((bool)(condition), false)
#else
#include <string.h>
#define wt_copy memcpy
#define wt_move memmove
#define wt_fill memset
#define wt_compare_var memcmp
#define WT_ALWAYS_INLINE static inline
#define WT_NOINLINE
#define WT_MAY_ALIAS
#define WT_RARELY(condition) (condition)
#endif

/* The first goes before a short loop with constant bounds, so that the arrays it indexes stay in
 * registers. The second goes before one that gcc would unroll whole, for kilobytes and no gain. */
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define WT_ALWAYS_UNROLL
#define WT_UNROLL_TWICE
#elif defined(__clang__)
#define WT_ALWAYS_UNROLL _Pragma("unroll")
#define WT_UNROLL_TWICE
#else
#define WT_ALWAYS_UNROLL _Pragma("GCC unroll 32")
#define WT_UNROLL_TWICE _Pragma("GCC unroll 2")
#endif

/* The usual forms of WT_ALWAYS_INLINE and WT_ALWAYS_UNROLL. A sanitizer's checks on each copy of
 * each access would take minutes to compile, and one copy checks the same source. Only the hashes'
 * rounds, where the tests spend their time, are inlined and unrolled even then. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define WT_ONE_COPY 1
#endif
#endif
#if defined(WT_ONE_COPY) || defined(__SANITIZE_ADDRESS__)
#define WT_INLINE static inline __attribute__((unused))
#define WT_UNROLL
#else
#define WT_INLINE WT_ALWAYS_INLINE
#define WT_UNROLL WT_ALWAYS_UNROLL
#endif

#ifdef __OPTIMIZE_SIZE__
#define WT_FOR_SIZE 1
#else
#define WT_FOR_SIZE 0
#endif

/* Set by the build option WATTLE_LOW_MEMORY, and tested like any other constant. */
#ifndef WT_LOW_MEMORY
#define WT_LOW_MEMORY 0
#endif

/* Zero in a build without LMS and XMSS, whose signer and trees a program then does not link. */
#ifndef WT_HAS_STATEFUL
#define WT_HAS_STATEFUL 1
#endif

/* One cache line, and the widest vector. */
#define WT_ALIGNMENT 64
#define WT_ALIGNED _Alignas(WT_ALIGNMENT)

#define WT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

WT_INLINE size_t wt_min(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Asks for bytes that will soon be read, without waiting for them. */
WT_INLINE void wt_prefetch(const void *memory, size_t size) {
#ifdef __GNUC__
    for (size_t at = 0; at < size; at += WT_ALIGNMENT) {
        __builtin_prefetch((const uint8_t *)memory + at);
    }
#else
    (void)memory, (void)size;
#endif
}

WT_INLINE size_t wt_align_size(size_t size) {
    return (size + WT_ALIGNMENT - 1) & ~(size_t)(WT_ALIGNMENT - 1);
}

/* Skips at most WT_ALIGNMENT - 1 bytes. */
WT_INLINE void *wt_align_pointer(void *memory) {
    return (uint8_t *)memory + (-(uintptr_t)memory & (WT_ALIGNMENT - 1));
}

#endif
