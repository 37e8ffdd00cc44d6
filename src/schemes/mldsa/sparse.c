/* The two sparse parts of a signature: the challenge c, and the hints h. */
#include "schemes/mldsa/mldsa.h"

#include "base/bytes.h"
#include "base/secret.h"

/* Algorithm 29, lines 4 to 10. The signs count as the first item. */
static size_t draw_terms(void *output, size_t have, const uint8_t *block) {
    wt_mldsa_ball *ball = output;
    const size_t tau = ball->tau;
    size_t at = 0;
    if (have == 0) {
        ball->signs = wt_load_le(block, 8);
        at = 8;
        have = 1;
    }
    size_t step = have - 1;
    for (; at < WT_SHAKE256_RATE && step < tau; at++) {
        const uint8_t j = block[at];
        ball->j[step] = j;
        step += j <= WT_MLDSA_N - tau + step;
    }
    return step + 1;
}

wt_output wt_mldsa_sample_in_ball(wt_mldsa_ball *ball, unsigned tau) {
    ball->tau = tau;
    return (wt_output){ball, tau + 1, draw_terms};
}

/* Algorithm 29, lines 11 and 12. */
void wt_mldsa_challenge_poly(wt_mldsa_poly *p, const wt_mldsa_ball *ball, int32_t sign) {
    const unsigned tau = ball->tau;
    int32_t *c = p->c;
    wt_wipe(c, WT_MLDSA_N * sizeof *c);
    uint64_t signs = ball->signs;
    for (unsigned step = 0; step < tau; step++, signs >>= 1) {
        const unsigned i = WT_MLDSA_N - tau + step;
        const unsigned j = ball->j[step];
        c[i] = c[j];
        c[j] = sign - 2 * sign * (int32_t)(signs & 1);
    }
}

/* The same steps, each of which fills one more place: i if j was taken, and otherwise j. */
void wt_mldsa_challenge_terms(wt_mldsa_challenge *c, const wt_mldsa_ball *ball) {
    const unsigned tau = ball->tau;
    uint8_t sign_at[WT_MLDSA_N]; /* 1 for plus, 2 for minus, zero for no term */
    uint8_t places[WT_MLDSA_MAX_TAU];
    wt_wipe(sign_at, sizeof sign_at);
    uint64_t signs = ball->signs;
    for (unsigned step = 0; step < tau; step++, signs >>= 1) {
        const unsigned i = WT_MLDSA_N - tau + step;
        const unsigned j = ball->j[step];
        const unsigned moved = sign_at[j];
        sign_at[i] = (uint8_t)moved;
        sign_at[j] = (uint8_t)(1 + (signs & 1));
        /* Without a branch, which would often be mispredicted. */
        places[step] = (uint8_t)(j + (i - j) * ((moved + 1) >> 1));
    }
    for (unsigned step = 0; step < tau; step++) {
        c->offsets[step] = (uint16_t)(sign_at[places[step]] * WT_MLDSA_N - places[step]);
    }
    c->tau = tau;
}

/* Not the compiler's builtin, which may look up a table. */
static unsigned ones_in(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (unsigned)(bits * UINT64_C(0x0101010101010101) >> 56);
}

uint32_t wt_mldsa_too_many_hints(const wt_mldsa_hint *h, const wt_mldsa_params *params) {
    uint32_t count = 0;
    for (size_t i = 0; i < params->k; i++) {
        for (size_t at = 0; at < sizeof h->bits; at += 8) {
            /* Hidden, or gcc makes kilobytes of vector code from these few words. */
            count += wt_opaque(ones_in(wt_load_le(h[i].bits + at, 8)));
        }
    }
    return (params->omega - count) >> 31;
}

void wt_mldsa_hint_bit_pack_var(uint8_t *bytes, const wt_mldsa_hint *h,
                                const wt_mldsa_params *params) {
    wt_fill(bytes, 0, params->omega);
    uint8_t count = 0;
    for (size_t i = 0; i < params->k; i++) {
        for (size_t at = 0; at < sizeof h->bits; at += 8) {
            for (uint64_t bits = wt_load_le(h[i].bits + at, 8); bits != 0; bits &= bits - 1) {
                bytes[count++] = (uint8_t)(8 * at + ones_in(~bits & (bits - 1)));
            }
        }
        bytes[params->omega + i] = count;
    }
}

bool wt_mldsa_hint_bit_unpack_var(wt_mldsa_hint *h, const uint8_t *bytes,
                                  const wt_mldsa_params *params) {
    wt_fill(h, 0, params->k * sizeof *h);
    size_t at = 0;
    for (size_t i = 0; i < params->k; i++) {
        const size_t end = bytes[params->omega + i];
        if (end < at || end > params->omega) {
            return false;
        }
        for (int previous = -1; at < end; previous = bytes[at++]) {
            if (bytes[at] <= previous) {
                return false;
            }
            h[i].bits[bytes[at] >> 3] |= (uint8_t)(1 << (bytes[at] & 7));
        }
    }
    uint8_t padding = 0;
    for (; at < params->omega; at++) {
        padding |= bytes[at];
    }
    return padding == 0;
}
