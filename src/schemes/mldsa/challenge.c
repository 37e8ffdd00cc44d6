#include "schemes/mldsa/challenge.h"

#include "base/bytes.h"
#include "base/secret.h"

/* The signs count as the first item. */
static size_t draw(void *output, size_t have, const uint8_t *block) {
    wt_mldsa_draws *draws = output;
    const size_t tau = draws->tau;
    size_t at = 0;
    if (have == 0) {
        draws->signs = wt_load_le(block, 8);
        at = 8;
        have = 1;
    }
    size_t step = have - 1;
    for (; at < WT_SHAKE256_RATE && step < tau; at++) {
        const uint8_t position = block[at];
        draws->positions[step] = position;
        step += position <= WT_MLDSA_N - tau + step;
    }
    return step + 1;
}

wt_sink wt_mldsa_draws_sink(wt_mldsa_draws *draws, unsigned tau) {
    draws->tau = tau;
    return (wt_sink){draws, tau + 1, draw};
}

/* Step n puts its sign at j, and moves what was there to place 256 - tau + n. Rather than moving
 * coefficients, this follows which step's term is where. */
void wt_mldsa_challenge_from(wt_mldsa_challenge *challenge, const wt_mldsa_draws *draws) {
    const unsigned tau = draws->tau;
    uint8_t term_at[WT_MLDSA_N]; /* from 1; zero is none */
    uint8_t place_of[1 + WT_MLDSA_MAX_TAU];
    wt_wipe(term_at, sizeof term_at);
    for (unsigned step = 0; step < tau; step++) {
        const uint8_t i = (uint8_t)(WT_MLDSA_N - tau + step);
        const uint8_t j = draws->positions[step];
        const uint8_t moved = term_at[j];
        term_at[i] = moved;
        place_of[moved] = i;
        term_at[j] = (uint8_t)(step + 1);
        place_of[step + 1] = j;
    }
    for (unsigned step = 0; step < tau; step++) {
        const unsigned negative = (unsigned)(draws->signs >> step & 1);
        challenge->offsets[step] = (uint16_t)((1 + negative) * WT_MLDSA_N - place_of[step + 1]);
    }
    challenge->tau = tau;
}

void wt_mldsa_challenge_poly(wt_mldsa_poly *p, const wt_mldsa_challenge *challenge, int32_t sign) {
    wt_wipe(p->c, WT_MLDSA_N * sizeof p->c[0]);
    for (unsigned term = 0; term < challenge->tau; term++) {
        const int32_t offset = challenge->offsets[term];
        p->c[-offset & (WT_MLDSA_N - 1)] = sign * (1 - 2 * ((offset - 1) >> 8));
    }
}
