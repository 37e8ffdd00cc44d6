/* The two steps of Falcon's verifier that see the signature, at every length. CASE is the set. */
#include "hash_contracts.h"

#include "schemes/falcon/kernels/poly_portable.c"
#include "schemes/falcon/params.c"
#include "schemes/falcon/public.c"

static void read_signature(const wt_falcon_params *params, const uint8_t *signature, size_t len) {
    int16_t *s2 = (void *)new_bytes(sizeof *s2 << params->logn);
    wt_sponge sponge;
    wt_falcon_point_begin(&sponge, wt_falcon_salt_of(signature, len));
    if (wt_falcon_decode_signature_var(s2, params, signature, len)) {
        reached();
    }
}

int main(void) {
    const wt_falcon_params *params = wt_falcon_params_at(CASE);
    const size_t size = params->signature_size;
    /*@ loop unroll 1500; */
    for (size_t len = 0; len <= size; len++) {
        read_signature(params, any_bytes(len), len);
    }
    read_signature(params, any_bytes(size), (size_t)any_between((int64_t)size + 1, INT64_MAX));
    return 0;
}
