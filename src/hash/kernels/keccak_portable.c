#include "hash/kernels/keccak_mix.h"
#include "hash/kernels/keccak_single.h"

WT_NOINLINE void wt_keccak_absorb_portable(uint8_t *state, const uint8_t *input, size_t blocks,
                                           size_t rate) {
    wt_keccak_absorb_single(state, input, blocks, rate);
}

static void permute(uint8_t *const *states, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        wt_keccak_absorb_portable(states[i], NULL, 1, 0);
    }
}

static void mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_portable = {WATTLE_BACKEND_PORTABLE,   1,       1,
                                              wt_keccak_absorb_portable, permute, mix};
