#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_scalar.h"

void wt_sha256_one_portable(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha2_scalar(state, input, blocks);
}

const wt_sha2_kernels wt_sha256_portable = {1, wt_sha256_one_portable, NULL};
