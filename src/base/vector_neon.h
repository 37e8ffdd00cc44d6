/* AArch64's vector: what base/vector_ntt.h asks of base/vector.h, and little-endian bit fields.
 * A "word" is 32 bits. */
#ifndef WT_BASE_VECTOR_NEON_H
#define WT_BASE_VECTOR_NEON_H

#include "base/compiler.h"

#include <arm_neon.h>

#define WT_VEC_BYTES 16
#define WT_VEC_REGISTERS 32
typedef int32x4_t wt_vec;

enum { WT_VEC_WORDS = 4 };

WT_INLINE wt_vec wt_vec_load(const void *memory) {
    return (wt_vec)vld1q_u8(memory);
}

WT_INLINE void wt_vec_store(void *memory, wt_vec value) {
    vst1q_u8(memory, (uint8x16_t)value);
}

WT_INLINE wt_vec wt_vec_splat32(int32_t value) {
    return vdupq_n_s32(value);
}

/* Swaps the odd runs of `run` words in `a` with the even ones in `b`. Its own inverse. */
WT_INLINE void wt_vec_exchange(wt_vec *a, wt_vec *b, unsigned run) {
    const wt_vec x = *a;
    const wt_vec y = *b;
    *a = run == 1 ? vtrn1q_s32(x, y) : (wt_vec)vtrn1q_s64((int64x2_t)x, (int64x2_t)y);
    *b = run == 1 ? vtrn2q_s32(x, y) : (wt_vec)vtrn2q_s64((int64x2_t)x, (int64x2_t)y);
}

/* Takes words from `a` and `b` in turn, filling `a` and then `b`. */
WT_INLINE void wt_vec_zip(wt_vec *a, wt_vec *b) {
    const wt_vec x = *a;
    *a = vzip1q_s32(x, *b);
    *b = vzip2q_s32(x, *b);
}

WT_INLINE void wt_vec_unzip(wt_vec *a, wt_vec *b) {
    const wt_vec x = *a;
    *a = vuzp1q_s32(x, *b);
    *b = vuzp2q_s32(x, *b);
}

/* A constant to multiply by. It is hidden from gcc, which would otherwise trade one
 * multiplication for a longer run of shifts and additions. */
WT_INLINE wt_vec wt_vec_factor32(int32_t value) {
    wt_vec factor = vdupq_n_s32(value);
    __asm__("" : "+w"(factor));
    return factor;
}

WT_INLINE int16x8_t wt_vec_factor16(int value) {
    return (int16x8_t)wt_vec_factor32((int32_t)((uint16_t)value * 0x10001U));
}

/* Four fields from bit `first`, which is 0 or 4. */
WT_INLINE wt_vec wt_vec_unpack4(uint8x16_t source, unsigned first, unsigned bits) {
    const uint32x4_t start = (uint32x4_t){0, 1, 2, 3} * bits + first;
    const uint8x16_t control = (uint8x16_t)((start >> 3) * 0x01010101 + 0x03020100);
    const uint32x4_t fields =
        vshlq_u32((uint32x4_t)vqtbl1q_u8(source, control), -(int32x4_t)(start & 7));
    return (wt_vec)(fields & ((1U << bits) - 1));
}

/* Fields 8 * group to 8 * group + 7 of an array of 256, each of at most 24 bits. `bits` must be a
 * constant. No byte outside the array is read. */
WT_INLINE void wt_vec_unpack8(wt_vec fields[2], const uint8_t *array, size_t group, unsigned bits) {
    const size_t last = (size_t)32 * bits - 16;
    WT_UNROLL
    for (unsigned half = 0; half < 2; half++) {
        const size_t at = group * bits + half * bits / 2;
        uint8x16_t source = vld1q_u8(array + wt_min(at, last));
        if (at > last) {
            const uint8x16_t index = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            source = vqtbl1q_u8(source, index + (uint8_t)(at - last));
        }
        fields[half] = wt_vec_unpack4(source, half * bits % 2 * 4, bits);
    }
}

__extension__ typedef unsigned __int128 wt_bits128;

WT_INLINE wt_bits128 wt_vec_join4(wt_vec fields, unsigned bits) {
    const uint64x2_t both = (uint64x2_t)fields;
    const uint64x2_t pairs = (both & 0xffffffff) | (both >> 32) << bits;
    return bits <= 16 ? pairs[0] | pairs[1] << 2 * bits
                      : pairs[0] | (wt_bits128)pairs[1] << 2 * bits;
}

/* The reverse of wt_vec_unpack8, for fields below 2^bits. Past 16, `bits` is even. */
WT_INLINE void wt_vec_pack8(uint8_t *array, size_t group, const wt_vec fields[2], unsigned bits) {
    const wt_bits128 low = wt_vec_join4(fields[0], bits);
    const wt_bits128 high = wt_vec_join4(fields[1], bits);
    const wt_bits128 all = low | high << 4 * bits;
    wt_copy(array + group * bits, &all, wt_min(bits, sizeof all));
    if (bits > sizeof all) {
        const uint64_t rest = (uint64_t)(high >> (128 - 4 * bits) % 128);
        wt_copy(array + group * bits + sizeof all, &rest, bits % sizeof all);
    }
}

#endif
