#include "api/registry.h"
#include "hash/keccak.h"

#include <wattle/parts.h>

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
    wt_scheme found;
    if (wt_scheme_lookup(&found, scheme, 0) != WATTLE_OK || found.family->part_name == NULL) {
        return NULL;
    }
    return found.family->part_name(scheme, index);
}

wattle_status wattle_part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    if (wattle_part_name(scheme, index) == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (scheme == 0) {
        keccak_part_run(index, repeats);
        return WATTLE_OK;
    }
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, scheme, 0);
    if (status == WATTLE_OK) {
        found.family->part_run(scheme, index, repeats);
    }
    return status;
}

wattle_status wattle_part_run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    wt_scheme found;
    const wattle_status status =
        operation != NULL ? wt_scheme_lookup(&found, scheme, 0) : WATTLE_ERR_ARGUMENT;
    if (status != WATTLE_OK) {
        return status;
    }
    return found.family->run_hashing != NULL &&
                   found.family->run_hashing(scheme, operation, repeats)
               ? WATTLE_OK
               : WATTLE_ERR_OPERATION;
}
