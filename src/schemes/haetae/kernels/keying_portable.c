#include "schemes/haetae/kernels/circle.h"
#include "schemes/haetae/kernels/keying_loops.h"

WT_INLINE int32_t multiply(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + (1 << 15)) >> 16);
}

/* The difference must fit 32 bits. */
WT_INLINE int32_t smaller(int32_t a, int32_t b) {
    return b + ((a - b) & wt_haetae_sign_mask(a - b));
}

static void transform(int32_t *real, int32_t *imaginary) {
    for (size_t apart = WT_HAETAE_N / 2, groups = 1; apart > 0; apart /= 2, groups *= 2) {
        for (size_t group = 0; group < groups; group++) {
            const int32_t cosine = wt_haetae_circle.twiddle[0][group];
            const int32_t sine = wt_haetae_circle.twiddle[1][group];
            for (size_t i = 0; i < apart; i++) {
                const size_t a = 2 * apart * group + i;
                const size_t b = a + apart;
                const int32_t x = multiply(real[b], cosine) - multiply(imaginary[b], sine);
                const int32_t y = multiply(real[b], sine) + multiply(imaginary[b], cosine);
                real[b] = real[a] - x;
                imaginary[b] = imaginary[a] - y;
                real[a] += x;
                imaginary[a] += y;
            }
        }
    }
}

WT_INLINE int32_t add_square(int32_t power, int32_t x) {
    const int32_t negative = wt_haetae_sign_mask(x);
    const int32_t amplitude = smaller((x ^ negative) - negative, AMPLITUDE_CAP);
    return power + smaller(multiply(amplitude, amplitude), WT_HAETAE_POWER_CAP - power);
}

static void find_peaks(int32_t peaks[WT_HAETAE_PEAKS], wt_haetae_spectrum *scratch,
                       const wt_haetae_small *s, unsigned count) {
    wt_fill(scratch->power, 0, sizeof scratch->power);
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            scratch->real[n] = s[i].c[n] * wt_haetae_circle.twist[0][n];
            scratch->imaginary[n] = s[i].c[n] * wt_haetae_circle.twist[1][n];
        }
        transform(scratch->real, scratch->imaginary);
        for (size_t n = 0; n < WT_HAETAE_N; n++) {
            scratch->power[n] =
                add_square(add_square(scratch->power[n], scratch->real[n]), scratch->imaginary[n]);
        }
    }
    wt_fill(peaks, 0, WT_HAETAE_PEAKS * sizeof peaks[0]);
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        int32_t sinking = scratch->power[n];
        for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
            const int32_t lower = smaller(sinking, peaks[i]);
            peaks[i] += sinking - lower;
            sinking = lower;
        }
    }
}

const wt_haetae_keying_kernels wt_haetae_keying_portable = {WATTLE_BACKEND_PORTABLE, widen,
                                                            round_public, find_peaks};
