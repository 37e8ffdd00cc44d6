/* The state stays in [2^23, 2^31). The encoder starts it at 2^23, takes the values from last to
 * first and writes backwards, ending with the state in four bytes. */
#include "schemes/haetae/rans.h"

#include "base/bytes.h"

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
    size_t at;
} cursor;

static bool begin(decoder *d, cursor *c, const wt_rans_part *part) {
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
    *c = (cursor){(uint32_t)wt_load_le(part->stream, STATE_BYTES), STATE_BYTES};
    return c->state >= LOWEST_STATE && c->state >> 31 == 0;
}

/* The cursor must not be past the stream's end. */
WT_INLINE int16_t take_value(const decoder *d, cursor *c) {
    const uint32_t slot = c->state & (SLOTS - 1);
    const uint32_t entry = d->place_and_value[slot];
    uint32_t state = d->frequency[slot] * (c->state >> WT_RANS_SLOT_BITS) + (entry >> VALUE_BITS);
    if (state < LOWEST_STATE >> 8) {
        state = state << 8 | d->stream[c->at++];
    }
    const uint32_t refilled = state << 8 | d->stream[c->at];
    c->at += state < LOWEST_STATE;
    c->state = state < LOWEST_STATE ? refilled : state;
    return (int16_t)((int32_t)(entry & ((1U << VALUE_BITS) - 1)) - (1 << (VALUE_BITS - 1)));
}

static bool is_used_up(cursor c, const wt_rans_part *part) {
    return c.state == LOWEST_STATE && c.at == part->len;
}

bool wt_rans_decode_var(const wt_rans_part *longer, const wt_rans_part *shorter) {
    decoder decoders[2];
    cursor first;
    cursor second;
    if (!begin(&decoders[0], &first, longer) || !begin(&decoders[1], &second, shorter)) {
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
