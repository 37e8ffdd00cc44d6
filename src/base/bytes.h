/* Integers in a stated byte order, at any alignment, and bit fields. */
#ifndef WT_BASE_BYTES_H
#define WT_BASE_BYTES_H

#include "base/compiler.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define WT_LITTLE_ENDIAN 1
#else
#define WT_LITTLE_ENDIAN 0
#endif

/* `len` is at most 8, and a constant wherever speed matters. */
WT_INLINE uint64_t wt_load_le(const uint8_t *bytes, size_t len) {
    uint64_t value = 0;
    if (WT_LITTLE_ENDIAN && (len & (len - 1)) == 0) {
        /* Without optimisation, gcc would warn of longer lengths in branches that never run. */
        wt_copy(&value, bytes, wt_min(len, sizeof value));
        return value;
    }
    WT_UNROLL
    for (size_t i = 0; i < len; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

WT_INLINE void wt_store_le(uint8_t *bytes, uint64_t value, size_t len) {
    if (WT_LITTLE_ENDIAN) {
        wt_copy(bytes, &value, len);
        return;
    }
    for (size_t i = 0; i < len; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

WT_INLINE uint32_t wt_load_be32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

WT_INLINE uint64_t wt_load_be64(const uint8_t *bytes) {
    return (uint64_t)wt_load_be32(bytes) << 32 | wt_load_be32(bytes + 4);
}

WT_INLINE void wt_store_be32(uint8_t *bytes, uint32_t value) {
    bytes[0] = (uint8_t)(value >> 24);
    bytes[1] = (uint8_t)(value >> 16);
    bytes[2] = (uint8_t)(value >> 8);
    bytes[3] = (uint8_t)value;
}

WT_INLINE void wt_store_be64(uint8_t *bytes, uint64_t value) {
    wt_store_be32(bytes, (uint32_t)(value >> 32));
    wt_store_be32(bytes + 4, (uint32_t)value);
}

/* Little-endian bit fields of at most 24 bits, one at a time. Neither the reader nor the writer
 * touches a byte before it has to, so a whole number of bytes is read or written exactly. */

typedef struct wt_bit_reader {
    const uint8_t *next;
    uint32_t pending;
    unsigned count;
} wt_bit_reader;

WT_INLINE uint32_t wt_read_bits(wt_bit_reader *reader, unsigned bits) {
    for (; reader->count < bits; reader->count += 8) {
        reader->pending |= (uint32_t)*reader->next++ << reader->count;
    }
    const uint32_t field = reader->pending & ((1U << bits) - 1);
    reader->pending >>= bits;
    reader->count -= bits;
    return field;
}

typedef struct wt_bit_writer {
    uint8_t *next;
    uint32_t pending;
    unsigned count;
} wt_bit_writer;

/* The field must be below 2^bits. */
WT_INLINE void wt_write_bits(wt_bit_writer *writer, uint32_t field, unsigned bits) {
    writer->pending |= field << writer->count;
    for (writer->count += bits; writer->count >= 8; writer->count -= 8) {
        *writer->next++ = (uint8_t)writer->pending;
        writer->pending >>= 8;
    }
}

#endif
