#include "schemes/boot.h"

#include "schemes/mldsa/lean.h"

_Static_assert(sizeof(wt_sponge) <= WT_BOOT_HASH_SIZE, "the state holds it");

static wattle_status finish(wt_boot *boot) {
    uint8_t mu[WT_MLDSA_HASH];
    wt_sponge_squeeze((void *)boot->hash, mu, sizeof mu);
    return wt_mldsa_lean_check(wt_mldsa_params_of(boot->scheme), boot->public_key, boot->signature,
                               mu);
}

static wattle_status start(wt_boot *boot, size_t public_key_len, const wattle_options *options) {
    const wt_mldsa_params *params = wt_mldsa_params_of(boot->scheme);
    if (params == NULL || params->scheme != boot->scheme) {
        return WATTLE_ERR_SCHEME;
    }
    if (public_key_len != wt_mldsa_t1_offset(params->k)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    if (params->round3 && wt_options_check(options, WATTLE_CAN_DETERMINISTIC) != WATTLE_OK) {
        return WATTLE_ERR_OPTION;
    }
    if (boot->signature_len != wt_mldsa_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_sponge *sponge = (void *)boot->hash;
    uint8_t tr[WT_MLDSA_HASH];
    wt_mldsa_lean_tr(tr, params, boot->public_key);
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, tr, params->tr_size);
    boot->update = wt_boot_absorb;
    boot->finish = finish;
    if (!params->round3) {
        wt_boot_take_prefix(boot, options);
    }
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_mldsa(wattle_boot *boot, wattle_scheme scheme,
                                      const uint8_t *public_key, size_t public_key_len,
                                      const uint8_t *signature, size_t signature_len,
                                      const wattle_options *options) {
    const uint32_t abilities = WATTLE_CAN_CONTEXT | WATTLE_CAN_PREHASH | WATTLE_CAN_DETERMINISTIC;
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, abilities),
                         public_key_len, options, start);
}
