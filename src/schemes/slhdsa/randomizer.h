/* R = PRF_msg(SK.prf, opt_rand, M) (FIPS 205, Algorithm 19, lines 2 and 3). */
#ifndef WT_SCHEMES_SLHDSA_RANDOMIZER_H
#define WT_SCHEMES_SLHDSA_RANDOMIZER_H

#include "schemes/slhdsa/message_hash.h"

/* Writes opt_rand, n bytes that the caller wipes. */
wattle_status wt_slh_draw_hedge(uint8_t *hedge, const wt_slh_params *params,
                                const uint8_t *secret_key, const wt_randomness *randomness);

/* The message goes into `hash` between these two. Finishing wipes it, and leaves R secret. */
void wt_slh_randomizer_begin(wt_slh_hash *hash, const wt_slh_params *params,
                             const uint8_t *secret_key, const uint8_t *hedge);
void wt_slh_randomizer_finish(uint8_t *randomizer, wt_slh_hash *hash, const wt_slh_params *params,
                              const uint8_t *secret_key);

#endif
