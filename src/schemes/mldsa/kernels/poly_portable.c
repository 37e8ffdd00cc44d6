#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/mldsa/kernels/field.h"

#define ZETA_ENTRY(i) CENTRED(ZETA(i)),
#define QUOTIENT_ENTRY(i) QUOTIENT(ZETA(i)),
static const int32_t zetas[256] = {WT_TABLE256(ZETA_ENTRY)};
static const int32_t quotients[256] = {WT_TABLE256(QUOTIENT_ENTRY)};

WT_INLINE int32_t multiply(int32_t a, int32_t constant, int32_t quotient) {
    return (int32_t)((int64_t)a * constant - ((int64_t)a * quotient >> 32) * Q);
}

/* All ones if negative. Opaque, or a compiler may turn its uses into branches. */
WT_INLINE int32_t sign_mask(int32_t a) {
    return (int32_t)wt_opaque(0U - ((uint32_t)a >> 31));
}

/* From loose to [0, q). */
WT_INLINE int32_t tighten(int32_t a) {
    a += (sign_mask(a) & Q) - Q;
    return a + (sign_mask(a) & Q);
}

/* Negative if |a| is `bound` or more. */
WT_INLINE int32_t margin(int32_t a, int32_t bound) {
    return (bound - 1 - a) | (bound - 1 + a);
}

/* Four candidates at a time; what does not fit lands in the polynomial's excess. */
static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    int32_t *c = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_MLDSA_N; at += 12) {
        WT_UNROLL
        for (size_t i = 0; i < 12; i += 3) {
            const uint32_t candidate = wt_load_le(block + at + i, 4) & 0x7fffff;
            c[have] = (int32_t)candidate;
            have += candidate < Q;
        }
    }
    return have;
}

static void ntt(wt_mldsa_poly *p) {
    size_t root = 1;
    WT_UNROLL
    for (int layer = 7; layer >= 0; layer--) {
        const size_t len = (size_t)1 << layer;
        for (int32_t *c = p->c; c < p->c + WT_MLDSA_N; c += 2 * len, root++) {
            const int32_t zeta = zetas[root];
            const int32_t quotient = quotients[root];
            for (size_t j = 0; j < len; j++) {
                const int32_t product = multiply(c[j + len], zeta, quotient);
                c[j + len] = c[j] - product;
                c[j] += product;
            }
        }
    }
}

/* Sums double with each of the 8 layers, and 256 * q is just below 2^31. */
static void inverse_ntt(wt_mldsa_poly *p) {
    size_t root = 255;
    WT_UNROLL
    for (int layer = 0; layer <= 7; layer++) {
        const size_t len = (size_t)1 << layer;
        for (int32_t *c = p->c; c < p->c + WT_MLDSA_N; c += 2 * len, root--) {
            const int32_t zeta = zetas[root];
            const int32_t quotient = quotients[root];
            for (size_t j = 0; j < len; j++) {
                const int32_t difference = c[j + len] - c[j];
                c[j] += c[j + len];
                c[j + len] = multiply(difference, zeta, quotient);
            }
        }
    }
    for (size_t i = 0; i < WT_MLDSA_N; i++) {
        p->c[i] = multiply(p->c[i], FINAL_SCALE, QUOTIENT(FINAL_SCALE));
    }
}

static void dot(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                unsigned count) {
    for (size_t i = 0; i < WT_MLDSA_N; i += 4) {
        int64_t totals[4] = {0};
        for (unsigned j = 0; j < count; j++) {
            WT_UNROLL
            for (size_t n = 0; n < 4; n++) {
                totals[n] += (int64_t)row[j].c[i + n] * vector[j].c[i + n];
            }
        }
        WT_UNROLL
        for (size_t n = 0; n < 4; n++) {
            const int32_t multiple = (int32_t)((uint32_t)totals[n] * Q_INVERSE);
            sum->c[i + n] = (int32_t)((totals[n] - (int64_t)multiple * Q) >> 32);
        }
    }
}

WT_INLINE void pack_at(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits) {
    for (size_t i = 0; i < WT_MLDSA_N; i += 8) {
        wt_bit_writer writer = {bytes + i / 8 * bits, 0, 0};
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            const int32_t c = p->c[i + j];
            wt_write_bits(&writer, (uint32_t)(bits == 10 ? c >> WT_MLDSA_D : PACK_OFFSET(bits) - c),
                          bits);
        }
    }
}

WT_INLINE void unpack_at(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits) {
    for (size_t i = 0; i < WT_MLDSA_N; i += 8) {
        wt_bit_reader reader = {bytes + i / 8 * bits, 0, 0};
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            const int32_t field = (int32_t)wt_read_bits(&reader, bits);
            p->c[i + j] = bits == 10 ? field << WT_MLDSA_D : PACK_OFFSET(bits) - field;
        }
    }
}

static uint32_t check_norm(const wt_mldsa_poly *p, int32_t bound) {
    int32_t margins = 0;
    for (size_t i = 0; i < WT_MLDSA_N; i++) {
        margins |= margin(p->c[i], bound);
    }
    return (uint32_t)margins >> 31;
}

static void power2round(wt_mldsa_poly *t, wt_mldsa_poly *s) {
    for (size_t i = 0; i < WT_MLDSA_N; i++) {
        const int32_t r = tighten(t->c[i] + s->c[i]);
        t->c[i] = (r + (1 << (WT_MLDSA_D - 1)) - 1) & -(1 << WT_MLDSA_D);
        s->c[i] = r - t->c[i];
    }
}

/* Returns the high part. */
WT_INLINE int32_t split(int32_t *low, int32_t loose, unsigned bits) {
    const int32_t r = tighten(loose);
    const int32_t high = ((r + GAMMA2(bits) - 1) >> 9) * HIGH_FACTOR(bits) >> HIGH_SHIFT(bits);
    const int32_t wraps = sign_mask(HIGH_VALUES(bits) - 1 - high);
    *low = r - high * 2 * GAMMA2(bits) + wraps;
    return high & ~wraps;
}

WT_INLINE void decompose_at(uint8_t *w1, wt_mldsa_poly *w, unsigned bits) {
    for (size_t i = 0; i < WT_MLDSA_N; i += 4) {
        wt_bit_writer writer = {w1 + i * bits / 8, 0, 0};
        WT_UNROLL
        for (size_t j = i; j < i + 4; j++) {
            wt_write_bits(&writer, (uint32_t)split(&w->c[j], w->c[j], bits), bits);
        }
    }
}

WT_INLINE void use_hint_at(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint,
                           unsigned bits) {
    const int32_t last = HIGH_VALUES(bits) - 1;
    for (size_t i = 0; i < WT_MLDSA_N; i += 8) {
        wt_bit_writer writer = {w1 + i / 8 * bits, 0, 0};
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            int32_t low = 0;
            int32_t high = split(&low, w->c[i + j], bits);
            if ((hint->bits[i / 8] >> j & 1) != 0) {
                const int32_t above = high == last ? 0 : high + 1;
                const int32_t below = high == 0 ? last : high - 1;
                high = low > 0 ? above : below;
            }
            wt_write_bits(&writer, (uint32_t)high, bits);
        }
    }
}

WT_INLINE uint32_t make_hint_at(wt_mldsa_hint *hint, const wt_mldsa_poly *r0,
                                const wt_mldsa_poly *ct0, const uint8_t *w1, unsigned bits) {
    int32_t margins = 0;
    for (size_t i = 0; i < WT_MLDSA_N; i += 8) {
        wt_bit_reader reader = {w1 + i / 8 * bits, 0, 0};
        uint32_t byte = 0;
        WT_UNROLL
        for (size_t j = 0; j < 8; j++) {
            const int32_t change = ct0->c[i + j] - (sign_mask(Q / 2 - ct0->c[i + j]) & Q);
            const int32_t low = r0->c[i + j] + change;
            const int32_t high_is_zero = (int32_t)((wt_read_bits(&reader, bits) - 1) >> 31);
            margins |= margin(change, GAMMA2(bits));
            /* Low parts run from 1 - gamma2 to gamma2, and one further down under a high zero. */
            const int32_t outside = (GAMMA2(bits) - low) | (low + GAMMA2(bits) - 1 + high_is_zero);
            byte |= (uint32_t)outside >> 31 << j;
        }
        hint->bits[i / 8] = (uint8_t)byte;
    }
    return (uint32_t)margins >> 31;
}

/* Eight fields, each moved into a byte. */
WT_INLINE uint64_t spread_fields(uint64_t fields, unsigned bits) {
    const uint64_t four = (UINT64_C(1) << 4 * bits) - 1;
    const uint64_t two = ((UINT64_C(1) << 2 * bits) - 1) * 0x0000000100000001;
    const uint64_t one = ((UINT64_C(1) << bits) - 1) * 0x0001000100010001;
    fields = (fields & four) | (fields >> 4 * bits) << 32;
    fields = (fields & two) | (fields >> 2 * bits & two) << 16;
    return (fields & one) | (fields >> bits & one) << 8;
}

WT_INLINE void unpack_small_at(wt_mldsa_small *s, const uint8_t *bytes, unsigned bits,
                               bool negate) {
    for (size_t i = 0; i < WT_MLDSA_HALF; i += 8) {
        uint64_t minus[2];
        uint64_t plus[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const uint64_t fields = spread_fields(
                wt_load_le(bytes + (half * WT_MLDSA_HALF + i) / 8 * bits, bits), bits);
            const uint64_t opposite = UINT64_C(0x0202020202020202) * PACK_OFFSET(bits) - fields;
            minus[half] = negate ? opposite : fields;
            plus[half] = negate ? fields : opposite;
        }
        const uint64_t parts[] = SMALL_PARTS(minus, plus);
        WT_UNROLL
        for (size_t n = 0; n < WT_COUNT(parts); n++) {
            wt_store_le(s->c + n * WT_MLDSA_HALF + i, parts[n], 8);
        }
    }
}

/* One group of the terms of c * s, in the bytes of ordinary words, with eta for each left in. */
WT_INLINE void sum_terms(uint8_t sums[WT_MLDSA_N], const wt_mldsa_small *s,
                         const wt_mldsa_challenge *c, unsigned eta, size_t group) {
    enum { WORDS = 4 };
    const uint64_t low_halves = UINT64_C(0x0f0f0f0f0f0f0f0f);
    for (size_t start = 0; start < WT_MLDSA_HALF; start += (size_t)8 * WORDS) {
        uint64_t low[WORDS] = {0};
        uint64_t high[WORDS] = {0};
        for (size_t term = group; term < c->tau; term += term_groups(eta) * terms_at_once(eta)) {
            WT_UNROLL
            for (size_t i = 0; i < WORDS; i++) {
                uint64_t bytes = 0;
                WT_UNROLL
                for (size_t n = 0; n < terms_at_once(eta); n++) {
                    bytes += wt_load_le(s->c + c->offsets[term + n] + start + 8 * i, 8);
                }
                low[i] += bytes & low_halves;
                high[i] += bytes >> 4 & low_halves;
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < WORDS; i++) {
            wt_store_le(sums + start + 8 * i, low[i], 8);
            wt_store_le(sums + WT_MLDSA_HALF + start + 8 * i, high[i], 8);
        }
    }
}

WT_INLINE uint32_t add_product_in(wt_mldsa_poly *p, const wt_mldsa_small *s,
                                  const wt_mldsa_challenge *c, unsigned eta, int32_t bound) {
    uint8_t sums[WT_MLDSA_N];
    for (size_t group = 0; group < term_groups(eta); group++) {
        const int32_t excess = terms_excess(c, eta, group);
        sum_terms(sums, s, c, eta, group);
        for (size_t i = 0; i < WT_MLDSA_N; i++) {
            p->c[i] += sums[i] - excess;
        }
    }
    wt_wipe(sums, sizeof sums);
    return check_norm(p, bound);
}

WT_INLINE size_t sample_bounded(int32_t *c, size_t have, const uint8_t *block, int eta) {
    return sample_bounded_serially(c, have, block, eta);
}

#include "schemes/mldsa/kernels/entries.h"

const wt_mldsa_kernels wt_mldsa_portable = WT_MLDSA_KERNELS(WATTLE_BACKEND_PORTABLE, 1);
