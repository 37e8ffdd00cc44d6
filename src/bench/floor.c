#include "bench/floor.h"

#include "base/name.h"
#include "hash/sponge.h"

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
