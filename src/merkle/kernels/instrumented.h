/* Included first by the lane engines. Their speed comes from inlining and unrolling, and a check on
 * each copy of each access would take minutes to compile; one copy checks the same source. */
#ifndef WT_MERKLE_KERNELS_INSTRUMENTED_H
#define WT_MERKLE_KERNELS_INSTRUMENTED_H

#include "base/compiler.h"

#ifdef __SANITIZE_ADDRESS__
#define WT_ADDRESS_CHECKS
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WT_ADDRESS_CHECKS
#endif
#endif

#ifdef WT_ADDRESS_CHECKS
#undef WT_UNROLL
#define WT_UNROLL
#undef WT_INLINE
#define WT_INLINE static inline __attribute__((unused))
#endif

#endif
