#define WT_LANES64 4
#include "hash/kernels/keccak_many.h"
#include "hash/kernels/keccak_mix.h"

static void permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_avx2(states[0], NULL, 1, 0);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_avx2 = {WATTLE_BACKEND_AVX2,   4,       4,
                                          wt_keccak_absorb_avx2, permute, mix};
