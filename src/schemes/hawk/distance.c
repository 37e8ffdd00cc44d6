#include "schemes/hawk/distance.h"

#include "schemes/hawk/public.h"

/* Compilers make vector code of a table of masks, but not of shifts by the index. */
static const uint8_t bit_masks[8] = {1, 2, 4, 8, 16, 32, 64, 128};

WT_INLINE int32_t bit_of(uint8_t byte, size_t k) {
    return (byte & bit_masks[k]) != 0;
}

unsigned wt_hawk_project(int32_t *ratio, const wt_hawk_params *params, const int32_t *expanded,
                         const int32_t *w1) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const wt_hawk_form form = wt_hawk_section(expanded, params, 0);
    const unsigned shift = wt_hawk_fft_shift(params->s1.bits + 1);
    kernels->fft(ratio, w1, shift, params->logn);
    if (!kernels->divide_var(ratio, form.q01, form.q00, params->logn)) {
        return 0;
    }
    kernels->inverse_fft(ratio, params->logn);
    return shift + wt_hawk_fft_shift(params->q01.bits) - wt_hawk_fft_shift(params->q00.bits) -
           (params->logn - 1);
}

/* Algorithm 18: w0 = h0 - 2 s0, for the s0 nearest to (h0 + w1 * q01 / q00) / 2. */
static bool rebuild_w0(int32_t *w0, const wt_hawk_params *params, const int32_t *expanded,
                       const uint8_t *h0, const int32_t *w1) {
    const size_t n = wt_hawk_degree(params);
    const unsigned point = wt_hawk_project(w0, params, expanded, w1);
    if (point == 0) {
        return false;
    }
    int32_t sizes = 0;
    for (size_t i = 0; i < n; i += 8) {
        const uint8_t byte = h0[i / 8];
        for (size_t k = 0; k < 8; k++) {
            const int32_t bit = bit_of(byte, k);
            const uint32_t twice = (uint32_t)w0[i + k] + ((uint32_t)(bit + 1) << point);
            const int32_t s0 = (int32_t)twice >> (point + 1);
            sizes |= s0 < 0 ? ~s0 : s0;
            w0[i + k] = bit - 2 * s0;
        }
    }
    return sizes >> params->s0_bits == 0;
}

/* The fraction times R^3, by Fermat's little theorem. */
static uint32_t value_of(wt_hawk_fraction fraction, const wt_hawk_prime *prime) {
    /* Read in Montgomery's form, the denominator has the inverse R^2 / denominator. */
    uint32_t power = fraction.denominator;
    uint32_t value = fraction.numerator;
    for (uint32_t exponent = prime->p - 2; exponent != 0; exponent >>= 1) {
        if (exponent & 1) {
            value = wt_hawk_multiply(value, power, prime);
        }
        power = wt_hawk_multiply(power, power, prime);
    }
    return wt_hawk_multiply(wt_hawk_multiply(value, prime->r_squared, prime), prime->r_squared,
                            prime);
}

/* n / 2 times the squared norm, modulo the prime. */
static uint32_t norm_modulo(const wt_hawk_prime *prime, wt_hawk_form form, const int32_t *w0,
                            const int32_t *w1, unsigned logn) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    WT_ALIGNED int32_t transforms[2][WT_HAWK_MAX_N];
    kernels->ntt(transforms[0], w0, prime, logn);
    kernels->ntt(transforms[1], w1, prime, logn);
    return value_of(kernels->norm(form, transforms[0], transforms[1], prime, logn), prime);
}

bool wt_hawk_is_close(const wt_hawk_params *params, const int32_t *expanded, const uint8_t *h,
                      int32_t *s1) {
    const size_t n = wt_hawk_degree(params);
    const unsigned logn = params->logn;
    int32_t *w1 = s1;
    for (size_t i = 0; i < n; i += 8) {
        const uint8_t byte = h[(n + i) / 8];
        for (size_t k = 0; k < 8; k++) {
            w1[i + k] = bit_of(byte, k) - 2 * s1[i + k];
        }
    }
    /* -w is as short as w, and only the one that starts positive counts. */
    size_t first = 0;
    while (first < n - 1 && w1[first] == 0) {
        first++;
    }
    WT_ALIGNED int32_t w0[WT_HAWK_MAX_N];
    if (w1[first] <= 0 || !rebuild_w0(w0, params, expanded, h, w1)) {
        return false;
    }
    /* The ranges keep the true value below p1 * p2, so two equal residues are that value. */
    const uint32_t norm =
        norm_modulo(&wt_hawk_p1, wt_hawk_section(expanded, params, 1), w0, w1, logn);
    return (norm & (n / 2 - 1)) == 0 && norm >> (logn - 1) <= params->most_point_norm &&
           norm == norm_modulo(&wt_hawk_p2, wt_hawk_section(expanded, params, 2), w0, w1, logn);
}
