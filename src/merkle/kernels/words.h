/* Moving values between bytes and lanes. Define WT_LANES32 or WT_LANES64, and WT_WORDS_BIG_ENDIAN,
 * first. Element i of an array of wt_words holds word i of every lane, as a number. */
#ifndef WT_MERKLE_KERNELS_WORDS_H
#define WT_MERKLE_KERNELS_WORDS_H

#include "merkle/kernels/engine.h"

#ifdef WT_LANES32
#include "base/lanes32.h"
#define WT_WORD_BYTES 4
#define WT_LANES WT_LANES32
#define WT_NATIVE WT_LANES32_NATIVE
#define WT_CALL WT_LANES32_CALL
typedef uint32_t wt_word;
typedef wt_lanes32 wt_words;
#else
#include "base/lanes64.h"
#define WT_WORD_BYTES 8
#define WT_LANES WT_LANES64
#define WT_NATIVE WT_LANES64_NATIVE
#define WT_CALL WT_LANES64_CALL
typedef uint64_t wt_word;
typedef wt_lanes64 wt_words;
#endif

/* Values travel in pieces of 16 bytes. */
#ifdef __aarch64__
#if WT_WORD_BYTES == 4
#include "base/transpose32.h"
#endif
typedef wt_words wt_piece;
#else
typedef __m128i wt_piece;
#endif
enum { WT_PIECE_WORDS = 16 / WT_WORD_BYTES, WT_VALUE_WORDS = WT_MERKLE_MAX_N / WT_WORD_BYTES };

WT_INLINE wt_words wt_splat(wt_word word) {
    return (wt_words){0} + word;
}

/* Without a carry from one byte to the next. */
WT_INLINE wt_words wt_add_bytes(wt_words a, wt_words b) {
    typedef uint8_t bytes __attribute__((vector_size(sizeof(wt_words))));
    return (wt_words)((bytes)a + (bytes)b);
}

WT_INLINE wt_words wt_swap_bytes(wt_words words) {
#if WT_WORD_BYTES == 4
    return wt_swap_bytes32(words);
#else
    return wt_swap_bytes64(words);
#endif
}

WT_INLINE wt_words wt_address_word(const wt_merkle_jobs *jobs, size_t word) {
    typedef uint32_t narrow __attribute__((vector_size(4 * WT_LANES), may_alias));
    return __builtin_convertvector(*(const narrow *)jobs->address[word], wt_words);
}

/* Transposes the square of words that each 16 bytes of the rows make. */
WT_INLINE void wt_transpose_pieces(WT_NATIVE rows[WT_PIECE_WORDS]) {
#if defined(__aarch64__) && WT_WORD_BYTES == 4
    wt_transpose32(rows);
#elif defined(__aarch64__)
    const WT_NATIVE low = vzip1q_u64(rows[0], rows[1]);
    rows[1] = vzip2q_u64(rows[0], rows[1]);
    rows[0] = low;
#elif WT_WORD_BYTES == 4
    const WT_NATIVE low01 = WT_CALL(unpacklo_epi32)(rows[0], rows[1]);
    const WT_NATIVE high01 = WT_CALL(unpackhi_epi32)(rows[0], rows[1]);
    const WT_NATIVE low23 = WT_CALL(unpacklo_epi32)(rows[2], rows[3]);
    const WT_NATIVE high23 = WT_CALL(unpackhi_epi32)(rows[2], rows[3]);
    rows[0] = WT_CALL(unpacklo_epi64)(low01, low23);
    rows[1] = WT_CALL(unpackhi_epi64)(low01, low23);
    rows[2] = WT_CALL(unpacklo_epi64)(high01, high23);
    rows[3] = WT_CALL(unpackhi_epi64)(high01, high23);
#else
    const WT_NATIVE low = WT_CALL(unpacklo_epi64)(rows[0], rows[1]);
    rows[1] = WT_CALL(unpackhi_epi64)(rows[0], rows[1]);
    rows[0] = low;
#endif
}

WT_INLINE wt_piece wt_load_piece(const void *const *sources, size_t index, size_t at) {
    wt_piece piece;
    wt_copy(&piece, (const uint8_t *)sources[index * WT_PIECE_WORDS] + at, sizeof piece);
    return piece;
}

WT_INLINE void wt_store_piece(uint8_t *const *targets, size_t index, size_t at, wt_piece piece) {
    wt_copy(targets[index * WT_PIECE_WORDS] + at, &piece, sizeof piece);
}

/* A row holds a piece of every WT_PIECE_WORDS-th lane. */
WT_INLINE WT_NATIVE wt_load_row(const void *const *sources, size_t at) {
#if WT_LANES * WT_WORD_BYTES == 16
    return wt_load_piece(sources, 0, at);
#elif WT_LANES * WT_WORD_BYTES == 32
    return _mm256_set_m128i(wt_load_piece(sources, 1, at), wt_load_piece(sources, 0, at));
#else
    __m512i row = _mm512_broadcast_i32x4(wt_load_piece(sources, 0, at));
    row = _mm512_inserti32x4(row, wt_load_piece(sources, 1, at), 1);
    row = _mm512_inserti32x4(row, wt_load_piece(sources, 2, at), 2);
    return _mm512_inserti32x4(row, wt_load_piece(sources, 3, at), 3);
#endif
}

WT_INLINE void wt_store_row(uint8_t *const *targets, size_t at, WT_NATIVE row) {
#if WT_LANES * WT_WORD_BYTES == 16
    wt_store_piece(targets, 0, at, row);
#elif WT_LANES * WT_WORD_BYTES == 32
    wt_store_piece(targets, 0, at, _mm256_castsi256_si128(row));
    wt_store_piece(targets, 1, at, _mm256_extracti128_si256(row, 1));
#else
    wt_store_piece(targets, 0, at, _mm512_castsi512_si128(row));
    wt_store_piece(targets, 1, at, _mm512_extracti32x4_epi32(row, 1));
    wt_store_piece(targets, 2, at, _mm512_extracti32x4_epi32(row, 2));
    wt_store_piece(targets, 3, at, _mm512_extracti32x4_epi32(row, 3));
#endif
}

/* `len` bytes (16 or more, a multiple of 8) at `offset` in each lane's source. The last piece
 * overlaps the one before it rather than read past the end. */
static WT_NOINLINE void wt_load_words(wt_words *words, const void *const *sources, size_t offset,
                                      size_t len, bool swap) {
    for (size_t next = 0; next < len; next += 16) {
        const size_t at = wt_min(next, len - 16);
        WT_NATIVE rows[WT_PIECE_WORDS];
        WT_UNROLL
        for (size_t i = 0; i < WT_PIECE_WORDS; i++) {
            rows[i] = wt_load_row(sources + i, offset + at);
        }
        wt_transpose_pieces(rows);
        WT_UNROLL
        for (size_t i = 0; i < WT_PIECE_WORDS; i++) {
            words[at / WT_WORD_BYTES + i] =
                swap ? wt_swap_bytes((wt_words)rows[i]) : (wt_words)rows[i];
        }
    }
}

WT_INLINE void wt_load_value(wt_words *value, const void *const *sources, size_t offset, size_t n) {
    wt_load_words(value, sources, offset, n, WT_WORDS_BIG_ENDIAN);
}

/* wt_load_words() from each lane's key. Mostly they all have the same, and need no transposing. */
WT_INLINE void wt_load_key_words(wt_words *words, const wt_merkle_jobs *jobs, size_t offset,
                                 size_t len, bool swap) {
    if (jobs->mixed) {
        wt_load_words(words, jobs->keys, offset, len, swap);
        return;
    }
    WT_UNROLL
    for (size_t i = 0; i < len / WT_WORD_BYTES; i++) {
        wt_word word = 0;
        wt_copy(&word, (const uint8_t *)jobs->parameters + offset + i * sizeof word, sizeof word);
        words[i] = swap ? wt_swap_bytes(wt_splat(word)) : wt_splat(word);
    }
}

WT_INLINE void wt_load_seed(wt_words *seed, const wt_merkle_jobs *jobs, bool secret, size_t n) {
    wt_load_key_words(seed, jobs,
                      secret ? offsetof(wt_merkle_key, secret_seed)
                             : offsetof(wt_merkle_key, public_seed),
                      n, WT_WORDS_BIG_ENDIAN);
}

static WT_NOINLINE void wt_store_value(uint8_t *const *targets, const wt_words *value, size_t n) {
    for (size_t next = 0; next < n; next += 16) {
        const size_t at = wt_min(next, n - 16);
        WT_NATIVE rows[WT_PIECE_WORDS];
        WT_UNROLL
        for (size_t i = 0; i < WT_PIECE_WORDS; i++) {
            const wt_words word = value[at / WT_WORD_BYTES + i];
            rows[i] = (WT_NATIVE)(WT_WORDS_BIG_ENDIAN ? wt_swap_bytes(word) : word);
        }
        wt_transpose_pieces(rows);
        WT_UNROLL
        for (size_t i = 0; i < WT_PIECE_WORDS; i++) {
            wt_store_row(targets + i, at, rows[i]);
        }
    }
}

#endif
