/* The parameter sets (FIPS 204, Table 1). */
#include "schemes/mldsa/mldsa.h"

#include "base/cpu.h"

/* What the standard kept from round 3, at each security category. */
#define CATEGORY_2                                                                                 \
    .level = 2, .k = 4, .l = 4, .eta = 2, .tau = 39, .omega = 80, .z_bits = 18, .w1_bits = 6
#define CATEGORY_3                                                                                 \
    .level = 3, .k = 6, .l = 5, .eta = 4, .tau = 49, .omega = 55, .z_bits = 20, .w1_bits = 4
#define CATEGORY_5                                                                                 \
    .level = 5, .k = 8, .l = 7, .eta = 2, .tau = 60, .omega = 75, .z_bits = 20, .w1_bits = 4
#define ROUND_3 .round3 = true, .tr_size = 32, .c_tilde_size = 32

static const wt_mldsa_params sets[] = {
    {WATTLE_ML_DSA_44, "ML-DSA-44", CATEGORY_2, .oid_arc = 17, .tr_size = 64, .c_tilde_size = 32},
    {WATTLE_ML_DSA_65, "ML-DSA-65", CATEGORY_3, .oid_arc = 18, .tr_size = 64, .c_tilde_size = 48},
    {WATTLE_ML_DSA_87, "ML-DSA-87", CATEGORY_5, .oid_arc = 19, .tr_size = 64, .c_tilde_size = 64},
    {WATTLE_DILITHIUM_2, "Dilithium2", CATEGORY_2, ROUND_3},
    {WATTLE_DILITHIUM_3, "Dilithium3", CATEGORY_3, ROUND_3},
    {WATTLE_DILITHIUM_5, "Dilithium5", CATEGORY_5, ROUND_3},
};

const wt_mldsa_params *wt_mldsa_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_mldsa_kernels *wt_mldsa_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_VBMI_KERNELS_FOR(wt_mldsa, backend);
}
