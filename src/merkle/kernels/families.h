/* The hashes of the three standards in lanes. See stream.h for what to define first. */
#ifndef WT_MERKLE_KERNELS_FAMILIES_H
#define WT_MERKLE_KERNELS_FAMILIES_H

#include "merkle/kernels/stream.h"

#if WT_CORE != 512
/* The hashes of RFC 8554 in lanes, on SHA-256 or Keccak. */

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
WT_INLINE wt_stream lms_begin_step(wt_words *state, const wt_merkle_jobs *jobs) {
    wt_stream stream = lms_begin(state, jobs);
    wt_stream_number(
        &stream, jobs->seeded ? wt_splat(WT_LMS_SEED) : wt_address_word(jobs, WT_ADDRESS_STEP), 1);
    return stream;
}

WT_INLINE void lms_walk_sized(const wt_merkle_jobs *jobs, size_t n) {
    wt_words value[WT_VALUE_WORDS];
    wt_words state[WT_STATE_WORDS];
    wt_load_chain_start(value, jobs, n);
    const wt_stream prefix = lms_begin_step(state, jobs);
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

/* The hashes of RFC 8391 and SP 800-208 in lanes. */

/* What an engine call works on. A seed is kept as its midstate where it has one. */
typedef struct xmss_work {
    wt_words *state;
    wt_words *seed;
    wt_words (*fields)[8]; /* a key, and one or two inputs */
} xmss_work;

WT_INLINE wt_stream xmss_begin(wt_words *state, const wt_merkle_jobs *jobs, wt_word domain,
                               const wt_words *key, size_t n, size_t rate) {
    wt_stream stream = wt_stream_begin(state, rate, jobs->count);
    wt_stream_skip(&stream, wt_xmss_domain_size(n) - 1);
    wt_stream_number(&stream, wt_splat(domain), 1);
    wt_stream_value(&stream, key, n);
    return stream;
}

WT_INLINE void xmss_load_seed(const xmss_work *work, const wt_merkle_jobs *jobs, bool secret,
                              size_t n) {
#if WT_CORE != 1600
    if (n != 24) {
        wt_load_midstate(work->seed, jobs,
                         secret ? offsetof(wt_merkle_key, secret_midstate)
                                : offsetof(wt_merkle_key, public_midstate));
        return;
    }
#endif
    wt_load_seed(work->seed, jobs, secret, n);
}

WT_INLINE wt_stream xmss_begin_prf(const xmss_work *work, const wt_merkle_jobs *jobs,
                                   wt_word domain, size_t n, size_t rate) {
#if WT_CORE != 1600
    if (n != 24) {
        return wt_stream_resume(work->state, work->seed, jobs->count);
    }
#endif
    return xmss_begin(work->state, jobs, domain, work->seed, n, rate);
}

/* The address, `steps` further along the chain. */
WT_INLINE void xmss_put_address(wt_stream *stream, const wt_merkle_jobs *jobs, unsigned steps,
                                unsigned field) {
    WT_UNROLL
    for (size_t i = 0; i < WT_ADDRESS_WORDS; i++) {
        wt_stream_number(stream, wt_address_word(jobs, i) + (i == WT_ADDRESS_STEP ? steps : 0), 4);
    }
    wt_stream_number(stream, wt_splat(field), 4);
}

/* Algorithm 2's loop body with one input, and Algorithm 7 with two. The result replaces the first
 * input. */
WT_INLINE void xmss_masked_hash(const xmss_work *work, const wt_merkle_jobs *jobs, unsigned steps,
                                unsigned inputs, size_t n, size_t rate) {
    for (unsigned field = 0; field <= inputs; field++) {
        wt_stream prf = xmss_begin_prf(work, jobs, WT_XMSS_PRF, n, rate);
        xmss_put_address(&prf, jobs, steps, field);
        wt_stream_finish(&prf);
        wt_words *target = work->fields[field];
        WT_UNROLL
        for (size_t i = 0; i < n / WT_WORD_BYTES; i++) {
            target[i] = field == 0 ? work->state[i] : work->state[i] ^ target[i];
        }
    }
    wt_stream stream = xmss_begin(work->state, jobs, inputs == 1 ? WT_XMSS_F : WT_XMSS_H,
                                  work->fields[0], n, rate);
    wt_stream_value(&stream, work->fields[1], n);
    if (inputs == 2) {
        wt_stream_value(&stream, work->fields[2], n);
    }
    wt_stream_digest(work->fields[1], &stream, n);
}

WT_INLINE void xmss_walk_sized(const xmss_work *work, const wt_merkle_jobs *jobs, size_t n,
                               size_t rate) {
    wt_words *value = work->fields[1];
    if (jobs->seeded) {
        xmss_load_seed(work, jobs, true, n);
        wt_load_seed(value, jobs, false, n);
        wt_stream prf = xmss_begin_prf(work, jobs, WT_XMSS_PRF_KEYGEN, n, rate);
        wt_stream_value(&prf, value, n);
        xmss_put_address(&prf, jobs, 0, 0);
        wt_stream_finish(&prf);
        WT_UNROLL
        for (size_t i = 0; i < n / WT_WORD_BYTES; i++) {
            value[i] = work->state[i];
        }
    } else {
        wt_load_value(value, jobs->from, 0, n);
    }
    xmss_load_seed(work, jobs, false, n);
#if WT_CORE == 256 && !defined(WT_CORE_PLAIN_XMSS_CHAIN)
    if (n == 32) {
        wt_core_xmss_chain(value, work->seed, jobs);
        return;
    }
#endif
#ifdef WT_CORE_SHORT_XMSS_CHAIN
    if (n == 24) {
        wt_core_short_xmss_chain(value, work->seed, jobs);
        return;
    }
#endif
    for (unsigned step = 0; step < jobs->steps; step++) {
        xmss_masked_hash(work, jobs, step, 1, n, rate);
    }
}

WT_INLINE void xmss_run_sized(const xmss_work *work, const wt_merkle_jobs *jobs, bool pair,
                              size_t n, size_t rate) {
    if (pair) {
        wt_load_value(work->fields[1], jobs->from, 0, n);
        wt_load_value(work->fields[2], jobs->right, 0, n);
        xmss_load_seed(work, jobs, false, n);
        xmss_masked_hash(work, jobs, 0, 2, n, rate);
    } else {
        xmss_walk_sized(work, jobs, n, rate);
    }
}

WT_INLINE void xmss_run(const wt_merkle_jobs *jobs, bool pair) {
    const wt_merkle_key *key = jobs->parameters;
    wt_words state[WT_STATE_WORDS];
    wt_words seed[8];
    wt_words fields[3][8];
    const xmss_work work = {state, seed, fields};
    if (WT_CORE == 512 || (WT_CORE == 1600 && key->n == 64)) {
        xmss_run_sized(&work, jobs, pair, 64, WT_RATE);
    } else if (key->n == 24) {
        xmss_run_sized(&work, jobs, pair, 24, WT_RATE);
#if WT_CORE == 1600
    } else if (key->hash == WT_MERKLE_SHAKE128) {
        xmss_run_sized(&work, jobs, pair, 32, WT_SHAKE128_RATE);
#endif
    } else {
        xmss_run_sized(&work, jobs, pair, 32, WT_RATE);
    }
    wt_store_value(jobs->to, work.fields[1], key->n);
}

static void xmss_walk(const wt_merkle_jobs *jobs) {
    xmss_run(jobs, false);
}

static void xmss_pair(const wt_merkle_jobs *jobs) {
    xmss_run(jobs, true);
}

/* The hashes of FIPS 205, section 11, in lanes. SHA-512 has no chains, and SHA-256 has nodes only
 * with n = 16. */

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
    const wt_words secret_type = WT_TYPE_FORS_PRF + (wt_words)(type == WT_TYPE_WOTS_HASH);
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
