/* The shape that the NTT and the FFT share, on vectors of eight words.
 *
 * A transform has `count` points: words, or for the FFT pairs of words that lie `count` apart. A
 * layer of g groups takes roots g to 2g - 1, each of two words. Once a butterfly's points are less
 * than a vector apart, wt_vec_exchange() brings them into the same lanes of two vectors. */
#ifndef WT_SCHEMES_HAWK_KERNELS_LAYERS_VECTOR_H
#define WT_SCHEMES_HAWK_KERNELS_LAYERS_VECTOR_H

#include "base/vector.h"

typedef enum transform_kind { NTT, INVERSE_NTT, FFT, INVERSE_FFT } transform_kind;

typedef struct transform {
    transform_kind kind; /* a constant */
    size_t count;
    const void *roots[2];
    wt_vec p;
} transform;

/* Eight points, or their roots. An NTT's points have only the first part. */
typedef struct points {
    wt_vec part[2];
} points;

/* The includer's. If `paired`, each even lane has the same root as the next. */
WT_INLINE void butterfly(points *a, points *b, points roots, bool paired, const transform *t);

WT_INLINE size_t parts_of(const transform *t) {
    return t->kind == FFT || t->kind == INVERSE_FFT ? 2 : 1;
}

WT_INLINE points load_points(const int32_t *at, const transform *t) {
    return (points){{wt_vec_load(at), wt_vec_load(at + (parts_of(t) - 1) * t->count)}};
}

WT_INLINE void store_points(int32_t *at, points value, const transform *t) {
    wt_vec_store(at, value.part[0]);
    if (parts_of(t) == 2) {
        wt_vec_store(at + t->count, value.part[1]);
    }
}

/* The roots of `different` groups from number `first`, each in as many lanes. The inverse NTT takes
 * them from the other end of the layer. */
WT_INLINE points load_roots(size_t groups, size_t first, unsigned different, const transform *t) {
    const bool mirrored = t->kind == INVERSE_NTT;
    const size_t entry = mirrored ? 2 * groups - first - different : groups + first;
    const wt_words lane = mirrored ? 7 - WT_WORD_INDEX : WT_WORD_INDEX;
    const wt_vec choice = (wt_vec)(lane * different >> 3);
    points roots;
    WT_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const int32_t *at = (const int32_t *)t->roots[i] + entry;
        if (different == 1) {
            roots.part[i] = wt_vec_splat32(*at);
        } else if (different < 8) {
            const wt_vec four = wt_vec_splat128(_mm_loadu_si128((const void *)at));
            roots.part[i] = (wt_vec)_mm256_permutevar_ps((__m256)four, choice);
        } else {
            roots.part[i] = wt_vec_load(at);
            if (mirrored) {
                roots.part[i] = _mm256_permutevar8x32_epi32(roots.part[i], choice);
            }
        }
    }
    return roots;
}

WT_INLINE void layer_across(int32_t *data, size_t groups, size_t apart, const transform *t) {
    for (size_t group = 0; group < groups; group++, data += apart) {
        const points roots = load_roots(groups, group, 1, t);
        for (const int32_t *end = data + apart; data < end; data += WT_VEC_WORDS) {
            points a = load_points(data, t);
            points b = load_points(data + apart, t);
            butterfly(&a, &b, roots, true, t);
            store_points(data, a, t);
            store_points(data + apart, b, t);
        }
    }
}

/* A layer whose points are 4, 2 or 1 apart. The next one finds them as this one leaves them. */
WT_INLINE void layer_within(int32_t *data, unsigned apart, bool inverse, const transform *t) {
    const int shift = __builtin_ctz(2 * apart);
    for (size_t at = 0; at < t->count; at += 2 * WT_VEC_WORDS) {
        points a = load_points(data + at, t);
        points b = load_points(data + at + WT_VEC_WORDS, t);
        WT_UNROLL
        for (size_t i = 0; i < parts_of(t); i++) {
            if (!inverse) {
                wt_vec_exchange(&a.part[i], &b.part[i], apart);
            } else if (apart == 1) {
                wt_vec_unzip(&a.part[i], &b.part[i]);
            }
        }
        butterfly(&a, &b, load_roots(t->count >> shift, at >> shift, 16U >> shift, t), apart > 1,
                  t);
        WT_UNROLL
        for (size_t i = 0; i < parts_of(t); i++) {
            if (inverse) {
                wt_vec_exchange(&a.part[i], &b.part[i], apart);
            } else if (apart == 1) {
                wt_vec_zip(&a.part[i], &b.part[i]);
            }
        }
        store_points(data + at, a, t);
        store_points(data + at + WT_VEC_WORDS, b, t);
    }
}

WT_INLINE void forward_layers(int32_t *data, const transform *t) {
    for (size_t groups = 1, apart = t->count / 2; apart >= WT_VEC_WORDS; groups *= 2, apart /= 2) {
        layer_across(data, groups, apart, t);
    }
    layer_within(data, 4, false, t);
    layer_within(data, 2, false, t);
    layer_within(data, 1, false, t);
}

WT_INLINE void inverse_layers(int32_t *data, const transform *t) {
    layer_within(data, 1, true, t);
    layer_within(data, 2, true, t);
    layer_within(data, 4, true, t);
    for (size_t groups = t->count / 16, apart = WT_VEC_WORDS; groups > 0; groups /= 2, apart *= 2) {
        layer_across(data, groups, apart, t);
    }
}

#endif
