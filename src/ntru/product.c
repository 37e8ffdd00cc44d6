/* Schoolbook products. The digits of a whole polynomial number a few hundred at any depth, which is
 * too few for a transform to pay. */
#include "ntru/product.h"

/* The sums for digits `first` to first + len - 1 of a(x) b(x), or of a(x^2) b(x) if a has the lower
 * degree. */
typedef struct convolution {
    wt_long_poly a;
    wt_long_poly b;
    bool mirrored;   /* with b(-x) for b(x) */
    size_t parities; /* 1 leaves out the odd coefficients */
    size_t first;
    size_t len;
} convolution;

static void copy_factor(int32_t *out, const int32_t *digits, size_t count, int32_t even_sign,
                        int32_t odd_sign) {
    for (size_t i = 0; i < count; i += 2) {
        out[i] = even_sign * digits[i];
        out[i + 1] = odd_sign * digits[i + 1];
    }
}

/* For a high degree the kernel runs along the coefficients, for one digit of each factor. With -b
 * written before b, every x^i b is a window. */
static void convolve_by_digit(const convolution *job, wt_product_work *work) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const size_t n = (size_t)1 << job->b.logn;
    const size_t a_n = (size_t)1 << job->a.logn;
    const int32_t odd_sign = job->mirrored ? -1 : 1;
    work->factor[2 * n] = 0;
    for (size_t b_digit = 0; b_digit < job->b.len; b_digit++) {
        copy_factor(work->factor, job->b.digits + b_digit * n, n, -1, -odd_sign);
        copy_factor(work->factor + n, job->b.digits + b_digit * n, n, 1, odd_sign);
        const size_t lowest = job->first - wt_min(job->first, b_digit);
        for (size_t j = lowest; j < job->a.len && j + b_digit < job->first + job->len; j++) {
            const size_t row = (j + b_digit - job->first) * n;
            for (size_t parity = 0; parity < job->parities; parity++) {
                for (size_t i = 0; i < n; i += WT_NTRU_SPAN) {
                    kernels->accumulate(work->sums[parity] + (row + i) / 2, job->a.digits + j * a_n,
                                        1, work->factor + n + i + parity, n >> job->a.logn, a_n);
                }
            }
        }
    }
}

/* Multiplies by x, moving the start down by one word so that only the wrapped coefficient is
 * touched. */
static int32_t *times_x(int32_t *digits, size_t n, size_t len) {
    int32_t *moved = digits - 1;
    for (size_t j = 0; j < len; j++) {
        moved[j * n] = -moved[(j + 1) * n];
    }
    moved[len * n] = 0;
    return moved;
}

/* For a low degree the kernel runs along the digits of one coefficient of a, against all of x^i b
 * between margins of zeros. */
static void convolve_by_coefficient(const convolution *job, wt_product_work *work) {
    const wt_ntru_kernels *kernels = wt_ntru_current();
    const unsigned logn = job->b.logn;
    const size_t n = (size_t)1 << logn;
    const size_t a_n = (size_t)1 << job->a.logn;
    int32_t *b = work->factor + (size_t)2 * WT_NTRU_SPAN;
    wt_fill(work->factor, 0, sizeof work->factor);
    copy_factor(b, job->b.digits, job->b.len * n, 1, job->mirrored ? -1 : 1);
    for (size_t i = 0; i < a_n; i++) {
        for (size_t at = 0; at < job->len * n; at += WT_NTRU_SPAN) {
            const size_t digit = job->first + (at >> logn);
            const size_t lowest = digit + 1 - wt_min(digit + 1, job->b.len);
            const size_t end = wt_min(job->a.len, digit + ((size_t)WT_NTRU_SPAN >> logn));
            for (size_t parity = 0; lowest < end && parity < job->parities; parity++) {
                kernels->accumulate(work->sums[parity] + at / 2, job->a.digits + lowest * a_n + i,
                                    a_n, b + (digit - lowest) * n + parity, n, end - lowest);
            }
        }
        for (size_t turn = 0; turn < n >> job->a.logn; turn++) {
            b = times_x(b, n, job->b.len);
        }
    }
}

/* Keeps the top out.len digits. */
static void convolve(wt_long_poly out, const convolution *job, wt_product_work *work) {
    const size_t half = (size_t)1 << (job->b.logn - 1);
    const size_t count = job->len * half;
    const size_t skipped = (job->len - out.len) * half;
    for (size_t parity = 0; parity < job->parities; parity++) {
        wt_fill(work->sums[parity], 0, (count + WT_NTRU_SPAN / 2) * sizeof(uint64_t));
    }
    if (2 * half >= WT_NTRU_SPAN) {
        convolve_by_digit(job, work);
    } else {
        convolve_by_coefficient(job, work);
    }
    for (size_t parity = 0; parity < job->parities; parity++) {
        uint64_t *sums = work->sums[parity];
        for (size_t i = half; i < count; i++) {
            sums[i] += wt_carry_of(sums[i - half]);
        }
        for (size_t i = skipped; i < count; i++) {
            out.digits[(i - skipped) * job->parities + parity] = wt_digit_of(sums[i]);
        }
    }
}

void wt_long_multiply(wt_long_poly out, wt_long_poly a, wt_long_poly b, wt_product_work *work) {
    convolve(out, &(convolution){.a = a, .b = b, .parities = 2, .len = out.len}, work);
}

void wt_long_field_norm(wt_long_poly out, wt_long_poly a, wt_product_work *work) {
    const convolution job = {.a = a, .b = a, .mirrored = true, .parities = 1, .len = out.len};
    convolve(out, &job, work);
}

void wt_long_lift(wt_long_poly out, wt_long_poly fraction, wt_long_poly b, wt_product_work *work) {
    const convolution job = {.a = fraction,
                             .b = b,
                             .mirrored = true,
                             .parities = 2,
                             .first = fraction.len - out.len - 1,
                             .len = out.len + 1};
    convolve(out, &job, work);
}
