/* Algorithm 6, and the check of a secret key, a row at a time from the packed s1 and s2. */
#include "base/secret.h"
#include "schemes/mldsa/lean.h"
#include "schemes/mldsa/seeds.h"

typedef struct work {
    wt_mldsa_poly t;
    wt_mldsa_poly s;
    wt_mldsa_poly entry;
    wt_sponge sponge;
    uint8_t bytes[WT_MLDSA_T0_BYTES];
} work;

/* Returns nonzero if the polynomial is out of range. */
static uint32_t unpack_s(wt_mldsa_poly *s, const wt_mldsa_params *params, const uint8_t *secret_key,
                         size_t i) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    kernels->unpack(s, secret_key + wt_mldsa_s_offset(params, i), wt_mldsa_s_bits(params));
    return kernels->check_norm(s, (int32_t)params->eta + 1);
}

/* Row i of t1 into a public key that holds rho, and of t0. Returns as unpack_s(). */
static uint32_t derive_row(uint8_t *public_key, uint8_t *t0, work *secrets,
                           const wt_mldsa_params *params, const uint8_t *secret_key, size_t i) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    uint32_t excess = 0;
    wt_fill(&secrets->t, 0, sizeof secrets->t);
    for (size_t j = 0; j < params->l; j++) {
        excess |= unpack_s(&secrets->s, params, secret_key, j);
        kernels->ntt(&secrets->s);
        wt_mldsa_lean_add_entry(&secrets->t, &secrets->entry, public_key, i, j, &secrets->s);
    }
    kernels->inverse_ntt(&secrets->t);
    excess |= unpack_s(&secrets->s, params, secret_key, params->l + i);
    kernels->power2round(&secrets->t, &secrets->s);
    kernels->pack(public_key + wt_mldsa_t1_offset(i), &secrets->t, WT_MLDSA_T1_BITS);
    kernels->pack(t0, &secrets->s, WT_MLDSA_D);
    /* t1 is part of the public key. */
    wt_declassify(public_key + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BYTES);
    return excess;
}

wattle_status wt_mldsa_lean_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                                   const uint8_t *seed) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    work secrets;
    wt_mldsa_expand_seed(secrets.bytes, public_key, secret_key, params, seed);
    for (size_t i = 0; i < params->l + params->k; i++) {
        wt_mldsa_lean_stream(&secrets.sponge, WT_SHAKE256, secrets.bytes + WT_MLDSA_SEED,
                             WT_MLDSA_HASH, i);
        wt_mldsa_lean_sample(wt_mldsa_secret_sink(&secrets.s, params, kernels), &secrets.sponge);
        kernels->pack(secret_key + wt_mldsa_s_offset(params, i), &secrets.s,
                      wt_mldsa_s_bits(params));
    }
    for (size_t i = 0; i < params->k; i++) {
        (void)derive_row(public_key, secret_key + wt_mldsa_t0_offset(params, i), &secrets, params,
                         secret_key, i);
    }
    wt_mldsa_lean_tr(secret_key + WT_MLDSA_TR_OFFSET, params, public_key);
    wt_wipe(&secrets, sizeof secrets);
    wt_wipe_stack();
    return WATTLE_OK;
}

wattle_status wt_mldsa_lean_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                         const uint8_t *secret_key) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    work secrets;
    uint32_t excess = 0;
    uint32_t t0_differs = 0;
    wt_copy(public_key, secret_key, WT_MLDSA_SEED);
    /* rho is part of the public key. */
    wt_declassify(public_key, WT_MLDSA_SEED);
    for (size_t i = 0; i < params->k; i++) {
        excess |= derive_row(public_key, secrets.bytes, &secrets, params, secret_key, i);
        t0_differs |=
            wt_differ(secrets.bytes, secret_key + wt_mldsa_t0_offset(params, i), WT_MLDSA_T0_BYTES);
    }
    wt_mldsa_lean_tr(secrets.bytes, params, public_key);
    const wattle_status status = wt_mldsa_key_verdict(
        excess, t0_differs,
        wt_differ(secrets.bytes, secret_key + WT_MLDSA_TR_OFFSET, params->tr_size));
    wt_wipe(&secrets, sizeof secrets);
    wt_wipe_stack();
    return status;
}
