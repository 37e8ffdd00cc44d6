#include "schemes/mlkem/params.h"

#include "base/cpu.h"

#define CATEGORY_1 .level = 1, .oid_arc = 1, .k = 2, .eta1 = 3, .du = 10, .dv = 4
#define CATEGORY_3 .level = 3, .oid_arc = 2, .k = 3, .eta1 = 2, .du = 10, .dv = 4
#define CATEGORY_5 .level = 5, .oid_arc = 3, .k = 4, .eta1 = 2, .du = 11, .dv = 5

static const wt_mlkem_params sets[] = {
    {WATTLE_ML_KEM_512, "ML-KEM-512", WT_MLKEM_STANDARD, CATEGORY_1},
    {WATTLE_ML_KEM_768, "ML-KEM-768", WT_MLKEM_STANDARD, CATEGORY_3},
    {WATTLE_ML_KEM_1024, "ML-KEM-1024", WT_MLKEM_STANDARD, CATEGORY_5},
    {WATTLE_KYBER_512, "Kyber512", WT_MLKEM_ROUND3, CATEGORY_1},
    {WATTLE_KYBER_768, "Kyber768", WT_MLKEM_ROUND3, CATEGORY_3},
    {WATTLE_KYBER_1024, "Kyber1024", WT_MLKEM_ROUND3, CATEGORY_5},
    {WATTLE_KYBER_512_90S, "Kyber512-90s", WT_MLKEM_ROUND3_90S, CATEGORY_1},
    {WATTLE_KYBER_768_90S, "Kyber768-90s", WT_MLKEM_ROUND3_90S, CATEGORY_3},
    {WATTLE_KYBER_1024_90S, "Kyber1024-90s", WT_MLKEM_ROUND3_90S, CATEGORY_5},
};

const wt_mlkem_params *wt_mlkem_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_mlkem_kernels *wt_mlkem_current(void) {
    const wattle_backend backend = wattle_backend_current();
    return WT_VBMI_KERNELS_FOR(wt_mlkem, backend);
}
