#include "schemes/hawk/public.h"

/* q00 is its own adjoint, so half of it is stored. Its constant term has 16 bits, of which the code
 * takes the top ones. The others follow the code, and q01 starts at the next byte. */
static unsigned spare_bits(const wt_hawk_params *params) {
    return 16 - params->q00.bits;
}

bool wt_hawk_encode_public(uint8_t *public_key, const wt_hawk_params *params, int32_t *q00,
                           const int32_t *q01) {
    const size_t n = wt_hawk_degree(params);
    const size_t size = params->public_key_size;
    const uint32_t constant = (uint32_t)q00[0];
    if (constant >> 15 != 0) {
        return false;
    }
    q00[0] = (int32_t)(constant >> spare_bits(params));
    size_t at = wt_hawk_encode_var(public_key, size - 1, q00, n / 2, params->q00);
    if (at == 0) {
        return false;
    }
    public_key[size - 1] = 0;
    for (unsigned i = 0; i < spare_bits(params); i++, at++) {
        public_key[at / 8] |= (uint8_t)((constant >> i & 1) << (at & 7));
    }
    const size_t used = (at + 7) / 8;
    return wt_hawk_encode_var(public_key + used, size - used, q01, n, params->q01) != 0;
}

bool wt_hawk_decode_public(int32_t *q00, int32_t *q01, const wt_hawk_params *params,
                           const uint8_t *public_key) {
    const size_t n = wt_hawk_degree(params);
    const size_t size = params->public_key_size;
    size_t at = wt_hawk_decode_var(q00, n / 2, public_key, size - 1, params->q00);
    if (at == 0 || q00[0] < 0 || q00[0] >> (15 - spare_bits(params)) != 0) {
        return false;
    }
    q00[0] *= 1 << spare_bits(params);
    for (unsigned i = 0; i < spare_bits(params); i++, at++) {
        q00[0] |= (public_key[at / 8] >> (at & 7) & 1) << i;
    }
    q00[n / 2] = 0;
    for (size_t i = 1; i < n / 2; i++) {
        q00[n - i] = -q00[i];
    }
    const size_t used = (at + 7) / 8;
    const size_t end = wt_hawk_decode_var(q01, n, public_key + used, size - used, params->q01);
    return wt_hawk_is_padding_var(public_key, used, at) && end != 0 &&
           wt_hawk_is_padding_var(public_key + used, size - used, end);
}

bool wt_hawk_expand_ffts(int32_t *expanded, const wt_hawk_params *params, int32_t *q00,
                         const int32_t *q01) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t half = wt_hawk_degree(params) / 2;
    const unsigned shift = wt_hawk_fft_shift(params->q00.bits);
    /* The constant term would overflow the FFT, so it is added to each value afterwards. */
    const int32_t constant = q00[0];
    q00[0] = 0;
    kernels->fft(expanded, q00, shift, params->logn);
    q00[0] = constant;
    const int32_t scaled = constant << (shift - (params->logn - 1));
    uint32_t outside = 0;
    for (size_t i = 0; i < half; i++) {
        expanded[i] += scaled;
        outside |= (uint32_t)expanded[i] | (uint32_t)(expanded[i] - 1);
    }
    kernels->fft(expanded + half, q01, wt_hawk_fft_shift(params->q01.bits), params->logn);
    return outside >> 30 == 0;
}

static bool transform_modulo(int32_t *section, const wt_hawk_params *params, const int32_t *q00,
                             const int32_t *q01, const wt_hawk_prime *prime) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t half = wt_hawk_degree(params) / 2;
    kernels->ntt(section, q00, prime, params->logn);
    kernels->ntt(section + half, q01, prime, params->logn);
    int32_t any_zero = 0;
    for (size_t i = 0; i < half; i++) {
        any_zero |= section[i] - 1;
    }
    return any_zero >= 0;
}

bool wt_hawk_expand_public(int32_t *expanded, const wt_hawk_params *params,
                           const uint8_t *public_key) {
    WT_ALIGNED int32_t q00[WT_HAWK_MAX_N];
    WT_ALIGNED int32_t q01[WT_HAWK_MAX_N];
    return wt_hawk_decode_public(q00, q01, params, public_key) &&
           wt_hawk_expand_ffts(expanded, params, q00, q01) &&
           transform_modulo(expanded + wt_hawk_section_offset(params, 1), params, q00, q01,
                            &wt_hawk_p1) &&
           transform_modulo(expanded + wt_hawk_section_offset(params, 2), params, q00, q01,
                            &wt_hawk_p2);
}

bool wt_hawk_is_public_key(const wt_hawk_params *params, const uint8_t *public_key) {
    WT_ALIGNED int32_t expanded[WT_HAWK_MAX_EXPANDED];
    return wt_hawk_expand_public(expanded, params, public_key);
}
