#include "schemes/haetae/challenge.h"

#include "base/bytes.h"
#include "base/secret.h"

const uint8_t wt_haetae_all_even[WT_HAETAE_N] = {0};

/* Exactly tau ones, by the last tau steps of a shuffle. */
static size_t draw_places_var(wt_haetae_challenge *challenge, size_t have, const uint8_t *block) {
    uint8_t *bits = challenge->bits;
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < challenge->tau; at++) {
        const size_t last = WT_HAETAE_N - challenge->tau + have;
        const size_t drawn = block[at];
        const unsigned usable = drawn <= last;
        const size_t place = (bits[drawn / 8] >> drawn % 8 & 1) != 0 ? last : drawn;
        bits[place / 8] = (uint8_t)(bits[place / 8] | usable << place % 8);
        have += usable;
    }
    return have;
}

/* Any bits or their complement, whichever has fewer ones. In a tie, the one that begins with 0. */
static size_t draw_lighter_var(wt_haetae_challenge *challenge, const uint8_t *block) {
    unsigned weight = block[0] & 1U;
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        const unsigned pairs = block[i] - (block[i] >> 1 & 0x55U);
        const unsigned halves = (pairs & 0x33) + (pairs >> 2 & 0x33);
        weight += 2 * ((halves + (halves >> 4)) & 15);
    }
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        challenge->bits[i] = weight > WT_HAETAE_N ? (uint8_t)~block[i] : block[i];
    }
    return challenge->tau;
}

static size_t draw(void *output, size_t have, const uint8_t *block) {
    wt_haetae_challenge *challenge = output;
    /* Even for an attempt that is rejected: this is a hash of the message and the mask alone. */
    wt_declassify(block, WT_SHAKE256_RATE);
    return challenge->tau == WT_HAETAE_N / 2 ? draw_lighter_var(challenge, block)
                                             : draw_places_var(challenge, have, block);
}

void wt_haetae_open_challenge(wt_lanes *lanes, wt_haetae_challenge *challenge,
                              const uint8_t *parity, const wt_haetae_params *params) {
    uint8_t *packed = wt_haetae_w1_of(challenge, params->k);
    for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
        /* The product gathers the last bit of each byte in the top one. */
        packed[i] = (uint8_t)(wt_load_le(parity + 8 * i, 8) * 0x0102040810204080 >> 56);
    }
    wt_fill(challenge->bits, 0, sizeof challenge->bits);
    challenge->tau = params->tau;
    wt_lanes_open(lanes, &challenge->hash, (wt_sink){challenge, params->tau, draw}, WT_SHAKE256);
}
