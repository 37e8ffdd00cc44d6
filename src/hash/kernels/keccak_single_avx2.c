/* General registers, with the and-not and rotate instructions of BMI. */
#include "hash/kernels/keccak_single.h"

void wt_keccak_absorb_avx2(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate) {
    wt_keccak_absorb_single(state, input, blocks, rate);
}
