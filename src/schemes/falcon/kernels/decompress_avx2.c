/* Decompressing s2 without following it bit by bit.
 *
 * A coefficient has at least nine bits, so a byte holds at most one of the ones that end a
 * coefficient. Call a byte's "stop" the place of that bit, from 8 (highest) down to 1, or 0 if it
 * has none. A stop follows from its byte and from the stop before it alone.
 *
 * The bytes are cut into 32 rows, a lane for each. Every row starts from a guess, and is run again
 * from the end of the row before until no start changes. The first row is always right, so that
 * takes at most 32 runs; it takes about three, as a wrong guess soon falls into step. */
#include "schemes/falcon/kernels/poly_avx2.h"

enum {
    ROWS = 32,
    TILE = 16,
    MAX_BYTES = WT_FALCON_MAX_SIGNATURE - WT_FALCON_S2_OFFSET,
    MAX_COLUMNS = 3 * TILE,
    /* As if a coefficient ended just before the first byte. */
    FIRST_STOP = 1
};
_Static_assert(MAX_BYTES + 2 * TILE <= ROWS * (MAX_COLUMNS - 1), "room behind the last row");

#define LOOKUP(...) wt_vec_splat128(_mm_setr_epi8(__VA_ARGS__))

/* Two squares of bytes, one in each half. */
WT_INLINE void transpose(wt_vec *output, const wt_vec *input) {
    wt_vec v[TILE];
    /* Three rounds on each eight vectors, so that they stay in registers, and then the fourth. */
    WT_UNROLL
    for (size_t odd = 0; odd < 2; odd++) {
        wt_vec now[8];
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            now[i] = input[2 * i + odd];
        }
        WT_UNROLL
        for (int round = 0; round < 3; round++) {
            wt_vec next[8];
            WT_UNROLL
            for (size_t i = 0; i < 4; i++) {
                next[2 * i] = _mm256_unpacklo_epi8(now[i], now[i + 4]);
                next[2 * i + 1] = _mm256_unpackhi_epi8(now[i], now[i + 4]);
            }
            WT_UNROLL
            for (size_t i = 0; i < 8; i++) {
                now[i] = v[8 * odd + i] = next[i];
            }
        }
    }
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        output[2 * i] = _mm256_unpacklo_epi8(v[i], v[i + 8]);
        output[2 * i + 1] = _mm256_unpackhi_epi8(v[i], v[i + 8]);
    }
}

/* The search for the next stop begins one place below the last one. */
WT_INLINE wt_vec next_stops(wt_vec stops, wt_vec bytes) {
    const wt_vec high_open = LOOKUP(15, 0, 0, 0, 0, 0, 1, 3, 7, 0, 0, 0, 0, 0, 0, 0);
    const wt_vec low_open = LOOKUP(15, 0, 1, 3, 7, 15, 15, 15, 15, 0, 0, 0, 0, 0, 0, 0);
    const wt_vec high_place = LOOKUP(0, 5, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8);
    const wt_vec low_place = LOOKUP(0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4);
    const wt_vec high = _mm256_shuffle_epi8(high_open, stops) & _mm256_srli_epi16(bytes, 4);
    const wt_vec low = _mm256_shuffle_epi8(low_open, stops) & bytes;
    return _mm256_max_epu8(_mm256_shuffle_epi8(high_place, high),
                           _mm256_shuffle_epi8(low_place, low));
}

static void find_stops(uint8_t *stops, const uint8_t *bytes, size_t width) {
    wt_vec columns[MAX_COLUMNS];
    wt_vec found[MAX_COLUMNS];
    wt_vec rows[TILE];
    size_t tiled = 0;
    for (; tiled < width; tiled += TILE) {
        WT_UNROLL
        for (size_t i = 0; i < TILE; i++) {
            const uint8_t *row = bytes + i * width + tiled;
            rows[i] = wt_load_both128(row, row + TILE * width);
            found[tiled + i] = _mm256_setzero_si256();
        }
        transpose(columns + tiled, rows);
    }
    const wt_vec first = _mm256_set1_epi8(FIRST_STOP);
    wt_vec starts = first;
    for (bool settled = false; !settled;) {
        wt_vec now = starts;
        for (size_t i = 0; i < width; i++) {
            now = next_stops(now, columns[i]);
            found[i] = now;
        }
        const wt_vec ends = _mm256_alignr_epi8(now, _mm256_permute2x128_si256(now, first, 2), 15);
        settled = _mm256_testz_si256(ends ^ starts, ends ^ starts) != 0;
        starts = ends;
    }
    /* Last tile first, since it spills into the next row. */
    while (tiled > 0) {
        tiled -= TILE;
        transpose(rows, found + tiled);
        WT_UNROLL
        for (size_t i = 0; i < TILE; i++) {
            uint8_t *row = stops + i * width + tiled;
            wt_store_both128(row, row + TILE * width, rows[i]);
        }
    }
}

/* Lists a mark for each stop: its position modulo 256, and above that the eight bits that follow
 * it, which are the sign and the low bits of the next coefficient. Returns their number. */
static size_t list_marks(uint16_t *marks, const uint8_t *stops, const uint8_t *bytes, size_t len) {
    const wt_vec shifts = LOOKUP(0, -128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0);
    const wt_vec pairs = (wt_vec)((WT_HALF_INDEX & 7) * 0x0101 + 1);
    const wt_vec low_bytes = wt_vec_splat16(0xff);
    wt_vec positions = (wt_vec)(WT_HALF_INDEX * 8);
    uint16_t *end = marks;
    for (size_t at = 0; at < len; at += TILE) {
        const __m128i narrow = wt_load128(stops + at);
        const wt_vec wide = _mm256_cvtepu8_epi16(narrow);
        const unsigned present =
            (unsigned)_mm_movemask_epi8(_mm_cmpgt_epi8(narrow, _mm_setzero_si128()));
        const wt_vec both = _mm256_shuffle_epi8(wt_load_both128(bytes + at, bytes + at + 8), pairs);
        const wt_vec following =
            _mm256_mullo_epi16(_mm256_add_epi16(both, both), _mm256_shuffle_epi8(shifts, wide));
        const wt_vec mark =
            _mm256_blendv_epi8(following, _mm256_sub_epi16(positions, wide), low_bytes);
        end = wt_append_halves(end, mark, present & 0xff, present >> 8);
        positions = _mm256_add_epi16(positions, wt_vec_splat16(8 * TILE));
    }
    return (size_t)(end - marks);
}

/* A run of 256 zeros would be lost in the positions, but then the lengths fall short of `bits`. */
static bool join_marks(int16_t *s2, const uint16_t *marks, size_t n, size_t bits) {
    const wt_vec zero = _mm256_setzero_si256();
    wt_vec all_highs = zero;
    wt_vec high_sums = zero;
    wt_vec minus_zeros = zero;
    for (size_t i = 0; i < n; i += WT_VEC_HALVES) {
        const wt_halves before = (wt_halves)wt_vec_load(marks + i);
        const wt_halves after = (wt_halves)wt_vec_load(marks + i + 1);
        const wt_halves high = (after - before - WT_FALCON_MIN_S2_BITS) & 0xff;
        const wt_vec magnitude = (wt_vec)(high << 7 | (before >> 8 & 0x7f));
        const wt_vec negative = _mm256_srai_epi16((wt_vec)before, 15);
        wt_vec_store(s2 + i, _mm256_sub_epi16(magnitude ^ negative, negative));
        all_highs |= (wt_vec)high;
        high_sums = _mm256_add_epi16(high_sums, (wt_vec)high);
        minus_zeros |= _mm256_cmpeq_epi16(magnitude, zero) & negative;
    }
    const wt_vec faults = minus_zeros | (all_highs & wt_vec_splat16(~(WT_FALCON_MAX_S2 >> 7)));
    const size_t zeros = wt_sum_words(_mm256_madd_epi16(high_sums, wt_vec_splat16(1)));
    return _mm256_testz_si256(faults, faults) && WT_FALCON_MIN_S2_BITS * n + zeros == bits;
}

bool wt_falcon_decompress_avx2(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    const size_t len = (bits + 7) / 8;
    WT_ALIGNED uint8_t padded[ROWS * MAX_COLUMNS];
    WT_ALIGNED uint8_t stops[ROWS * MAX_COLUMNS];
    WT_ALIGNED uint16_t marks[1 + MAX_BYTES + 2 * TILE];
    wt_copy(padded, bytes, len);
    wt_fill(padded + len, 0, ROWS + TILE);
    find_stops(stops, padded, (len + ROWS - 1) / ROWS);
    marks[0] = (uint16_t)(bytes[0] << 8 | (uint8_t)(-8 - FIRST_STOP));
    return list_marks(marks + 1, stops, padded, len) == n && join_marks(s2, marks, n, bits);
}
