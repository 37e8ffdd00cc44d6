/* The shape of a number-theoretic transform over 32-bit words, for any modulus and vector width.
 * Input and output are both in the standards' order, so nothing else needs to know the back end.
 *
 * The including file first defines WT_NTT_WORDS (128 or 256) and wt_ntt_table (base/table.h),
 * and afterwards the four functions that are declared below. A layer is named by the distance
 * between the two words of a butterfly.
 *
 * Once that distance is less than a vector, wt_vec_exchange() brings the partners into the same
 * lanes of two vectors. Butterfly j of the layer is then in lane j, and one zip restores the order.
 */
#ifndef WT_BASE_VECTOR_NTT_H
#define WT_BASE_VECTOR_NTT_H

#ifdef __aarch64__
#include "base/vector_neon.h"
#else
#include "base/vector.h"
#endif

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b);
WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b);
/* In every layer but 1, each even word has the same root as the next. */
WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer);
/* The chance to reduce the sums of an inverse layer. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer);

enum {
    WT_NTT_VECTORS = WT_NTT_WORDS / WT_VEC_WORDS,
    /* As many vectors as stay in registers through all their layers. A transform of 16 is one block
     * even so: its spills cost less than waiting on four butterflies at a time. */
    WT_NTT_BLOCK = WT_NTT_VECTORS <= 16 ? WT_NTT_VECTORS : WT_VEC_REGISTERS / 2,
    WT_NTT_BLOCKS = WT_NTT_VECTORS / WT_NTT_BLOCK
};

/* `first` is the number, within the layer, of the butterfly in the lowest lane. */
WT_INLINE wt_vec wt_ntt_roots(const wt_ntt_table *table, int kind, unsigned layer, unsigned first) {
    const int shift = __builtin_ctz(layer);
    if (layer >= WT_VEC_WORDS) {
        return wt_vec_splat32(table->root[kind][(WT_NTT_WORDS / 2 + first) >> shift]);
    }
    return wt_vec_load(layer == 1 ? &table->root[kind][WT_NTT_WORDS / 2 + first]
                                  : &table->spread[shift - 1][kind][first]);
}

/* Keeps a value whole. gcc would spread its last subtraction over the next sum and difference. */
WT_INLINE wt_vec wt_ntt_settle(wt_vec a) {
#if WT_VEC_BYTES == 32 && !defined(__clang__)
    __asm__("" : "+x"(a));
#elif WT_VEC_BYTES == 16 && !defined(__clang__)
    __asm__("" : "+w"(a));
#endif
    return a;
}

WT_INLINE void wt_ntt_butterfly(wt_vec *a, wt_vec *b, const wt_ntt_table *table, unsigned layer,
                                unsigned first, bool inverse) {
    const wt_vec root = wt_ntt_roots(table, 0, layer, first);
    const wt_vec quotient = wt_ntt_roots(table, 1, layer, first);
    if (!inverse) {
        const wt_vec product = wt_ntt_settle(wt_ntt_multiply(*b, root, quotient, layer));
        *b = wt_ntt_subtract(*a, product);
        *a = wt_ntt_add(*a, product);
        return;
    }
    const wt_vec sum = wt_ntt_add(*a, *b);
    *b = wt_ntt_settle(wt_ntt_multiply(wt_ntt_subtract(*a, *b), root, quotient, layer));
    *a = layer < WT_NTT_WORDS / 2 ? wt_ntt_settle(wt_ntt_limit(sum, layer))
                                  : wt_ntt_multiply(sum, wt_vec_splat32(table->root[0][0]),
                                                    wt_vec_splat32(table->root[1][0]), layer);
}

/* The layers between `count` vectors, of which the first is number `start` and each is `stride`
 * after the one before. */
WT_INLINE void wt_ntt_across(wt_vec *v, unsigned count, unsigned start, unsigned stride,
                             const wt_ntt_table *table, bool inverse) {
    const int layers = __builtin_ctz(count);
    WT_UNROLL
    for (int step = 0; step < layers; step++) {
        const unsigned apart = 1U << (inverse ? step : layers - 1 - step);
        WT_UNROLL
        for (unsigned i = 0; i < count; i++) {
            if ((i & apart) == 0) {
                const unsigned group = start + (i & ~(2 * apart - 1)) * stride;
                wt_ntt_butterfly(&v[i], &v[i + apart], table, apart * stride * WT_VEC_WORDS,
                                 group * (WT_VEC_WORDS / 2), inverse);
            }
        }
    }
}

/* The layers inside the vectors of a block that begins with vector number `start`. */
WT_INLINE void wt_ntt_within(wt_vec *v, unsigned start, const wt_ntt_table *table, bool inverse) {
    const int layers = __builtin_ctz(WT_VEC_WORDS);
    WT_UNROLL
    for (int step = 0; step < layers; step++) {
        const unsigned layer = 1U << (inverse ? step : layers - 1 - step);
        WT_UNROLL
        for (unsigned i = 0; i < WT_NTT_BLOCK; i += 2) {
            if (!inverse) {
                wt_vec_exchange(&v[i], &v[i + 1], layer);
            } else if (layer == 1) {
                wt_vec_unzip(&v[i], &v[i + 1]);
            }
            wt_ntt_butterfly(&v[i], &v[i + 1], table, layer, (start + i) * (WT_VEC_WORDS / 2),
                             inverse);
            if (inverse) {
                wt_vec_exchange(&v[i], &v[i + 1], layer);
            } else if (layer == 1) {
                wt_vec_zip(&v[i], &v[i + 1]);
            }
        }
    }
}

/* The layers that span blocks, a column at a time. */
WT_INLINE void wt_ntt_columns(uint8_t *output, const uint8_t *input, const wt_ntt_table *table,
                              bool inverse) {
    for (size_t column = 0; column < WT_NTT_BLOCK; column++) {
        wt_vec v[WT_NTT_BLOCKS];
        WT_UNROLL
        for (size_t i = 0; i < WT_NTT_BLOCKS; i++) {
            v[i] = wt_vec_load(input + (column + i * WT_NTT_BLOCK) * WT_VEC_BYTES);
        }
        wt_ntt_across(v, WT_NTT_BLOCKS, 0, WT_NTT_BLOCK, table, inverse);
        WT_UNROLL
        for (size_t i = 0; i < WT_NTT_BLOCKS; i++) {
            wt_vec_store(output + (column + i * WT_NTT_BLOCK) * WT_VEC_BYTES, v[i]);
        }
    }
}

/* `output` may be `input`. */
WT_INLINE void wt_ntt_transform(void *output, const void *input, const wt_ntt_table *table,
                                bool inverse) {
    if (WT_NTT_BLOCKS > 1 && !inverse) {
        wt_ntt_columns(output, input, table, false);
        input = output;
    }
    for (unsigned start = 0; start < WT_NTT_VECTORS; start += WT_NTT_BLOCK) {
        wt_vec v[WT_NTT_BLOCK];
        WT_UNROLL
        for (size_t i = 0; i < WT_NTT_BLOCK; i++) {
            v[i] = wt_vec_load((const uint8_t *)input + (start + i) * WT_VEC_BYTES);
        }
        if (inverse) {
            wt_ntt_within(v, start, table, true);
        }
        wt_ntt_across(v, WT_NTT_BLOCK, start, 1, table, inverse);
        if (!inverse) {
            wt_ntt_within(v, start, table, false);
        }
        WT_UNROLL
        for (size_t i = 0; i < WT_NTT_BLOCK; i++) {
            wt_vec_store((uint8_t *)output + (start + i) * WT_VEC_BYTES, v[i]);
        }
    }
    if (WT_NTT_BLOCKS > 1 && inverse) {
        wt_ntt_columns(output, output, table, true);
    }
}

#endif
