#include "schemes/hawk/kernels/fixed_vector.h"
#include "schemes/hawk/kernels/modular_vector.h"
#include "schemes/hawk/kernels/sampling_vector.h"

typedef wt_vec bit_chunk;
#include "schemes/hawk/kernels/bit_product.h"

WT_INLINE void butterfly(points *a, points *b, points roots, bool paired, const transform *t) {
    if (t->kind == FFT) {
        fft_butterfly(a, b, roots, paired);
    } else if (t->kind == INVERSE_FFT) {
        inverse_fft_butterfly(a, b, roots, paired);
    } else {
        modular_butterfly(&a->part[0], &b->part[0], roots, paired, t);
    }
}

const wt_hawk_kernels wt_hawk_avx2 = {
    .backend = WATTLE_BACKEND_AVX2,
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
