#include "schemes/mldsa/params.h"

#include "base/cpu.h"

static const wt_mldsa_params sets[] = {
    {WATTLE_ML_DSA_44, "ML-DSA-44", .level = 2, .oid_arc = 17, .k = 4, .l = 4, .eta = 2, .tau = 39,
     .omega = 80, .commitment_size = 32, .z_bits = 18, .w1_bits = 6, .attempts_percent = 425},
    {WATTLE_ML_DSA_65, "ML-DSA-65", .level = 3, .oid_arc = 18, .k = 6, .l = 5, .eta = 4, .tau = 49,
     .omega = 55, .commitment_size = 48, .z_bits = 20, .w1_bits = 4, .attempts_percent = 510},
    {WATTLE_ML_DSA_87, "ML-DSA-87", .level = 5, .oid_arc = 19, .k = 8, .l = 7, .eta = 2, .tau = 60,
     .omega = 75, .commitment_size = 64, .z_bits = 20, .w1_bits = 4, .attempts_percent = 385},
};

const wt_mldsa_params *wt_mldsa_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_mldsa_kernels *wt_mldsa_current(void) {
    const wattle_backend backend = wattle_backend_current();
    return WT_KERNELS_FOR(wt_mldsa, backend);
}
