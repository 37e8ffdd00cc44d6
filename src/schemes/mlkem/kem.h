/* ML-KEM's entries in the family table; schemes/family.h has their contracts. */
#ifndef WT_SCHEMES_MLKEM_KEM_H
#define WT_SCHEMES_MLKEM_KEM_H

#include "schemes/family.h"

wattle_status wt_mlkem_keygen(uint8_t *ek, uint8_t *dk, wattle_scheme scheme, const uint8_t *seed);
wattle_status wt_mlkem_check_public(wattle_scheme scheme, const uint8_t *ek);
wattle_status wt_mlkem_check_secret(uint8_t *ek, wattle_scheme scheme, const uint8_t *dk);
size_t wt_mlkem_prepared_size(wattle_scheme scheme, bool secret);
void wt_mlkem_prepare(void *memory, const wt_key *key);
wattle_status wt_mlkem_encap(uint8_t *ciphertext, uint8_t *shared_secret, const wt_key *key,
                             const wt_randomness *randomness);
wattle_status wt_mlkem_decap(uint8_t *shared_secret, const wt_key *key, const uint8_t *ciphertext);

#endif
