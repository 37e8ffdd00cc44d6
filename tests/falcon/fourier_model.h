/* A plain complex FFT, and what tests work out with it: s1, and a signature's coordinates in the
 * secret Gram-Schmidt basis. It shares nothing with the shipped transforms or tree. */
#ifndef TESTS_FALCON_FOURIER_MODEL_H
#define TESTS_FALCON_FOURIER_MODEL_H

#include "ntru/room.h"
#include "support/support.h"

#include "schemes/falcon/falcon.h"
#include "schemes/falcon/kernels/signing.h"

#include <complex.h>
#include <tgmath.h>

/* A test of precision asks for long double. */
#ifndef MODEL_REAL
#define MODEL_REAL double
#endif
typedef MODEL_REAL model_real;
typedef MODEL_REAL complex model_complex;

enum { MAX_N = WT_FALCON_MAX_N, Q = WT_FALCON_Q };

/* exp(i pi (2j + 1) / n), a root of x^n + 1. */
static inline model_complex model_root(size_t n, size_t j) {
    static model_complex roots[2 * MAX_N];
    if (roots[n + j] == 0) {
        roots[n + j] = exp(I * acos((model_real)-1) * (model_real)(2 * j + 1) / (model_real)n);
    }
    return roots[n + j];
}

static inline void model_fft(model_complex *values, const double *a, size_t step, size_t n) {
    if (n == 1) {
        values[0] = a[0];
        return;
    }
    model_fft(values, a, 2 * step, n / 2);
    model_fft(values + n / 2, a + step, 2 * step, n / 2);
    for (size_t j = 0; j < n / 2; j++) {
        const model_complex odd = values[n / 2 + j] * model_root(n, j);
        values[n / 2 + j] = values[j] - odd;
        values[j] += odd;
    }
}

/* Algorithm 1, in place. */
static inline void model_split(model_complex *values, size_t n) {
    for (size_t j = 0; j < n / 2; j++) {
        const model_complex odd = (values[j] - values[n / 2 + j]) * conj(model_root(n, j)) / 2;
        values[j] = (values[j] + values[n / 2 + j]) / 2;
        values[n / 2 + j] = odd;
    }
}

/* Uses up the values. */
static inline void model_inverse_fft(double *a, model_complex *values, size_t step, size_t n) {
    if (n == 1) {
        a[0] = (double)creal(values[0]);
        return;
    }
    model_split(values, n);
    model_inverse_fft(a, values, 2 * step, n / 2);
    model_inverse_fft(a + step, values + n / 2, 2 * step, n / 2);
}

/* For integer coefficients of any type. */
#define MODEL_FFT(values, coefficients, n)                                                         \
    do {                                                                                           \
        double widened[MAX_N] = {0};                                                               \
        for (size_t k = 0; k < (n); k++) {                                                         \
            widened[k] = (coefficients)[k];                                                        \
        }                                                                                          \
        model_fft(values, widened, 1, n);                                                          \
    } while (0)

typedef struct model_key {
    WT_ALIGNED double expanded[WT_FALCON_EXPANDED(WT_FALCON_MAX_LOGN)];
    int8_t secret[4][MAX_N];
    wt_falcon_basis basis;
    size_t n;
    model_complex f[MAX_N], g[MAX_N], big_f[MAX_N], big_g[MAX_N], h[MAX_N];
} model_key;

/* Key `number` of the degree, expanded by the current back end. */
static inline void make_model_key(model_key *key, unsigned logn, uint8_t number) {
    const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES] = {number};
    int8_t(*secret)[MAX_N] = key->secret;
    WT_ALIGNED int16_t h[MAX_N];
    wt_falcon_derive_basis(secret[0], secret[1], secret[2], secret[3], seed, logn, ntru_room);
    wt_falcon_public_poly(h, secret[0], secret[1], logn);
    key->basis = (wt_falcon_basis){logn, secret[0], secret[1], secret[2], secret[3]};
    key->n = (size_t)1 << logn;
    model_complex *const values[4] = {key->f, key->g, key->big_f, key->big_g};
    for (size_t p = 0; p < 4; p++) {
        MODEL_FFT(values[p], secret[p], key->n);
    }
    MODEL_FFT(key->h, h, key->n);
    assert_int_equal(wt_falcon_expand(key->expanded, &key->basis), WT_FALCON_SOUND);
}

static inline void random_point(uint16_t *point, uint64_t *seed) {
    for (size_t i = 0; i < MAX_N; i++) {
        point[i] = (uint16_t)(seeded_next(seed) % Q);
    }
}

/* Writes s1 = c - s2 h as a verifier does, then s2. Returns the squared norm. */
static inline uint64_t whole_signature(double *s, const model_key *key, const uint16_t *point,
                                       const int16_t *s2) {
    model_complex product[MAX_N];
    MODEL_FFT(product, s2, key->n);
    for (size_t j = 0; j < key->n; j++) {
        product[j] *= key->h[j];
    }
    model_inverse_fft(s, product, 1, key->n);
    uint64_t norm = 0;
    for (size_t i = 0; i < key->n; i++) {
        const int64_t s1 = ((point[i] - llround(s[i])) % Q + Q + Q / 2) % Q - Q / 2;
        s[i] = (double)s1;
        s[key->n + i] = s2[i];
        norm += (uint64_t)(s1 * s1 + s2[i] * s2[i]);
    }
    return norm;
}

/* For the vector e b, where b b* = d: its lengths along the Gram-Schmidt vectors of b's rotations,
 * and the squared norms of those (Algorithms 8 and 9). Uses up e and d. */
static inline void orthogonalize(model_real *lengths, model_real *squares, model_complex *e,
                                 model_complex *d, size_t n) {
    if (n == 1) {
        squares[0] = creal(d[0]);
        lengths[0] = creal(e[0]) * sqrt(squares[0]);
        return;
    }
    model_split(e, n);
    model_split(d, n);
    for (size_t j = 0; j < n / 2; j++) {
        const model_complex l10 = conj(d[n / 2 + j]) / creal(d[j]);
        e[j] += e[n / 2 + j] * l10;
        d[n / 2 + j] = d[j] - l10 * conj(l10) * d[j];
    }
    orthogonalize(lengths, squares, e, d, n / 2);
    orthogonalize(lengths + n / 2, squares + n / 2, e + n / 2, d + n / 2, n / 2);
}

/* The same for s, over all 2n vectors of the basis ((g, -f), (G, -F)). */
static inline void secret_coordinates(model_real *lengths, model_real *squares,
                                      const model_key *key, const double *s) {
    static model_complex e[2][MAX_N];
    static model_complex d[2][MAX_N];
    const size_t n = key->n;
    model_fft(e[0], s, 1, n);
    model_fft(e[1], s + n, 1, n);
    for (size_t j = 0; j < n; j++) {
        const model_complex f = key->f[j];
        const model_complex g = key->g[j];
        const model_complex big_f = key->big_f[j];
        const model_complex big_g = key->big_g[j];
        const model_real g00 = creal(f * conj(f) + g * conj(g));
        const model_complex l10 = (big_f * conj(f) + big_g * conj(g)) / g00;
        const model_complex first = -(e[0][j] * big_f + e[1][j] * big_g) / Q;
        e[1][j] = (e[0][j] * f + e[1][j] * g) / Q;
        e[0][j] = first + e[1][j] * l10;
        d[0][j] = g00;
        d[1][j] = big_f * conj(big_f) + big_g * conj(big_g) - l10 * conj(l10) * g00;
    }
    orthogonalize(lengths, squares, e[0], d[0], n);
    orthogonalize(lengths + n, squares + n, e[1], d[1], n);
}

#endif
