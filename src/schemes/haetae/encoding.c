/* The encodings of keys and signatures. */
#include "schemes/haetae/haetae.h"

#include "base/bytes.h"
#include "base/secret.h"

/* ---- Keys ---- */

bool wt_haetae_public_in_range(const wt_haetae_params *params, const uint8_t *public_key) {
    const wt_haetae_ring_kernels *ring = wt_haetae_ring_current();
    const int32_t largest = wt_haetae_rounds_key(params) ? WT_HAETAE_Q / 2 : WT_HAETAE_Q - 1;
    for (size_t i = 0; i < params->k; i++) {
        wt_haetae_poly b;
        if (ring->unpack_public(&b, public_key + wt_haetae_b_offset(params, i),
                                params->public_bits) > largest) {
            return false;
        }
    }
    return true;
}

static unsigned bits_of(const wt_haetae_params *params, size_t i) {
    return i < params->l - 1 ? WT_HAETAE_S1_BITS : wt_haetae_s2_bits(params);
}

/* A field of 2 or 3 bits is the bound, 1 or 2, minus the coefficient. Eight fill whole bytes. */
void wt_haetae_pack_secret(uint8_t *secret_key, const wt_haetae_small *s,
                           const wt_haetae_params *params) {
    uint8_t *next = secret_key + wt_haetae_public_size(params);
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        const unsigned bits = bits_of(params, i);
        for (size_t first = 0; first < WT_HAETAE_N; first += 8) {
            uint32_t fields = 0;
            for (unsigned j = 0; j < 8; j++) {
                fields |= (uint32_t)((int)bits - 1 - s[i].c[first + j]) << j * bits;
            }
            for (unsigned j = 0; j < bits; j++) {
                *next++ = (uint8_t)(fields >> 8 * j);
            }
        }
    }
}

/* Returns a negative number if a coefficient is out of range. */
WT_INLINE int32_t unpack_fields(int8_t *coefficients, const uint8_t *bytes, unsigned bits) {
    const int32_t bound = (int32_t)bits - 1;
    int32_t margins = 0;
    for (size_t first = 0; first < WT_HAETAE_N; first += 8, bytes += bits) {
        const uint32_t fields = (uint32_t)wt_load_le(bytes, bits);
        WT_UNROLL
        for (unsigned j = 0; j < 8; j++) {
            const int32_t coefficient = bound - (int32_t)(fields >> j * bits & ((1U << bits) - 1));
            coefficients[first + j] = (int8_t)coefficient;
            margins |= coefficient + bound;
        }
    }
    return margins;
}

static bool unpack(int8_t *output, size_t stride, const uint8_t *secret_key,
                   const wt_haetae_params *params) {
    const uint8_t *next = secret_key + wt_haetae_public_size(params);
    int32_t margins = 0;
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        const unsigned bits = bits_of(params, i);
        margins |= bits == 2 ? unpack_fields(output + i * stride, next, 2)
                             : unpack_fields(output + i * stride, next, 3);
        next += (size_t)WT_HAETAE_BITMAP * bits;
    }
    /* It is the same for every real key. */
    return wt_reveal((uint32_t)margins >> 31) == 0;
}

bool wt_haetae_unpack_secret(wt_haetae_small *s, const uint8_t *secret_key,
                             const wt_haetae_params *params) {
    return unpack((int8_t *)s, sizeof *s, secret_key, params);
}

void wt_haetae_expand_secret(wt_haetae_shifts *s, const uint8_t *secret_key,
                             const wt_haetae_params *params) {
    wt_fill(s, 0, sizeof *s);
    s[0].c[WT_HAETAE_N] = 1;
    (void)unpack((int8_t *)(s + 1) + WT_HAETAE_N, sizeof *s, secret_key, params);
    for (size_t i = 0; i < params->l + params->k; i++) {
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            s[i].c[j] = (int8_t)-s[i].c[WT_HAETAE_N + j];
        }
    }
}

/* ---- rANS ---- */

/* The state stays in [2^23, 2^31). The encoder starts it at 2^23, takes the values from last to
 * first and writes backwards, ending with the state in four bytes. */
enum {
    SLOTS = 1 << WT_RANS_SLOT_BITS,
    LOWEST_STATE = 1 << 23,
    STATE_BYTES = 4,
    MOST_PER_SYMBOL = 2, /* bytes */
    VALUE_BITS = 6,
    RUN = 8 /* slots that are filled at once */
};

typedef struct interval {
    uint32_t start;
    uint32_t frequency;
    uint64_t reciprocal;
} interval;

/* For x below 2^21 * f, x / f is x * (2^42 / f + 1) >> 42. In two steps, since a 32-bit processor
 * would call its compiler's library for one. */
static WT_NOINLINE uint64_t reciprocal_var(uint32_t frequency) {
    const uint32_t half = 1U << 21;
    return ((uint64_t)(half / frequency) << 21) + (half % frequency << 21) / frequency + 1;
}

size_t wt_rans_encode_var(uint8_t *stream, size_t room, const wt_rans_code *code,
                          const int16_t *values, size_t count) {
    interval by_value[WT_RANS_MAX_SYMBOLS] = {{0}};
    uint32_t start = 0;
    for (int symbol = 0; symbol < wt_rans_symbols(code); symbol++) {
        const uint32_t frequency = code->frequencies[symbol];
        by_value[wt_rans_value_of(code, symbol) + code->bound] =
            (interval){start, frequency, reciprocal_var(frequency)};
        start += frequency;
    }
    uint8_t written[MOST_PER_SYMBOL + WT_RANS_MAX_LEN];
    size_t len = 0;
    uint32_t state = LOWEST_STATE;
    while (count > 0 && len + STATE_BYTES <= room) {
        const int value = values[--count];
        if (value < -code->bound || value > code->bound) {
            return 0;
        }
        const interval *own = &by_value[value + code->bound];
        const uint32_t limit = own->frequency << (31 - WT_RANS_SLOT_BITS);
        if (state >> 8 >= limit) {
            written[sizeof written - ++len] = (uint8_t)state;
            state >>= 8;
        }
        /* The usual byte goes without a branch, which could not be predicted. */
        const uint32_t full = state >= limit;
        written[sizeof written - 1 - len] = (uint8_t)state;
        len += full;
        state >>= 8 * full;
        const uint32_t quotient = (uint32_t)(state * own->reciprocal >> 42);
        state += own->start + quotient * (SLOTS - own->frequency);
    }
    if (len + STATE_BYTES > room) {
        return 0;
    }
    wt_store_le(stream, state, STATE_BYTES);
    wt_copy(stream + STATE_BYTES, written + sizeof written - len, len);
    return STATE_BYTES + len;
}

typedef struct decoder {
    uint16_t frequency[SLOTS + RUN];
    /* The slot's place within its symbol, above the value plus 2^(VALUE_BITS - 1). */
    uint16_t place_and_value[SLOTS + RUN];
    /* A copy, so that a step may look ahead before it knows whether it needs a byte. */
    uint8_t stream[WT_RANS_MAX_LEN + MOST_PER_SYMBOL];
} decoder;

typedef struct cursor {
    uint32_t state;
    uint32_t slot; /* its low bits, on which the next step waits */
    size_t at;
} cursor;

static bool begin_decoding(decoder *d, cursor *c, const wt_rans_part *part) {
    if (part->len < STATE_BYTES || part->len > WT_RANS_MAX_LEN) {
        return false;
    }
    wt_copy(d->stream, part->stream, part->len);
    wt_fill(d->stream + part->len, 0, MOST_PER_SYMBOL);
    size_t start = 0;
    for (int symbol = 0; symbol < wt_rans_symbols(part->code); symbol++) {
        const uint16_t frequency = part->code->frequencies[symbol];
        uint16_t frequencies[RUN];
        uint16_t places[RUN];
        for (int i = 0; i < RUN; i++) {
            frequencies[i] = frequency;
            places[i] = (uint16_t)((i << VALUE_BITS) + wt_rans_value_of(part->code, symbol) +
                                   (1 << (VALUE_BITS - 1)));
        }
        for (size_t slot = start; slot < start + frequency; slot += RUN) {
            wt_copy(d->frequency + slot, frequencies, sizeof frequencies);
            wt_copy(d->place_and_value + slot, places, sizeof places);
            for (int i = 0; i < RUN; i++) {
                places[i] = (uint16_t)(places[i] + (RUN << VALUE_BITS));
            }
        }
        start += frequency;
    }
    const uint32_t state = (uint32_t)wt_load_le(part->stream, STATE_BYTES);
    *c = (cursor){state, state & (SLOTS - 1), STATE_BYTES};
    return state >= LOWEST_STATE && state >> 31 == 0;
}

/* The cursor must not be past the stream's end. Each value waits for the last one's state, so the
 * state with one more byte is worked out beside the one without, and not from it. */
WT_INLINE int16_t take_value(const decoder *d, cursor *c) {
    const uint32_t slot = c->slot;
    const uint32_t entry = d->place_and_value[slot];
    const uint32_t place = entry >> VALUE_BITS;
    const uint32_t rest = c->state >> WT_RANS_SLOT_BITS;
    uint32_t state = d->frequency[slot] * rest + place;
    uint32_t refilled =
        d->frequency[slot] * wt_opaque(rest << 8) + wt_opaque(place << 8 | d->stream[c->at]);
    if (WT_RARELY(state < LOWEST_STATE >> 8)) {
        state = refilled;
        refilled = state << 8 | d->stream[++c->at];
    }
    c->at += (state - LOWEST_STATE) >> 31;
    c->state = state < LOWEST_STATE ? refilled : state;
    c->slot = c->state & (SLOTS - 1);
    return (int16_t)((int32_t)(entry & ((1U << VALUE_BITS) - 1)) - (1 << (VALUE_BITS - 1)));
}

static bool is_used_up(cursor c, const wt_rans_part *part) {
    return c.state == LOWEST_STATE && c.at == part->len;
}

static bool decode_both(decoder decoders[2], const wt_rans_part *longer,
                        const wt_rans_part *shorter) {
    cursor first;
    cursor second;
    if (!begin_decoding(&decoders[0], &first, longer) ||
        !begin_decoding(&decoders[1], &second, shorter)) {
        return false;
    }
    size_t i = 0;
    for (; i < shorter->count && first.at <= longer->len && second.at <= shorter->len; i++) {
        longer->values[i] = take_value(&decoders[0], &first);
        shorter->values[i] = take_value(&decoders[1], &second);
    }
    for (; i < longer->count && first.at <= longer->len; i++) {
        longer->values[i] = take_value(&decoders[0], &first);
    }
    return is_used_up(first, longer) && is_used_up(second, shorter);
}

WT_NOINLINE bool wt_rans_decode_var(const wt_rans_part *longer, const wt_rans_part *shorter) {
    decoder decoders[2];
    const bool decoded = decode_both(decoders, longer, shorter);
    wt_wipe(decoders[0].stream, sizeof decoders[0].stream);
    wt_wipe(decoders[1].stream, sizeof decoders[1].stream);
    return decoded;
}

/* ---- Signatures ---- */

enum { PARTS = 2 };

bool wt_haetae_encode_var(uint8_t *signature, const wt_haetae_coded *coded,
                          const wt_haetae_params *params) {
    const struct {
        const wt_haetae_coding *coding;
        const int16_t *values;
        size_t polys;
    } parts[PARTS] = {{&params->z1, coded->high, params->l},
                      {&params->hint, coded->hint, params->k}};
    const size_t lengths = wt_haetae_lengths_offset(params);
    size_t at = lengths + PARTS;
    for (size_t i = 0; i < PARTS; i++) {
        const wt_haetae_coding *coding = parts[i].coding;
        const size_t room = wt_min(coding->shortest + UINT8_MAX, params->signature_size - at);
        const size_t len = wt_rans_encode_var(signature + at, room, &coding->code, parts[i].values,
                                              parts[i].polys * WT_HAETAE_N);
        if (len < coding->shortest) {
            return false;
        }
        signature[lengths + i] = (uint8_t)(len - coding->shortest);
        at += len;
    }
    wt_fill(signature + at, 0, params->signature_size - at);
    return true;
}

bool wt_haetae_decode_var(wt_haetae_coded *coded, const uint8_t *signature, size_t signature_len,
                          const wt_haetae_params *params) {
    if (signature_len != params->signature_size) {
        return false;
    }
    const size_t lengths = wt_haetae_lengths_offset(params);
    const size_t high_len = params->z1.shortest + signature[lengths];
    const size_t hint_len = params->hint.shortest + signature[lengths + 1];
    const size_t end = lengths + PARTS + high_len + hint_len;
    if (end > signature_len) {
        return false;
    }
    for (size_t at = end; at < signature_len; at++) {
        if (signature[at] != 0) {
            return false;
        }
    }
    const uint8_t *streams = signature + lengths + PARTS;
    return wt_rans_decode_var(&(wt_rans_part){&params->z1.code, streams, high_len, coded->high,
                                              (size_t)params->l * WT_HAETAE_N},
                              &(wt_rans_part){&params->hint.code, streams + high_len, hint_len,
                                              coded->hint, (size_t)params->k * WT_HAETAE_N});
}
