/* ML-DSA for WATTLE_LOW_MEMORY. Like the small verifier it keeps no matrix, and its results are
 * those of keygen.c, sign.c and verify.c. */
#include "schemes/mldsa/mldsa.h"

/* Algorithm 6, and the check of a secret key: a row at a time, from the packed s1 and s2. */

typedef struct key_work {
    wt_mldsa_poly t;
    wt_mldsa_poly s;
    wt_mldsa_poly entry;
    wt_sponge sponge;
    union {
        wt_mldsa_seeds seeds;
        uint8_t t0[WT_MLDSA_T0_BYTES];
        uint8_t tr[WT_MLDSA_HASH];
    };
} key_work;

/* Polynomial i of s1 and s2 together. Returns nonzero if it exceeds eta. */
static uint32_t unpack_s(wt_mldsa_poly *s, const wt_mldsa_params *params, const uint8_t *sk,
                         size_t i) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    kernels->unpack(s, sk + wt_mldsa_s_offset(params, i), wt_mldsa_s_bits(params));
    return kernels->check_norm(s, (int32_t)params->eta + 1);
}

/* Lines 5 and 6, for row i of t1, in a pk that holds rho, and of t0. Returns as unpack_s(). */
static uint32_t derive_row(uint8_t *pk, uint8_t *t0, key_work *work, const wt_mldsa_params *params,
                           const uint8_t *sk, size_t i) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    uint32_t too_large = 0;
    wt_fill(&work->t, 0, sizeof work->t);
    for (size_t j = 0; j < params->l; j++) {
        too_large |= unpack_s(&work->s, params, sk, j);
        kernels->ntt(&work->s);
        wt_mldsa_lean_add_entry(&work->t, &work->entry, pk, i, j, &work->s);
    }
    kernels->inverse_ntt(&work->t);
    too_large |= unpack_s(&work->s, params, sk, params->l + i);
    kernels->power2round(&work->t, &work->s);
    kernels->pack(pk + wt_mldsa_t1_offset(i), &work->t, WT_MLDSA_T1_BITS);
    kernels->pack(t0, &work->s, WT_MLDSA_D);
    /* t1 is part of the public key. */
    wt_declassify(pk + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BYTES);
    return too_large;
}

wattle_status wt_mldsa_lean_keygen(uint8_t *pk, uint8_t *sk, wattle_scheme scheme,
                                   const uint8_t *xi) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    key_work work;
    wt_mldsa_derive_seeds(&work.seeds, pk, sk, params, xi);
    /* Line 4: (s1, s2) = ExpandS(rho'). */
    for (size_t i = 0; i < params->l + params->k; i++) {
        wt_mldsa_lean_begin(&work.sponge, WT_SHAKE256, work.seeds.rho_prime, WT_MLDSA_HASH, i);
        wt_mldsa_lean_sample(wt_mldsa_rej_bounded_poly(&work.s, params, kernels), &work.sponge);
        kernels->pack(sk + wt_mldsa_s_offset(params, i), &work.s, wt_mldsa_s_bits(params));
    }
    for (size_t i = 0; i < params->k; i++) {
        (void)derive_row(pk, sk + wt_mldsa_t0_offset(params, i), &work, params, sk, i);
    }
    wt_mldsa_lean_tr(sk + WT_MLDSA_TR_OFFSET, params, pk);
    wt_wipe_stack();
    wt_wipe(&work, sizeof work);
    return WATTLE_OK;
}

wattle_status wt_mldsa_lean_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    key_work work;
    uint32_t s_too_large = 0;
    uint32_t t0_differs = 0;
    wt_copy(pk, sk, WT_MLDSA_SEED);
    /* rho is part of the public key. */
    wt_declassify(pk, WT_MLDSA_SEED);
    for (size_t i = 0; i < params->k; i++) {
        s_too_large |= derive_row(pk, work.t0, &work, params, sk, i);
        t0_differs |= wt_differ(work.t0, sk + wt_mldsa_t0_offset(params, i), WT_MLDSA_T0_BYTES);
    }
    wt_mldsa_lean_tr(work.tr, params, pk);
    const wattle_status status = wt_mldsa_key_verdict(
        s_too_large, t0_differs, wt_differ(work.tr, sk + WT_MLDSA_TR_OFFSET, params->tr_size));
    wt_wipe_stack();
    wt_wipe(&work, sizeof work);
    return status;
}

/* Algorithm 7, keeping only w. The mask is expanded again wherever it is needed. The tests, their
 * order and what they reveal are those of sign.c. */

typedef struct sign_work {
    wt_mldsa_poly w[WT_MLDSA_MAX_K]; /* then w0, then r0 */
    union {
        wt_mldsa_poly y; /* one polynomial of it, or of z */
        wt_mldsa_poly c_hat;
    };
    union {
        wt_mldsa_poly entry;
        wt_mldsa_poly ct0;
        wt_mldsa_small s;
        uint8_t bytes[32 * 20];
    };
    wt_sponge sponge;
    uint8_t w1[WT_MLDSA_MAX_W1];
    wt_mldsa_hint h[WT_MLDSA_MAX_K];
    uint8_t mu[WT_MLDSA_HASH];
    uint8_t rho_double_prime[WT_MLDSA_HASH];
    uint8_t c_tilde[WT_MLDSA_HASH];
    wt_mldsa_ball ball;
    wt_mldsa_challenge c;
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
    const uint8_t *sk;
    size_t kappa;
} sign_work;

/* Line 11: y[j] of ExpandMask(rho'', kappa). */
static void expand_mask(sign_work *work, size_t j) {
    wt_mldsa_lean_begin(&work->sponge, WT_SHAKE256, work->rho_double_prime, WT_MLDSA_HASH,
                        work->kappa + j);
    wt_sponge_squeeze(&work->sponge, work->bytes, wt_mldsa_z_size(work->params));
    work->kernels->unpack(&work->y, work->bytes, work->params->z_bits);
    wt_classify(work->y.c, WT_MLDSA_N * sizeof work->y.c[0]);
}

/* s1[i], and from l on, -s2[i - l]. */
static void unpack_small(sign_work *work, size_t i) {
    const wt_mldsa_params *params = work->params;
    work->kernels->unpack_small(&work->s, work->sk + wt_mldsa_s_offset(params, i), params->eta,
                                i >= params->l);
}

/* Lines 11 to 16. */
static void commit(sign_work *work) {
    const wt_mldsa_params *params = work->params;
    const uint8_t *rho = work->sk;
    wt_fill(work->w, 0, sizeof work->w);
    for (size_t j = 0; j < params->l; j++) {
        expand_mask(work, j);
        work->kernels->ntt(&work->y);
        for (size_t i = 0; i < params->k; i++) {
            wt_mldsa_lean_add_entry(&work->w[i], &work->entry, rho, i, j, &work->y);
        }
    }
    for (size_t i = 0; i < params->k; i++) {
        work->kernels->inverse_ntt(&work->w[i]);
        work->kernels->decompose(work->w1 + i * wt_mldsa_w1_size(params), &work->w[i],
                                 params->w1_bits);
    }
    wt_sponge_begin(&work->sponge, WT_SHAKE256);
    wt_sponge_absorb(&work->sponge, work->mu, WT_MLDSA_HASH);
    wt_sponge_absorb(&work->sponge, work->w1, params->k * wt_mldsa_w1_size(params));
    wt_sponge_squeeze(&work->sponge, work->c_tilde, params->c_tilde_size);
    /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
    wt_declassify(work->c_tilde, params->c_tilde_size);
    wt_mldsa_lean_challenge(&work->ball, params, work->c_tilde);
}

/* Line 20: z[j] = y[j] + c * s1[j], in place of y. Returns nonzero if it is too large. */
static uint32_t make_z(sign_work *work, size_t j) {
    expand_mask(work, j);
    unpack_small(work, j);
    return work->kernels->add_product(&work->y, &work->s, &work->c, work->params->eta,
                                      wt_mldsa_z_bound(work->params));
}

/* Lines 17 to 30. Which polynomial fails first does not depend on the key, as y is uniform. */
static bool is_accepted(sign_work *work) {
    const wt_mldsa_params *params = work->params;
    const wt_mldsa_kernels *kernels = work->kernels;
    wt_mldsa_challenge_terms(&work->c, &work->ball);
    for (size_t i = 0; i < params->k; i++) {
        unpack_small(work, params->l + i);
        /* Line 23: ||r0|| >= gamma2 - beta. */
        if (wt_reveal(kernels->add_product(&work->w[i], &work->s, &work->c, params->eta,
                                           wt_mldsa_r0_bound(params))) != 0) {
            return false;
        }
    }
    for (size_t j = 0; j < params->l; j++) {
        /* Line 23: ||z|| >= gamma1 - beta. */
        if (wt_reveal(make_z(work, j)) != 0) {
            return false;
        }
    }
    wt_mldsa_challenge_poly(&work->c_hat, &work->ball, 1);
    kernels->ntt(&work->c_hat);
    uint32_t ct0_too_large = 0;
    for (size_t i = 0; i < params->k; i++) {
        kernels->unpack(&work->ct0, work->sk + wt_mldsa_t0_offset(params, i), WT_MLDSA_D);
        kernels->ntt(&work->ct0);
        kernels->dot(&work->ct0, &work->ct0, &work->c_hat, 1);
        kernels->inverse_ntt(&work->ct0);
        ct0_too_large |=
            kernels->make_hint(&work->h[i], &work->w[i], &work->ct0,
                               work->w1 + i * wt_mldsa_w1_size(params), params->w1_bits);
    }
    /* Line 28: ||c * t0|| >= gamma2, or h has more than omega ones. One bit is revealed. */
    return wt_reveal(ct0_too_large | wt_mldsa_too_many_hints(work->h, params)) == 0;
}

/* sigEncode (Algorithm 26). z is made again, so that the caller's buffer never holds a rejected
 * one. */
static void sig_encode(uint8_t *signature, sign_work *work) {
    const wt_mldsa_params *params = work->params;
    wt_copy(signature, work->c_tilde, params->c_tilde_size);
    for (size_t j = 0; j < params->l; j++) {
        (void)make_z(work, j);
        /* The attempt is accepted, so z and h are the signature. */
        wt_declassify(&work->y, sizeof work->y);
        work->kernels->pack(signature + wt_mldsa_z_offset(params, j), &work->y, params->z_bits);
    }
    wt_declassify(work->h, sizeof work->h);
    wt_mldsa_hint_bit_pack_var(signature + wt_mldsa_h_offset(params), work->h, params);
}

static wattle_status sign_internal(uint8_t *signature, sign_work *work, const wt_key *key,
                                   const wt_message *message, const wt_randomness *randomness) {
    const wt_mldsa_params *params = work->params;
    size_t len = 0;
    const wattle_status status = wt_mldsa_hedge(work->bytes, &len, params, work->sk, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    /* rho is part of the public key. */
    wt_declassify(work->sk, WT_MLDSA_SEED);
    /* Lines 6 and 7: mu = H(tr || M'), and rho'' = H(K || rnd || mu). */
    wt_mldsa_compute_mu(work->mu, key, message);
    wt_copy(work->bytes + len, work->mu, WT_MLDSA_HASH);
    wt_sponge_hash(work->rho_double_prime, WT_MLDSA_HASH, WT_SHAKE256, work->bytes,
                   len + WT_MLDSA_HASH);
    const size_t last = (size_t)WT_MLDSA_MAX_ATTEMPTS * params->l;
    for (work->kappa = 0; work->kappa < last; work->kappa += params->l) {
        commit(work);
        if (is_accepted(work)) {
            sig_encode(signature, work);
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_KEY_PAIR;
}

/* The next two have frames of their own, so that they use the same stack. */
static WT_NOINLINE wattle_status check_raw_key(const wt_key *key) {
    uint8_t pk[WT_MLDSA_SEED + WT_MLDSA_MAX_K * WT_MLDSA_T1_BYTES];
    return wt_mldsa_lean_check_secret(pk, key->scheme, key->secret_key);
}

static WT_NOINLINE wattle_status sign_and_wipe(uint8_t *signature, const wt_key *key,
                                               const wt_message *message,
                                               const wt_randomness *randomness) {
    sign_work work;
    work.params = wt_mldsa_params_of(key->scheme);
    work.kernels = wt_mldsa_current();
    work.sk = key->secret_key;
    const wattle_status status = sign_internal(signature, &work, key, message, randomness);
    wt_wipe_stack();
    wt_wipe(&work, sizeof work);
    return status;
}

wattle_status wt_mldsa_lean_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                                 const wt_message *message, const wt_randomness *randomness) {
    const wattle_status status = wt_is_raw(key) ? check_raw_key(key) : WATTLE_OK;
    *signature_len = wt_mldsa_signature_size(wt_mldsa_params_of(key->scheme));
    return status == WATTLE_OK ? sign_and_wipe(signature, key, message, randomness) : status;
}

/* Algorithm 8 is the small verifier's. */
wattle_status wt_mldsa_lean_verify(const wt_input *input) {
    const wt_mldsa_params *params = wt_mldsa_params_of(input->key.scheme);
    if (input->signature_len != wt_mldsa_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    uint8_t mu[WT_MLDSA_HASH];
    wt_mldsa_compute_mu(mu, &input->key, &input->message);
    const wattle_status status =
        wt_mldsa_lean_verify_mu(params, input->key.public_key, input->signature, mu);
    wt_wipe(mu, sizeof mu);
    return status;
}
