#define WT_SHA2_BITS 256
#define WT_LANES32 16
#include "hash/kernels/sha2_vector.h"

static void one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha2_vector_one(state, input, blocks);
}

static void many(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                 size_t blocks) {
    wt_sha2_vector_many(states, inputs, count, blocks);
}

const wt_sha2_kernels wt_sha256_avx512 = {16, one, many};

static void many_or_shani(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                          size_t blocks) {
    /* The SHA instructions cost by the stream, and the vectors the same however few lanes work. */
    enum { FEWEST_FOR_VECTORS = 9 };
    (count < FEWEST_FOR_VECTORS ? wt_sha256_many_shani : many)(states, inputs, count, blocks);
}

const wt_sha2_kernels wt_sha256_shani_avx512 = {16, wt_sha256_one_shani, many_or_shani};
