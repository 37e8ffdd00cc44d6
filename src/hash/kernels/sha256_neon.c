#define WT_SHA2_BITS 256
#define WT_LANES32 4
#include "hash/kernels/sha2_vector.h"

static void many(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                 size_t blocks) {
    wt_sha2_vector_many(states, inputs, count, blocks);
}

const wt_sha2_kernels wt_sha256_neon = {4, wt_sha256_one_portable, many};
