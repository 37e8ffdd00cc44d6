/* The small verifier of SLH-DSA. CASE is the set. */
#include "verifier.h"

#include "schemes/slhdsa/boot.c"
#include "schemes/slhdsa/hash.c"
#include "schemes/slhdsa/params.c"

int main(void) {
    const wattle_scheme scheme = wt_slh_scheme_at(CASE);
    const wt_slh_params *params = wt_slh_params_of(scheme);
    const size_t key_len = (size_t)2 * params->n;
    const verifier v = {wattle_boot_begin_slhdsa, scheme, any_bytes(key_len), key_len};
    verify_every_length(v, wt_slh_signature_size(params));
    refuse_other_keys(v, wt_slh_signature_size(params));
    begin_with_every_context(v, wt_slh_signature_size(params));
    return 0;
}
