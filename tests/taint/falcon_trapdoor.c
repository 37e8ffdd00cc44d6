/* Falcon's floating point: the back end's kernels, and the integer emulation. */
#include "taint.h"

#include "schemes/falcon/kernels/fpu.h"

enum { MAX_N = WT_FALCON_MAX_N };

static void check_kernels(const wt_falcon_signing *kernels, unsigned logn, size_t attempts) {
    static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(WT_FALCON_MAX_LOGN)];
    static WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(WT_FALCON_MAX_LOGN)];
    /* 108^2 + 25^2 = q. Marks spread alike from any sound basis, and this one takes no search. */
    int8_t secret[4][MAX_N] = {{108}, {25}, {-25}, {108}};
    uint8_t seed[48] = {(uint8_t)logn};
    const wt_falcon_basis basis = {logn, secret[0], secret[1], secret[2], secret[3]};
    wt_classify(secret, sizeof secret);
    wt_classify(seed, sizeof seed);
    require(kernels->expand(expanded, &basis) == WT_FALCON_SOUND);
    for (size_t at = 0; at < WT_FALCON_EXPANDED(logn); at += 64) {
        require(taint_is_secret(expanded + at, sizeof(double)));
    }

    uint16_t point[MAX_N];
    for (size_t i = 0; i < MAX_N; i++) {
        point[i] = (uint16_t)(i * i * i % WT_FALCON_Q);
    }
    wt_falcon_sampler sampler;
    wt_falcon_sampler_begin(&sampler, seed, sizeof seed);
    for (size_t i = 0; i < attempts; i++) {
        int16_t s2[MAX_N];
        const uint32_t bound = i == 1 ? 0 : wt_falcon_norm_bound(logn);
        require(kernels->attempt(s2, work, &sampler, logn, expanded, point, bound) == (i != 1));
        require(taint_is_secret(s2, sizeof *s2));
        require(taint_is_secret(sampler.candidates + WT_FALCON_BATCH, sizeof(double)));
        require(taint_is_secret(sampler.limits + WT_FALCON_BATCH, sizeof(double)));
    }
}

TAINT_CASE(falcon_trapdoor) {
    check_kernels(WT_FALCON_SIGNING_FOR(wattle_backend_current()), 9, 3);
    check_kernels(WT_FALCON_SIGNING_FOR(wattle_backend_current()), 10, 3);
}

/* MemorySanitizer loses the marks in the emulation's masks. It is the same code on every back end,
 * so valgrind's runs cover it. */
#ifndef WT_TAINT_MSAN
TAINT_CASE(falcon_emulated_trapdoor) {
    check_kernels(&wt_falcon_signing_emulated, 9, 1);
}
#endif
