#define WT_LANES64 8
#include "hash/kernels/keccak_many.h"
#include "hash/kernels/keccak_mix.h"

static void permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_avx512(states[0], NULL, 1, 0);
    } else if (count <= 4) {
        wt_keccak_permute4_avx512(states, count);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_avx512 = {WATTLE_BACKEND_AVX512,   8,       4,
                                            wt_keccak_absorb_avx512, permute, mix};
const wt_keccak_kernels wt_keccak_full_width = {WATTLE_BACKEND_AVX512,   8,       8,
                                                wt_keccak_absorb_avx512, permute, mix};
