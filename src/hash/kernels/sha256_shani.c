#include "hash/kernels/sha256_streams.h"
#include "hash/sha2.h"

WT_INLINE void compress(wt_sha2_state *states, const uint8_t *const *inputs, unsigned streams,
                        size_t blocks) {
    wt_sha256_packed packed[WT_SHA256_MAX_STREAMS];
    WT_UNROLL
    for (unsigned i = 0; i < streams; i++) {
        packed[i] =
            wt_sha256_pack(wt_load_quad(states[i].narrow), wt_load_quad(states[i].narrow + 4));
    }
    for (size_t block = 0; block < blocks; block++) {
        __m128i quads[WT_SHA256_MAX_STREAMS][4];
        WT_UNROLL
        for (unsigned i = 0; i < streams; i++) {
            WT_UNROLL
            for (size_t k = 0; k < 4; k++) {
                quads[i][k] = wt_sha256_swap_quad(wt_load_quad(inputs[i] + 64 * block + 16 * k));
            }
        }
        wt_sha256_streams_compress(packed, quads, streams);
    }
    WT_UNROLL
    for (unsigned i = 0; i < streams; i++) {
        _mm_storeu_si128((void *)states[i].narrow, wt_sha256_first_quad(packed[i]));
        _mm_storeu_si128((void *)(states[i].narrow + 4), wt_sha256_second_quad(packed[i]));
    }
}

static WT_NOINLINE void one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    compress(state, &input, 1, blocks);
}

void wt_sha256_many_shani(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                          size_t blocks) {
    unsigned done = 0;
    for (; done + 2 <= count; done += 2) {
        compress(states + done, inputs + done, 2, blocks);
    }
    if (done < count) {
        one(states + done, inputs[done], blocks);
    }
}

/* More lanes than streams, so that short messages share the cost of a call. */
const wt_sha2_lanes wt_sha256_lanes_shani = {8, wt_sha256_many_shani};
const wt_sha2_kernels wt_sha256_shani = {one};
