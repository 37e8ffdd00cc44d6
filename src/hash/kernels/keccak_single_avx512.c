/* Even one state gains from vectors here: it fits the 32 registers, and needs half the steps. */
#define WT_LANES64 2
#include "hash/kernels/keccak_single.h"

void wt_keccak_absorb_avx512(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate) {
    wt_keccak_absorb_single(state, input, blocks, rate);
}
