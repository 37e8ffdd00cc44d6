/* The product modulo 2 and x^n + 1, over the includer's bit_chunk: its widest integer or vector.
 *
 * A table holds a's sixteen multiples by the polynomials of four bits, each twice in a row, so that
 * rotating one by whole bytes is reading it from another place. */
#ifndef WT_SCHEMES_HAWK_KERNELS_BIT_PRODUCT_H
#define WT_SCHEMES_HAWK_KERNELS_BIT_PRODUCT_H

#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/hawk/kernels/poly.h"

enum { CHUNK = sizeof(bit_chunk), MAX_BIT_BYTES = WT_HAWK_MAX_N / 8 };

WT_INLINE bit_chunk load_chunk(const uint8_t *bytes) {
    bit_chunk chunk;
    wt_copy(&chunk, bytes, CHUNK);
    return chunk;
}

WT_INLINE void add_bits(uint8_t *sum, const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t at = 0; at < size; at += CHUNK) {
        const bit_chunk chunk = load_chunk(a + at) ^ load_chunk(b + at);
        wt_copy(sum + at, &chunk, CHUNK);
    }
}

/* a * x^bits, for 1 to 63 bits. */
WT_INLINE void rotate_bits(uint8_t *rotated, const uint8_t *a, unsigned bits, size_t size) {
    uint64_t before = wt_load_le(a + size - 8, 8);
    for (size_t at = 0; at < size; at += 8) {
        const uint64_t word = wt_load_le(a + at, 8);
        wt_store_le(rotated + at, word << bits | before >> (64 - bits), 8);
        before = word;
    }
}

WT_INLINE void add_bit_product_of_size(uint8_t *sum, const uint8_t *a, const uint8_t *b,
                                       size_t size) {
    WT_ALIGNED uint8_t table[16 * 2 * MAX_BIT_BYTES];
    const size_t row = 2 * size;
    wt_fill(table, 0, row);
    for (unsigned bit = 0; bit < 4; bit++) {
        uint8_t *power = table + (row << bit);
        if (bit == 0) {
            wt_copy(power, a, size);
        } else {
            rotate_bits(power, a, bit, size);
        }
        wt_copy(power + size, power, size);
    }
    for (size_t i = 3; i < 16; i++) {
        const size_t lowest = i & -i;
        add_bits(table + i * row, table + lowest * row, table + (i - lowest) * row, row);
    }
    bit_chunk low[MAX_BIT_BYTES / CHUNK] = {0};
    bit_chunk high[MAX_BIT_BYTES / CHUNK] = {0};
    for (size_t i = 0; i < size; i++) {
        const uint8_t *rotated = table + size - i;
        WT_UNROLL
        for (size_t j = 0; j < size / CHUNK; j++) {
            low[j] ^= load_chunk(rotated + (b[i] & 15) * row + j * CHUNK);
            high[j] ^= load_chunk(rotated + (b[i] >> 4) * row + j * CHUNK);
        }
    }
    wt_copy(table, high, size);
    rotate_bits(table + size, table, 4, size);
    wt_copy(table, low, size);
    add_bits(table, table, table + size, size);
    add_bits(sum, sum, table, size);
    wt_wipe(table, 16 * row);
}

static void add_bit_product(uint8_t *sum, const uint8_t *a, const uint8_t *b, unsigned logn) {
    if (logn == 9) {
        add_bit_product_of_size(sum, a, b, 512 / 8);
    } else {
        add_bit_product_of_size(sum, a, b, 1024 / 8);
    }
}

#endif
