#include "schemes/mlkem/params.h"

#include "base/cpu.h"

static const wt_mlkem_params sets[] = {
    {WATTLE_ML_KEM_512, "ML-KEM-512", .level = 1, .oid_arc = 1, .k = 2, .eta1 = 3, .du = 10,
     .dv = 4},
    {WATTLE_ML_KEM_768, "ML-KEM-768", .level = 3, .oid_arc = 2, .k = 3, .eta1 = 2, .du = 10,
     .dv = 4},
    {WATTLE_ML_KEM_1024, "ML-KEM-1024", .level = 5, .oid_arc = 3, .k = 4, .eta1 = 2, .du = 11,
     .dv = 5},
};

const wt_mlkem_params *wt_mlkem_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_mlkem_kernels *wt_mlkem_current(void) {
    const wattle_backend backend = wattle_backend_current();
    return WT_KERNELS_FOR(wt_mlkem, backend);
}
