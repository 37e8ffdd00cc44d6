#include "schemes/hawk/kernels/poly.h"

typedef uint64_t bit_chunk;
#include "schemes/hawk/kernels/bit_product.h"

static void binomial(int8_t *fg, const uint8_t *streams, unsigned logn) {
    const size_t stream_size = (size_t)1 << (2 * logn - 10);
    for (size_t at = 0; at < stream_size; at += 8) {
        for (size_t j = 0; j < WT_HAWK_STREAMS; j++) {
            uint64_t ones = wt_load_le(streams + j * stream_size + at, 8);
            ones -= ones >> 1 & 0x5555555555555555;
            ones = (ones & 0x3333333333333333) + (ones >> 2 & 0x3333333333333333);
            ones = (ones + (ones >> 4)) & 0x0f0f0f0f0f0f0f0f;
            if (logn == 9) {
                for (unsigned k = 0; k < 8; k++) {
                    *fg++ = (int8_t)((uint8_t)(ones >> 8 * k) - 4);
                }
            } else {
                ones += ones >> 8;
                for (unsigned k = 0; k < 4; k++) {
                    *fg++ = (int8_t)((uint8_t)(ones >> 16 * k) - 8);
                }
            }
        }
    }
}

/* The top bit of `low` is the sign; its other bits and 15 of `high` are compared with the table. */
WT_INLINE int32_t gaussian_sample(uint64_t low, uint32_t high, uint32_t parity,
                                  const wt_hawk_gaussian *table) {
    const uint32_t limbs[WT_HAWK_LIMBS] = {(uint32_t)low & INT32_MAX,
                                           (uint32_t)(low >> 31) & INT32_MAX,
                                           ((uint32_t)(low >> 62) & 1) | (high & 0x7fff) << 1};
    const uint32_t odd = wt_opaque(-parity);
    uint32_t size = parity;
    WT_UNROLL
    for (unsigned row = 0; row < WT_HAWK_GAUSSIAN_ROWS; row++) {
        uint32_t borrow = 0;
        WT_UNROLL
        for (unsigned i = 0; i < WT_HAWK_LIMBS; i++) {
            const uint32_t *pair = table->rows[row][i];
            const uint32_t bound =
                i < wt_hawk_row_limbs(row) ? pair[0] ^ ((pair[0] ^ pair[1]) & odd) : 0;
            borrow = (limbs[i] - bound - borrow) >> 31;
        }
        size += 2 * borrow;
    }
    const uint32_t negative = wt_opaque(-(uint32_t)(low >> 63));
    return (int32_t)((size ^ negative) - negative);
}

static uint32_t gaussian(int8_t *x, const uint8_t *parities, const uint8_t *streams,
                         const wt_hawk_gaussian *table, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    uint32_t norm = 0;
    for (size_t i = 0; i < 2 * n; i++) {
        /* The streams take turns to give four samples from 40 bytes. */
        const uint8_t *group = streams + (i >> 2 & 3) * 5 * n + (i >> 4) * 40;
        const int32_t sample = gaussian_sample(wt_load_le(group + 8 * (i & 3), 8),
                                               (uint32_t)wt_load_le(group + 32 + 2 * (i & 3), 2),
                                               parities[i >> 3] >> (i & 7) & 1, table);
        x[i] = (int8_t)sample;
        norm += (uint32_t)(sample * sample);
    }
    return norm;
}

/* Shoup's method, for any word. */
WT_INLINE uint32_t times_root(uint32_t a, uint32_t root, uint32_t quotient, uint32_t p) {
    return wt_hawk_lift(a * root - (uint32_t)((uint64_t)a * quotient >> 32) * p - p, p);
}

static void ntt(int32_t *output, const int32_t *input, const wt_hawk_prime *prime, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    const uint32_t p = prime->p;
    uint32_t *a = (uint32_t *)output;
    for (size_t i = 0; i < n; i++) {
        a[i] = wt_hawk_lift((uint32_t)input[i], p);
    }
    for (size_t apart = n / 2, entry = 1; apart > 0; apart /= 2) {
        for (size_t start = 0; start < n; start += 2 * apart, entry++) {
            const uint32_t root = prime->root[0][entry];
            const uint32_t quotient = prime->root[1][entry];
            for (size_t i = start; i < start + apart; i++) {
                const uint32_t product = times_root(a[i + apart], root, quotient, p);
                a[i + apart] = wt_hawk_lift(a[i] - product, p);
                a[i] = wt_hawk_add(a[i], product, p);
            }
        }
    }
}

/* A root's inverse is minus the root in the mirrored place of its layer. */
static void inverse_ntt(int32_t *values, uint32_t factor, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    uint32_t *a = (uint32_t *)values;
    for (size_t apart = 1, entry = n - 1; apart < n; apart *= 2) {
        for (size_t start = 0; start < n; start += 2 * apart, entry--) {
            const uint32_t root = wt_hawk_p1.root[0][entry];
            const uint32_t quotient = wt_hawk_p1.root[1][entry];
            for (size_t i = start; i < start + apart; i++) {
                const uint32_t difference = a[i + apart] - a[i] + WT_HAWK_P1;
                a[i] = wt_hawk_add(a[i], a[i + apart], WT_HAWK_P1);
                a[i + apart] = times_root(difference, root, quotient, WT_HAWK_P1);
            }
        }
    }
    for (size_t i = 0; i < n; i++) {
        a[i] = wt_hawk_multiply(a[i], factor, &wt_hawk_p1);
    }
}

static void multiply(int32_t *a, const int32_t *b, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        a[i] = (int32_t)wt_hawk_multiply((uint32_t)a[i], (uint32_t)b[i], &wt_hawk_p1);
    }
}

static void join(int32_t *a, const int8_t *real, const int8_t *imaginary, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        a[i] = WT_HAWK_A * real[i] + WT_HAWK_B * imaginary[i];
    }
}

WT_INLINE uint32_t rounded_share(uint32_t residue, uint32_t share) {
    const uint32_t scaled = (uint32_t)((uint64_t)residue * share >> 32);
    return (scaled + (1U << (WT_HAWK_SHARE_BITS - 1))) >> WT_HAWK_SHARE_BITS;
}

/* Takes away the nearest multiple of B - Ai. */
static void real_part(int32_t *a, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        const uint32_t r = (uint32_t)a[i];
        a[i] = (int32_t)(r - WT_HAWK_A * rounded_share(r, WT_HAWK_SHARE(WT_HAWK_A)) -
                         WT_HAWK_B * rounded_share(r, WT_HAWK_SHARE(WT_HAWK_B)));
    }
}

typedef struct wide_complex {
    int64_t real;
    int64_t imaginary;
} wide_complex;

WT_INLINE wide_complex complex_product(int32_t a_real, int32_t a_imaginary, int32_t b_real,
                                       int32_t b_imaginary) {
    return (wide_complex){(int64_t)a_real * b_real - (int64_t)a_imaginary * b_imaginary,
                          (int64_t)a_real * b_imaginary + (int64_t)a_imaginary * b_real};
}

WT_INLINE void halve_sum_and_difference(int32_t *sum, int32_t *difference, int64_t product) {
    const int64_t widened = *sum * ((int64_t)1 << 31);
    *sum = (int32_t)((widened + product) >> 32);
    *difference = (int32_t)((widened - product) >> 32);
}

static void fft(int32_t *output, const int32_t *input, unsigned shift, unsigned logn) {
    const size_t half = (size_t)1 << (logn - 1);
    int32_t *real = output;
    int32_t *imaginary = output + half;
    for (size_t i = 0; i < 2 * half; i++) {
        output[i] = (int32_t)((uint32_t)input[i] << shift);
    }
    for (size_t apart = half / 2, entry = 1; apart > 0; apart /= 2) {
        for (size_t start = 0; start < half; start += 2 * apart, entry++) {
            for (size_t i = start, j = start + apart; i < start + apart; i++, j++) {
                const wide_complex turned = complex_product(
                    real[j], imaginary[j], wt_hawk_circle[0][entry], wt_hawk_circle[1][entry]);
                halve_sum_and_difference(&real[i], &real[j], turned.real);
                halve_sum_and_difference(&imaginary[i], &imaginary[j], turned.imaginary);
            }
        }
    }
}

/* Leaves half the sum in *a, and returns the whole difference. */
WT_INLINE int32_t split_sum(int32_t *a, int32_t b) {
    const uint32_t difference = (uint32_t)*a - (uint32_t)b;
    *a = (int32_t)((uint32_t)*a + (uint32_t)b) >> 1;
    return (int32_t)difference;
}

static void inverse_fft(int32_t *a, unsigned logn) {
    const size_t half = (size_t)1 << (logn - 1);
    int32_t *real = a;
    int32_t *imaginary = a + half;
    for (size_t apart = 1, groups = half / 2; apart < half; apart *= 2, groups /= 2) {
        for (size_t start = 0, entry = groups; start < half; start += 2 * apart, entry++) {
            for (size_t i = start, j = start + apart; i < start + apart; i++, j++) {
                const wide_complex turned = complex_product(
                    split_sum(&real[i], real[j]), split_sum(&imaginary[i], imaginary[j]),
                    wt_hawk_circle[0][entry], -wt_hawk_circle[1][entry]);
                real[j] = (int32_t)(turned.real >> 32);
                imaginary[j] = (int32_t)(turned.imaginary >> 32);
            }
        }
    }
}

/* Long division in two digits of 16 bits, since a 32-bit processor would otherwise need its
 * compiler's library. The divisor's top bit is set, and the quotient fits a word. */
static WT_NOINLINE uint32_t long_quotient_var(uint64_t dividend, uint32_t divisor) {
    uint32_t quotient = 0;
    for (int shift = 16; shift >= 0; shift -= 16) {
        const uint64_t step = (uint64_t)divisor << shift;
        /* Too small by at most 3. */
        uint32_t digit = (uint32_t)(dividend >> (shift + 16)) / ((divisor >> 16) + 1);
        for (dividend -= digit * step; dividend >= step; dividend -= step) {
            digit++;
        }
        quotient += digit << shift;
    }
    return quotient;
}

static bool signed_quotient_var(int32_t *quotient, int64_t dividend, uint32_t divisor) {
    const uint64_t size = (uint64_t)(dividend < 0 ? -dividend : dividend);
    if (size >> 32 >= divisor) {
        return false;
    }
    const int spare = __builtin_clz(divisor);
    const uint32_t found = long_quotient_var(size << spare, divisor << spare);
    *quotient = (int32_t)(dividend < 0 ? -found : found);
    return true;
}

static bool divide_var(int32_t *a, const int32_t *b, const int32_t *divisors, unsigned logn) {
    const size_t half = (size_t)1 << (logn - 1);
    for (size_t i = 0; i < half; i++) {
        const wide_complex product = complex_product(a[i], a[half + i], b[i], b[half + i]);
        if (!signed_quotient_var(&a[i], product.real, (uint32_t)divisors[i]) ||
            !signed_quotient_var(&a[half + i], product.imaginary, (uint32_t)divisors[i])) {
            return false;
        }
    }
    return true;
}

WT_INLINE uint32_t times(int32_t a, int32_t b, const wt_hawk_prime *prime) {
    return wt_hawk_multiply((uint32_t)a, (uint32_t)b, prime);
}

/* With e = q00 w0 + q01 w1, the norm is the trace of (e e* + w1 w1*) / q00. Summed as fractions,
 * the terms need no inversion. */
static wt_hawk_fraction norm(wt_hawk_form form, const int32_t *w0, const int32_t *w1,
                             const wt_hawk_prime *prime, unsigned logn) {
    const uint32_t p = prime->p;
    wt_hawk_fraction sum = {0, 1};
    for (size_t i = 0, j = ((size_t)1 << logn) - 1; i < j; i++, j--) {
        const int32_t q00 = form.q00[i];
        const uint32_t e =
            wt_hawk_add(times(q00, w0[i], prime), times(form.q01[i], w1[i], prime), p);
        const uint32_t adjoint =
            wt_hawk_add(times(q00, w0[j], prime), times(form.q01[j], w1[j], prime), p);
        const uint32_t numerator =
            wt_hawk_add(wt_hawk_multiply(e, adjoint, prime),
                        wt_hawk_multiply(times(w1[i], w1[j], prime), prime->r_inverse, prime), p);
        sum = wt_hawk_add_fractions(sum, (wt_hawk_fraction){numerator, (uint32_t)q00}, prime);
    }
    return sum;
}

const wt_hawk_kernels wt_hawk_portable = {
    .backend = WATTLE_BACKEND_PORTABLE,
    .binomial = binomial,
    .add_bit_product = add_bit_product,
    .gaussian = gaussian,
    .ntt = ntt,
    .inverse_ntt = inverse_ntt,
    .multiply = multiply,
    .join = join,
    .real_part = real_part,
    .fft = fft,
    .inverse_fft = inverse_fft,
    .divide_var = divide_var,
    .norm = norm,
};
