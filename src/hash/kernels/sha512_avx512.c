#define WT_SHA2_BITS 512
#define WT_LANES64 8
#include "hash/kernels/sha2_vector.h"

static void one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha2_vector_one(state, input, blocks);
}

static void many(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                 size_t blocks) {
    wt_sha2_vector_many(states, inputs, count, blocks);
}

const wt_sha2_kernels wt_sha512_avx512 = {8, one, many};
