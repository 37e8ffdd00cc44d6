/* Algorithm 8 in three polynomials: z is unpacked and transformed again for each row. */
#include "schemes/mldsa/hints.h"
#include "schemes/mldsa/lean.h"

wattle_status wt_mldsa_lean_check(const wt_mldsa_params *params, const uint8_t *public_key,
                                  const uint8_t *signature, const uint8_t *mu) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    wt_mldsa_hint hints[WT_MLDSA_MAX_K];
    if (!wt_mldsa_unpack_hints_var(hints, signature + wt_mldsa_z_offset(params, params->l),
                                   params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_mldsa_challenge challenge;
    wt_mldsa_lean_challenge(&challenge, params, signature);
    uint8_t bytes[32 * 6]; /* a row of w1, and at the end the commitment */
    wt_sponge transcript;
    wt_sponge_begin(&transcript, WT_SHAKE256);
    wt_sponge_absorb(&transcript, mu, WT_MLDSA_HASH);
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly w;
        wt_mldsa_poly entry;
        wt_mldsa_poly factor;
        kernels->unpack(&entry, public_key + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BITS);
        kernels->ntt(&entry);
        wt_mldsa_challenge_poly(&factor, &challenge, -1);
        kernels->ntt(&factor);
        kernels->dot(&w, &entry, &factor, 1);
        for (size_t j = 0; j < params->l; j++) {
            kernels->unpack(&factor, signature + wt_mldsa_z_offset(params, j), params->z_bits);
            if (kernels->check_norm(&factor, wt_mldsa_z_bound(params)) != 0) {
                return WATTLE_ERR_SIGNATURE;
            }
            kernels->ntt(&factor);
            wt_mldsa_lean_add_entry(&w, &entry, public_key, i, j, &factor);
        }
        kernels->inverse_ntt(&w);
        kernels->use_hint(bytes, &w, &hints[i], params->w1_bits);
        wt_sponge_absorb(&transcript, bytes, wt_mldsa_w1_size(params));
    }
    wt_sponge_squeeze(&transcript, bytes, params->commitment_size);
    return wt_compare_var(bytes, signature, params->commitment_size) == 0 ? WATTLE_OK
                                                                          : WATTLE_ERR_SIGNATURE;
}

wattle_status wt_mldsa_lean_verify(const wt_input *claim) {
    const wt_mldsa_params *params = wt_mldsa_params_of(claim->key.scheme);
    if (claim->signature_len != wt_mldsa_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    uint8_t tr[WT_MLDSA_HASH];
    uint8_t mu[WT_MLDSA_HASH];
    wt_mldsa_lean_tr(tr, params, claim->key.public_key);
    wt_mldsa_lean_mu(mu, params, tr, &claim->message);
    return wt_mldsa_lean_check(params, claim->key.public_key, claim->signature, mu);
}
