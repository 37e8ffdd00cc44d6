/* XMSS and the nodes of SLH-DSA on SHA-512, in WT_LANES64 lanes. */
#ifndef WT_MERKLE_KERNELS_SHA512_LANES_H
#define WT_MERKLE_KERNELS_SHA512_LANES_H

#include "merkle/kernels/instrumented.h"

#define WT_CORE 512
#include "hash/kernels/sha512_rounds.h"
#include "merkle/kernels/slh_lanes.h"
#include "merkle/kernels/xmss_lanes.h"

static WT_NOINLINE void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    wt_lanes64 words[16];
    (void)busy;
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        words[i] = state[WT_INPUT_AT + i];
    }
    wt_sha512_compress(state, words);
}

static void raw(size_t repeats) {
    wt_stream_raw(repeats);
}

#endif
