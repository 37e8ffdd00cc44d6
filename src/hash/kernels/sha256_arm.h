/* The SHA-256 compression with Arm's SHA-2 instructions, on independent streams whose rounds
 * alternate so that one hides the latency of another. Only for files that end in _armsha2.c. */
#ifndef WT_HASH_KERNELS_SHA256_ARM_H
#define WT_HASH_KERNELS_SHA256_ARM_H

#include "hash/kernels/sha2_constants.h"

#include <arm_neon.h>

/* Words as numbers, four to a vector. */
typedef struct wt_sha256_stream {
    uint32x4_t state[2];
    uint32x4_t block[4];
} wt_sha256_stream;

/* The registers hold two streams. `count` is a constant. Overwrites the blocks. */
WT_INLINE void wt_sha256_arm_compress(wt_sha256_stream *streams, unsigned count) {
    uint32x4_t work[2][2];
    WT_UNROLL
    for (unsigned i = 0; i < count; i++) {
        work[i][0] = streams[i].state[0];
        work[i][1] = streams[i].state[1];
    }
    WT_UNROLL
    for (size_t step = 0; step < 16; step++) {
        const uint32x4_t constants = vld1q_u32(&wt_sha256_constants[4 * step]);
        WT_UNROLL
        for (unsigned i = 0; i < count; i++) {
            uint32x4_t *quad = streams[i].block;
            if (step >= 4) {
                quad[step % 4] =
                    vsha256su1q_u32(vsha256su0q_u32(quad[step % 4], quad[(step + 1) % 4]),
                                    quad[(step + 2) % 4], quad[(step + 3) % 4]);
            }
            const uint32x4_t addends = quad[step % 4] + constants;
            const uint32x4_t abcd = work[i][0];
            work[i][0] = vsha256hq_u32(abcd, work[i][1], addends);
            work[i][1] = vsha256h2q_u32(work[i][1], abcd, addends);
        }
    }
    WT_UNROLL
    for (unsigned i = 0; i < count; i++) {
        streams[i].state[0] += work[i][0];
        streams[i].state[1] += work[i][1];
    }
}

#endif
