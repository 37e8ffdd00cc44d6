/* The hashes of RFC 8554 in lanes, on SHA-256 or Keccak. */
#ifndef WT_MERKLE_KERNELS_LMS_LANES_H
#define WT_MERKLE_KERNELS_LMS_LANES_H

#include "merkle/kernels/stream.h"

/* I, four bytes and two bytes. */
WT_INLINE wt_stream lms_begin(wt_words *state, const wt_merkle_jobs *jobs) {
    wt_words identifier[WT_PIECE_WORDS];
    wt_load_seed(identifier, jobs, false, WT_LMS_ID_BYTES);
    wt_stream stream = wt_stream_begin(state, WT_RATE, jobs->count);
    wt_stream_value(&stream, identifier, WT_LMS_ID_BYTES);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_LEAF), 4);
    wt_stream_number(&stream, wt_address_word(jobs, WT_ADDRESS_CHAIN), 2);
    return stream;
}

/* Appendix A derives the secret by a step like any other, with j = 0xff: the step before 0. */
WT_INLINE void lms_walk_sized(const wt_merkle_jobs *jobs, size_t n) {
    wt_words value[WT_VALUE_WORDS];
    wt_words state[WT_STATE_WORDS];
    wt_load_chain_start(value, jobs, n);
    wt_stream prefix = lms_begin(state, jobs);
    wt_stream_number(
        &prefix, jobs->seeded ? wt_splat(WT_LMS_SEED) : wt_address_word(jobs, WT_ADDRESS_STEP), 1);
    const unsigned steps = jobs->steps + (jobs->seeded ? 1 : 0);
    if (steps > 0) {
        wt_stream_chain(value, &prefix, n, steps);
    }
    wt_store_value(jobs->to, value, n);
}

static void lms_walk(const wt_merkle_jobs *jobs) {
    if (jobs->parameters->n == 32) {
        lms_walk_sized(jobs, 32);
    } else {
        lms_walk_sized(jobs, 24);
    }
}

static void lms_pair(const wt_merkle_jobs *jobs) {
    wt_words state[WT_STATE_WORDS];
    wt_stream stream = lms_begin(state, jobs);
    if (jobs->parameters->n == 32) {
        wt_stream_pair(&stream, jobs, 32);
    } else {
        wt_stream_pair(&stream, jobs, 24);
    }
}

static WT_NOINLINE size_t lms_in_block_var(size_t length) {
    return length % WT_RATE;
}

static void lms_join(const wt_merkle_jobs *jobs) {
    wt_words own[WT_STATE_WORDS];
    wt_words *state = jobs->carry != NULL ? (wt_words *)jobs->carry : own;
    const size_t length = WT_LMS_ID_BYTES + 6 + (size_t)jobs->earlier * jobs->parameters->n;
    wt_stream_join(jobs->earlier == 0
                       ? lms_begin(state, jobs)
                       : (wt_stream){state, WT_RATE, lms_in_block_var(length), length, jobs->count},
                   jobs);
}

#endif
