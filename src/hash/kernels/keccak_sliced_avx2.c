#include "hash/kernels/keccak_sliced.h"

#include "base/secret.h"

/* Towards the higher bits, by a constant number of bytes. */
#define TURN(bits, bytes)                                                                          \
    ((bytes) % 16 == 0 ? (bits)                                                                    \
                       : (wt_slice_bits)_mm256_alignr_epi8((__m256i)(bits), (__m256i)(bits),       \
                                                           (16 - (bytes) % 16) % 16))

/* The round needs all sixteen registers. Left alone, compilers put off the parities and spill. */
#if defined(__OPTIMIZE__) && !defined(WT_TAINT_MSAN)
#define SETTLE(bits) __asm__ volatile("" : "+x"(bits) : : "memory")
#else
#define SETTLE(bits) (void)(bits)
#endif

/* Iota only touches bits 0, 1, 3, 7, 15, 31 and 63, and so never slice 2. */
#define BYTE_IF(constant, bit) ((uint64_t)(constant) >> (bit)&1 ? UINT64_C(0xff) : 0)
#define SLICED_CONSTANT(c)                                                                         \
    {{BYTE_IF(c, 0)},                                                                              \
     {BYTE_IF(c, 1)},                                                                              \
     {BYTE_IF(c, 3) | BYTE_IF(c, 7) << 8 | BYTE_IF(c, 15) << 24 | BYTE_IF(c, 31) << 56,            \
      BYTE_IF(c, 63) << 56}},
typedef uint64_t round_constant[3][2];
static const _Alignas(16) round_constant constants[24] = {WT_KECCAK_CONSTANTS(SLICED_CONSTANT)};

/* One slice of a round. */
typedef struct pass {
    wt_sliced_side *to;
    const wt_sliced_side *from;
    const round_constant *constant;
    wt_slice_bits parity[5];
} pass;

WT_INLINE size_t plus(size_t x, size_t step) {
    return x + step < 5 ? x + step : x + step - 5;
}

/* Slice k of word `at` after theta, and after rho. */
#define THETA(k, at) (work.from->words[at].slices[k] ^ work.from->effects[(at) % 5].slices[k])
#define RHO(k, at, bits) TURN(THETA(((k) + 64 - (bits)) % 4, at), ((bits) + 3 - (k)) / 4)

/* Chi and iota for slice k of row y, which also joins the parities of the next round. */
WT_ALWAYS_INLINE void chi(pass *work, size_t k, size_t y, const wt_slice_bits row[5]) {
    WT_ALWAYS_UNROLL
    for (size_t x = 0; x < 5; x++) {
        wt_slice_bits bits = row[x] ^ (wt_slice_bits)_mm256_andnot_si256((__m256i)row[plus(x, 1)],
                                                                         (__m256i)row[plus(x, 2)]);
        if (x == 0 && y == 0 && k != 2) {
            bits ^= (wt_slice_bits)_mm256_broadcastsi128_si256(
                _mm_load_si128((const void *)(*work->constant)[k == 3 ? 2 : k]));
        }
        work->to->words[x + 5 * y].slices[k] = bits;
        work->parity[x] = y == 0 ? bits : work->parity[x] ^ bits;
        SETTLE(work->parity[x]);
    }
}

/* Pi chooses the five words of each new row. */
#define ROW(k, y, a, ra, b, rb, c, rc, d, rd, e, re)                                               \
    chi(&work, k, y,                                                                               \
        (const wt_slice_bits[5]){RHO(k, a, ra), RHO(k, b, rb), RHO(k, c, rc), RHO(k, d, rd),       \
                                 RHO(k, e, re)})
#define FIRST_ROW(k) ROW(k, 0, 0, 0, 6, 44, 12, 43, 18, 21, 24, 14)
#define SLICE(k)                                                                                   \
    FIRST_ROW(k);                                                                                  \
    ROW(k, 1, 3, 28, 9, 20, 10, 3, 16, 45, 22, 61);                                                \
    ROW(k, 2, 1, 1, 7, 6, 13, 25, 19, 8, 20, 18);                                                  \
    ROW(k, 3, 4, 27, 5, 36, 11, 10, 17, 15, 23, 56);                                               \
    ROW(k, 4, 2, 62, 8, 55, 14, 39, 15, 41, 21, 2);                                                \
    leave_effects(work.to, k, work.parity, before)

/* Slice k of theta's effects takes the parities of slice k and of the slice `before` it. Slice 0
 * has to wait for slice 3, and leaves its parities where its effects will be. */
WT_INLINE void leave_effects(wt_sliced_side *side, size_t k, const wt_slice_bits parity[5],
                             wt_slice_bits before[5]) {
    WT_UNROLL
    for (size_t x = 0; x < 5; x++) {
        const wt_slice_bits left = parity[plus(x, 4)];
        side->effects[x].slices[k] = k == 0 ? left : left ^ before[plus(x, 1)];
        if (k == WT_SLICES - 1) {
            side->effects[x].slices[0] ^= TURN(parity[plus(x, 1)], 1);
        }
    }
    WT_UNROLL
    for (size_t x = 0; x < 5; x++) {
        before[x] = parity[x];
    }
}

WT_INLINE void first_effects(wt_sliced_side *side) {
    wt_slice_bits before[5];
    WT_UNROLL
    for (size_t k = 0; k < WT_SLICES; k++) {
        wt_slice_bits parity[5];
        WT_UNROLL
        for (size_t x = 0; x < 5; x++) {
            const wt_sliced_word *column = side->words + x;
            parity[x] = column[0].slices[k] ^ column[5].slices[k] ^ column[10].slices[k] ^
                        column[15].slices[k] ^ column[20].slices[k];
            SETTLE(parity[x]);
        }
        leave_effects(side, k, parity, before);
    }
}

WT_NOINLINE void wt_sliced_permute(wt_sliced_side *state, wt_sliced_side *other, bool first_row) {
    wt_sliced_side *from = state;
    wt_sliced_side *to = other;
    pass work;
    first_effects(from);
    for (work.constant = constants; work.constant < constants + 24 - first_row; work.constant++) {
        wt_slice_bits before[5];
        work.from = from;
        work.to = to;
        SLICE(0);
        SLICE(1);
        SLICE(2);
        SLICE(3);
        to = from;
        from = work.to;
    }
    if (first_row) {
        work.from = from;
        work.to = to;
        FIRST_ROW(0);
        FIRST_ROW(1);
        FIRST_ROW(2);
        FIRST_ROW(3);
    }
}

/* Transposes the square of bits that each byte of the eight rows makes. */
WT_INLINE void transpose_bits(wt_slice_bits rows[8]) {
    WT_UNROLL
    for (unsigned level = 0; level < 3; level++) {
        const unsigned distance = 1U << level;
        const uint64_t mask = 0x0101010101010101U * (level == 0 ? 0x55 : level == 1 ? 0x33 : 0x0f);
        WT_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            if ((i & distance) == 0) {
                const wt_slice_bits moving = (rows[i] >> distance ^ rows[i + distance]) & mask;
                rows[i + distance] ^= moving;
                rows[i] ^= moving << distance;
            }
        }
    }
}

/* A row is two words of this state and then of the state two after it, which is how vectors of
 * whole words unpack. */
WT_INLINE size_t state_of(size_t row) {
    return row / 2 * 4 + row % 2;
}

WT_INLINE void slice_rows(wt_sliced_word pair[2], wt_slice_bits rows[8]) {
    transpose_bits(rows);
    WT_UNROLL
    for (size_t k = 0; k < WT_SLICES; k++) {
        const __m256i low = (__m256i)rows[k];
        const __m256i high = (__m256i)rows[k + WT_SLICES];
        pair[0].slices[k] = (wt_slice_bits)_mm256_unpacklo_epi8(low, high);
        pair[1].slices[k] = (wt_slice_bits)_mm256_unpackhi_epi8(low, high);
    }
}

void wt_sliced_gather(wt_sliced_word *words, wt_slice_bits quarters[4][25], size_t count) {
    for (size_t at = 0; at < count; at += 2) {
        wt_slice_bits rows[8];
        WT_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const __m256i first = (__m256i)quarters[i][at];
            const __m256i second = (__m256i)quarters[i][at + 1];
            rows[2 * i] = (wt_slice_bits)_mm256_unpacklo_epi64(first, second);
            rows[2 * i + 1] = (wt_slice_bits)_mm256_unpackhi_epi64(first, second);
        }
        slice_rows(words + at, rows);
    }
}

/* In both, the last two words overlap those before them rather than go past the end. */

WT_NOINLINE void wt_sliced_load(wt_sliced_word *words, const void *const *sources, size_t offset,
                                size_t len) {
    for (size_t next = 0; next < len; next += 16) {
        const size_t at = wt_min(next, len - 16);
        wt_slice_bits rows[8];
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            rows[i] = (wt_slice_bits)_mm256_loadu2_m128i(
                (const void *)((const uint8_t *)sources[state_of(i) + 2] + offset + at),
                (const void *)((const uint8_t *)sources[state_of(i)] + offset + at));
        }
        slice_rows(words + at / 8, rows);
    }
}

WT_NOINLINE void wt_sliced_store(uint8_t *const *targets, size_t offset,
                                 const wt_sliced_word *words, size_t len) {
    const __m256i even_then_odd = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
    for (size_t next = 0; next < len; next += 16) {
        const size_t at = wt_min(next, len - 16);
        const wt_sliced_word *pair = words + at / 8;
        wt_slice_bits rows[8];
        WT_UNROLL
        for (size_t k = 0; k < WT_SLICES; k++) {
            const __m256i first = _mm256_shuffle_epi8((__m256i)pair[0].slices[k], even_then_odd);
            const __m256i second = _mm256_shuffle_epi8((__m256i)pair[1].slices[k], even_then_odd);
            rows[k] = (wt_slice_bits)_mm256_unpacklo_epi64(first, second);
            rows[k + WT_SLICES] = (wt_slice_bits)_mm256_unpackhi_epi64(first, second);
        }
        transpose_bits(rows);
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            _mm256_storeu2_m128i((void *)(targets[state_of(i) + 2] + offset + at),
                                 (void *)(targets[state_of(i)] + offset + at), (__m256i)rows[i]);
        }
    }
}

_Static_assert(sizeof(wt_sliced_side) <= WT_KECCAK_MAX_SQUEEZED * sizeof(wt_keccak_place), "room");

void wt_sliced_squeeze(const wt_squeezing *work) {
    /* A spare lane repeats the first state, and writes the same result to it. */
    uint8_t *lanes[WT_SLICED_LANES];
    for (unsigned i = 0; i < WT_SLICED_LANES; i++) {
        lanes[i] = work->states[i < work->count ? i : 0];
    }
    const size_t rate = work->rate;
    WT_ALIGNED wt_sliced_side state;
    wt_sliced_load(state.words, (const void *const *)lanes, 0, WT_KECCAK_BYTES);
    do {
        wt_sliced_permute(&state, (void *)work->places, false);
        wt_sliced_store(lanes, 0, state.words, rate);
    } while (work->read(work->reader));
    wt_sliced_store(lanes, rate, state.words + rate / 8, WT_KECCAK_BYTES - rate);
    /* This frame is as deep as the caller's own wiping reaches. */
    wt_wipe_stack();
    wt_wipe(&state, sizeof state);
}
