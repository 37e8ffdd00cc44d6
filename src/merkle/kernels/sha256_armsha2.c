/* The three families on Arm's SHA-2 instructions, as four lanes. The instructions want a stream to
 * a register, so the words are turned that way and back around each block. */
#define WT_LANES32 4
#define WT_CORE 256
#define WT_CORE_PLAIN_XMSS_CHAIN
#include "merkle/kernels/families.h"

#include "hash/kernels/sha256_arm.h"

static WT_NOINLINE void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    wt_sha256_stream streams[WT_LANES];
    WT_UNROLL
    for (size_t quad = 0; quad < 6; quad++) {
        wt_words rows[4];
        wt_copy(rows, state + 4 * quad, sizeof rows);
        wt_transpose_pieces(rows);
        WT_UNROLL
        for (size_t lane = 0; lane < WT_LANES; lane++) {
            if (quad < 2) {
                streams[lane].state[quad] = rows[lane];
            } else {
                streams[lane].block[quad - 2] = rows[lane];
            }
        }
    }
    wt_sha256_arm_compress(streams, 2);
    if (busy > 2) {
        wt_sha256_arm_compress(streams + 2, 2);
    }
    WT_UNROLL
    for (size_t quad = 0; quad < 2; quad++) {
        WT_UNROLL
        for (size_t lane = 0; lane < WT_LANES; lane++) {
            state[4 * quad + lane] = streams[lane].state[quad];
        }
        wt_transpose_pieces(state + 4 * quad);
    }
}

/* The value starts in word 5, whose first bytes end the prefix. */
static WT_NOINLINE void wt_core_chain(wt_words *value, const wt_words *state, size_t length,
                                      size_t n, unsigned steps, unsigned busy) {
    const size_t count = n / 4;
    const size_t offset = length % 4;
    wt_words work[WT_STATE_WORDS];
    wt_words *block = work + WT_INPUT_AT;
    wt_words counter = state[WT_INPUT_AT + 5];
    wt_copy(work, state, sizeof work);
    block[15] = wt_splat((uint32_t)(8 * (length + n)));
    do {
        wt_words spilled = counter;
        for (size_t i = 0; i < count; i++) {
            block[5 + i] = spilled | wt_later(value[i], offset);
            spilled = wt_earlier(value[i], 4 - offset);
        }
        block[5 + count] = spilled | wt_later(wt_splat(1U << 31), offset);
        wt_copy(work, state, WT_INPUT_AT * sizeof *work);
        wt_core_block(work, busy);
        for (size_t i = 0; i < count; i++) {
            value[i] = work[i];
        }
        counter = wt_add_bytes(counter, wt_earlier(wt_splat(1), 4 - offset));
    } while (--steps > 0);
}

const wt_merkle_engine wt_lms_sha256_armsha2 = {
    WT_LANES, {lms_walk, lms_pair, lms_join}, wt_stream_raw};
const wt_merkle_engine wt_xmss_sha256_armsha2 = {
    WT_LANES, {xmss_walk, xmss_pair, NULL}, wt_stream_raw};
const wt_merkle_engine wt_slh_sha256_armsha2 = {
    WT_LANES, {slh_walk, slh_pair, slh_join}, wt_stream_raw};
