/* Falcon's public half (Algorithm 16). It links without signing, and has no floating point. */
#ifndef WT_FALCON_VERIFY_H
#define WT_FALCON_VERIFY_H

#include "schemes/falcon/poly.h"
#include "schemes/family.h"

wattle_status wt_falcon_check_public(wattle_scheme scheme, const uint8_t *public_key);

/* Checks the key, and gives the transform of h. Every prepared key begins with it. */
wattle_status wt_falcon_expand_public(int16_t *h, const uint8_t *public_key, unsigned logn);

/* False unless the signature is the one encoding of a salt and an s2 that the set accepts. */
bool wt_falcon_decode_signature_var(int16_t *s2, const wt_falcon_params *params,
                                    const uint8_t *signature, size_t len);

/* A signature too short to have a salt gets zeros, and is refused with the other malformed ones. */
const uint8_t *wt_falcon_salt_of(const uint8_t *signature, size_t len);

/* `h` is a transform, and the other two are not. */
void wt_falcon_times_h(int16_t *product, const int16_t *s2, const int16_t *h, unsigned logn);

wattle_status wt_falcon_verify(const wt_input *claim);
void wt_falcon_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

/* In pieces: between these two, `sponge` absorbs the message. */
void wt_falcon_verify_begin(wt_sponge *sponge, const wt_input *claim);
wattle_status wt_falcon_verify_finish(wt_sponge *sponge, const wt_input *claim);

#endif
