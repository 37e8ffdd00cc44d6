/* The three families on SHAKE, in WT_LANES64 lanes. */
#ifndef WT_MERKLE_KERNELS_KECCAK_LANES_H
#define WT_MERKLE_KERNELS_KECCAK_LANES_H

#include "merkle/kernels/instrumented.h"

#define WT_CORE 1600
#include "merkle/kernels/lms_lanes.h"
#include "merkle/kernels/slh_lanes.h"
#include "merkle/kernels/xmss_lanes.h"

static WT_NOINLINE void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    (void)busy;
#if WT_LANES64_TERNARY
    /* A copy can live in the registers. */
    wt_lanes64 words[WT_STATE_WORDS];
    WT_UNROLL
    for (size_t i = 0; i < WT_STATE_WORDS; i++) {
        words[i] = state[i];
    }
    wt_keccak_rounds(words);
    WT_UNROLL
    for (size_t i = 0; i < WT_STATE_WORDS; i++) {
        state[i] = words[i];
    }
#else
    wt_keccak_rounds(state);
#endif
}

static void raw(size_t repeats) {
    wt_stream_raw(repeats);
}

#endif
