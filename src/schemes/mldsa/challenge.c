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

/* Step n puts its sign at j, and moves what was there to place 256 - tau + n. So it fills one more
 * place: that one if j was taken, and otherwise j. */
void wt_mldsa_challenge_from(wt_mldsa_challenge *challenge, const wt_mldsa_draws *draws) {
    const unsigned tau = draws->tau;
    uint8_t sign_at[WT_MLDSA_N]; /* 1 for plus, 2 for minus, zero for no term */
    uint8_t places[WT_MLDSA_MAX_TAU];
    wt_wipe(sign_at, sizeof sign_at);
    uint64_t signs = draws->signs;
    for (unsigned step = 0; step < tau; step++, signs >>= 1) {
        const unsigned i = WT_MLDSA_N - tau + step;
        const unsigned j = draws->positions[step];
        const unsigned moved = sign_at[j];
        sign_at[i] = (uint8_t)moved;
        sign_at[j] = (uint8_t)(1 + (signs & 1));
        /* Without a branch, which would often be mispredicted. */
        places[step] = (uint8_t)(j + (i - j) * ((moved + 1) >> 1));
    }
    for (unsigned step = 0; step < tau; step++) {
        challenge->offsets[step] = (uint16_t)(sign_at[places[step]] * WT_MLDSA_N - places[step]);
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
