#include "schemes/mldsa/kernels/encoding_vector.h"

#include "schemes/mldsa/kernels/entries.h"

void wt_mldsa_avx512_ntt(wt_mldsa_poly *p) {
    ntt(p);
}

void wt_mldsa_avx512_inverse_ntt(wt_mldsa_poly *p) {
    inverse_ntt(p);
}

void wt_mldsa_avx512_dot(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                         unsigned count) {
    dot(sum, row, vector, count);
}

uint32_t wt_mldsa_avx512_check_norm(const wt_mldsa_poly *p, int32_t bound) {
    return check_norm(p, bound);
}

void wt_mldsa_avx512_power2round(wt_mldsa_poly *t, wt_mldsa_poly *s) {
    power2round(t, s);
}

uint32_t wt_mldsa_avx512_add_product(wt_mldsa_poly *p, const wt_mldsa_small *s,
                                     const wt_mldsa_challenge *c, unsigned eta, int32_t bound) {
    return add_product(p, s, c, eta, bound);
}

const wt_mldsa_kernels wt_mldsa_avx512 = WT_MLDSA_AVX512_KERNELS;
