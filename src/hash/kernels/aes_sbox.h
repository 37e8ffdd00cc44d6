/* AES's S-box (FIPS 197, section 5.1.1), computed on 64 bytes at once. Plane b holds bit b of each.
 *
 * Inverting is cheaper in a tower. In AES's field w = {5c} has w^4 = w + 1, so it spans GF(16), and
 * y = {a2} has y^2 = y + w^3. Every byte is then low + high * y, with both parts in GF(16). */
#ifndef WT_HASH_KERNELS_AES_SBOX_H
#define WT_HASH_KERNELS_AES_SBOX_H

#include "base/compiler.h"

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

#endif
