/* The transforms, on 16 coefficients a vector. A block of eight vectors stays in registers for its
 * seven layers; the two or three layers above those go a column at a time.
 *
 * The last four layers work on pairs of vectors. Write the place of a coefficient in its pair as
 * the bits b4 b3 b2 b1 b0. Each shuffle brings the next of them to where it selects the vector:
 *
 *     shuffle         forward: vector, half, lane      inverse (read upwards)
 *     swap halves              b3      b4    b2 b1 b0  b3  b4  b2 b1 b0   after unpacking 64 bits
 *     unpack 16 bits           b2      b4    b1 b0 b3  b2  b4  b3 b1 b0   after unpacking 32 bits
 *     unpack 32 bits           b1      b4    b0 b2 b3  b1  b4  b2 b3 b0   after unpacking 16 bits
 *     unpack 64 bits           b0      b4    b1 b2 b3  b0  b4  b1 b2 b3
 */
#include "schemes/falcon/kernels/poly_avx2.h"

enum { BLOCK = 8, BLOCK_COEFFICIENTS = BLOCK * WT_VEC_HALVES };

typedef struct factor {
    wt_vec value;
    wt_vec quotient;
} factor;

WT_INLINE wt_vec times(wt_vec a, factor b) {
    return _mm256_sub_epi16(
        _mm256_mulhi_epi16(a, b.value),
        _mm256_mulhi_epi16(_mm256_mullo_epi16(a, b.quotient), wt_vec_factor16(Q)));
}

WT_INLINE factor constant(int value) {
    return (factor){wt_vec_factor16(value), wt_vec_factor16(QUOTIENT(value))};
}

WT_INLINE factor one_root(size_t node) {
    return (factor){wt_vec_splat16(wt_falcon_zetas[0][node]),
                    wt_vec_splat16(wt_falcon_zetas[1][node])};
}

/* For the layer inside a pair of vectors that has 2^depth nodes in each half. `pair` is the node
 * of the whole pair, mirrored for the inverse. */
WT_INLINE wt_vec spread(const int16_t *table, size_t pair, unsigned depth, bool inverse) {
    const int16_t *first = table + (pair << (depth + 1));
    const wt_halves lane = WT_HALF_INDEX & 7;
    const wt_halves reversed = (lane & 1) << 2 | (lane & 2) | lane >> 2;
    if (depth == 3) {
        return inverse ? wt_pick_halves(wt_load_both128(first + 8, first), 7 - reversed)
                       : wt_pick_halves(wt_vec_load(first), reversed);
    }
    const wt_halves half = WT_HALF_INDEX & 8;
    const wt_halves top = (lane & 2) << 1 | (lane & 4) >> 1;
    const wt_halves order = !inverse ? half | reversed : 15 - (half | (depth == 2 ? top : lane));
    return wt_pick_halves(wt_vec_splat128(wt_load128(first)), order >> (3 - depth));
}

WT_INLINE factor many_roots(size_t pair, unsigned depth, bool inverse) {
    return (factor){spread(wt_falcon_zetas[0], pair, depth, inverse),
                    spread(wt_falcon_zetas[1], pair, depth, inverse)};
}

/* Step 0 swaps halves, and steps 1 to 3 unpack 16, 32 and 64 bits. */
WT_INLINE void shuffle(wt_vec *pair, unsigned step) {
    const wt_vec a = pair[0];
    const wt_vec b = pair[1];
    if (step == 1) {
        pair[0] = _mm256_unpacklo_epi16(a, b);
        pair[1] = _mm256_unpackhi_epi16(a, b);
    } else if (step == 2) {
        pair[0] = _mm256_unpacklo_epi32(a, b);
        pair[1] = _mm256_unpackhi_epi32(a, b);
    } else {
        wt_vec_exchange(&pair[0], &pair[1], step == 0 ? 4 : 2);
    }
}

WT_INLINE void forward_butterfly(wt_vec *a, wt_vec *b, factor root, bool shrinks) {
    const wt_vec product = times(*b, root);
    if (shrinks) {
        const wt_vec multiple = _mm256_mulhrs_epi16(*a, wt_vec_factor16(3));
        *a = _mm256_sub_epi16(*a, _mm256_mullo_epi16(multiple, wt_vec_factor16(Q)));
    }
    *b = _mm256_sub_epi16(*a, product);
    *a = _mm256_add_epi16(*a, product);
}

/* A sum is at most 2q, so one step of q towards zero reduces it. */
WT_INLINE void inverse_butterfly(wt_vec *a, wt_vec *b, factor mirrored_root) {
    const wt_vec sum = _mm256_add_epi16(*a, *b);
    *b = times(_mm256_sub_epi16(*b, *a), mirrored_root);
    *a = _mm256_sub_epi16(sum, _mm256_sign_epi16(wt_vec_factor16(Q), sum));
}

/* The layers between 2^layers vectors that lie `stride` coefficients apart and make up `node`. */
WT_INLINE void forward_across(wt_vec *v, unsigned layers, size_t node, size_t stride) {
    WT_UNROLL
    for (unsigned depth = 0; depth < layers; depth++) {
        const unsigned apart = 1U << (layers - 1 - depth);
        const bool is_first = stride == BLOCK_COEFFICIENTS && depth == 0;
        WT_UNROLL
        for (unsigned i = 0; i < 1U << layers; i++) {
            if ((i & apart) == 0) {
                forward_butterfly(&v[i], &v[i + apart],
                                  one_root((node << depth) + (i >> (layers - depth))),
                                  !is_first && wt_falcon_layer_shrinks(apart * stride));
            }
        }
    }
}

/* Undoes the deepest `undone` of those layers. */
WT_INLINE void inverse_across(wt_vec *v, unsigned layers, size_t mirrored_node, unsigned undone) {
    WT_UNROLL
    for (unsigned step = 0; step < undone; step++) {
        const unsigned apart = 1U << step;
        const size_t last = ((mirrored_node + 1) << (layers - 1 - step)) - 1;
        WT_UNROLL
        for (unsigned i = 0; i < 1U << layers; i++) {
            if ((i & apart) == 0) {
                inverse_butterfly(&v[i], &v[i + apart], one_root(last - (i >> (step + 1))));
            }
        }
    }
}

WT_INLINE void load(wt_vec *v, const int16_t *p, unsigned count, size_t stride) {
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        v[i] = wt_vec_load(p + i * stride);
    }
}

WT_INLINE void store(int16_t *p, const wt_vec *v, unsigned count, size_t stride) {
    WT_UNROLL
    for (size_t i = 0; i < count; i++) {
        wt_vec_store(p + i * stride, v[i]);
    }
}

WT_INLINE void forward_columns(int16_t *p, unsigned layers) {
    for (size_t column = 0; column < BLOCK_COEFFICIENTS; column += WT_VEC_HALVES) {
        wt_vec v[BLOCK];
        load(v, p + column, 1U << layers, BLOCK_COEFFICIENTS);
        forward_across(v, layers, 1, BLOCK_COEFFICIENTS);
        store(p + column, v, 1U << layers, BLOCK_COEFFICIENTS);
    }
}

void wt_falcon_ntt_avx2(int16_t *p, unsigned logn) {
    if (logn == 9) {
        forward_columns(p, 2);
    } else {
        forward_columns(p, 3);
    }
    const size_t blocks = (size_t)1 << (logn - 7);
    for (size_t node = blocks; node < 2 * blocks; node++, p += BLOCK_COEFFICIENTS) {
        wt_vec v[BLOCK];
        load(v, p, BLOCK, WT_VEC_HALVES);
        forward_across(v, 3, node, WT_VEC_HALVES);
        WT_UNROLL
        for (unsigned depth = 0; depth < 4; depth++) {
            WT_UNROLL
            for (size_t i = 0; i < BLOCK; i += 2) {
                shuffle(&v[i], depth);
                forward_butterfly(&v[i], &v[i + 1], many_roots(4 * node + i / 2, depth, false),
                                  wt_falcon_layer_shrinks(8U >> depth));
            }
        }
        store(p, v, BLOCK, WT_VEC_HALVES);
    }
}

WT_INLINE void inverse_columns(int16_t *p, unsigned layers, int scale, int scaled_root) {
    const unsigned half = 1U << (layers - 1);
    for (size_t column = 0; column < BLOCK_COEFFICIENTS; column += WT_VEC_HALVES) {
        wt_vec v[BLOCK];
        load(v, p + column, 2 * half, BLOCK_COEFFICIENTS);
        inverse_across(v, layers, 1, layers - 1);
        WT_UNROLL
        for (unsigned i = 0; i < half; i++) {
            const wt_vec sum = _mm256_add_epi16(v[i], v[i + half]);
            v[i + half] = times(_mm256_sub_epi16(v[i + half], v[i]), constant(scaled_root));
            v[i] = times(sum, constant(scale));
        }
        store(p + column, v, 2 * half, BLOCK_COEFFICIENTS);
    }
}

void wt_falcon_inverse_ntt_avx2(int16_t *p, unsigned logn) {
    const size_t blocks = (size_t)1 << (logn - 7);
    int16_t *block = p;
    for (size_t node = 2 * blocks; node-- > blocks; block += BLOCK_COEFFICIENTS) {
        wt_vec v[BLOCK];
        load(v, block, BLOCK, WT_VEC_HALVES);
        WT_UNROLL
        for (unsigned step = 0; step < 4; step++) {
            WT_UNROLL
            for (size_t i = 0; i < BLOCK; i += 2) {
                inverse_butterfly(&v[i], &v[i + 1],
                                  many_roots(4 * node + 3 - i / 2, 3 - step, true));
                shuffle(&v[i], (step + 1) & 3);
            }
        }
        inverse_across(v, 3, node, 3);
        store(block, v, BLOCK, WT_VEC_HALVES);
    }
    if (logn == 9) {
        inverse_columns(p, 2, SCALE_512, SCALED_ROOT_512);
    } else {
        inverse_columns(p, 3, SCALE_1024, SCALED_ROOT_1024);
    }
}

void wt_falcon_multiply_avx2(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn) {
    const wt_vec q_inverse = wt_vec_factor16(Q_INVERSE);
    for (size_t i = 0; i < (size_t)1 << logn; i += WT_VEC_HALVES) {
        const wt_vec value = wt_vec_load(b + i);
        const factor right = {value, _mm256_mullo_epi16(value, q_inverse)};
        wt_vec_store(product + i, times(wt_vec_load(a + i), right));
    }
}
