#include "base/cpu.h"
#include "base/name.h"

#include <stdatomic.h>

static atomic_int selected = WATTLE_BACKEND_AUTO;

int wattle_backend_available(wattle_backend backend) {
    switch (backend) {
    case WATTLE_BACKEND_AUTO:
    case WATTLE_BACKEND_PORTABLE:
        return 1;
    case WATTLE_BACKEND_AVX2:
        return wt_cpu_has(WT_CPU_AVX2);
    case WATTLE_BACKEND_AVX512:
        return wt_cpu_has(WT_CPU_AVX512);
    case WATTLE_BACKEND_NEON:
        return wt_cpu_has(WT_CPU_NEON);
    default:
        return 0;
    }
}

wattle_backend wattle_backend_current(void) {
    const int backend = atomic_load_explicit(&selected, memory_order_relaxed);
    if (backend != WATTLE_BACKEND_AUTO) {
        return (wattle_backend)backend;
    }
    if (wt_cpu_has(WT_CPU_AVX2)) {
        return wt_cpu_has(WT_CPU_AVX512) ? WATTLE_BACKEND_AVX512 : WATTLE_BACKEND_AVX2;
    }
    return wt_cpu_has(WT_CPU_NEON) ? WATTLE_BACKEND_NEON : WATTLE_BACKEND_PORTABLE;
}

wattle_status wattle_backend_select(wattle_backend backend) {
    if (!wattle_backend_available(backend)) {
        return WATTLE_ERR_BACKEND;
    }
    atomic_store_explicit(&selected, (int)backend, memory_order_relaxed);
    return WATTLE_OK;
}

static const char *const names[] = {"auto", "portable", "avx2", "avx512", "neon"};

const char *wattle_backend_name(wattle_backend backend) {
    return (size_t)backend < WT_COUNT(names) ? names[backend] : NULL;
}

wattle_status wattle_backend_find(wattle_backend *backend, const char *name) {
    if (backend == NULL || name == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *backend = WATTLE_BACKEND_AUTO;
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        if (wt_same_name(name, names[i])) {
            *backend = (wattle_backend)i;
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_BACKEND;
}
