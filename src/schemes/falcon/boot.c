/* Algorithm 16 in three polynomials of the set's own size. */
#include "schemes/boot.h"

#include "schemes/falcon/falcon.h"

_Static_assert(sizeof(wt_sponge) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* `room` is the product, s2, and h, whose place the point takes with its slack. */
static wattle_status falcon_verify_in(wt_boot *boot, int16_t *room) {
    const wt_falcon_params *params = wt_falcon_params_of(boot->scheme);
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    const unsigned logn = params->logn;
    int16_t *s2 = room + ((size_t)1 << logn);
    int16_t *last = s2 + ((size_t)1 << logn);
    const wattle_status status = wt_falcon_expand_public(last, boot->public_key, logn);
    if (status != WATTLE_OK) {
        return status;
    }
    if (!wt_falcon_decode_signature_var(s2, params, boot->signature, boot->signature_len)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_falcon_times_h(room, s2, last, logn);
    wt_falcon_point_finish((uint16_t *)last, (void *)boot->hash, logn);
    return kernels->squared_norm((uint16_t *)last, room, s2, logn) <= wt_falcon_norm_bound(logn)
               ? WATTLE_OK
               : WATTLE_ERR_SIGNATURE;
}

static wattle_status falcon_finish_512(wt_boot *boot) {
    WT_ALIGNED int16_t room[3 * 512 + WT_FALCON_POINT_SLACK];
    return falcon_verify_in(boot, room);
}

static wattle_status falcon_finish_1024(wt_boot *boot) {
    WT_ALIGNED int16_t room[3 * 1024 + WT_FALCON_POINT_SLACK];
    return falcon_verify_in(boot, room);
}

static wattle_status falcon_start(wt_boot *boot, size_t public_key_len,
                                  const wattle_options *options) {
    (void)options;
    const wt_falcon_params *params = wt_falcon_params_of(boot->scheme);
    if (params == NULL || params->scheme != boot->scheme) {
        return WATTLE_ERR_SCHEME;
    }
    if (public_key_len != wt_falcon_public_size(params->logn)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    wt_falcon_point_begin((void *)boot->hash,
                          wt_falcon_salt_of(boot->signature, boot->signature_len));
    boot->update = wt_boot_absorb;
    boot->finish = params->logn == 9 ? falcon_finish_512 : falcon_finish_1024;
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_falcon(wattle_boot *boot, wattle_scheme scheme,
                                       const uint8_t *public_key, size_t public_key_len,
                                       const uint8_t *signature, size_t signature_len,
                                       const wattle_options *options) {
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, 0),
                         public_key_len, options, falcon_start);
}
