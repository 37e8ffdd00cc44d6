#include "schemes/falcon/falcon.h"

#include "base/bytes.h"
#include "base/secret.h"

/* Big-endian fields of at most 32 bits, that fill a whole number of 32-bit words. */
typedef struct writer {
    uint64_t pending;
    unsigned count;
} writer;

/* Returns where the next word goes. */
WT_INLINE uint8_t *put(uint8_t *next, writer *w, uint32_t field, unsigned bits) {
    w->pending = w->pending << bits | field;
    w->count += bits;
    if (w->count < 32) {
        return next;
    }
    w->count -= 32;
    wt_store_be32(next, (uint32_t)(w->pending >> w->count));
    return next + 4;
}

void wt_falcon_encode_public(uint8_t *public_key, const int16_t *h, unsigned logn) {
    public_key[0] = (uint8_t)(WT_FALCON_PUBLIC_HEADER + logn);
    uint8_t *next = public_key + 1;
    writer w = {0};
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        next = put(next, &w, (uint32_t)h[i], WT_FALCON_H_BITS);
    }
}

static uint8_t *pack_signed(uint8_t *bytes, const int8_t *values, unsigned bits, unsigned logn) {
    writer w = {0};
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        bytes = put(bytes, &w, (uint8_t)values[i] & ((1U << bits) - 1), bits);
    }
    return bytes;
}

void wt_falcon_encode_secret(uint8_t *secret_key, const wt_falcon_secret *secret, unsigned logn) {
    secret_key[0] = (uint8_t)(WT_FALCON_SECRET_HEADER + logn);
    uint8_t *next = pack_signed(secret_key + 1, secret->f, wt_falcon_fg_bits(logn), logn);
    next = pack_signed(next, secret->g, wt_falcon_fg_bits(logn), logn);
    wt_copy(next, secret->big_f, (size_t)1 << logn);
}

/* Eight fields of 5 or 6 bits at a time. It reads up to three bytes of what follows in the key. */
WT_INLINE void unpack_signed(int8_t *values, const uint8_t *bytes, unsigned bits, size_t n) {
    for (size_t i = 0; i < n; i += 8, bytes += bits) {
        const uint64_t fields = wt_load_be64(bytes);
        WT_UNROLL
        for (unsigned j = 0; j < 8; j++) {
            values[i + j] = (int8_t)((int64_t)(fields << j * bits) >> (64 - bits));
        }
    }
}

/* 1 if the most negative value of a field is among them. */
static uint32_t holds_lowest(const int8_t *values, unsigned bits, size_t n) {
    int16_t margins = 0;
    for (size_t i = 0; i < n; i++) {
        margins = (int16_t)(margins | (values[i] + (1 << (bits - 1)) - 1));
    }
    return (uint16_t)margins >> 15;
}

wattle_status wt_falcon_decode_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                      unsigned logn) {
    /* The header is the same in all keys of a set. */
    if (wt_reveal(secret_key[0]) != WT_FALCON_SECRET_HEADER + logn) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    const size_t n = (size_t)1 << logn;
    const unsigned bits = wt_falcon_fg_bits(logn);
    const uint8_t *next = secret_key + 1;
    for (int i = 0; i < 2; i++, next += bits * n / 8) {
        int8_t *values = i == 0 ? secret->f : secret->g;
        if (bits == 6) {
            unpack_signed(values, next, 6, n);
        } else {
            unpack_signed(values, next, 5, n);
        }
    }
    wt_copy(secret->big_f, next, n);
    const uint32_t forbidden = holds_lowest(secret->f, bits, n) | holds_lowest(secret->g, bits, n) |
                               holds_lowest(secret->big_f, 8, n);
    /* Whether the key is valid is the result. */
    return wt_reveal(forbidden) == 0 ? WATTLE_OK : WATTLE_ERR_KEY_RANGE;
}

WT_INLINE uint16_t magnitude_of(int16_t value) {
    return (uint16_t)((value ^ value >> 15) - (value >> 15));
}

bool wt_falcon_s2_fits(const wt_falcon_params *params, const int16_t *s2) {
    uint32_t bits = (uint32_t)WT_FALCON_MIN_S2_BITS << params->logn;
    uint16_t all = 0;
    for (size_t i = 0; i < (size_t)1 << params->logn; i++) {
        all |= magnitude_of(s2[i]);
        bits += magnitude_of(s2[i]) >> 7U;
    }
    const uint32_t room = 8 * (uint32_t)(params->signature_size - WT_FALCON_S2_OFFSET);
    /* The verdict is on a sample whose distribution does not depend on the key. */
    return wt_reveal(((room - bits) | ((uint32_t)WT_FALCON_MAX_S2 - all)) >> 31) == 0;
}

/* The sign, the low bits and the unary high bits. Sets *bits to their number. */
WT_INLINE uint32_t code_of(unsigned *bits, int16_t value) {
    const unsigned magnitude = magnitude_of(value);
    const uint32_t head = ((uint16_t)value >> 8 & 0x80U) | (magnitude & 0x7f);
    *bits = WT_FALCON_MIN_S2_BITS + (magnitude >> 7);
    return head << (*bits - 8) | 1;
}

size_t wt_falcon_encode_signature_var(uint8_t *signature, const wt_falcon_params *params,
                                      const uint8_t *salt, const int16_t *s2) {
    signature[0] = (uint8_t)(WT_FALCON_SIGNATURE_HEADER + params->logn);
    wt_copy(signature + 1, salt, WT_FALCON_SALT_BYTES);
    /* Whole words are stored whatever is pending, since a branch on that cannot be predicted. */
    uint8_t body[WT_FALCON_MAX_SIGNATURE];
    size_t used = 0;
    uint64_t pending = 0;
    for (size_t i = 0; i < (size_t)1 << params->logn; i += 2) {
        unsigned first_bits = 0;
        unsigned second_bits = 0;
        const uint64_t first = code_of(&first_bits, s2[i]);
        const uint64_t second = code_of(&second_bits, s2[i + 1]);
        const unsigned bits = first_bits + second_bits;
        pending = pending << bits | first << second_bits | second;
        wt_store_be64(body + (used >> 3), pending << (64 - (used & 7) - bits));
        used += bits;
    }
    const size_t len = WT_FALCON_S2_OFFSET + ((used + 7) >> 3);
    wt_copy(signature + WT_FALCON_S2_OFFSET, body, len - WT_FALCON_S2_OFFSET);
    if (!params->padded) {
        return len;
    }
    wt_fill(signature + len, 0, params->signature_size - len);
    return params->signature_size;
}
