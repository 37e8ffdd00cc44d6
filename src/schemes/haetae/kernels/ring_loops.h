/* The kernels of the ring and of keys that are plain loops, which the compiler vectorises for each
 * instruction set. */
#ifndef WT_SCHEMES_HAETAE_KERNELS_RING_LOOPS_H
#define WT_SCHEMES_HAETAE_KERNELS_RING_LOOPS_H

#include "schemes/haetae/kernels/field.h"

static void ntt(wt_haetae_poly *p);

static void first_column(wt_haetae_entry *restrict entry, wt_haetae_poly *restrict b,
                         unsigned bits) {
    if (bits == 16) {
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            entry->c[n] = (uint16_t)((b->c[n] + (WT_HAETAE_Q & -(b->c[n] & 1))) >> 1);
        }
        return;
    }
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        b->c[n] = entry->c[n] - 2 * b->c[n];
    }
    ntt(b);
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        entry->c[n] = (uint16_t)wt_haetae_reduce(b->c[n]);
    }
}

static uint32_t compose(wt_haetae_poly *restrict z, const int16_t *restrict high,
                        const uint8_t *restrict low) {
    int32_t norm = 0;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int16_t whole = (int16_t)(256 * high[n] + (low[n] ^ 128) - 128);
        z->c[n] = whole;
        norm += whole * whole;
    }
    return (uint32_t)norm;
}

static uint32_t use_hint(uint8_t *w1, const wt_haetae_poly *t, const uint8_t *parity,
                         const int16_t *hint, unsigned low_bits) {
    const int32_t values = wt_haetae_high_values(low_bits);
    uint16_t high[WT_HAETAE_N];
    int32_t norm = 0;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t w = wt_haetae_lift(t->c[n], parity[n]);
        const int32_t hinted = wt_haetae_wrap(wt_haetae_high_bits(w, low_bits) + hint[n], values);
        const int32_t half = ((hinted << low_bits) - w + parity[n]) >> 1;
        const int16_t z2 =
            (int16_t)(wt_haetae_wrap(half + WT_HAETAE_Q / 2, WT_HAETAE_Q) - WT_HAETAE_Q / 2);
        high[n] = (uint16_t)hinted;
        norm += z2 * z2;
    }
    pack_high(w1, high, low_bits);
    return (uint32_t)norm;
}

/* Its square is the cap of a power. */
enum { AMPLITUDE_CAP = 1 << 23 };

static void widen(wt_haetae_poly *restrict p, const wt_haetae_small *restrict s) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        p->c[n] = (int32_t)s->c[n];
    }
}

static void round_public(wt_haetae_poly *restrict t, wt_haetae_small *restrict s2,
                         const wt_haetae_entry *restrict a) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t b = wt_haetae_reduce(a->c[n] + t->c[n] + s2->c[n]);
        const int32_t rounded = (b + (b >> 1 & 1)) >> 1;
        t->c[n] = rounded;
        s2->c[n] = (int8_t)(s2->c[n] - (b - 2 * rounded));
    }
}

#endif
