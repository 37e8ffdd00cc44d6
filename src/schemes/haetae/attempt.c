#include "schemes/haetae/attempt.h"

#include "base/secret.h"
#include "schemes/haetae/hyperball.h"

void wt_haetae_commit(wt_haetae_run *run, wt_haetae_attempt *attempt,
                      const wt_haetae_entry *matrix) {
    const wt_haetae_params *params = run->params;
    const wt_haetae_signing_kernels *kernels = wt_haetae_signing_current();
    wt_haetae_poly *transforms = attempt->scratch.transforms;
    for (size_t j = 0; j < params->l; j++) {
        kernels->round(&transforms[j], &attempt->y[j]);
    }
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        attempt->parity[n] = (uint8_t)(transforms[0].c[n] & 1);
    }
    for (size_t j = 0; j < params->l; j++) {
        run->ring->ntt(&transforms[j]);
    }
    wt_haetae_open_challenge(&run->lanes, &attempt->challenge, attempt->parity, params);
    for (size_t i = 0; i < params->k; i++) {
        wt_haetae_multiply_row(run, &attempt->w[i], matrix, transforms, i);
        kernels->commit(wt_haetae_w1_of(&attempt->challenge, i), &attempt->w[i],
                        &attempt->y[params->l + i], i == 0 ? attempt->parity : wt_haetae_all_even,
                        params->low_bits);
        wt_haetae_feed_w1(&run->lanes, &attempt->challenge, i);
    }
    wt_haetae_feed_mu(&run->lanes, &attempt->challenge, params);
}

static void list_terms_var(wt_haetae_terms *terms, const uint8_t *bits) {
    unsigned count = 0;
    for (unsigned place = 0; place < WT_HAETAE_N && count < WT_HAETAE_MAX_WEIGHT; place++) {
        terms->places[count] = (uint8_t)place;
        count += bits[place / 8] >> place % 8 & 1U;
    }
    terms->count = count;
}

bool wt_haetae_respond(wt_haetae_attempt *attempt, const wt_haetae_shifts *s,
                       const wt_haetae_params *params) {
    const wt_haetae_signing_kernels *kernels = wt_haetae_signing_current();
    wt_haetae_terms terms;
    list_terms_var(&terms, attempt->challenge.bits);
    const int32_t sign = 1 - 2 * (int32_t)wt_opaque(attempt->coins & 1U);
    wt_haetae_norms norms = {0};
    for (size_t i = 0; i < params->l + params->k; i++) {
        kernels->respond(&attempt->y[i], &norms, &s[i], &terms, sign);
    }
    const uint32_t outside = wt_haetae_exceeds(norms.response, params->response_bound);
    const uint32_t either_sign = wt_haetae_exceeds(norms.reflected + 1, params->mask_bound) ^ 1;
    /* The chance of a rejection is the same for every key and challenge. That of each reason alone
     * is not, so both tests always run. */
    return wt_reveal(outside | (either_sign & attempt->coins >> 1)) == 0;
}

static void split_z1(int16_t *high, uint8_t *low, const wt_haetae_poly *z) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t whole = wt_haetae_round(z->c[n]);
        high[n] = (int16_t)((whole + 128) >> 8);
        low[n] = (uint8_t)whole;
    }
}

/* What z2 adds to HighBits(w), as the residue that is nearest to zero. */
static void make_hint(int16_t *hint, const wt_haetae_poly *w, const wt_haetae_poly *z,
                      unsigned low_bits) {
    const int32_t values = wt_haetae_high_values(low_bits);
    const int32_t half = values >> 1;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t without =
            wt_haetae_wrap(w->c[n] - 2 * wt_haetae_round(z->c[n]), 2 * WT_HAETAE_Q);
        const int32_t step =
            wt_haetae_high_bits(w->c[n], low_bits) - wt_haetae_high_bits(without, low_bits);
        hint[n] = (int16_t)(wt_haetae_wrap(step + half, values) - half);
    }
}

bool wt_haetae_write_signature(uint8_t *signature, wt_haetae_attempt *attempt,
                               const wt_haetae_params *params) {
    wt_haetae_coded *coded = &attempt->scratch.coded;
    wt_copy(signature, attempt->challenge.bits, WT_HAETAE_BITMAP);
    for (size_t j = 0; j < params->l; j++) {
        split_z1(coded->high + j * WT_HAETAE_N, signature + WT_HAETAE_LOW_OFFSET + j * WT_HAETAE_N,
                 &attempt->y[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        make_hint(coded->hint + i * WT_HAETAE_N, &attempt->w[i], &attempt->y[params->l + i],
                  params->low_bits);
    }
    /* An accepted z is independent of the key, even if it then does not fit. */
    wt_declassify(signature, wt_haetae_lengths_offset(params));
    wt_declassify(coded->high, (size_t)params->l * WT_HAETAE_N * sizeof coded->high[0]);
    wt_declassify(coded->hint, (size_t)params->k * WT_HAETAE_N * sizeof coded->hint[0]);
    return wt_haetae_encode_var(signature, coded, params);
}
