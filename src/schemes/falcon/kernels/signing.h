/* The kernels behind trapdoor.c. They are one source, walk.h, over several kinds
 * of arithmetic, and do the same binary64 operations in the same order. They need rounding to
 * nearest (fpu.h), and leave secrets in their working memory and on the stack.
 *
 * A real polynomial of degree below 2m is held as its values at the m roots of x^m - i, in the
 * order exp(i pi (4j + 1) / 2m). Root j + m/2 is minus root j, and their square is root j of the
 * half size, so splitting and merging need no shuffle. Four real parts alternate with four
 * imaginary parts. */
#ifndef WT_SCHEMES_FALCON_KERNELS_SIGNING_H
#define WT_SCHEMES_FALCON_KERNELS_SIGNING_H

#include "schemes/falcon/falcon.h"

/* Entry m/2 + j, for j below m/2, is root j of x^m - i. */
enum { WT_FALCON_ROOTS = WT_FALCON_MAX_N / 2 };
extern WT_ALIGNED const double wt_falcon_cosines[WT_FALCON_ROOTS];
extern WT_ALIGNED const double wt_falcon_sines[WT_FALCON_ROOTS];

/* The parts of an expanded key, by where they start in units of n doubles. With d = ff* + gg*: */
enum {
    WT_FALCON_AT_F = 0,
    WT_FALCON_AT_DUAL = 1,    /* g* / d */
    WT_FALCON_AT_ROOT = 2,    /* the tree's root, (Ff* + Gg*) / d */
    WT_FALCON_AT_WIDTHS = 3,  /* n/2 leaves of the left subtree, then of the right one */
    WT_FALCON_AT_OFFSETS = 4, /* likewise */
    WT_FALCON_AT_SLOPES = 5   /* n/4 for each of logn - 1 levels: see tree.h */
};

/* In doubles. Behind the slopes lie the transforms modulo q of -F and of f, as n int16_t each. */
#define WT_FALCON_SLOPES_END(logn) ((size_t)(4 * WT_FALCON_AT_SLOPES - 1 + (logn)) << ((logn)-2))
#define WT_FALCON_EXPANDED(logn) (WT_FALCON_SLOPES_END(logn) + ((size_t)1 << ((logn)-1)))
#define WT_FALCON_SAMPLING_WORK(logn) ((size_t)2 << (logn))

/* The most stack that an optimised kernel uses, in bytes. */
enum { WT_FALCON_KERNEL_STACK = 8192 };

/* Word w of ChaCha20 blocks 8h to 8h + 7 is row 16h + w. */
typedef struct wt_falcon_bits {
    WT_ALIGNED uint32_t rows[32][8];
} wt_falcon_bits;

/* Arrays of doubles are aligned to WT_ALIGNMENT. */
typedef struct wt_falcon_signing {
    wt_falcon_flaw (*expand)(double *expanded, const wt_falcon_basis *basis);
    /* One attempt. False, with nothing in s2, if |s1|^2 + |s2|^2 is above `bound`, which is below
     * 2^30. */
    bool (*attempt)(int16_t *s2, double *work, wt_falcon_sampler *sampler, unsigned logn,
                    const double *expanded, const uint16_t *point, uint32_t bound);

    /* Steps of an attempt, so that each can be tested at its edges. */
    void (*make_trials)(wt_falcon_sampler *sampler, const wt_falcon_bits *bits);
    void (*sample_leaf)(wt_falcon_sampler *sampler, double pair[2], const double *width,
                        const double *offset);
} wt_falcon_signing;

/* The first three exist only where fpu.h trusts the processor. */
extern const wt_falcon_signing wt_falcon_signing_portable, wt_falcon_signing_avx2,
    wt_falcon_signing_avx512, wt_falcon_signing_emulated;

/* IEEE 754 binary64 in integers, rounded to nearest even, for processors whose floating point is
 * missing, wider or not constant-time. Values are bit patterns. Inputs are zero or normal, no
 * result may overflow, and one below the normal range becomes zero. Nothing branches, and every
 * shift is by a constant. */
#define WT_BINARY64_SIGN ((uint64_t)1 << 63)
#define WT_BINARY64_FRACTION (((uint64_t)1 << 52) - 1)

uint64_t wt_binary64_from_int(int32_t value);
uint64_t wt_binary64_add(uint64_t a, uint64_t b);
uint64_t wt_binary64_multiply(uint64_t a, uint64_t b);

/* 1 / a, for a normal `a`. */
uint64_t wt_binary64_invert(uint64_t a);

#endif
