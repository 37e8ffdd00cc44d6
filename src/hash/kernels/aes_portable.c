/* AES on four blocks at once, as eight planes of 64 bits. Row r, column c of block n is at bit
 * 16r + 4c + n of each plane, so that a row is 16 bits and the next row a rotation away. */
#include "base/bytes.h"
#include "hash/aes.h"

/* AES's S-box (FIPS 197, section 5.1.1), computed on 64 bytes at once. Plane b holds bit b of each.
 *
 * Inverting is cheaper in a tower. In AES's field w = {5c} has w^4 = w + 1, so it spans GF(16), and
 * y = {a2} has y^2 = y + w^3. Every byte is then low + high * y, with both parts in GF(16). */

/* The coefficients of 1, w, w^2 and w^3. */
typedef struct wt_gf16 {
    uint64_t c[4];
} wt_gf16;

WT_INLINE wt_gf16 wt_gf16_add(wt_gf16 a, wt_gf16 b) {
    return (wt_gf16){{a.c[0] ^ b.c[0], a.c[1] ^ b.c[1], a.c[2] ^ b.c[2], a.c[3] ^ b.c[3]}};
}

WT_INLINE wt_gf16 wt_gf16_times_w(wt_gf16 a) {
    return (wt_gf16){{a.c[3], a.c[0] ^ a.c[3], a.c[1], a.c[2]}};
}

WT_INLINE wt_gf16 wt_gf16_square(wt_gf16 a) {
    return (wt_gf16){{a.c[0] ^ a.c[2], a.c[2], a.c[1] ^ a.c[3], a.c[3]}};
}

WT_INLINE wt_gf16 wt_gf16_multiply(wt_gf16 a, wt_gf16 b) {
    wt_gf16 sum = {{0}};
    WT_UNROLL
    for (size_t i = 0; i < 4; i++, a = wt_gf16_times_w(a)) {
        const uint64_t take = b.c[i];
        sum = wt_gf16_add(sum,
                          (wt_gf16){{a.c[0] & take, a.c[1] & take, a.c[2] & take, a.c[3] & take}});
    }
    return sum;
}

/* a^14, which takes zero to zero. */
WT_INLINE wt_gf16 wt_gf16_invert(wt_gf16 a) {
    const wt_gf16 square = wt_gf16_square(a);
    const wt_gf16 cube = wt_gf16_multiply(a, square);
    return wt_gf16_multiply(wt_gf16_square(wt_gf16_square(cube)), square);
}

/* The linear map that takes bit i to the constant byte images[i]. */
WT_INLINE void wt_aes_map(uint64_t to[8], const uint64_t from[8], const uint8_t images[8]) {
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        to[bit] = 0;
        WT_UNROLL
        for (size_t i = 0; i < 8; i++) {
            to[bit] ^= (images[i] >> bit & 1) != 0 ? from[i] : 0;
        }
    }
}

/* The linear part of equation 5.3. */
#define WT_AES_SMEAR(b) ((b) ^ (b) << 1 ^ (b) << 2 ^ (b) << 3 ^ (b) << 4)
#define WT_AES_AFFINE(b) ((WT_AES_SMEAR(b) ^ WT_AES_SMEAR(b) >> 8) & 0xff)

WT_INLINE void wt_aes_substitute(uint64_t planes[8]) {
    /* The tower's basis is 1, w, w^2, w^3, then those times y. The first map is its inverse. */
    static const uint8_t into_tower[8] = {0x01, 0x20, 0x46, 0x4c, 0x3c, 0xd5, 0x34, 0xe5};
    static const uint8_t out_of_tower[8] = {
        WT_AES_AFFINE(0x01), WT_AES_AFFINE(0x5c), WT_AES_AFFINE(0xe0), WT_AES_AFFINE(0x50),
        WT_AES_AFFINE(0xa2), WT_AES_AFFINE(0x02), WT_AES_AFFINE(0xb8), WT_AES_AFFINE(0xdb)};
    uint64_t tower[8];
    wt_aes_map(tower, planes, into_tower);
    const wt_gf16 low = {{tower[0], tower[1], tower[2], tower[3]}};
    const wt_gf16 high = {{tower[4], tower[5], tower[6], tower[7]}};

    /* The inverse is the conjugate, (low + high) + high * y, over the norm. */
    const wt_gf16 both = wt_gf16_add(low, high);
    const wt_gf16 carried = wt_gf16_times_w(wt_gf16_times_w(wt_gf16_times_w(wt_gf16_square(high))));
    const wt_gf16 scale = wt_gf16_invert(wt_gf16_add(wt_gf16_multiply(low, both), carried));
    const wt_gf16 inverse[2] = {wt_gf16_multiply(scale, both), wt_gf16_multiply(scale, high)};
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        tower[i] = inverse[i >> 2].c[i & 3];
    }
    wt_aes_map(planes, tower, out_of_tower);
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        planes[bit] ^= 0 - (uint64_t)(0x63 >> bit & 1);
    }
}

/* Exchanges the number of the word with the number of the bit within its byte. Its own inverse. */
static void transpose(uint64_t words[8]) {
    static const uint64_t lower[3] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
    WT_UNROLL
    for (unsigned level = 0; level < 3; level++) {
        const unsigned apart = 1U << level;
        WT_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            if ((i & apart) == 0) {
                const uint64_t change = (words[i] >> apart ^ words[i + apart]) & lower[level];
                words[i] ^= change << apart;
                words[i + apart] ^= change;
            }
        }
    }
}

/* Where in four consecutive blocks the byte for a bit of the planes is. */
WT_INLINE size_t byte_of(size_t position) {
    return WT_AES_BLOCK * (position & 3) + (position & 12) + (position >> 4);
}

static void slice(uint64_t planes[8], const uint8_t bytes[WT_AES_GROUP]) {
    for (size_t word = 0; word < 8; word++) {
        uint64_t gathered = 0;
        WT_UNROLL
        for (size_t at = 0; at < 64; at += 8) {
            gathered |= (uint64_t)bytes[byte_of(word) + byte_of(at)] << at;
        }
        planes[word] = gathered;
    }
    transpose(planes);
}

static void unslice(uint8_t bytes[WT_AES_GROUP], uint64_t planes[8]) {
    transpose(planes);
    for (size_t word = 0; word < 8; word++) {
        WT_UNROLL
        for (size_t at = 0; at < 64; at += 8) {
            bytes[byte_of(word) + byte_of(at)] = (uint8_t)(planes[word] >> at);
        }
    }
}

static void substitute(uint64_t planes[8]) {
    wt_aes_substitute(planes);
}

/* Rows 2 and 3 turn by two columns, then rows 1 and 3 by one. */
WT_INLINE uint64_t shift_rows(uint64_t plane) {
    const uint64_t change = (plane ^ plane >> 8) & 0x00ff00ff00000000;
    plane ^= change ^ change << 8;
    return (plane & 0x0000ffff0000ffff) | (plane >> 4 & 0x0fff00000fff0000) |
           (plane << 12 & 0xf0000000f0000000);
}

WT_INLINE uint64_t rows_below(uint64_t plane, unsigned rows) {
    return plane >> 16 * rows | plane << (64 - 16 * rows);
}

/* Equation 5.8 as 2 * (s0 + s1) + s1 + (s2 + s3). Doubling moves each plane up, and feeds the top
 * one back at the bits of {1b}. */
WT_INLINE void mix_columns(uint64_t planes[8]) {
    const uint64_t top = planes[7] ^ rows_below(planes[7], 1);
    uint64_t doubled = 0;
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        const uint64_t next = rows_below(planes[bit], 1);
        const uint64_t pair = planes[bit] ^ next;
        planes[bit] = doubled ^ ((0x1b >> bit & 1) != 0 ? top : 0) ^ next ^ rows_below(pair, 2);
        doubled = pair;
    }
}

WT_INLINE void add_round_key(uint64_t planes[8], const uint64_t round_key[8]) {
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        planes[bit] ^= round_key[bit];
    }
}

/* Algorithm 1. */
static void encrypt(uint64_t planes[8], const wt_aes_key *key) {
    add_round_key(planes, key->planes[0]);
    for (size_t round = 1; round <= WT_AES_ROUNDS; round++) {
        substitute(planes);
        WT_UNROLL
        for (size_t bit = 0; bit < 8; bit++) {
            planes[bit] = shift_rows(planes[bit]);
        }
        if (round < WT_AES_ROUNDS) {
            mix_columns(planes);
        }
        add_round_key(planes, key->planes[round]);
    }
}

/* A whole round key at a time, in planes: each word is the xor of the words up to it in the round
 * key before the last, and of the last round key's last column through the S-box. */
static void expand(wt_aes_key *expanded, const uint8_t *key) {
    for (size_t round = 0; round < 2; round++) {
        uint8_t copies[WT_AES_GROUP];
        for (size_t at = 0; at < sizeof copies; at += WT_AES_BLOCK) {
            wt_copy(copies + at, key + round * WT_AES_BLOCK, WT_AES_BLOCK);
        }
        slice(expanded->planes[round], copies);
    }
    for (size_t round = 2; round <= WT_AES_ROUNDS; round++) {
        uint64_t *planes = expanded->planes[round];
        wt_copy(planes, expanded->planes[round - 1], sizeof expanded->planes[0]);
        substitute(planes);
        WT_UNROLL_TWICE
        for (size_t bit = 0; bit < 8; bit++) {
            uint64_t words = planes[bit] >> 12 & 0x000f000f000f000f;
            if ((round & 1) == 0) {
                words = rows_below(words, 1) ^ (bit + 1 == round >> 1 ? 0xf : 0);
            }
            words ^= expanded->planes[round - 2][bit];
            words ^= words << 4 & 0xfff0fff0fff0fff0;
            planes[bit] = words ^ (words << 8 & 0xff00ff00ff00ff00);
        }
    }
}

static void stream(uint8_t *output, size_t groups, const wt_aes_key *expanded, uint32_t nonce,
                   uint32_t first) {
    uint8_t counters[WT_AES_GROUP] = {0};
    for (size_t group = 0; group < groups; group++) {
        for (size_t at = 0; at < sizeof counters; at += WT_AES_BLOCK) {
            wt_store_le(counters + at, nonce, 4);
            wt_store_be32(counters + at + 12, first++);
        }
        uint64_t planes[8];
        slice(planes, counters);
        encrypt(planes, expanded);
        unslice(output + group * WT_AES_GROUP, planes);
    }
}

const wt_aes_kernels wt_aes_portable = {expand, stream};
