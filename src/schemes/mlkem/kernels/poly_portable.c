#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/mlkem/kernels/field.h"

#define ZETA_ENTRY(i) ZETA(i),
#define QUOTIENT_ENTRY(i) QUOTIENT(ZETA(i)),
static const int16_t zetas[128] = {WT_TABLE128(ZETA_ENTRY)};
static const int16_t quotients[128] = {WT_TABLE128(QUOTIENT_ENTRY)};

WT_INLINE int16_t multiply(int16_t a, int16_t constant, int16_t quotient) {
    return (int16_t)(a * constant - ((a * quotient + (1 << 14)) >> 15) * Q);
}

/* To [0, q). */
WT_INLINE int16_t reduce(int16_t a) {
    const int16_t negative = (int16_t)(a - (((a * BARRETT) >> 26) + 1) * Q);
    return (int16_t)(negative + ((negative >> 15) & Q));
}

/* Four candidates at a time; what does not fit lands in the polynomial's excess. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    int16_t *c = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_MLKEM_N; at += 6) {
        uint64_t bits = wt_load_le(block + at, 8);
        WT_UNROLL
        for (size_t i = 0; i < 4; i++, bits >>= 12) {
            const uint32_t candidate = bits & 0xfff;
            c[have] = (int16_t)candidate;
            have += candidate < Q;
        }
    }
    return have;
}

WT_INLINE void sample_noise_of(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    const uint32_t lowest = eta == 2 ? 0x5555 : 0x249249;
    const uint32_t mask = (1U << eta) - 1;
    wt_bit_reader reader = {bytes, 0, 0};
    for (size_t i = 0; i < WT_MLKEM_N; i += 4) {
        const uint32_t coins = wt_read_bits(&reader, 8 * eta);
        uint32_t counts = 0;
        WT_UNROLL
        for (unsigned bit = 0; bit < eta; bit++) {
            counts += coins >> bit & lowest;
        }
        WT_UNROLL
        for (size_t j = 0; j < 4; j++, counts >>= 2 * eta) {
            p->c[i + j] = (int16_t)((int)(counts & mask) - (int)(counts >> eta & mask));
        }
    }
}

static void ntt(wt_mlkem_poly *p) {
    size_t root = 1;
    WT_UNROLL
    for (int layer = 7; layer >= 1; layer--) {
        const size_t len = (size_t)1 << layer;
        for (int16_t *c = p->c; c < p->c + WT_MLKEM_N; c += 2 * len, root++) {
            WT_UNROLL_TWICE
            for (size_t j = 0; j < len; j++) {
                const int16_t product = multiply(c[j + len], zetas[root], quotients[root]);
                c[j + len] = (int16_t)(c[j] - product);
                c[j] = (int16_t)(c[j] + product);
            }
        }
    }
}

static void inverse_ntt(wt_mlkem_poly *p) {
    size_t root = 127;
    WT_UNROLL
    for (int layer = 1; layer <= 7; layer++) {
        const size_t len = (size_t)1 << layer;
        for (int16_t *c = p->c; c < p->c + WT_MLKEM_N; c += 2 * len, root--) {
            WT_UNROLL_TWICE
            for (size_t j = 0; j < len; j++) {
                const int16_t sum = (int16_t)(c[j] + c[j + len]);
                c[j + len] = multiply((int16_t)(c[j + len] - c[j]), zetas[root], quotients[root]);
                /* Sums double with each layer, and 16 bits hold three doublings. */
                c[j] = (int16_t)(layer == 3 || layer == 6 ? multiply(sum, 1, QUOTIENT(1)) : sum);
            }
        }
    }
    for (size_t i = 0; i < WT_MLKEM_N; i++) {
        p->c[i] = multiply(p->c[i], INVERSE_128, QUOTIENT(INVERSE_128));
    }
}

static void make_factor(wt_mlkem_factor *factor, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i += 2) {
        const int16_t b0 = multiply(p->c[i], MONTGOMERY, QUOTIENT(MONTGOMERY));
        const int16_t b1 = multiply(p->c[i + 1], MONTGOMERY, QUOTIENT(MONTGOMERY));
        const int16_t turned = multiply(b1, zetas[64 + i / 4], quotients[64 + i / 4]);
        factor->even[i] = b0;
        factor->even[i + 1] = (int16_t)((i & 2) == 0 ? turned : -turned);
        factor->odd[i] = b1;
        factor->odd[i + 1] = b0;
    }
}

/* a / 2^16 modulo q, at most |a| / 2^16 + q / 2. */
WT_INLINE int16_t montgomery_reduce(int32_t a) {
    const int16_t multiple = (int16_t)((int16_t)a * Q_INVERSE);
    return (int16_t)((a - multiple * Q) >> 16);
}

WT_INLINE void dot_of(wt_mlkem_poly *restrict sum, const wt_mlkem_poly *restrict row,
                      const wt_mlkem_factor *restrict factors, unsigned count) {
    for (size_t i = 0; i < WT_MLKEM_N; i += 2) {
        int32_t even = 0;
        int32_t odd = 0;
        WT_UNROLL
        for (unsigned j = 0; j < count; j++) {
            const int16_t *a = row[j].c + i;
            even += a[0] * factors[j].even[i] + a[1] * factors[j].even[i + 1];
            odd += a[0] * factors[j].odd[i] + a[1] * factors[j].odd[i + 1];
        }
        sum->c[i] = montgomery_reduce(even);
        sum->c[i + 1] = montgomery_reduce(odd);
    }
}

static void add(wt_mlkem_poly *sum, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i++) {
        sum->c[i] = (int16_t)(sum->c[i] + p->c[i]);
    }
}

static void subtract(wt_mlkem_poly *difference, const wt_mlkem_poly *p) {
    for (size_t i = 0; i < WT_MLKEM_N; i++) {
        difference->c[i] = (int16_t)(difference->c[i] - p->c[i]);
    }
}

enum { SCALE_BITS = REDUCED_SCALE_BITS };

WT_INLINE void encode_at(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits, int scale) {
    for (size_t i = 0; i < WT_MLKEM_N; i += 8) {
        wt_bit_writer writer = {bytes + i / 8 * bits, 0, 0};
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            int x = reduce(p->c[i + j]);
            if (bits < 12) {
                const int low = (x * scale) >> 13;
                x = low + (int)((uint32_t)(Q / 2 - ((x << bits) - low * Q)) >> 31);
            }
            wt_write_bits(&writer, (uint32_t)x & ((1U << bits) - 1), bits);
        }
    }
}

WT_INLINE uint32_t decode_at(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    uint32_t excess = 0;
    for (size_t i = 0; i < WT_MLKEM_N; i += 8) {
        wt_bit_reader reader = {bytes + i / 8 * bits, 0, 0};
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            uint32_t x = wt_read_bits(&reader, bits);
            if (bits == 1) {
                /* A compiler that sees one bit here may branch on it. */
                x = wt_opaque(x);
            }
            if (bits < 12) {
                x = (x * Q + (1U << bits >> 1)) >> bits;
            }
            p->c[i + j] = (int16_t)x;
            excess |= Q - 1 - x;
        }
    }
    return bits == 12 ? excess >> 31 : 0;
}

#include "schemes/mlkem/kernels/entries.h"

const wt_mlkem_kernels wt_mlkem_portable = WT_MLKEM_KERNELS(WATTLE_BACKEND_PORTABLE);
