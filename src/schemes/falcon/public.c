/* Reading a public key and a signature, and HashToPoint: what both verifiers share. */
#include "schemes/falcon/falcon.h"

void wt_falcon_point_finish(uint16_t *point, wt_sponge *sponge, unsigned logn) {
    const wt_keccak_kernels *keccak = wt_keccak_current();
    wt_sampler *sample = wt_falcon_poly_current()->sample_point;
    wt_sponge_pad(sponge);
    for (size_t have = 0; have < (size_t)1 << logn;) {
        keccak->absorb(sponge->state, NULL, 1, 0);
        have = sample(point, have, sponge->state);
    }
}

wattle_status wt_falcon_decode_public(int16_t *h, const uint8_t *public_key, unsigned logn) {
    if (public_key[0] != WT_FALCON_PUBLIC_HEADER + logn) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    return wt_falcon_poly_current()->unpack_public(h, public_key + 1, logn) ? WATTLE_OK
                                                                            : WATTLE_ERR_KEY_RANGE;
}

wattle_status wt_falcon_expand_public(int16_t *h, const uint8_t *public_key, unsigned logn) {
    const wattle_status status = wt_falcon_decode_public(h, public_key, logn);
    if (status == WATTLE_OK) {
        wt_falcon_poly_current()->ntt(h, logn);
    }
    return status;
}

bool wt_falcon_decode_signature_var(int16_t *s2, const wt_falcon_params *params,
                                    const uint8_t *signature, size_t len) {
    const size_t shortest =
        WT_FALCON_S2_OFFSET + ((size_t)WT_FALCON_MIN_S2_BITS << (params->logn - 3));
    if (len < (params->padded ? params->signature_size : shortest) ||
        len > params->signature_size || signature[0] != WT_FALCON_SIGNATURE_HEADER + params->logn) {
        return false;
    }
    /* s2 ends with a one, so the last set bit says where it must end. */
    while (params->padded && len > shortest && signature[len - 1] == 0) {
        len--;
    }
    const unsigned last = signature[len - 1];
    const unsigned lowest = last & -last;
    const unsigned spare =
        (lowest & 0xf0 ? 4U : 0) + (lowest & 0xcc ? 2U : 0) + (lowest & 0xaa ? 1U : 0);
    const size_t bits = 8 * (len - WT_FALCON_S2_OFFSET) - spare;
    return last != 0 && bits >= (size_t)WT_FALCON_MIN_S2_BITS << params->logn &&
           wt_falcon_poly_current()->decompress(s2, signature + WT_FALCON_S2_OFFSET, bits,
                                                params->logn);
}

const uint8_t *wt_falcon_salt_of(const uint8_t *signature, size_t len) {
    static const uint8_t none[WT_FALCON_SALT_BYTES];
    return len >= WT_FALCON_S2_OFFSET ? signature + 1 : none;
}

void wt_falcon_times_h(int16_t *product, const int16_t *s2, const int16_t *h, unsigned logn) {
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    wt_copy(product, s2, sizeof *s2 << logn);
    kernels->ntt(product, logn);
    kernels->multiply(product, product, h, logn);
    kernels->inverse_ntt(product, logn);
}
