/* Gives the kernels their working memory and their rounding mode, and wipes behind them. */
#include "schemes/falcon/falcon.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "ntru/solve.h"
#include "schemes/falcon/kernels/fpu.h"

_Static_assert(WT_FALCON_EXPANDED(9) * sizeof(double) <= WT_NTRU_ROOM(9) &&
                   WT_FALCON_EXPANDED(10) * sizeof(double) <= WT_NTRU_ROOM(10),
               "key generation checks a key in the room of the solver");

void wt_falcon_sampler_begin(wt_falcon_sampler *sampler, const uint8_t *seed, size_t seed_len) {
    uint8_t key[sizeof sampler->key];
    wt_sponge_hash(key, sizeof key, WT_SHAKE256, seed, seed_len);
    *sampler = (wt_falcon_sampler){.next = WT_FALCON_QUEUE};
    for (size_t i = 0; i < WT_COUNT(sampler->key); i++) {
        sampler->key[i] = (uint32_t)wt_load_le(key + 4 * i, 4);
    }
    wt_wipe(key, sizeof key);
    wt_wipe_stack();
}

static const wt_falcon_signing *kernels(void) {
    return WT_FALCON_SIGNING_FOR(wt_backend());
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
