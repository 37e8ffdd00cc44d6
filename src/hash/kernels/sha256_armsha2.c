#include "hash/sha2.h"
#include "hash/kernels/sha256_arm.h"

WT_INLINE void compress(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                        size_t blocks) {
    wt_sha256_stream streams[2];
    WT_UNROLL
    for (unsigned i = 0; i < count; i++) {
        streams[i].state[0] = vld1q_u32(states[i].narrow);
        streams[i].state[1] = vld1q_u32(states[i].narrow + 4);
    }
    for (size_t at = 0; at < 64 * blocks; at += 64) {
        WT_UNROLL
        for (size_t i = 0; i < (size_t)4 * count; i++) {
            streams[i / 4].block[i % 4] =
                (uint32x4_t)vrev32q_u8(vld1q_u8(inputs[i / 4] + at + 16 * (i % 4)));
        }
        wt_sha256_arm_compress(streams, count);
    }
    WT_UNROLL
    for (unsigned i = 0; i < count; i++) {
        vst1q_u32(states[i].narrow, streams[i].state[0]);
        vst1q_u32(states[i].narrow + 4, streams[i].state[1]);
    }
}

static void one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    compress(state, &input, 1, blocks);
}

static void two(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                size_t blocks) {
    (void)count;
    compress(states, inputs, 2, blocks);
}

const wt_sha2_lanes wt_sha256_lanes_armsha2 = {2, two};
const wt_sha2_kernels wt_sha256_armsha2 = {one};
