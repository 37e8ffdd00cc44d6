#include "schemes/hawk/prepared.h"

#include "schemes/hawk/calls.h"
#include "schemes/hawk/hashes.h"
#include "schemes/hawk/public.h"

size_t wt_hawk_prepared_size(wattle_scheme scheme, bool secret) {
    const size_t words = wt_hawk_section_offset(wt_hawk_params_of(scheme), WT_HAWK_SECTIONS);
    return sizeof(wt_hawk_prepared) + words * sizeof(int32_t) +
           (secret ? sizeof(wt_hawk_basis) : 0);
}

void wt_hawk_prepare(void *memory, const wt_key *key) {
    const wt_hawk_params *params = wt_hawk_params_of(key->scheme);
    wt_hawk_prepared *prepared = memory;
    wt_hawk_hash_key(prepared->key_hash, params, key->public_key);
    (void)wt_hawk_expand_public(prepared->expanded, params, key->public_key);
    prepared->basis = NULL;
    if (key->secret_key != NULL) {
        void *basis = prepared->expanded + wt_hawk_section_offset(params, WT_HAWK_SECTIONS);
        wt_hawk_expand_basis(basis, params, key->secret_key);
        prepared->basis = basis;
    }
}
