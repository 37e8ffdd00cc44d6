#include "bench/bench.h"

#include "api/registry.h"
#include "base/name.h"
#include "hash/keccak.h"
#include "hash/sponge.h"

#include <wattle/parts.h>

#define WT_FAMILY(name) extern const wt_bench wt_##name##_bench;
WT_FAMILIES
#undef WT_FAMILY

#define WT_FAMILY(name) &wt_##name##_bench,
static const wt_bench *const benches[] = {WT_FAMILIES NULL};

/* NULL for an unknown scheme. */
static const wt_bench *find_bench(wattle_scheme scheme) {
    wt_scheme found;
    if (wt_scheme_lookup(&found, scheme, 0) != WATTLE_OK) {
        return NULL;
    }
    const wt_bench *const *bench = benches;
    while (*bench != NULL && (*bench)->family != found.family) {
        bench++;
    }
    return *bench;
}

static const char *keccak_part_name(size_t index) {
    if (index == 0) {
        return "Keccak-f, 1 lane";
    }
    if (index == 1 && wt_keccak_current()->lanes >= 4) {
        return "Keccak-f, 4 lanes";
    }
    return index == 2 && wt_keccak_current()->lanes >= 8 ? "Keccak-f, 8 lanes" : NULL;
}

static void keccak_part_run(size_t index, size_t repeats) {
    const wt_keccak_kernels *keccak = wt_keccak_current();
    WT_ALIGNED uint8_t memory[WT_KECCAK_MAX_LANES][256] = {{0}};
    uint8_t *states[WT_KECCAK_MAX_LANES];
    for (size_t i = 0; i < WT_KECCAK_MAX_LANES; i++) {
        states[i] = memory[i];
    }
    const unsigned count = (unsigned)wt_min(index == 0 ? 1 : 4 * index, keccak->lanes);
    for (size_t i = 0; i < repeats; i++) {
        keccak->permute(states, count);
    }
}

const char *wattle_part_name(wattle_scheme scheme, size_t index) {
    if (scheme == 0) {
        return keccak_part_name(index);
    }
    const wt_bench *bench = find_bench(scheme);
    return bench != NULL ? bench->part_name(scheme, index) : NULL;
}

wattle_status wattle_part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    if (wattle_part_name(scheme, index) == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    const wt_bench *bench = find_bench(scheme);
    if (bench != NULL) {
        bench->part_run(scheme, index, repeats);
    } else {
        keccak_part_run(index, repeats);
    }
    return WATTLE_OK;
}

wattle_status wattle_part_run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    if (operation == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    const wt_bench *bench = find_bench(scheme);
    if (bench == NULL) {
        return WATTLE_ERR_SCHEME;
    }
    return bench->run_hashing(scheme, operation, repeats) ? WATTLE_OK : WATTLE_ERR_OPERATION;
}

int wattle_part_use_sha(int allowed) {
    wt_cpu_hide(allowed ? 0 : WT_CPU_SHA);
    return wt_backend() != WATTLE_BACKEND_PORTABLE && wt_cpu_has(WT_CPU_SHA);
}

/* ---- The least Keccak work that an operation needs ---- */

size_t wt_blocks_to_squeeze_var(size_t len) {
    return (len + WT_SHAKE256_RATE - 1) / WT_SHAKE256_RATE;
}

bool wt_run_hash_floor_var(const wt_hash_floor *floors, size_t count, const char *operation,
                           size_t repeats) {
    const wt_hash_floor *floor = floors;
    while (floor < floors + count && !wt_same_name(floor->operation, operation)) {
        floor++;
    }
    if (floor == floors + count) {
        return false;
    }
    const wt_keccak_kernels *keccak = wt_keccak_current();
    WT_ALIGNED uint8_t memory[WT_KECCAK_MAX_LANES][256] = {{0}};
    uint8_t *states[WT_KECCAK_MAX_LANES];
    for (size_t i = 0; i < WT_KECCAK_MAX_LANES; i++) {
        states[i] = memory[i];
    }
    wt_hash_work left = {floor->work.chain * repeats,
                         floor->work.total * repeats + floor->hundredths * repeats / 100};
    while (left.total > 0) {
        /* Each call advances the chain, and takes along as much as is worth taking. */
        const size_t later = left.chain - (left.chain > 0);
        const size_t lanes = wt_min(left.total - later, wt_lanes_worth_using(keccak, left));
        keccak->permute(states, (unsigned)lanes);
        wt_hash_work_advance(&left, lanes);
    }
    return true;
}
