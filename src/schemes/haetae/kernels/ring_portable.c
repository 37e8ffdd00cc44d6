#include "schemes/haetae/kernels/field.h"
#include "schemes/haetae/kernels/ring_loops.h"
#include "schemes/haetae/kernels/roots.h"

#include "base/bits.h"

/* x / 2^32 modulo q, as a number within q / 2 of the plain quotient. */
WT_INLINE int32_t divide_by_word(int64_t x) {
    const int32_t multiple = (int32_t)((uint32_t)x * Q_INVERSE);
    return (int32_t)((x - (int64_t)multiple * Q) >> 32);
}

static void ntt(wt_haetae_poly *p) {
    const int16_t *root = wt_haetae_zetas + 1;
    for (size_t apart = WT_HAETAE_N / 2; apart > 0; apart /= 2) {
        for (int32_t *group = p->c; group < p->c + WT_HAETAE_N; group += 2 * apart, root++) {
            for (size_t n = 0; n < apart; n++) {
                const int32_t product = divide_by_word((int64_t)group[n + apart] * *root);
                group[n + apart] = group[n] - product;
                group[n] += product;
            }
        }
    }
}

static void inverse_ntt(wt_haetae_poly *p) {
    for (size_t apart = 1, groups = WT_HAETAE_N / 2; groups > 0; apart *= 2, groups /= 2) {
        const int16_t *root = wt_haetae_inverse_zetas + groups;
        for (int32_t *group = p->c; group < p->c + WT_HAETAE_N; group += 2 * apart, root++) {
            for (size_t n = 0; n < apart; n++) {
                const int32_t difference = group[n] - group[n + apart];
                group[n] += group[n + apart];
                group[n + apart] = divide_by_word((int64_t)difference * *root);
            }
        }
    }
    for (size_t n = 0; n < WT_HAETAE_N / 2; n++) {
        p->c[n] = divide_by_word((int64_t)p->c[n] * wt_haetae_inverse_zetas[0]);
    }
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        p->c[n] += Q & wt_haetae_sign_mask(p->c[n]);
    }
}

static void dot(wt_haetae_poly *sum, const wt_haetae_entry *row, const wt_haetae_poly *vector,
                unsigned count) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        int64_t total = 0;
        for (size_t j = 0; j < count; j++) {
            total += (int64_t)row[j].c[n] * vector[j].c[n];
        }
        sum->c[n] = divide_by_word(total);
    }
}

static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    wt_haetae_entry *entry = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_HAETAE_N; at += 2) {
        const uint16_t candidate = (uint16_t)wt_load_le(block + at, 2);
        entry->c[have] = candidate;
        have += candidate < Q;
    }
    return have;
}

static int32_t unpack_public(wt_haetae_poly *b, const uint8_t *bytes, unsigned bits) {
    wt_bit_reader reader = {.next = bytes};
    int32_t largest = 0;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        b->c[n] = (int32_t)wt_read_bits(&reader, bits);
        largest = b->c[n] > largest ? b->c[n] : largest;
    }
    return largest;
}

const wt_haetae_ring_kernels wt_haetae_ring_portable = {
    WATTLE_BACKEND_PORTABLE, ntt,          dot,     inverse_ntt, sample_uniform,
    unpack_public,           first_column, compose, use_hint};
