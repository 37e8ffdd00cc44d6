/* Falcon's trapdoor: from a secret basis and a hashed point to a short vector. All of the floating
 * point is behind these calls, and they give the same bytes on every back end. logn is 9 or 10.
 * Verdicts are public. Each call wipes its own working memory. */
#ifndef WT_SCHEMES_FALCON_TRAPDOOR_H
#define WT_SCHEMES_FALCON_TRAPDOOR_H

#include "schemes/falcon/sampler.h"

/* 2^logn coefficients each, of any values. */
typedef struct wt_falcon_basis {
    unsigned logn;
    const int8_t *f;
    const int8_t *g;
    const int8_t *big_f;
    const int8_t *big_g;
} wt_falcon_basis;

typedef enum wt_falcon_flaw {
    WT_FALCON_SOUND,
    WT_FALCON_NOT_NTRU, /* fG - gF is not q */
    WT_FALCON_TOO_LONG  /* a leaf of the tree is out of range, by the Gram-Schmidt bound */
} wt_falcon_flaw;

/* The checks of wt_falcon_expand(), with the expanded key on the stack. */
wt_falcon_flaw wt_falcon_check_basis(const wt_falcon_basis *basis);

/* A multiple of WT_ALIGNMENT. */
size_t wt_falcon_expanded_size(unsigned logn);

/* Builds the tree in memory aligned to WT_ALIGNMENT, which the caller wipes in any case. */
wt_falcon_flaw wt_falcon_expand(void *expanded, const wt_falcon_basis *basis);

/* Algorithm 10, lines 3 to 9: samples until (s1, s2) is within the norm bound. `point` has
 * coefficients below q, and `expanded` is from a sound basis. s2 stays marked as secret. Another
 * call with the same sampler gives an independent s2, for when the first does not compress. */
void wt_falcon_sample(int16_t *s2, wt_falcon_sampler *sampler, unsigned logn, const void *expanded,
                      const uint16_t *point);

/* The same s2, with the expanded key on the stack. With a flawed basis nothing is sampled. */
wt_falcon_flaw wt_falcon_expand_and_sample(int16_t *s2, wt_falcon_sampler *sampler,
                                           const wt_falcon_basis *basis, const uint16_t *point);

#endif
