/* The SHA-256 compression with the SHA instructions, on several independent streams whose rounds
 * alternate so that one hides the latency of another. Only for files that end in _shani.c.
 *
 * These instructions have only the SSE encoding, and some Intel processors stall on that while the
 * upper half of a 256-bit register is in use: keep wider vectors out of the calling loop. */
#ifndef WT_HASH_KERNELS_SHA256_STREAMS_H
#define WT_HASH_KERNELS_SHA256_STREAMS_H

#include "hash/kernels/sha2_constants.h"

#include <immintrin.h>

/* The state in the order that the instructions want, named from the highest element down. */
typedef struct wt_sha256_packed {
    __m128i abef, cdgh;
} wt_sha256_packed;

/* A quad is four consecutive words as numbers, the first in the lowest element. */
WT_INLINE wt_sha256_packed wt_sha256_pack(__m128i first_quad, __m128i second_quad) {
    return (wt_sha256_packed){_mm_shuffle_epi32(_mm_unpacklo_epi64(second_quad, first_quad), 0xb1),
                              _mm_shuffle_epi32(_mm_unpackhi_epi64(second_quad, first_quad), 0xb1)};
}

WT_INLINE __m128i wt_sha256_first_quad(wt_sha256_packed state) {
    return _mm_shuffle_epi32(_mm_unpackhi_epi64(state.abef, state.cdgh), 0xb1);
}

WT_INLINE __m128i wt_sha256_second_quad(wt_sha256_packed state) {
    return _mm_shuffle_epi32(_mm_unpacklo_epi64(state.abef, state.cdgh), 0xb1);
}

/* From 16 big-endian bytes to a quad, or back. */
WT_INLINE __m128i wt_sha256_swap_quad(__m128i quad) {
    return _mm_shuffle_epi8(quad, _mm_set_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203));
}

/* 16 bytes at any alignment, as they are. */
WT_INLINE __m128i wt_load_quad(const void *memory) {
    return _mm_loadu_si128(memory);
}

/* Rounds 4 * first to 4 * end - 1 without the final addition. `streams`, `first` and `end` are
 * constants; the registers hold two streams, and more spill their schedule. Overwrites `quads`. */
WT_INLINE void wt_sha256_streams_rounds(wt_sha256_packed *work, __m128i (*quads)[4],
                                        unsigned streams, unsigned first, unsigned end) {
    WT_UNROLL
    for (unsigned step = first; step < end; step++) {
        const __m128i constants = wt_load_quad(&wt_sha256_constants[(size_t)4 * step]);
        WT_UNROLL
        for (unsigned i = 0; i < streams; i++) {
            __m128i *quad = quads[i];
            if (step >= 4) {
                const __m128i last = quad[(step + 3) % 4];
                const __m128i early = _mm_sha256msg1_epu32(quad[step % 4], quad[(step + 1) % 4]);
                const __m128i middle = _mm_alignr_epi8(last, quad[(step + 2) % 4], 4);
                quad[step % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(early, middle), last);
            }
            const __m128i addends = _mm_add_epi32(quad[step % 4], constants);
            /* Two rounds move abef to cdgh, so the halves trade places twice. */
            work[i].cdgh = _mm_sha256rnds2_epu32(work[i].cdgh, work[i].abef, addends);
            work[i].abef =
                _mm_sha256rnds2_epu32(work[i].abef, work[i].cdgh, _mm_shuffle_epi32(addends, 0x0e));
        }
    }
}

enum { WT_SHA256_MAX_STREAMS = 4 };

/* One block of each stream. Overwrites `quads`. */
WT_INLINE void wt_sha256_streams_compress(wt_sha256_packed *states, __m128i (*quads)[4],
                                          unsigned streams) {
    wt_sha256_packed work[WT_SHA256_MAX_STREAMS];
    WT_UNROLL
    for (unsigned i = 0; i < streams; i++) {
        work[i] = states[i];
    }
    wt_sha256_streams_rounds(work, quads, streams, 0, 16);
    WT_UNROLL
    for (unsigned i = 0; i < streams; i++) {
        states[i].abef = _mm_add_epi32(states[i].abef, work[i].abef);
        states[i].cdgh = _mm_add_epi32(states[i].cdgh, work[i].cdgh);
    }
}

#endif
