#include "schemes/falcon/falcon.h"

#include "base/cpu.h"

/* The unpadded sizes are those of the submitters' code. Any s2 within the norm bound fits them. */
static const wt_falcon_params falcon_sets[] = {
    {WATTLE_FALCON_512, "Falcon-512", .level = 1, .oid_arc = 11, .logn = 9, .signature_size = 752},
    {WATTLE_FALCON_1024, "Falcon-1024", .level = 5, .oid_arc = 14, .logn = 10,
     .signature_size = WT_FALCON_MAX_SIGNATURE},
    {WATTLE_FALCON_PADDED_512, "Falcon-padded-512", .level = 1, .oid_arc = 16, .padded = true,
     .logn = 9, .signature_size = 666},
    {WATTLE_FALCON_PADDED_1024, "Falcon-padded-1024", .level = 5, .oid_arc = 19, .padded = true,
     .logn = 10, .signature_size = 1280},
};

const wt_falcon_params *wt_falcon_params_at(size_t index) {
    return index < WT_COUNT(falcon_sets) ? &falcon_sets[index] : NULL;
}

const wt_falcon_poly_kernels *wt_falcon_poly_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_PICK(backend, &wt_falcon_poly_portable, &wt_falcon_poly_avx2, &wt_falcon_poly_avx2,
                   &wt_falcon_poly_neon);
}
