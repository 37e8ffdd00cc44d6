/* ML-DSA's kernels for AArch64. Their contracts are in mldsa.h. */
#include "schemes/mldsa/kernels/field.h"

#include "base/vector_ntt.h"

/* Of eight coefficients, which fill whole bytes at any width. */
enum { GROUPS = WT_MLDSA_N / 8 };

WT_INLINE wt_vec load_half(const wt_mldsa_poly *p, size_t group, size_t half) {
    return vld1q_s32(p->c + 8 * group + 4 * half);
}

WT_INLINE void store_half(wt_mldsa_poly *p, size_t group, size_t half, wt_vec value) {
    vst1q_s32(p->c + 8 * group + 4 * half, value);
}

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return a + b;
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return a - b;
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    (void)layer;
    const uint32x4_t multiple = (uint32x4_t)(vqdmulhq_s32(a, quotient) >> 1);
    return (wt_vec)((uint32x4_t)a * (uint32x4_t)root - multiple * (uint32x4_t)wt_vec_factor32(Q));
}

static void dot(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                unsigned count) {
    enum { AT_ONCE = 4 };
    const wt_vec q = wt_vec_splat32(Q);
    for (size_t start = 0; start < WT_MLDSA_N; start += (size_t)AT_ONCE * WT_VEC_WORDS) {
        int64x2_t low[AT_ONCE] = {{0}};
        int64x2_t high[AT_ONCE] = {{0}};
        for (unsigned j = 0; j < count; j++) {
            WT_UNROLL
            for (size_t n = 0; n < AT_ONCE; n++) {
                const wt_vec a = vld1q_s32(row[j].c + start + n * WT_VEC_WORDS);
                const wt_vec b = vld1q_s32(vector[j].c + start + n * WT_VEC_WORDS);
                low[n] = vmlal_s32(low[n], vget_low_s32(a), vget_low_s32(b));
                high[n] = vmlal_high_s32(high[n], a, b);
            }
        }
        WT_UNROLL
        for (size_t n = 0; n < AT_ONCE; n++) {
            const wt_vec multiple = (wt_vec)(vuzp1q_u32((uint32x4_t)low[n], (uint32x4_t)high[n]) *
                                             (uint32x4_t)wt_vec_factor32(Q_INVERSE));
            vst1q_s32(sum->c + start + n * WT_VEC_WORDS,
                      vuzp2q_s32((wt_vec)vmlsl_s32(low[n], vget_low_s32(multiple), vget_low_s32(q)),
                                 (wt_vec)vmlsl_high_s32(high[n], multiple, q)));
        }
    }
}

static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    int32_t *c = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_MLDSA_N; at += 12) {
        const wt_vec candidates = wt_vec_unpack4(vld1q_u8(block + at), 0, 24) & 0x7fffff;
        if (vmaxvq_s32(candidates) < Q) {
            vst1q_s32(c + have, candidates);
            have += WT_VEC_WORDS;
            continue;
        }
        for (size_t i = 0; i < WT_VEC_WORDS; i++) {
            c[have] = candidates[i];
            have += candidates[i] < Q;
        }
    }
    return have;
}

WT_INLINE void pack_at(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits) {
    for (size_t group = 0; group < GROUPS; group++) {
        wt_vec fields[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const wt_vec c = load_half(p, group, half);
            fields[half] = bits == 10 ? c >> WT_MLDSA_D : vdupq_n_s32(PACK_OFFSET(bits)) - c;
        }
        wt_vec_pack8(bytes, group, fields, bits);
    }
}

WT_INLINE void unpack_at(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits) {
    for (size_t group = 0; group < GROUPS; group++) {
        wt_vec fields[2];
        wt_vec_unpack8(fields, bytes, group, bits);
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            store_half(p, group, half,
                       bits == 10 ? fields[half] << WT_MLDSA_D
                                  : vdupq_n_s32(PACK_OFFSET(bits)) - fields[half]);
        }
    }
}

WT_INLINE uint32_t reaches(wt_vec largest, int32_t bound) {
    return (uint32_t)(bound - 1 - vmaxvq_s32(largest)) >> 31;
}

static uint32_t check_norm(const wt_mldsa_poly *p, int32_t bound) {
    wt_vec largest = {0};
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_WORDS) {
        largest = vmaxq_s32(largest, vabsq_s32(vld1q_s32(p->c + i)));
    }
    return reaches(largest, bound);
}

/* From loose to [0, q). */
WT_INLINE wt_vec tighten(wt_vec a) {
    const uint32x4_t x = (uint32x4_t)a;
    return (wt_vec)vminq_u32(vminq_u32(x, x + Q), x - Q);
}

static void power2round(wt_mldsa_poly *t, wt_mldsa_poly *s) {
    for (size_t i = 0; i < WT_MLDSA_N; i += WT_VEC_WORDS) {
        const wt_vec r = tighten(vld1q_s32(t->c + i) + vld1q_s32(s->c + i));
        const wt_vec high = (r + ((1 << (WT_MLDSA_D - 1)) - 1)) & -(1 << WT_MLDSA_D);
        vst1q_s32(t->c + i, high);
        vst1q_s32(s->c + i, r - high);
    }
}

/* Returns the high part. */
WT_INLINE wt_vec split(wt_vec *low, wt_vec loose, unsigned bits) {
    const wt_vec r = tighten(loose);
    const wt_vec high =
        ((r + (GAMMA2(bits) - 1)) >> 9) * wt_vec_factor32(HIGH_FACTOR(bits)) >> HIGH_SHIFT(bits);
    const wt_vec wraps = (wt_vec)(high >= HIGH_VALUES(bits));
    *low = r - high * wt_vec_factor32(2 * GAMMA2(bits)) + wraps;
    return high & ~wraps;
}

WT_INLINE void decompose_at(uint8_t *w1, wt_mldsa_poly *w, unsigned bits) {
    for (size_t group = 0; group < GROUPS; group++) {
        wt_vec high[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            wt_vec low;
            high[half] = split(&low, load_half(w, group, half), bits);
            store_half(w, group, half, low);
        }
        wt_vec_pack8(w1, group, high, bits);
    }
}

/* Of a group's byte of hints. */
WT_INLINE wt_vec bits_of(size_t half) {
    return half == 0 ? (wt_vec){1, 2, 4, 8} : (wt_vec){16, 32, 64, 128};
}

WT_INLINE void use_hint_at(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint,
                           unsigned bits) {
    for (size_t group = 0; group < GROUPS; group++) {
        wt_vec high[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            wt_vec low;
            const wt_vec before = split(&low, load_half(w, group, half), bits);
            const wt_vec hinted = (wt_vec)vtstq_s32(vdupq_n_s32(hint->bits[group]), bits_of(half));
            const uint32x4_t moved = (uint32x4_t)(before + (((wt_vec)(low <= 0) | 1) & hinted));
            const uint32_t values = HIGH_VALUES(bits);
            high[half] = (wt_vec)vminq_u32(vminq_u32(moved, moved + values), moved - values);
        }
        wt_vec_pack8(w1, group, high, bits);
    }
}

WT_INLINE uint32_t make_hint_at(wt_mldsa_hint *hint, const wt_mldsa_poly *r0,
                                const wt_mldsa_poly *ct0, const uint8_t *w1, unsigned bits) {
    wt_vec largest = {0};
    for (size_t group = 0; group < GROUPS; group++) {
        wt_vec high[2];
        wt_vec marks = {0};
        wt_vec_unpack8(high, w1, group, bits);
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const wt_vec loose = load_half(ct0, group, half);
            const wt_vec change = loose - ((wt_vec)(loose > Q / 2) & Q);
            const wt_vec low = load_half(r0, group, half) + change;
            /* Low parts run from 1 - gamma2 to gamma2, and one further down under a high zero. */
            const wt_vec least = (1 - GAMMA2(bits)) + (wt_vec)(high[half] == 0);
            largest = vmaxq_s32(largest, vabsq_s32(change));
            marks |= ((wt_vec)(low > GAMMA2(bits)) | (wt_vec)(low < least)) & bits_of(half);
        }
        hint->bits[group] = (uint8_t)vaddvq_s32(marks);
    }
    return reaches(largest, GAMMA2(bits));
}

WT_INLINE void unpack_small_at(wt_mldsa_small *s, const uint8_t *bytes, unsigned bits,
                               bool negate) {
    for (size_t group = 0; group < GROUPS / 2; group++) {
        uint8x8_t minus[2];
        uint8x8_t plus[2];
        WT_UNROLL
        for (size_t half = 0; half < 2; half++) {
            wt_vec words[2];
            wt_vec_unpack8(words, bytes, half * GROUPS / 2 + group, bits);
            const uint8x8_t fields =
                vmovn_u16(vuzp1q_u16((uint16x8_t)words[0], (uint16x8_t)words[1]));
            const uint8x8_t opposite = (uint8_t)(2 * PACK_OFFSET(bits)) - fields;
            minus[half] = negate ? opposite : fields;
            plus[half] = negate ? fields : opposite;
        }
        const uint8x8_t parts[] = SMALL_PARTS(minus, plus);
        WT_UNROLL
        for (size_t n = 0; n < WT_COUNT(parts); n++) {
            vst1_u8(s->c + n * WT_MLDSA_HALF + 8 * group, parts[n]);
        }
    }
}

/* The whole sum stays in 16 registers: eight with the whole bytes, then eight with their high
 * halves. */
WT_INLINE uint32_t add_product_in(wt_mldsa_poly *p, const wt_mldsa_small *s,
                                  const wt_mldsa_challenge *c, unsigned eta, int32_t bound) {
    enum { VECTORS = WT_MLDSA_HALF / WT_VEC_BYTES };
    for (size_t group = 0; group < term_groups(eta); group++) {
        uint8x16_t sums[2 * VECTORS] = {{0}};
        for (size_t term = group; term < c->tau; term += term_groups(eta) * terms_at_once(eta)) {
            WT_UNROLL
            for (size_t i = 0; i < VECTORS; i++) {
                uint8x16_t bytes = {0};
                WT_UNROLL
                for (size_t n = 0; n < terms_at_once(eta); n++) {
                    bytes += vld1q_u8(s->c + c->offsets[term + n] + WT_VEC_BYTES * i);
                }
                sums[i] += bytes;
                sums[VECTORS + i] = vsraq_n_u8(sums[VECTORS + i], bytes, 4);
            }
        }
        const uint8_t excess = terms_excess(c, eta, group);
        WT_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            sums[i] -= (sums[VECTORS + i] << 4) + excess;
            sums[VECTORS + i] -= excess;
        }
        WT_UNROLL
        for (size_t i = 0; i < GROUPS; i++) {
            const int8x16_t sum = (int8x16_t)sums[i / 2];
            const int16x8_t wide = i % 2 == 0 ? vmovl_s8(vget_low_s8(sum)) : vmovl_high_s8(sum);
            store_half(p, i, 0, vaddw_s16(load_half(p, i, 0), vget_low_s16(wide)));
            store_half(p, i, 1, vaddw_high_s16(load_half(p, i, 1), wide));
        }
    }
    return check_norm(p, bound);
}

WT_INLINE size_t sample_bounded(int32_t *c, size_t have, const uint8_t *block, int eta) {
    return sample_bounded_serially(c, have, block, eta);
}

#include "schemes/mldsa/kernels/entries.h"

const wt_mldsa_kernels wt_mldsa_neon = WT_MLDSA_KERNELS(WATTLE_BACKEND_NEON, 1);
