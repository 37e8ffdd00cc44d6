/* The integer kernels in AVX2. */
#include "base/vector.h"
#include "schemes/falcon/kernels/field.h"

/* For shuffle controls and the like, which the compiler works out from arithmetic on these. */
typedef uint16_t wt_halves __attribute__((vector_size(32)));
#define WT_HALF_INDEX ((wt_halves){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

WT_INLINE __m128i wt_load128(const void *memory) {
    __m128i value;
    wt_copy(&value, memory, sizeof value);
    return value;
}

WT_INLINE wt_vec wt_load_both128(const void *low, const void *high) {
    return _mm256_set_m128i(wt_load128(high), wt_load128(low));
}

/* The low half is written first. */
WT_INLINE void wt_store_both128(void *low, void *high, wt_vec value) {
    const __m128i first = _mm256_castsi256_si128(value);
    const __m128i second = _mm256_extracti128_si256(value, 1);
    wt_copy(low, &first, sizeof first);
    wt_copy(high, &second, sizeof second);
}

/* Within each 128 bits, lane i takes the value of lane index[i]. */
WT_INLINE wt_vec wt_pick_halves(wt_vec values, wt_halves index) {
    return _mm256_shuffle_epi8(values, (wt_vec)(index * 0x0202 + 0x0100));
}

/* Appends the values that the 8-bit masks select from the low and the high 128 bits, and returns
 * the new end. It may write 16 values in any case. */
WT_INLINE uint16_t *wt_append_halves(uint16_t *end, wt_vec values, unsigned low, unsigned high) {
    const wt_vec index = _mm256_cvtepu8_epi16(_mm_set_epi64x((long long)wt_set_bit_positions[high],
                                                             (long long)wt_set_bit_positions[low]));
    uint16_t *middle = end + __builtin_popcount(low);
    wt_store_both128(end, middle, wt_pick_halves(values, (wt_halves)index));
    return middle + __builtin_popcount(high);
}

WT_INLINE uint32_t wt_sum_words(wt_vec words) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

/* ---- The transform ---- */

/* The transforms, on 16 coefficients a vector. A block of eight vectors stays in registers for its
 * seven layers; the two or three layers above those go a column at a time.
 *
 * The last four layers work on pairs of vectors. Write the place of a coefficient in its pair as
 * the bits b4 b3 b2 b1 b0. Each shuffle brings the next of them to where it selects the vector:
 *
 *     shuffle         forward: vector, half, lane      inverse (read upwards)
 *     swap halves              b3      b4    b2 b1 b0  b3  b4  b2 b1 b0   after unpacking 64 bits
 *     unpack 16 bits           b2      b4    b1 b0 b3  b2  b4  b3 b1 b0   after unpacking 32 bits
 *     unpack 32 bits           b1      b4    b0 b2 b3  b1  b4  b2 b3 b0   after unpacking 16 bits
 *     unpack 64 bits           b0      b4    b1 b2 b3  b0  b4  b1 b2 b3
 */

enum { BLOCK = 8, BLOCK_COEFFICIENTS = BLOCK * WT_VEC_HALVES };

typedef struct factor {
    wt_vec value;
    wt_vec quotient;
} factor;

WT_INLINE wt_vec times(wt_vec a, factor b) {
    return _mm256_sub_epi16(
        _mm256_mulhi_epi16(a, b.value),
        _mm256_mulhi_epi16(_mm256_mullo_epi16(a, b.quotient), wt_vec_factor16(Q)));
}

WT_INLINE factor constant(int value) {
    return (factor){wt_vec_factor16(value), wt_vec_factor16(QUOTIENT(value))};
}

WT_INLINE factor one_root(size_t node) {
    return (factor){wt_vec_splat16(wt_falcon_zetas[0][node]),
                    wt_vec_splat16(wt_falcon_zetas[1][node])};
}

/* For the layer inside a pair of vectors that has 2^depth nodes in each half. `pair` is the node
 * of the whole pair, mirrored for the inverse. */
WT_INLINE wt_vec spread(const int16_t *table, size_t pair, unsigned depth, bool inverse) {
    const int16_t *first = table + (pair << (depth + 1));
    const wt_halves lane = WT_HALF_INDEX & 7;
    const wt_halves reversed = (lane & 1) << 2 | (lane & 2) | lane >> 2;
    if (depth == 3) {
        return inverse ? wt_pick_halves(wt_load_both128(first + 8, first), 7 - reversed)
                       : wt_pick_halves(wt_vec_load(first), reversed);
    }
    const wt_halves half = WT_HALF_INDEX & 8;
    const wt_halves top = (lane & 2) << 1 | (lane & 4) >> 1;
    const wt_halves order = !inverse ? half | reversed : 15 - (half | (depth == 2 ? top : lane));
    return wt_pick_halves(wt_vec_splat128(wt_load128(first)), order >> (3 - depth));
}

WT_INLINE factor many_roots(size_t pair, unsigned depth, bool inverse) {
    return (factor){spread(wt_falcon_zetas[0], pair, depth, inverse),
                    spread(wt_falcon_zetas[1], pair, depth, inverse)};
}

/* Step 0 swaps halves, and steps 1 to 3 unpack 16, 32 and 64 bits. */
WT_INLINE void shuffle(wt_vec *pair, unsigned step) {
    const wt_vec a = pair[0];
    const wt_vec b = pair[1];
    if (step == 1) {
        pair[0] = _mm256_unpacklo_epi16(a, b);
        pair[1] = _mm256_unpackhi_epi16(a, b);
    } else if (step == 2) {
        pair[0] = _mm256_unpacklo_epi32(a, b);
        pair[1] = _mm256_unpackhi_epi32(a, b);
    } else {
        wt_vec_exchange(&pair[0], &pair[1], step == 0 ? 4 : 2);
    }
}

WT_INLINE void forward_butterfly(wt_vec *a, wt_vec *b, factor root, bool shrinks) {
    const wt_vec product = times(*b, root);
    if (shrinks) {
        const wt_vec multiple = _mm256_mulhrs_epi16(*a, wt_vec_factor16(3));
        *a = _mm256_sub_epi16(*a, _mm256_mullo_epi16(multiple, wt_vec_factor16(Q)));
    }
    *b = _mm256_sub_epi16(*a, product);
    *a = _mm256_add_epi16(*a, product);
}

/* A sum is at most 2q, so one step of q towards zero reduces it. */
WT_INLINE void inverse_butterfly(wt_vec *a, wt_vec *b, factor mirrored_root) {
    const wt_vec sum = _mm256_add_epi16(*a, *b);
    *b = times(_mm256_sub_epi16(*b, *a), mirrored_root);
    *a = _mm256_sub_epi16(sum, _mm256_sign_epi16(wt_vec_factor16(Q), sum));
}

/* The layers between 2^layers vectors that lie `stride` coefficients apart and make up `node`. */
WT_INLINE void forward_across(wt_vec *v, unsigned layers, size_t node, size_t stride) {
    WT_UNROLL
    for (unsigned depth = 0; depth < layers; depth++) {
        const unsigned apart = 1U << (layers - 1 - depth);
        const bool is_first = stride == BLOCK_COEFFICIENTS && depth == 0;
        WT_UNROLL
        for (unsigned i = 0; i < 1U << layers; i++) {
            if ((i & apart) == 0) {
                forward_butterfly(&v[i], &v[i + apart],
                                  one_root((node << depth) + (i >> (layers - depth))),
                                  !is_first && wt_falcon_layer_shrinks(apart * stride));
            }
        }
    }
}

/* Undoes the deepest `undone` of those layers. */
WT_INLINE void inverse_across(wt_vec *v, unsigned layers, size_t mirrored_node, unsigned undone) {
    WT_UNROLL
    for (unsigned step = 0; step < undone; step++) {
        const unsigned apart = 1U << step;
        const size_t last = ((mirrored_node + 1) << (layers - 1 - step)) - 1;
        WT_UNROLL
        for (unsigned i = 0; i < 1U << layers; i++) {
            if ((i & apart) == 0) {
                inverse_butterfly(&v[i], &v[i + apart], one_root(last - (i >> (step + 1))));
            }
        }
    }
}

WT_INLINE void load(wt_vec *v, const int16_t *p, unsigned count, size_t stride) {
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        v[i] = wt_vec_load(p + i * stride);
    }
}

WT_INLINE void store(int16_t *p, const wt_vec *v, unsigned count, size_t stride) {
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        wt_vec_store(p + i * stride, v[i]);
    }
}

WT_INLINE void forward_columns(int16_t *p, unsigned layers) {
    for (size_t column = 0; column < BLOCK_COEFFICIENTS; column += WT_VEC_HALVES) {
        wt_vec v[BLOCK];
        load(v, p + column, 1U << layers, BLOCK_COEFFICIENTS);
        forward_across(v, layers, 1, BLOCK_COEFFICIENTS);
        store(p + column, v, 1U << layers, BLOCK_COEFFICIENTS);
    }
}

static void ntt(int16_t *p, unsigned logn) {
    if (logn == 9) {
        forward_columns(p, 2);
    } else {
        forward_columns(p, 3);
    }
    const size_t blocks = (size_t)1 << (logn - 7);
    for (size_t node = blocks; node < 2 * blocks; node++, p += BLOCK_COEFFICIENTS) {
        wt_vec v[BLOCK];
        load(v, p, BLOCK, WT_VEC_HALVES);
        forward_across(v, 3, node, WT_VEC_HALVES);
        WT_UNROLL
        for (unsigned depth = 0; depth < 4; depth++) {
            WT_UNROLL
            for (size_t i = 0; i < BLOCK; i += 2) {
                shuffle(&v[i], depth);
                forward_butterfly(&v[i], &v[i + 1], many_roots(4 * node + i / 2, depth, false),
                                  wt_falcon_layer_shrinks(8U >> depth));
            }
        }
        store(p, v, BLOCK, WT_VEC_HALVES);
    }
}

WT_INLINE void inverse_columns(int16_t *p, unsigned layers, int scale, int scaled_root) {
    const unsigned half = 1U << (layers - 1);
    for (size_t column = 0; column < BLOCK_COEFFICIENTS; column += WT_VEC_HALVES) {
        wt_vec v[BLOCK];
        load(v, p + column, 2 * half, BLOCK_COEFFICIENTS);
        inverse_across(v, layers, 1, layers - 1);
        WT_UNROLL
        for (unsigned i = 0; i < half; i++) {
            const wt_vec sum = _mm256_add_epi16(v[i], v[i + half]);
            v[i + half] = times(_mm256_sub_epi16(v[i + half], v[i]), constant(scaled_root));
            v[i] = times(sum, constant(scale));
        }
        store(p + column, v, 2 * half, BLOCK_COEFFICIENTS);
    }
}

static void inverse_ntt(int16_t *p, unsigned logn) {
    const size_t blocks = (size_t)1 << (logn - 7);
    int16_t *block = p;
    for (size_t node = 2 * blocks; node-- > blocks; block += BLOCK_COEFFICIENTS) {
        wt_vec v[BLOCK];
        load(v, block, BLOCK, WT_VEC_HALVES);
        WT_UNROLL
        for (unsigned step = 0; step < 4; step++) {
            WT_UNROLL
            for (size_t i = 0; i < BLOCK; i += 2) {
                inverse_butterfly(&v[i], &v[i + 1],
                                  many_roots(4 * node + 3 - i / 2, 3 - step, true));
                shuffle(&v[i], (step + 1) & 3);
            }
        }
        inverse_across(v, 3, node, 3);
        store(block, v, BLOCK, WT_VEC_HALVES);
    }
    if (logn == 9) {
        inverse_columns(p, 2, SCALE_512, SCALED_ROOT_512);
    } else {
        inverse_columns(p, 3, SCALE_1024, SCALED_ROOT_1024);
    }
}

static void multiply(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn) {
    const wt_vec q_inverse = wt_vec_factor16(Q_INVERSE);
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES) {
        const wt_vec value = wt_vec_load(b + i);
        const factor right = {value, _mm256_mullo_epi16(value, q_inverse)};
        wt_vec_store(product + i, times(wt_vec_load(a + i), right));
    }
}

/* ---- Decompress ---- */

/* Decompressing s2 without following it bit by bit.
 *
 * A coefficient has at least nine bits, so a byte holds at most one of the ones that end a
 * coefficient. Call a byte's "stop" the place of that bit, from 8 (highest) down to 1, or 0 if it
 * has none. A stop follows from its byte and from the stop before it alone.
 *
 * The bytes are cut into 32 rows, a lane for each. Every row starts from a guess, and is run again
 * from the end of the row before until no start changes. The first row is always right, so that
 * takes at most 32 runs; it takes about three, as a wrong guess soon falls into step. */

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

static bool decompress(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn) {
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

/* ---- The other kernels ---- */

/* a - step where that is not negative, for unsigned values. */
WT_INLINE wt_vec subtract_if_fits(wt_vec a, int step) {
    return _mm256_min_epu16(a, _mm256_sub_epi16(a, wt_vec_splat16(step)));
}

static size_t sample_point(void *output, size_t have, const uint8_t *block) {
    const wt_vec swap = (wt_vec)((WT_HALF_INDEX & 7) * 0x0202 + 1);
    uint16_t *end = (uint16_t *)output + have;
    WT_UNROLL
    for (size_t first = 0; first < POINT_CANDIDATES; first += WT_VEC_HALVES) {
        wt_vec values = _mm256_shuffle_epi8(wt_vec_load(block + 2 * first), swap);
        values = subtract_if_fits(subtract_if_fits(subtract_if_fits(values, 2 * Q), Q), Q);
        /* What is rejected has been reduced no further than to q. */
        const wt_vec good = _mm256_cmpgt_epi16(wt_vec_splat16(Q), values);
        const unsigned mask = (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(good, good));
        end =
            first + WT_VEC_HALVES <= POINT_CANDIDATES
                ? wt_append_halves(end, values, mask & 0xff, mask >> 24)
                : wt_append_halves(end, values, mask & ((1U << (POINT_CANDIDATES - first)) - 1), 0);
    }
    return (size_t)(end - (uint16_t *)output);
}

/* A field lies in up to three bytes. The high half is loaded two bytes early, so that nothing past
 * the key is read. */
static bool unpack_public(int16_t *h, const uint8_t *bytes, unsigned logn) {
    const wt_halves bit = (WT_HALF_INDEX & 7) * WT_FALCON_H_BITS + (WT_HALF_INDEX & 8) * 2;
    const wt_vec first_two = (wt_vec)((bit >> 3) * 0x0101 + 1);
    const wt_vec third = (wt_vec)(((bit >> 3) + 2) << 8 | 0x80);
    const wt_vec shifts = _mm256_set1_epi64x(0x0004001000400001);
    wt_vec largest = _mm256_setzero_si256();
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES, bytes += 28) {
        const wt_vec input = wt_load_both128(bytes, bytes + 12);
        const wt_vec aligned = _mm256_mullo_epi16(_mm256_shuffle_epi8(input, first_two), shifts) |
                               _mm256_mulhi_epu16(_mm256_shuffle_epi8(input, third), shifts);
        const wt_vec values = _mm256_srli_epi16(aligned, 16 - WT_FALCON_H_BITS);
        largest = _mm256_max_epi16(largest, values);
        wt_vec_store(h + i, values);
    }
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(largest, wt_vec_splat16(Q - 1))) == 0;
}

static uint32_t squared_norm(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn) {
    wt_vec sums = _mm256_setzero_si256();
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES) {
        const wt_vec difference =
            _mm256_sub_epi16(wt_vec_load(point + i), wt_vec_load(product + i));
        const wt_vec residue = subtract_if_fits(_mm256_abs_epi16(difference), Q);
        const wt_vec first =
            _mm256_min_epi16(residue, _mm256_sub_epi16(wt_vec_splat16(Q), residue));
        const wt_vec second = wt_vec_load(s2 + i);
        const wt_vec squares =
            _mm256_add_epi32(_mm256_madd_epi16(first, first), _mm256_madd_epi16(second, second));
        sums =
            _mm256_min_epi32(_mm256_add_epi32(sums, squares), wt_vec_splat32(WT_FALCON_NORM_CAP));
    }
    const uint32_t total = wt_sum_words(sums);
    return total < WT_FALCON_NORM_CAP ? total : WT_FALCON_NORM_CAP;
}

const wt_falcon_poly_kernels wt_falcon_poly_avx2 = {
    WATTLE_BACKEND_AVX2, ntt,           multiply,   inverse_ntt,
    sample_point,        unpack_public, decompress, squared_norm};
