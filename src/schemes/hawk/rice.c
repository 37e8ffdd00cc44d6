#include "schemes/hawk/rice.h"

#include "base/bytes.h"

WT_INLINE uint32_t folded(int32_t value) {
    return (uint32_t)value ^ -((uint32_t)value >> 31);
}

/* Zero if a value is out of range. */
static size_t encoded_bits(const int32_t *values, size_t count, wt_hawk_code code) {
    uint32_t any = 0;
    uint32_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        any |= folded(values[i]);
        zeros += folded(values[i]) >> code.low_bits;
    }
    return any >> code.bits != 0 ? 0 : count * (code.low_bits + 2) + zeros;
}

typedef struct word_writer {
    uint8_t *next;
    uint64_t pending;
    unsigned count;
} word_writer;

/* At most 32 bits. */
WT_INLINE void write_bits(word_writer *writer, uint32_t field, unsigned bits) {
    writer->pending |= (uint64_t)field << writer->count;
    writer->count += bits;
    if (writer->count >= 32) {
        wt_store_le(writer->next, writer->pending, 4);
        writer->next += 4;
        writer->pending >>= 32;
        writer->count -= 32;
    }
}

size_t wt_hawk_encode_var(uint8_t *bytes, size_t size, const int32_t *values, size_t count,
                          wt_hawk_code code) {
    const size_t bits = encoded_bits(values, count, code);
    if (bits == 0 || bits > 8 * size) {
        return 0;
    }
    for (size_t i = 0; i < count; i += 8) {
        uint32_t signs = 0;
        WT_UNROLL
        for (unsigned k = 0; k < 8; k++) {
            signs |= (uint32_t)values[i + k] >> 31 << k;
        }
        bytes[i / 8] = (uint8_t)signs;
    }
    const unsigned low = code.low_bits;
    const uint32_t mask = (1U << low) - 1;
    word_writer writer = {.next = bytes + count / 8};
    for (size_t i = 0; i < count; i += 2) {
        write_bits(&writer, (folded(values[i]) & mask) | (folded(values[i + 1]) & mask) << low,
                   2 * low);
    }
    for (size_t i = 0; i < count; i += 2) {
        const unsigned first = folded(values[i]) >> low;
        const unsigned second = first + 1 + (folded(values[i + 1]) >> low);
        write_bits(&writer, 1U << first | 1U << second, second + 1);
    }
    wt_fill(writer.next, 0, (size_t)(bytes + size - writer.next));
    for (; writer.pending != 0; writer.pending >>= 8) {
        *writer.next++ = (uint8_t)writer.pending;
    }
    return bits;
}

/* Gives each value the number of zeros before the next one, and returns the bits used. */
static size_t decode_unary(int32_t *values, size_t count, const uint8_t *bytes, size_t size) {
    size_t found = 0;
    size_t used = 0;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = (uint32_t)(size - at >= 4 ? wt_load_le(bytes + at, 4)
                                                  : wt_load_le(bytes + at, size - at));
        for (; word != 0; word &= word - 1) {
            const size_t one = 8 * at + (size_t)__builtin_ctz(word);
            values[found++] = (int32_t)(one - used);
            used = one + 1;
            if (found == count) {
                return used;
            }
        }
    }
    return 0;
}

size_t wt_hawk_decode_var(int32_t *values, size_t count, const uint8_t *bytes, size_t size,
                          wt_hawk_code code) {
    const unsigned low = code.low_bits;
    const size_t fixed = count / 8 * (low + 1);
    const size_t unary =
        size > fixed ? decode_unary(values, count, bytes + fixed, size - fixed) : 0;
    if (unary == 0) {
        return 0;
    }
    const uint32_t mask = (1U << low) - 1;
    uint32_t any = 0;
    for (size_t i = 0; i < count; i += 2) {
        /* This may reach into the unary part, which has at least four bytes. */
        const size_t first = count + i * low;
        const uint32_t pair = (uint32_t)wt_load_le(bytes + first / 8, 4) >> (first & 7);
        const uint32_t signs = (uint32_t)bytes[i / 8] >> (i & 7);
        const uint32_t a = (uint32_t)values[i] << low | (pair & mask);
        const uint32_t b = (uint32_t)values[i + 1] << low | (pair >> low & mask);
        any |= a | b;
        values[i] = (int32_t)(a ^ -(signs & 1));
        values[i + 1] = (int32_t)(b ^ -(signs >> 1 & 1));
    }
    return any >> code.bits != 0 ? 0 : 8 * fixed + unary;
}

bool wt_hawk_is_padding_var(const uint8_t *bytes, size_t size, size_t first) {
    unsigned any = first < 8 * size ? (unsigned)bytes[first / 8] >> (first & 7) : 0;
    for (size_t i = first / 8 + 1; i < size; i++) {
        any |= bytes[i];
    }
    return any == 0;
}
