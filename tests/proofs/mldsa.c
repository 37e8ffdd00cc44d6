/* The small verifier of ML-DSA and Dilithium. CASE is the set. */
#include "verifier.h"

#include "mldsa_contracts.h"

#include "schemes/mldsa/boot.c"
#include "schemes/mldsa/params.c"
#include "schemes/mldsa/sparse.c"

int main(void) {
    const wt_mldsa_params *params = wt_mldsa_params_at(CASE);
    const size_t key_len = wt_mldsa_t1_offset(params->k);
    const verifier v = {wattle_boot_begin_mldsa, params->scheme, any_bytes(key_len), key_len};
    verify_every_length(v, wt_mldsa_signature_size(params));
    refuse_other_keys(v, wt_mldsa_signature_size(params));
    begin_with_every_context(v, wt_mldsa_signature_size(params));
    return 0;
}
