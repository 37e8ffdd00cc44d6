#include "schemes/mldsa/attempt.h"

#include "base/secret.h"
#include "schemes/mldsa/hints.h"
#include "schemes/mldsa/prepared.h"

/* Polynomial j of a vector that is packed like z. */
static void unpack_secret(const wt_mldsa_kernels *kernels, wt_mldsa_poly *p, const uint8_t *packed,
                          unsigned bits, size_t j) {
    kernels->unpack(p, packed + j * 32 * bits, bits);
    wt_classify(p->c, WT_MLDSA_N * sizeof p->c[0]);
}

static uint8_t *w1_of(const wt_mldsa_params *params, wt_mldsa_attempt *attempt, size_t i) {
    return attempt->transcript + WT_MLDSA_HASH + i * wt_mldsa_w1_size(params);
}

void wt_mldsa_commit(wt_mldsa_run *run, wt_mldsa_attempt *attempt, wt_mldsa_scratch *scratch,
                     const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = run->params;
    for (size_t j = 0; j < params->l; j++) {
        unpack_secret(run->kernels, &scratch->vector[j], attempt->mask, params->z_bits, j);
        run->kernels->ntt(&scratch->vector[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly *w = &attempt->w0[i];
        if (signer->sampling) {
            wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
        }
        run->kernels->dot(w, signer->matrix + wt_mldsa_row_offset(params, i), scratch->vector,
                          params->l);
        run->kernels->inverse_ntt(w);
        run->kernels->decompose(w1_of(params, attempt, i), w, params->w1_bits);
    }
}

void wt_mldsa_challenge_all(wt_mldsa_run *run, wt_mldsa_attempt *attempts, size_t count,
                            const uint8_t *mu) {
    const wt_mldsa_params *params = run->params;
    for (wt_mldsa_attempt *attempt = attempts; attempt < attempts + count; attempt++) {
        wt_copy(attempt->transcript, mu, WT_MLDSA_HASH);
        wt_lanes_hash(&run->lanes, &attempt->hash,
                      wt_sink_bytes(attempt->commitment, params->commitment_size), WT_SHAKE256,
                      attempt->transcript, WT_MLDSA_HASH + params->k * wt_mldsa_w1_size(params));
    }
    for (wt_mldsa_attempt *attempt = attempts; attempt < attempts + count; attempt++) {
        wt_lanes_wait(&run->lanes, &attempt->hash);
        /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
        wt_declassify(attempt->commitment, params->commitment_size);
        wt_lanes_hash(&run->lanes, &attempt->hash,
                      wt_mldsa_draws_sink(&attempt->draws, params->tau), WT_SHAKE256,
                      attempt->commitment, params->commitment_size);
    }
    for (wt_mldsa_attempt *attempt = attempts; attempt < attempts + count; attempt++) {
        wt_lanes_wait(&run->lanes, &attempt->hash);
    }
}

/* The two tests below reveal the first polynomial that fails. The mask is uniform, so each is
 * equally likely to fail whatever the key is.
 *
 * While c * s2 is within beta, LowBits(w - c * s2) is below gamma2 - beta exactly when w0 - c * s2
 * is, and the two are then equal. */
static bool low_bits_pass(const wt_mldsa_trial *trial, const wt_mldsa_challenge *c,
                          const wt_mldsa_small *minus_s2) {
    const wt_mldsa_params *params = trial->params;
    for (size_t i = 0; i < params->k; i++) {
        if (trial->packed_w0 != NULL) {
            unpack_secret(trial->kernels, &trial->w0[i], trial->packed_w0, params->z_bits, i);
        }
        if (wt_reveal(trial->kernels->add_product(&trial->w0[i], &minus_s2[i], c, params->eta,
                                                  wt_mldsa_r0_bound(params))) != 0) {
            return false;
        }
    }
    return true;
}

static bool response_passes(const wt_mldsa_trial *trial, wt_mldsa_poly *z,
                            const wt_mldsa_challenge *c, const wt_mldsa_small *s1) {
    const wt_mldsa_params *params = trial->params;
    for (size_t j = 0; j < params->l; j++) {
        unpack_secret(trial->kernels, &z[j], trial->mask, params->z_bits, j);
        if (wt_reveal(trial->kernels->add_product(&z[j], &s1[j], c, params->eta,
                                                  wt_mldsa_z_bound(params))) != 0) {
            return false;
        }
    }
    return true;
}

static bool hints_pass(const wt_mldsa_trial *trial, wt_mldsa_scratch *scratch,
                       const wt_mldsa_challenge *c, const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = trial->params;
    const wt_mldsa_kernels *kernels = trial->kernels;
    wt_mldsa_poly transformed;
    wt_mldsa_challenge_poly(&transformed, c, 1);
    kernels->ntt(&transformed);
    uint32_t failed = 0;
    for (size_t i = 0; i < params->k; i++) {
        if (signer->t0 == NULL) {
            wt_mldsa_expand_t0(params, kernels, &scratch->t0, signer->secret_key, i);
        }
        kernels->dot(&scratch->product, signer->t0 != NULL ? &signer->t0[i] : &scratch->t0,
                     &transformed, 1);
        kernels->inverse_ntt(&scratch->product);
        failed |= kernels->make_hint(&scratch->hints[i], &trial->w0[i], &scratch->product,
                                     trial->w1 + i * wt_mldsa_w1_size(params), params->w1_bits);
    }
    failed |= (params->omega - wt_mldsa_count_hints(scratch->hints, params)) >> 31;
    /* One bit, the attempt's verdict. */
    return wt_reveal(failed) == 0;
}

bool wt_mldsa_respond(uint8_t *signature, const wt_mldsa_trial *trial, wt_mldsa_scratch *scratch,
                      const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = trial->params;
    wt_mldsa_challenge c;
    wt_mldsa_challenge_from(&c, trial->draws);
    /* The likeliest rejection comes first. */
    if (!low_bits_pass(trial, &c, signer->s + params->l) ||
        !response_passes(trial, scratch->vector, &c, signer->s) ||
        !hints_pass(trial, scratch, &c, signer)) {
        return false;
    }
    /* The attempt is accepted, so z and the hints are the signature (Algorithm 26). */
    wt_declassify(scratch->vector, params->l * sizeof scratch->vector[0]);
    wt_declassify(scratch->hints, params->k * sizeof scratch->hints[0]);
    wt_copy(signature, trial->commitment, params->commitment_size);
    for (size_t j = 0; j < params->l; j++) {
        trial->kernels->pack(signature + wt_mldsa_z_offset(params, j), &scratch->vector[j],
                             params->z_bits);
    }
    wt_mldsa_pack_hints_var(signature + wt_mldsa_z_offset(params, params->l), scratch->hints,
                            params);
    return true;
}
