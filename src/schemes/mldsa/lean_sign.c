/* Algorithm 7, keeping only w. The mask is expanded again wherever it is needed, and the tests,
 * their order and what they reveal are those of attempt.c. */
#include "base/secret.h"
#include "schemes/mldsa/hints.h"
#include "schemes/mldsa/lean.h"
#include "schemes/mldsa/seeds.h"

typedef struct work {
    wt_mldsa_poly w[WT_MLDSA_MAX_K];
    wt_mldsa_poly first;
    union { /* never needed together */
        wt_mldsa_poly second;
        wt_mldsa_small s;
        uint8_t packed[32 * 20];
    };
    wt_sponge sponge;
    uint8_t w1[WT_MLDSA_MAX_W1];
    wt_mldsa_hint hints[WT_MLDSA_MAX_K];
    uint8_t mu[WT_MLDSA_HASH];
    uint8_t mask_seed[WT_MLDSA_HASH];
    uint8_t commitment[WT_MLDSA_HASH];
    wt_mldsa_challenge c;
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
    const uint8_t *secret_key;
    size_t attempt;
} work;

/* Polynomial j of Algorithm 34, into `first`. */
static void expand_mask(work *at, size_t j) {
    const unsigned bits = at->params->z_bits;
    wt_mldsa_lean_stream(&at->sponge, WT_SHAKE256, at->mask_seed, WT_MLDSA_HASH,
                         at->attempt * at->params->l + j);
    wt_sponge_squeeze(&at->sponge, at->packed, (size_t)32 * bits);
    at->kernels->unpack(&at->first, at->packed, bits);
    wt_classify(at->first.c, WT_MLDSA_N * sizeof at->first.c[0]);
}

/* s1, or the negative of s2. Returns nonzero if it is out of range. */
static uint32_t unpack_s(work *at, size_t i) {
    return at->kernels->unpack_small(&at->s, at->secret_key + wt_mldsa_s_offset(at->params, i),
                                     at->params->eta, i >= at->params->l);
}

static void commit(work *at) {
    const wt_mldsa_params *params = at->params;
    wt_fill(at->w, 0, sizeof at->w);
    for (size_t j = 0; j < params->l; j++) {
        expand_mask(at, j);
        at->kernels->ntt(&at->first);
        for (size_t i = 0; i < params->k; i++) {
            wt_mldsa_lean_add_entry(&at->w[i], &at->second, at->secret_key, i, j, &at->first);
        }
    }
    for (size_t i = 0; i < params->k; i++) {
        at->kernels->inverse_ntt(&at->w[i]);
        at->kernels->decompose(at->w1 + i * wt_mldsa_w1_size(params), &at->w[i], params->w1_bits);
    }
    wt_sponge_begin(&at->sponge, WT_SHAKE256);
    wt_sponge_absorb(&at->sponge, at->mu, WT_MLDSA_HASH);
    wt_sponge_absorb(&at->sponge, at->w1, params->k * wt_mldsa_w1_size(params));
    wt_sponge_squeeze(&at->sponge, at->commitment, params->commitment_size);
    /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
    wt_declassify(at->commitment, params->commitment_size);
    wt_mldsa_lean_challenge(&at->c, params, at->commitment);
}

/* Polynomial j of z, into `first`. Returns nonzero if it is too large. */
static uint32_t respond(work *at, size_t j) {
    expand_mask(at, j);
    (void)unpack_s(at, j);
    return at->kernels->add_product(&at->first, &at->s, &at->c, at->params->eta,
                                    wt_mldsa_z_bound(at->params));
}

/* Which polynomial fails first does not depend on the key, since the mask is uniform. */
static bool passes(work *at) {
    const wt_mldsa_params *params = at->params;
    const wt_mldsa_kernels *kernels = at->kernels;
    for (size_t i = 0; i < params->k; i++) {
        (void)unpack_s(at, params->l + i);
        if (wt_reveal(kernels->add_product(&at->w[i], &at->s, &at->c, params->eta,
                                           wt_mldsa_r0_bound(params))) != 0) {
            return false;
        }
    }
    for (size_t j = 0; j < params->l; j++) {
        if (wt_reveal(respond(at, j)) != 0) {
            return false;
        }
    }
    wt_mldsa_challenge_poly(&at->first, &at->c, 1);
    kernels->ntt(&at->first);
    uint32_t failed = 0;
    for (size_t i = 0; i < params->k; i++) {
        kernels->unpack(&at->second, at->secret_key + wt_mldsa_t0_offset(params, i), WT_MLDSA_D);
        kernels->ntt(&at->second);
        kernels->dot(&at->second, &at->second, &at->first, 1);
        kernels->inverse_ntt(&at->second);
        failed |= kernels->make_hint(&at->hints[i], &at->w[i], &at->second,
                                     at->w1 + i * wt_mldsa_w1_size(params), params->w1_bits);
    }
    failed |= (params->omega - wt_mldsa_count_hints(at->hints, params)) >> 31;
    /* One bit, the attempt's verdict. */
    return wt_reveal(failed) == 0;
}

/* Algorithm 26. z is made again, so that the caller's buffer never holds a rejected one. */
static void write_signature(uint8_t *signature, work *at) {
    const wt_mldsa_params *params = at->params;
    wt_copy(signature, at->commitment, params->commitment_size);
    for (size_t j = 0; j < params->l; j++) {
        (void)respond(at, j);
        /* The attempt is accepted, so z and the hints are the signature. */
        wt_declassify(&at->first, sizeof at->first);
        at->kernels->pack(signature + wt_mldsa_z_offset(params, j), &at->first, params->z_bits);
    }
    wt_declassify(at->hints, sizeof at->hints);
    wt_mldsa_pack_hints_var(signature + wt_mldsa_z_offset(params, params->l), at->hints, params);
}

static wattle_status sign(uint8_t *signature, work *at, const wt_message *message,
                          const wt_randomness *randomness) {
    const wt_mldsa_params *params = at->params;
    uint32_t excess = 0;
    for (size_t i = 0; i < params->l + params->k; i++) {
        excess |= unpack_s(at, i);
    }
    /* It is zero for every real key. */
    if (wt_reveal(excess) != 0) {
        return WATTLE_ERR_KEY_RANGE;
    }
    /* rho is part of the public key. */
    wt_declassify(at->secret_key, WT_MLDSA_SEED);
    size_t len = 0;
    const wattle_status status =
        wt_mldsa_hedge(at->packed, &len, params, at->secret_key, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_mldsa_lean_mu(at->mu, params, at->secret_key + WT_MLDSA_TR_OFFSET, message);
    wt_copy(at->packed + len, at->mu, WT_MLDSA_HASH);
    wt_sponge_hash(at->mask_seed, WT_MLDSA_HASH, WT_SHAKE256, at->packed, len + WT_MLDSA_HASH);
    for (at->attempt = 0; at->attempt < WT_MLDSA_MAX_ATTEMPTS; at->attempt++) {
        commit(at);
        if (passes(at)) {
            write_signature(signature, at);
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_KEY_PAIR;
}

wattle_status wt_mldsa_lean_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                                 const wt_message *message, const wt_randomness *randomness) {
    work secrets;
    secrets.params = wt_mldsa_params_of(key->scheme);
    secrets.kernels = wt_mldsa_current();
    secrets.secret_key = key->secret_key;
    *signature_len = wt_mldsa_signature_size(secrets.params);
    const wattle_status status = sign(signature, &secrets, message, randomness);
    wt_wipe(&secrets, sizeof secrets);
    wt_wipe_stack();
    return status;
}
