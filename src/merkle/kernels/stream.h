/* A hash in every lane, fed with words that are already transposed. Where lengths are constant, the
 * bookkeeping folds away and only shifts and stores remain.
 *
 * The including file defines WT_CORE as 256, 512 or 1600 (for Keccak), and for SHA-256 afterwards
 * the functions that are only declared here. `busy` lanes hold jobs; a function may skip the
 * others. */
#ifndef WT_MERKLE_KERNELS_STREAM_H
#define WT_MERKLE_KERNELS_STREAM_H

#define WT_WORDS_BIG_ENDIAN (WT_CORE != 1600)
#include "merkle/kernels/words.h"

#if WT_CORE == 1600
#include "hash/kernels/keccak_rounds.h"
#include "hash/sponge.h"
enum { WT_STATE_WORDS = 25, WT_INPUT_AT = 0, WT_RATE = WT_SHAKE256_RATE };
#else
#include "hash/kernels/sha2_constants.h"
/* The chaining value, then the block. */
enum { WT_STATE_WORDS = 24, WT_INPUT_AT = 8, WT_RATE = 16 * WT_WORD_BYTES };
#endif

/* wt_core_block() is one compression or permutation. */
#if WT_CORE == 1600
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
#elif WT_CORE == 512
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_rounds.h"

static WT_NOINLINE void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    wt_lanes64 words[16];
    (void)busy;
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        words[i] = state[WT_INPUT_AT + i];
    }
    wt_sha512_compress(state, words);
}
#else
static void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy);

/* wt_stream_chain(), after `length` bytes of which the last 22 or 23 are in the block. */
static void wt_core_chain(wt_words *value, const wt_words *state, size_t length, size_t n,
                          unsigned steps, unsigned busy);
#endif

#if WT_CORE == 256 && !defined(WT_CORE_PLAIN_XMSS_CHAIN)
/* RFC 8391 Algorithm 2 with n = 32. */
static void wt_core_xmss_chain(wt_words *value, const wt_words *midstate,
                               const wt_merkle_jobs *jobs);
#endif

#ifdef WT_CORE_SHORT_XMSS_CHAIN
/* The same with n = 24, for a core that gains from having its own. */
static void wt_core_short_xmss_chain(wt_words *value, const wt_words *seed,
                                     const wt_merkle_jobs *jobs);
#endif

typedef struct wt_stream {
    wt_words *state;
    size_t rate;
    size_t at;     /* in the block */
    size_t length; /* of the message */
    unsigned busy;
} wt_stream;

WT_INLINE void wt_stream_clear_block(wt_words *state) {
    WT_UNROLL
    for (size_t i = WT_INPUT_AT; i < WT_STATE_WORDS; i++) {
        state[i] = wt_splat(0);
    }
}

WT_INLINE wt_stream wt_stream_begin(wt_words *state, size_t rate, unsigned busy) {
#if WT_CORE != 1600
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] =
            wt_splat((wt_word)(WT_CORE == 256 ? wt_sha256_initial[i] : wt_sha512_initial[i]));
    }
#endif
    wt_stream_clear_block(state);
    return (wt_stream){state, rate, 0, 0, busy};
}

#if WT_CORE != 1600
/* `member` is the offset of a wt_merkle_midstate in each lane's key. */
WT_INLINE void wt_load_midstate(wt_words *words, const wt_merkle_jobs *jobs, size_t member) {
    const size_t half = WT_CORE == 256 ? offsetof(struct wt_merkle_midstate, sha256)
                                       : offsetof(struct wt_merkle_midstate, sha512);
    wt_load_key_words(words, jobs, member + half, (size_t)8 * WT_WORD_BYTES, false);
}

WT_INLINE wt_stream wt_stream_resume(wt_words *state, const wt_words *midstate, unsigned busy) {
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] = midstate[i];
    }
    wt_stream_clear_block(state);
    return (wt_stream){state, WT_RATE, 0, WT_RATE, busy};
}
#endif

/* Moves the bytes of a word towards the end of the message, or towards its start. */
WT_INLINE wt_words wt_later(wt_words word, size_t bytes) {
    return WT_WORDS_BIG_ENDIAN ? word >> (wt_word)(8 * bytes) : word << (wt_word)(8 * bytes);
}

WT_INLINE wt_words wt_earlier(wt_words word, size_t bytes) {
    return WT_WORDS_BIG_ENDIAN ? word << (wt_word)(8 * bytes) : word >> (wt_word)(8 * bytes);
}

WT_INLINE void wt_stream_next_block(wt_stream *stream) {
    wt_core_block(stream->state, stream->busy);
    if (WT_CORE != 1600) {
        wt_stream_clear_block(stream->state);
    }
}

/* The first `len` bytes of `word`, whose other bytes are zero. */
WT_INLINE void wt_stream_put(wt_stream *stream, wt_words word, size_t len) {
    wt_words *block = stream->state + WT_INPUT_AT;
    const size_t offset = stream->at % WT_WORD_BYTES;
    block[stream->at / WT_WORD_BYTES] ^= wt_later(word, offset);
    stream->at += len;
    stream->length += len;
    if (stream->at >= stream->rate) {
        stream->at -= stream->rate;
        wt_stream_next_block(stream);
    }
    if (offset + len > WT_WORD_BYTES) {
        block[stream->at / WT_WORD_BYTES] ^= wt_earlier(word, WT_WORD_BYTES - offset);
    }
}

/* Zeros that do not reach the end of the block. */
WT_INLINE void wt_stream_skip(wt_stream *stream, size_t len) {
    stream->at += len;
    stream->length += len;
}

/* A big-endian number of at most four bytes. */
WT_INLINE void wt_stream_number(wt_stream *stream, wt_words number, size_t len) {
    const wt_words word = number << (wt_word)(8 * (WT_WORD_BYTES - len));
    wt_stream_put(stream, WT_WORDS_BIG_ENDIAN ? word : wt_swap_bytes(word), len);
}

/* n is a constant, here and below. */
WT_INLINE void wt_stream_value(wt_stream *stream, const wt_words *value, size_t n) {
    WT_UNROLL
    for (size_t i = 0; i < n / WT_WORD_BYTES; i++) {
        wt_stream_put(stream, value[i], WT_WORD_BYTES);
    }
}

WT_INLINE void wt_stream_pad(wt_stream *stream) {
    wt_words *block = stream->state + WT_INPUT_AT;
    const wt_words top_bit = wt_splat((wt_word)1 << (8 * WT_WORD_BYTES - 1));
    block[stream->at / WT_WORD_BYTES] ^=
        wt_later(WT_CORE == 1600 ? wt_splat(0x1f) : top_bit, stream->at % WT_WORD_BYTES);
    if (WT_CORE == 1600) {
        block[stream->rate / WT_WORD_BYTES - 1] ^= top_bit;
    } else {
        if (stream->at >= (size_t)14 * WT_WORD_BYTES) {
            wt_stream_next_block(stream);
        }
        block[15] = wt_splat((wt_word)(8 * stream->length));
    }
}

/* Leaves the digest at the start of the state. */
WT_INLINE void wt_stream_finish(wt_stream *stream) {
    wt_stream_pad(stream);
    wt_core_block(stream->state, stream->busy);
}

WT_INLINE void wt_stream_digest(wt_words *digest, wt_stream *stream, size_t n) {
    wt_stream_finish(stream);
    WT_UNROLL
    for (size_t i = 0; i < n / WT_WORD_BYTES; i++) {
        digest[i] = stream->state[i];
    }
}

/* After a prefix, WT_MERKLE_PAIR. */
WT_INLINE void wt_stream_pair(wt_stream *stream, const wt_merkle_jobs *jobs, size_t n) {
    wt_words left[WT_VALUE_WORDS];
    wt_words right[WT_VALUE_WORDS];
    wt_load_value(left, jobs->from, 0, n);
    wt_load_value(right, jobs->right, 0, n);
    wt_stream_value(stream, left, n);
    wt_stream_value(stream, right, n);
    wt_stream_finish(stream);
    wt_store_value(jobs->to, stream->state, n);
}

/* wt_stream_put() of whole words, with the part that spills into the next word kept in a register.
 */
WT_INLINE void wt_stream_put_words(wt_stream *stream, const wt_words *words, size_t count) {
    wt_words *block = stream->state + WT_INPUT_AT;
    const size_t offset = stream->at % WT_WORD_BYTES;
    wt_words spilled = wt_splat(0);
    for (size_t i = 0; i < count; i++) {
        block[stream->at / WT_WORD_BYTES] ^= spilled | wt_later(words[i], offset);
        spilled = offset == 0 ? spilled : wt_earlier(words[i], WT_WORD_BYTES - offset);
        stream->at += WT_WORD_BYTES;
        if (stream->at >= stream->rate) {
            stream->at -= stream->rate;
            wt_stream_next_block(stream);
        }
    }
    block[stream->at / WT_WORD_BYTES] ^= spilled;
    stream->length += count * WT_WORD_BYTES;
}

/* After a prefix, WT_MERKLE_JOIN. */
static WT_NOINLINE void wt_stream_join(wt_stream stream, const wt_merkle_jobs *jobs) {
    const size_t n = jobs->parameters->n;
    const size_t total = jobs->values * n;
    wt_words words[80 / WT_WORD_BYTES];
    for (size_t at = 0, len = 0; at < total; at += len) {
        /* Never leaves less than a piece for the end. */
        len = total - at < 80 ? total - at : 64;
        wt_load_value(words, jobs->from, at, len);
        wt_stream_put_words(&stream, words, len / WT_WORD_BYTES);
    }
    if (!jobs->unfinished) {
        wt_stream_finish(&stream);
        wt_store_value(jobs->to, stream.state, n);
    }
}

#if WT_CORE != 512
/* `steps` times, at most 256: replaces the value by the hash of the prefix and the value, which fit
 * one block, and adds one to the last byte of the prefix, modulo 256. */
WT_INLINE void wt_stream_chain(wt_words *value, const wt_stream *prefix, size_t n, unsigned steps) {
#if WT_CORE == 256
    wt_core_chain(value, prefix->state, prefix->length, n, steps, prefix->busy);
#else
    const size_t counter = prefix->at - 1;
    for (unsigned step = 0; step < steps; step++) {
        wt_words state[WT_STATE_WORDS];
        wt_words other[WT_STATE_WORDS];
        WT_UNROLL
        for (size_t i = 0; i < WT_STATE_WORDS; i++) {
            state[i] = i <= counter / 8 ? prefix->state[i] : wt_splat(0);
        }
        state[counter / 8] =
            wt_add_bytes(state[counter / 8], wt_later(wt_splat(step), counter % 8));
        wt_stream stream = *prefix;
        stream.state = state;
        wt_stream_value(&stream, value, n);
        wt_stream_pad(&stream);
        /* Zeros fold out of the first round, and all but one row out of the last. */
        wt_keccak_round(other, state, wt_keccak_constants[0]);
        for (size_t round = 1; round < 23; round += 2) {
            wt_keccak_round(state, other, wt_keccak_constants[round]);
            wt_keccak_round(other, state, wt_keccak_constants[round + 1]);
        }
        wt_keccak_round(state, other, wt_keccak_constants[23]);
        WT_UNROLL
        for (size_t i = 0; i < n / WT_WORD_BYTES; i++) {
            value[i] = state[i];
        }
    }
#endif
}

/* The value that WT_MERKLE_WALK first hashes, in LMS and SLH-DSA. */
WT_INLINE void wt_load_chain_start(wt_words *value, const wt_merkle_jobs *jobs, size_t n) {
    if (jobs->seeded) {
        wt_load_seed(value, jobs, true, n);
    } else {
        wt_load_value(value, jobs->from, 0, n);
    }
}
#endif

/* For an engine's `raw`. Each call depends on the one before, as in a chain. */
WT_INLINE void wt_stream_raw(size_t repeats) {
    wt_words state[WT_STATE_WORDS];
    const wt_stream stream = wt_stream_begin(state, WT_RATE, WT_LANES);
    for (size_t i = 0; i < repeats; i++) {
        wt_core_block(stream.state, stream.busy);
    }
    __asm__ volatile("" : : "r"(state) : "memory");
}

#endif
