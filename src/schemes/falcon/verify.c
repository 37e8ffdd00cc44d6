#include "schemes/falcon/verify.h"

#include "schemes/falcon/point.h"

static wattle_status decode_public(int16_t *h, const uint8_t *public_key, unsigned logn) {
    if (public_key[0] != WT_FALCON_PUBLIC_HEADER + logn) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    return wt_falcon_poly_current()->unpack_public(h, public_key + 1, logn) ? WATTLE_OK
                                                                            : WATTLE_ERR_KEY_RANGE;
}

wattle_status wt_falcon_check_public(wattle_scheme scheme, const uint8_t *public_key) {
    wt_falcon_poly h;
    return decode_public(h.c, public_key, wt_falcon_params_of(scheme)->logn);
}

wattle_status wt_falcon_expand_public(int16_t *h, const uint8_t *public_key, unsigned logn) {
    const wattle_status status = decode_public(h, public_key, logn);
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

void wt_falcon_times_h(int16_t *product, const int16_t *s2, const int16_t *h, unsigned logn) {
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    wt_copy(product, s2, sizeof *s2 << logn);
    kernels->ntt(product, logn);
    kernels->multiply(product, product, h, logn);
    kernels->inverse_ntt(product, logn);
}

/* A fault of the key is reported before one of the signature. */
static wattle_status judge(const wt_input *claim, const wt_falcon_point *point) {
    const wt_falcon_params *params = wt_falcon_params_of(claim->key.scheme);
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    const unsigned logn = params->logn;
    wt_falcon_poly raw_h;
    wt_falcon_poly s2;
    wt_falcon_poly product;
    const wt_falcon_poly *h = claim->key.prepared;
    if (h == NULL) {
        const wattle_status status = wt_falcon_expand_public(raw_h.c, claim->key.public_key, logn);
        if (status != WATTLE_OK) {
            return status;
        }
        h = &raw_h;
    }
    if (!wt_falcon_decode_signature_var(s2.c, params, claim->signature, claim->signature_len)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_falcon_times_h(product.c, s2.c, h->c, logn);
    return kernels->squared_norm(point->c, product.c, s2.c, logn) <= wt_falcon_norm_bound(logn)
               ? WATTLE_OK
               : WATTLE_ERR_SIGNATURE;
}

const uint8_t *wt_falcon_salt_of(const uint8_t *signature, size_t len) {
    static const uint8_t none[WT_FALCON_SALT_BYTES];
    return len >= WT_FALCON_S2_OFFSET ? signature + 1 : none;
}

void wt_falcon_verify_begin(wt_sponge *sponge, const wt_input *claim) {
    wt_falcon_point_begin(sponge, wt_falcon_salt_of(claim->signature, claim->signature_len));
}

wattle_status wt_falcon_verify_finish(wt_sponge *sponge, const wt_input *claim) {
    wt_falcon_point point;
    wt_falcon_point_finish(point.c, sponge, wt_falcon_params_of(claim->key.scheme)->logn);
    return judge(claim, &point);
}

wattle_status wt_falcon_verify(const wt_input *claim) {
    WT_ALIGNED wt_sponge sponge;
    wt_falcon_verify_begin(&sponge, claim);
    wt_sponge_absorb(&sponge, claim->message.body, claim->message.body_len);
    return wt_falcon_verify_finish(&sponge, claim);
}

void wt_falcon_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    const size_t n = (size_t)1 << wt_falcon_params_of(claims[0].key.scheme)->logn;
    wt_sampler *sample = wt_falcon_poly_current()->sample_point;
    wt_falcon_point points[WT_BATCH_GROUP];
    wt_job jobs[WT_BATCH_GROUP];
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    for (size_t i = 0; i < count; i++) {
        wt_lanes_open(&lanes, &jobs[i], (wt_sink){points[i].c, n, sample}, WT_SHAKE256);
        wt_lanes_feed(&lanes, &jobs[i],
                      wt_falcon_salt_of(claims[i].signature, claims[i].signature_len),
                      WT_FALCON_SALT_BYTES);
        wt_lanes_feed(&lanes, &jobs[i], claims[i].message.body, claims[i].message.body_len);
        wt_job_close(&jobs[i]);
    }
    for (size_t i = 0; i < count; i++) {
        wt_lanes_wait(&lanes, &jobs[i]);
        verdicts[i] = judge(&claims[i], &points[i]);
    }
}
