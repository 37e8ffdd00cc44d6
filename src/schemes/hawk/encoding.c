/* The Golomb-Rice code, and public keys in it. */
#include "schemes/hawk/hawk.h"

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
    const uint8_t *end;
    uint64_t pending;
    unsigned count; /* below 8 */
} word_writer;

/* At most 56 bits. Storing every time is cheaper than guessing when a word is full. */
WT_INLINE void write_bits(word_writer *writer, uint64_t field, unsigned bits) {
    writer->pending |= field << writer->count;
    writer->count += bits;
    if (writer->end - writer->next >= 8) {
        wt_store_le(writer->next, writer->pending, 8);
    } else {
        for (ptrdiff_t i = 0; i < writer->end - writer->next; i++) {
            writer->next[i] = (uint8_t)(writer->pending >> 8 * i);
        }
    }
    writer->next += writer->count >> 3;
    writer->pending >>= writer->count & ~7U;
    writer->count &= 7;
}

enum { CHUNK = 32 };

/* A plain loop over a chunk, which the compiler vectorises. */
WT_INLINE void take_bits(uint16_t fields[CHUNK], const int32_t *values, unsigned first,
                         uint32_t mask) {
    for (size_t i = 0; i < CHUNK; i++) {
        fields[i] = (uint16_t)(folded(values[i]) >> first & mask);
    }
}

WT_INLINE void write_low_parts(word_writer *writer, const int32_t *values, unsigned low) {
    uint16_t parts[CHUNK];
    take_bits(parts, values, 0, (1U << low) - 1);
    WT_UNROLL
    for (size_t i = 0; i < CHUNK; i += 4) {
        const uint16_t *four = parts + i;
        const uint64_t apart =
            four[0] | (uint64_t)four[1] << 16 | (uint64_t)four[2] << 32 | (uint64_t)four[3] << 48;
        const uint64_t even = apart & 0x0000ffff0000ffff;
        const uint64_t pairs = even | (apart ^ even) >> (16 - low);
        write_bits(writer, (uint32_t)pairs | pairs >> 32 << 2 * low, 4 * low);
    }
}

/* Eight of them nearly always fit one field. */
WT_INLINE void write_high_parts(word_writer *writer, const int32_t *values, unsigned low) {
    uint16_t parts[CHUNK];
    take_bits(parts, values, low, UINT16_MAX);
    for (const uint16_t *eight = parts; eight < parts + CHUNK; eight += 8) {
        uint64_t field = 0;
        unsigned bits = 8;
        WT_UNROLL
        for (int k = 7; k >= 0; k--) {
            field = (2 * field + 1) << eight[k];
            bits += eight[k];
        }
        if (bits <= 56) {
            write_bits(writer, field, bits);
            continue;
        }
        for (int k = 0; k < 8; k++) {
            write_bits(writer, 1U << eight[k], eight[k] + 1U);
        }
    }
}

size_t wt_hawk_encode_var(uint8_t *bytes, size_t size, const int32_t *values, size_t count,
                          wt_hawk_code code) {
    const size_t bits = encoded_bits(values, count, code);
    if (bits == 0 || bits > 8 * size) {
        return 0;
    }
    wt_fill(bytes, 0, size);
    for (size_t i = 0; i < count; i += 8) {
        uint32_t signs = 0;
        WT_UNROLL
        for (int k = 7; k >= 0; k--) {
            signs = 2 * signs + ((uint32_t)values[i + (size_t)k] >> 31);
        }
        bytes[i / 8] = (uint8_t)signs;
    }
    word_writer writer = {.next = bytes + count / 8, .end = bytes + size};
    for (size_t i = 0; i < count; i += CHUNK) {
        write_low_parts(&writer, values + i, code.low_bits);
    }
    for (size_t i = 0; i < count; i += CHUNK) {
        write_high_parts(&writer, values + i, code.low_bits);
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

/* q00 is its own adjoint, so half of it is stored. Its constant term has 16 bits, of which the code
 * takes the top ones. The others follow the code, and q01 starts at the next byte. */
static unsigned spare_bits(const wt_hawk_params *params) {
    return 16 - params->q00.bits;
}

bool wt_hawk_encode_public(uint8_t *public_key, const wt_hawk_params *params, int32_t *q00,
                           const int32_t *q01) {
    const size_t n = wt_hawk_degree(params);
    const size_t size = params->public_key_size;
    const uint32_t constant = (uint32_t)q00[0];
    if (constant >> 15 != 0) {
        return false;
    }
    q00[0] = (int32_t)(constant >> spare_bits(params));
    size_t at = wt_hawk_encode_var(public_key, size - 1, q00, n / 2, params->q00);
    if (at == 0) {
        return false;
    }
    public_key[size - 1] = 0;
    for (unsigned i = 0; i < spare_bits(params); i++, at++) {
        public_key[at / 8] |= (uint8_t)((constant >> i & 1) << (at & 7));
    }
    const size_t used = (at + 7) / 8;
    return wt_hawk_encode_var(public_key + used, size - used, q01, n, params->q01) != 0;
}

bool wt_hawk_decode_public(int32_t *q00, int32_t *q01, const wt_hawk_params *params,
                           const uint8_t *public_key) {
    const size_t n = wt_hawk_degree(params);
    const size_t size = params->public_key_size;
    size_t at = wt_hawk_decode_var(q00, n / 2, public_key, size - 1, params->q00);
    if (at == 0 || q00[0] < 0 || q00[0] >> (15 - spare_bits(params)) != 0) {
        return false;
    }
    q00[0] *= 1 << spare_bits(params);
    for (unsigned i = 0; i < spare_bits(params); i++, at++) {
        q00[0] |= (public_key[at / 8] >> (at & 7) & 1) << i;
    }
    q00[n / 2] = 0;
    for (size_t i = 1; i < n / 2; i++) {
        q00[n - i] = -q00[i];
    }
    const size_t used = (at + 7) / 8;
    const size_t end = wt_hawk_decode_var(q01, n, public_key + used, size - used, params->q01);
    return wt_hawk_is_padding_var(public_key, used, at) && end != 0 &&
           wt_hawk_is_padding_var(public_key + used, size - used, end);
}
