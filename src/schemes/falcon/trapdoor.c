/* Gives the kernels their working memory and their rounding mode, and wipes behind them. */
#include "schemes/falcon/trapdoor.h"

#include "base/secret.h"
#include "schemes/falcon/kernels/fpu.h"

static const wt_falcon_signing *kernels(void) {
    return WT_FALCON_SIGNING_FOR(wattle_backend_current());
}

/* The walk's recursion can go deeper than wt_wipe_stack() reaches. */
static WT_NOINLINE void wipe_kernel_stack(void) {
    uint8_t below[WT_FALCON_KERNEL_STACK];
    wt_wipe(below, sizeof below);
}

size_t wt_falcon_expanded_size(unsigned logn) {
    return WT_FALCON_EXPANDED(logn) * sizeof(double);
}

wt_falcon_flaw wt_falcon_expand(void *expanded, const wt_falcon_basis *basis) {
    const wt_fpu_state callers = wt_fpu_enter();
    const wt_falcon_flaw flaw = kernels()->expand(expanded, basis);
    wt_fpu_leave(callers);
    wipe_kernel_stack();
    return flaw;
}

WT_NOINLINE void wt_falcon_sample(int16_t *s2, wt_falcon_sampler *sampler, unsigned logn,
                                  const void *expanded, const uint16_t *point) {
    WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(WT_FALCON_MAX_LOGN)];
    const uint32_t bound = wt_falcon_norm_bound(logn);
    const wt_fpu_state callers = wt_fpu_enter();
    while (!kernels()->attempt(s2, work, sampler, logn, expanded, point, bound)) {
        /* Fewer than one attempt in 100,000 is too long. */
    }
    wt_fpu_leave(callers);
    wt_wipe(work, WT_FALCON_SAMPLING_WORK(logn) * sizeof(double));
    wipe_kernel_stack();
}

/* What to do with a key that is expanded for one use. Without a sampler it is only checked. */
typedef struct single_use {
    int16_t *s2;
    wt_falcon_sampler *sampler;
    const wt_falcon_basis *basis;
    const uint16_t *point;
} single_use;

static wt_falcon_flaw use_in(double *expanded, const single_use *use) {
    const unsigned logn = use->basis->logn;
    const wt_falcon_flaw flaw = wt_falcon_expand(expanded, use->basis);
    if (flaw == WT_FALCON_SOUND && use->sampler != NULL) {
        wt_falcon_sample(use->s2, use->sampler, logn, expanded, use->point);
    }
    wt_wipe(expanded, wt_falcon_expanded_size(logn));
    return flaw;
}

/* A frame for each degree, so that Falcon-512 does not pay for Falcon-1024. */
static WT_NOINLINE wt_falcon_flaw use_512(const single_use *use) {
    WT_ALIGNED double expanded[WT_FALCON_EXPANDED(9)];
    return use_in(expanded, use);
}

static WT_NOINLINE wt_falcon_flaw use_1024(const single_use *use) {
    WT_ALIGNED double expanded[WT_FALCON_EXPANDED(10)];
    return use_in(expanded, use);
}

wt_falcon_flaw wt_falcon_expand_and_sample(int16_t *s2, wt_falcon_sampler *sampler,
                                           const wt_falcon_basis *basis, const uint16_t *point) {
    const single_use use = {s2, sampler, basis, point};
    return basis->logn == 9 ? use_512(&use) : use_1024(&use);
}

wt_falcon_flaw wt_falcon_check_basis(const wt_falcon_basis *basis) {
    return wt_falcon_expand_and_sample(NULL, NULL, basis, NULL);
}
