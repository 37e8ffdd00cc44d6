/* The portable kernels of the ring and of keys. */
#include "schemes/haetae/kernels/ring_loops.h"

#include "base/bytes.h"

/* ---- The ring ---- */

/* The roots of unity times 2^32, for Montgomery's reduction. */
#define FORWARD(i) (int16_t) CENTRED((ZETA(i) << 32) % Q),
#define INVERSE(i) (int16_t) CENTRED((INVERSE_ZETA(i) << 32) % Q),
static const int16_t zetas[WT_HAETAE_N] = {WT_TABLE256(FORWARD)};
static const int16_t inverse_zetas[WT_HAETAE_N] = {WT_TABLE256(INVERSE)};

/* x / 2^32 modulo q, as a number within q / 2 of the plain quotient. */
WT_INLINE int32_t divide_by_word(int64_t x) {
    const int32_t multiple = (int32_t)((uint32_t)x * Q_INVERSE);
    return (int32_t)((x - (int64_t)multiple * Q) >> 32);
}

static void ntt(wt_haetae_poly *p) {
    const int16_t *root = zetas + 1;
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
        const int16_t *root = inverse_zetas + groups;
        for (int32_t *group = p->c; group < p->c + WT_HAETAE_N; group += 2 * apart, root++) {
            for (size_t n = 0; n < apart; n++) {
                const int32_t difference = group[n] - group[n + apart];
                group[n] += group[n + apart];
                group[n + apart] = divide_by_word((int64_t)difference * *root);
            }
        }
    }
    for (size_t n = 0; n < WT_HAETAE_N / 2; n++) {
        p->c[n] = divide_by_word((int64_t)p->c[n] * inverse_zetas[0]);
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

/* ---- Keys ---- */

WT_INLINE int32_t multiply(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + (1 << 15)) >> 16);
}

/* The difference must fit 32 bits. */
WT_INLINE int32_t smaller(int32_t a, int32_t b) {
    return b + ((a - b) & wt_haetae_sign_mask(a - b));
}

static void transform(int32_t *real, int32_t *imaginary) {
    for (size_t apart = WT_HAETAE_N / 2, groups = 1; apart > 0; apart /= 2, groups *= 2) {
        for (size_t group = 0; group < groups; group++) {
            const int32_t cosine = wt_haetae_circle.twiddle[0][group];
            const int32_t sine = wt_haetae_circle.twiddle[1][group];
            for (size_t i = 0; i < apart; i++) {
                const size_t a = 2 * apart * group + i;
                const size_t b = a + apart;
                const int32_t x = multiply(real[b], cosine) - multiply(imaginary[b], sine);
                const int32_t y = multiply(real[b], sine) + multiply(imaginary[b], cosine);
                real[b] = real[a] - x;
                imaginary[b] = imaginary[a] - y;
                real[a] += x;
                imaginary[a] += y;
            }
        }
    }
}

WT_INLINE int32_t add_square(int32_t power, int32_t x) {
    const int32_t negative = wt_haetae_sign_mask(x);
    const int32_t amplitude = smaller((x ^ negative) - negative, AMPLITUDE_CAP);
    return power + smaller(multiply(amplitude, amplitude), WT_HAETAE_POWER_CAP - power);
}

static void find_peaks(int32_t peaks[WT_HAETAE_PEAKS], wt_haetae_spectrum *scratch,
                       const wt_haetae_small *s, unsigned count) {
    wt_fill(scratch->power, 0, sizeof scratch->power);
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            scratch->real[n] = s[i].c[n] * wt_haetae_circle.twist[0][n];
            scratch->imaginary[n] = s[i].c[n] * wt_haetae_circle.twist[1][n];
        }
        transform(scratch->real, scratch->imaginary);
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            scratch->power[n] =
                add_square(add_square(scratch->power[n], scratch->real[n]), scratch->imaginary[n]);
        }
    }
    wt_fill(peaks, 0, WT_HAETAE_PEAKS * sizeof peaks[0]);
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        int32_t sinking = scratch->power[n];
        for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
            const int32_t lower = smaller(sinking, peaks[i]);
            peaks[i] += sinking - lower;
            sinking = lower;
        }
    }
}

const wt_haetae_keying_kernels wt_haetae_keying_portable = {WATTLE_BACKEND_PORTABLE, widen,
                                                            round_public, find_peaks};
