/* Little-endian bit fields of at most 24 bits, one at a time. Neither the reader nor the writer
 * touches a byte before it has to, so a whole number of bytes is read or written exactly. */
#ifndef WT_BASE_BITS_H
#define WT_BASE_BITS_H

#include "base/compiler.h"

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
