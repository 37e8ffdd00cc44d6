/* Keccak, SHA-256 and SHA-512 in plain C. */
#include "hash/kernels/keccak_single.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_blocks.h"
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_blocks.h"

WT_NOINLINE void wt_keccak_absorb_portable(uint8_t *state, const uint8_t *input, size_t blocks,
                                           size_t rate) {
    wt_keccak_absorb_single(state, input, blocks, rate);
}

static void keccak_permute(uint8_t *const *states, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        wt_keccak_absorb_portable(states[i], NULL, 1, 0);
    }
}

static void keccak_mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_portable = {.backend = WATTLE_BACKEND_PORTABLE,
                                              .lanes = 1,
                                              .cheap_lanes = 1,
                                              .absorb = wt_keccak_absorb_portable,
                                              .permute = keccak_permute,
                                              .mix = keccak_mix};

static void sha256_one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha256_scalar(state, input, blocks);
}

const wt_sha2_kernels wt_sha256_portable = {sha256_one};

static void sha512_one(wt_sha2_state *state, const uint8_t *input, size_t blocks) {
    wt_sha512_scalar(state, input, blocks);
}

const wt_sha2_kernels wt_sha512_portable = {sha512_one};
