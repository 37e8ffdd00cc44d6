/* The challenge: a polynomial of zeros and ones, hashed from w1, the parities and mu. */
#ifndef WT_SCHEMES_HAETAE_CHALLENGE_H
#define WT_SCHEMES_HAETAE_CHALLENGE_H

#include "schemes/haetae/params.h"

typedef struct wt_haetae_challenge {
    wt_job hash;
    /* Only the first half of mu is hashed. */
    uint8_t transcript[WT_HAETAE_MAX_K * WT_HAETAE_HIGH_BYTES + WT_HAETAE_BITMAP + WT_HAETAE_HASH];
    uint8_t bits[WT_HAETAE_BITMAP]; /* once `hash` has been waited for */
    unsigned tau;
} wt_haetae_challenge;

/* Only the first row of w can be odd. */
extern const uint8_t wt_haetae_all_even[WT_HAETAE_N];

WT_INLINE uint8_t *wt_haetae_w1_of(wt_haetae_challenge *challenge, size_t i) {
    return challenge->transcript + i * WT_HAETAE_HIGH_BYTES;
}

WT_INLINE uint8_t *wt_haetae_mu_of(wt_haetae_challenge *challenge, const wt_haetae_params *params) {
    return wt_haetae_w1_of(challenge, params->k) + WT_HAETAE_BITMAP;
}

/* Then each row of w1 is fed in turn, and mu last. `parity` is 0 or 1 for each coefficient. */
void wt_haetae_open_challenge(wt_lanes *lanes, wt_haetae_challenge *challenge,
                              const uint8_t *parity, const wt_haetae_params *params);

WT_INLINE void wt_haetae_feed_w1(wt_lanes *lanes, wt_haetae_challenge *challenge, size_t i) {
    wt_lanes_feed(lanes, &challenge->hash, wt_haetae_w1_of(challenge, i), WT_HAETAE_HIGH_BYTES);
}

WT_INLINE void wt_haetae_feed_mu(wt_lanes *lanes, wt_haetae_challenge *challenge,
                                 const wt_haetae_params *params) {
    wt_lanes_feed(lanes, &challenge->hash, wt_haetae_w1_of(challenge, params->k),
                  WT_HAETAE_BITMAP + WT_HAETAE_HASH / 2);
    wt_job_close(&challenge->hash);
}

#endif
