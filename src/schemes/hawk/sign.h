/* Algorithm 15. */
#ifndef WT_SCHEMES_HAWK_SIGN_H
#define WT_SCHEMES_HAWK_SIGN_H

#include "hash/sponge.h"
#include "schemes/family.h"
#include "schemes/hawk/params.h"

/* `message` is a SHAKE256 sponge that has absorbed the whole message, and is used up. */
wattle_status wt_hawk_sign_absorbed(uint8_t *signature, const wt_hawk_params *params,
                                    const wt_key *key, wt_sponge *message,
                                    const wt_randomness *randomness);

#endif
