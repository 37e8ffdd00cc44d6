/* Keccak, SHA-256 and SHA-512 in the lanes of AVX-512. */
#define WT_LANES32 16
#define WT_LANES64 8
#include "hash/kernels/keccak_many.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_blocks.h"
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_blocks.h"

static void keccak_permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_avx512(states[0], NULL, 1, 0);
    } else if (count <= 4) {
        wt_keccak_permute4_avx512(states, count);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void keccak_mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_avx512 = {
    WATTLE_BACKEND_AVX512, 8, 4, wt_keccak_absorb_avx512, keccak_permute, keccak_mix, NULL};
const wt_keccak_kernels wt_keccak_full_width = {
    WATTLE_BACKEND_AVX512, 8, 8, wt_keccak_absorb_avx512, keccak_permute, keccak_mix, NULL};

const wt_sha2_lanes wt_sha256_lanes_avx512 = {16, wt_sha256_many};
const wt_sha2_kernels wt_sha256_avx512 = {wt_sha256_one};
const wt_sha2_lanes wt_sha512_lanes_avx512 = {8, wt_sha512_many};
const wt_sha2_kernels wt_sha512_avx512 = {wt_sha512_one};

static void many_or_shani(wt_sha2_state *states, const uint8_t *const *inputs, unsigned count,
                          size_t blocks) {
    /* The SHA instructions cost by the stream, and the vectors the same however few lanes work. */
    enum { FEWEST_FOR_VECTORS = 9 };
    (count < FEWEST_FOR_VECTORS ? wt_sha256_many_shani : wt_sha256_many)(states, inputs, count,
                                                                         blocks);
}

const wt_sha2_lanes wt_sha256_lanes_shani_avx512 = {16, many_or_shani};
