/* The scalar rounds again, for the three-operand rotations of BMI2. */
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_scalar.h"

void wt_sha512_scalar_avx2(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha2_scalar(state, input, blocks);
}

void wt_sha512_scheduled_avx2(uint64_t state[8], const uint64_t *addends, size_t stride) {
    wt_sha2_scheduled(state, addends, stride);
}
