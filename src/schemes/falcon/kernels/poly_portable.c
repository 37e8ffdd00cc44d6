/* The portable integer kernels, and the table of roots that all back ends use. */
#include "base/table.h"
#include "schemes/falcon/kernels/parsing.h"

/* The first 256 roots get names. Bits 8 and 9 of k stand for the factors 7^2 and 7. */
#define BIT(k, bit, power) ((k) & (bit) ? PSI_##power : 1)
#define DIGIT(k, a, b, c, d)                                                                       \
    TIMES(TIMES(BIT(k, 1, a), BIT(k, 2, b)), TIMES(BIT(k, 4, c), BIT(k, 8, d)))
#define NAME(k)                                                                                    \
    ZETA_##k = TIMES(MONTGOMERY, TIMES(DIGIT(k, 512, 256, 128, 64), DIGIT((k) >> 4, 32, 16, 8, 4))),
enum { WT_TABLE256(NAME) };

#define FIRST(k) ENTRY(CENTRED(ZETA_##k)),
#define SECOND(k) ENTRY(CENTRED(PSI_2 *ZETA_##k)),
#define THIRD(k) ENTRY(CENTRED(PSI_1 *ZETA_##k)),
#define FOURTH(k) ENTRY(CENTRED(PSI_1 *PSI_2 *ZETA_##k)),
#define ALL WT_TABLE256(FIRST) WT_TABLE256(SECOND) WT_TABLE256(THIRD) WT_TABLE256(FOURTH)

WT_ALIGNED const int16_t wt_falcon_zetas[2][WT_FALCON_MAX_N] = {
#define ENTRY(root) root
    {ALL},
#undef ENTRY
#define ENTRY(root) QUOTIENT(root)
    {ALL}};

/* `quotient` is b / q modulo 2^16. */
WT_INLINE int16_t montgomery(int16_t a, int16_t b, int16_t quotient) {
    const int16_t multiple = (int16_t)(a * quotient);
    return (int16_t)((a * b >> 16) - (multiple * Q >> 16));
}

WT_INLINE int16_t shrink(int16_t a) {
    return (int16_t)(a - ((3 * a + 0x4000) >> 15) * Q);
}

static void reorder(int16_t *p, size_t n, bool inverse) {
    for (; n > 0; n -= 32, p += 32) {
        int16_t run[32];
        wt_copy(run, p, sizeof run);
        WT_UNROLL
        for (unsigned i = 0; i < 32; i++) {
            const unsigned place = wt_falcon_transform_place(i);
            p[inverse ? i : place] = run[inverse ? place : i];
        }
    }
}

/* Inlined for each short distance, so that a compiler can vectorise across the nodes. */
WT_INLINE void forward_layer(int16_t *p, size_t nodes, size_t distance) {
    const bool shrinks = wt_falcon_layer_shrinks(distance);
    for (size_t node = nodes; node < 2 * nodes; node++, p += 2 * distance) {
        const int16_t root = wt_falcon_zetas[0][node];
        const int16_t quotient = wt_falcon_zetas[1][node];
        for (size_t i = 0; i < distance; i++) {
            const int16_t a = (int16_t)(shrinks ? shrink(p[i]) : p[i]);
            const int16_t product = montgomery(p[i + distance], root, quotient);
            p[i] = (int16_t)(a + product);
            p[i + distance] = (int16_t)(a - product);
        }
    }
}

static void ntt(int16_t *p, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    WT_UNROLL
    for (unsigned level = WT_FALCON_MAX_LOGN; level > 0; level--) {
        forward_layer(p, n >> level, (size_t)1 << (level - 1));
    }
    reorder(p, n, false);
}

WT_INLINE void inverse_layer(int16_t *p, size_t nodes, size_t distance) {
    for (size_t node = 2 * nodes; node-- > nodes; p += 2 * distance) {
        const int16_t root = wt_falcon_zetas[0][node];
        const int16_t quotient = wt_falcon_zetas[1][node];
        for (size_t i = 0; i < distance; i++) {
            const int16_t a = p[i];
            const int16_t b = p[i + distance];
            p[i] = shrink((int16_t)(a + b));
            p[i + distance] = montgomery((int16_t)(b - a), root, quotient);
        }
    }
}

static void inverse_ntt(int16_t *p, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    reorder(p, n, true);
    WT_UNROLL
    for (unsigned level = 1; level <= WT_FALCON_MAX_LOGN; level++) {
        inverse_layer(p, n >> level, (size_t)1 << (level - 1));
    }
    const int16_t scale = logn == 9 ? SCALE_512 : SCALE_1024;
    for (size_t i = 0; i < n; i++) {
        p[i] = montgomery(p[i], scale, (int16_t)(scale * Q_INVERSE));
    }
}

static void multiply(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        product[i] = montgomery(a[i], b[i], (int16_t)(b[i] * Q_INVERSE));
    }
}

static uint32_t squared_norm(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn) {
    uint32_t total = 0;
    for (size_t first = 0; first < (size_t)1 << logn; first += 32) {
        for (size_t i = first; i < first + 32; i++) {
            int16_t s1 = (int16_t)(point[i] - product[i]);
            s1 = (int16_t)(s1 - Q * ((s1 > Q / 2) + (s1 > Q + Q / 2) - (s1 < -(Q / 2))));
            total += (uint32_t)(s1 * s1) + (uint32_t)(s2[i] * s2[i]);
        }
        total = total < WT_FALCON_NORM_CAP ? total : WT_FALCON_NORM_CAP;
    }
    return total;
}

const wt_falcon_poly_kernels wt_falcon_poly_portable = {
    .backend = WATTLE_BACKEND_PORTABLE,
    .ntt = ntt,
    .multiply = multiply,
    .inverse_ntt = inverse_ntt,
    .sample_point = sample_point,
    .unpack_public = unpack_public,
    .decompress = decompress,
    .squared_norm = squared_norm,
};
