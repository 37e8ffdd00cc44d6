/* The hashes of FIPS 205, section 11, in lanes. SHA-512 has no chains, and SHA-256 has nodes only
 * with n = 16. */
#ifndef WT_MERKLE_KERNELS_SLH_LANES_H
#define WT_MERKLE_KERNELS_SLH_LANES_H

#include "merkle/kernels/stream.h"

/* PK.seed and the address, which SHA-2 takes as a midstate and in its short form. */
WT_INLINE wt_stream slh_begin(wt_words *state, const wt_merkle_jobs *jobs, wt_words type,
                              size_t n) {
#if WT_CORE == 1600
    const size_t field = 4;
    wt_words seed[WT_VALUE_WORDS];
    wt_load_seed(seed, jobs, false, n);
    wt_stream stream = wt_stream_begin(state, WT_RATE, jobs->count);
    wt_stream_value(&stream, seed, n);
#else
    const size_t field = 1;
    (void)n;
    wt_load_midstate(state, jobs, offsetof(wt_merkle_key, public_midstate));
    wt_stream stream = wt_stream_resume(state, state, jobs->count);
#endif
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_LAYER), field);
    wt_stream_skip(&stream, WT_CORE == 1600 ? 4 : 0);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_TREE_HIGH), 4);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_TREE_LOW), 4);
    wt_stream_number(&stream, type, field);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_LEAF), 4);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_CHAIN), 4);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_STEP), 4);
    return stream;
}

#if WT_CORE != 512
/* PRF is a step like any other, under another type. */
WT_INLINE void slh_walk_sized(const wt_merkle_jobs *jobs, size_t n) {
    const wt_words type = wt_address_word(jobs, WT_ADDRESS_TYPE);
    /* A comparison gives -1 where it holds. */
    const wt_words secret_type = WT_TYPE_FORS_SECRET + (wt_words)(type == WT_TYPE_CHAIN);
    wt_words value[WT_VALUE_WORDS];
    wt_words state[WT_STATE_WORDS];
    wt_load_chain_start(value, jobs, n);
    for (unsigned pass = jobs->seeded ? 0 : 1; pass < (jobs->steps > 0 ? 2U : 1U); pass++) {
        const bool deriving = pass == 0;
        const wt_stream prefix = slh_begin(state, jobs, deriving ? secret_type : type, n);
        wt_stream_chain(value, &prefix, n, deriving ? 1 : jobs->steps);
    }
    wt_store_value(jobs->to, value, n);
}

static void slh_walk(const wt_merkle_jobs *jobs) {
    if (jobs->parameters->n == 16) {
        slh_walk_sized(jobs, 16);
    } else if (jobs->parameters->n == 24) {
        slh_walk_sized(jobs, 24);
    } else {
        slh_walk_sized(jobs, 32);
    }
}
#endif

WT_INLINE void slh_node_sized(const wt_merkle_jobs *jobs, bool pair, size_t n) {
    wt_words state[WT_STATE_WORDS];
    wt_stream stream = slh_begin(state, jobs, wt_address_word(jobs, WT_ADDRESS_TYPE), n);
    if (pair) {
        wt_stream_pair(&stream, jobs, n);
    } else {
        wt_stream_join(stream, jobs);
    }
}

static WT_NOINLINE void slh_node(const wt_merkle_jobs *jobs, bool pair) {
    if (WT_CORE == 256 || (WT_CORE == 1600 && jobs->parameters->n == 16)) {
        slh_node_sized(jobs, pair, 16);
    } else if (jobs->parameters->n == 24) {
        slh_node_sized(jobs, pair, 24);
    } else {
        slh_node_sized(jobs, pair, 32);
    }
}

static void slh_pair(const wt_merkle_jobs *jobs) {
    slh_node(jobs, true);
}

static void slh_join(const wt_merkle_jobs *jobs) {
    slh_node(jobs, false);
}

#endif
