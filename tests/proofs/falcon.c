/* The small verifier of Falcon. CASE is the set. falcon_lengths.c has its other signatures. */
#include "verifier.h"

#include "schemes/falcon/boot.c"
#include "schemes/falcon/kernels/poly_portable.c"
#include "schemes/falcon/params.c"
#include "schemes/falcon/public.c"

int main(void) {
    const wt_falcon_params *params = wt_falcon_params_at(CASE);
    const size_t key_len = wt_falcon_public_size(params->logn);
    const size_t size = params->signature_size;
    const verifier v = {wattle_boot_begin_falcon, params->scheme, any_bytes(key_len), key_len};
    verify_whole(&v, any_bytes(size), size);
    refuse_other_keys(v, size);
    return 0;
}
