#include "schemes/mldsa/attempt.h"

#include "base/secret.h"
#include "schemes/mldsa/hints.h"
#include "schemes/mldsa/prepared.h"

static void unpack_mask(const wt_mldsa_run *run, wt_mldsa_poly *y, const wt_mldsa_attempt *attempt,
                        size_t j) {
    run->kernels->unpack(y, attempt->mask + j * 32 * run->params->z_bits, run->params->z_bits);
    wt_classify(y->c, WT_MLDSA_N * sizeof y->c[0]);
}

static uint8_t *w1_of(const wt_mldsa_params *params, wt_mldsa_attempt *attempt, size_t i) {
    return attempt->transcript + WT_MLDSA_HASH + i * wt_mldsa_w1_size(params);
}

void wt_mldsa_commit(wt_mldsa_run *run, wt_mldsa_attempt *attempt, wt_mldsa_scratch *scratch,
                     const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = run->params;
    for (size_t j = 0; j < params->l; j++) {
        unpack_mask(run, &scratch->vector[j], attempt, j);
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
static bool low_bits_pass(const wt_mldsa_run *run, wt_mldsa_attempt *attempt,
                          const wt_mldsa_challenge *c, const wt_mldsa_small *minus_s2) {
    const wt_mldsa_params *params = run->params;
    for (size_t i = 0; i < params->k; i++) {
        if (wt_reveal(run->kernels->add_product(&attempt->w0[i], &minus_s2[i], c, params->eta,
                                                wt_mldsa_r0_bound(params))) != 0) {
            return false;
        }
    }
    return true;
}

static bool response_passes(const wt_mldsa_run *run, wt_mldsa_poly *z,
                            const wt_mldsa_attempt *attempt, const wt_mldsa_challenge *c,
                            const wt_mldsa_small *s1) {
    const wt_mldsa_params *params = run->params;
    for (size_t j = 0; j < params->l; j++) {
        unpack_mask(run, &z[j], attempt, j);
        if (wt_reveal(run->kernels->add_product(&z[j], &s1[j], c, params->eta,
                                                wt_mldsa_z_bound(params))) != 0) {
            return false;
        }
    }
    return true;
}

static bool hints_pass(const wt_mldsa_run *run, wt_mldsa_scratch *scratch,
                       wt_mldsa_attempt *attempt, const wt_mldsa_challenge *c,
                       const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = run->params;
    const wt_mldsa_kernels *kernels = run->kernels;
    wt_mldsa_poly transformed;
    wt_mldsa_challenge_poly(&transformed, c, 1);
    kernels->ntt(&transformed);
    uint32_t failed = 0;
    for (size_t i = 0; i < params->k; i++) {
        if (signer->t0 == NULL) {
            wt_mldsa_expand_t0(run, &scratch->t0, signer->secret_key, i);
        }
        kernels->dot(&scratch->product, signer->t0 != NULL ? &signer->t0[i] : &scratch->t0,
                     &transformed, 1);
        kernels->inverse_ntt(&scratch->product);
        failed |= kernels->make_hint(&scratch->hints[i], &attempt->w0[i], &scratch->product,
                                     w1_of(params, attempt, i), params->w1_bits);
    }
    failed |= (params->omega - wt_mldsa_count_hints(scratch->hints, params)) >> 31;
    /* One bit, the attempt's verdict. */
    return wt_reveal(failed) == 0;
}

bool wt_mldsa_respond(const wt_mldsa_run *run, uint8_t *signature, wt_mldsa_attempt *attempt,
                      wt_mldsa_scratch *scratch, const wt_mldsa_signer *signer) {
    const wt_mldsa_params *params = run->params;
    wt_mldsa_challenge c;
    wt_mldsa_challenge_from(&c, &attempt->draws);
    /* The likeliest rejection comes first. */
    if (!low_bits_pass(run, attempt, &c, signer->s + params->l) ||
        !response_passes(run, scratch->vector, attempt, &c, signer->s) ||
        !hints_pass(run, scratch, attempt, &c, signer)) {
        return false;
    }
    /* The attempt is accepted, so z and the hints are the signature (Algorithm 26). */
    wt_declassify(scratch->vector, params->l * sizeof scratch->vector[0]);
    wt_declassify(scratch->hints, params->k * sizeof scratch->hints[0]);
    wt_copy(signature, attempt->commitment, params->commitment_size);
    for (size_t j = 0; j < params->l; j++) {
        run->kernels->pack(signature + wt_mldsa_z_offset(params, j), &scratch->vector[j],
                           params->z_bits);
    }
    wt_mldsa_pack_hints_var(signature + wt_mldsa_z_offset(params, params->l), scratch->hints,
                            params);
    return true;
}
