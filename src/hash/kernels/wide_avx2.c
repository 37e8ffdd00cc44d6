/* Keccak, SHA-256 and SHA-512 in the lanes of AVX2. */
#define WT_LANES32 8
#define WT_LANES64 4
#include "hash/kernels/keccak_many.h"
#include "hash/kernels/keccak_sliced.h"

#define WT_SHA2_BITS 256
#include "hash/kernels/sha2_blocks.h"
#define WT_SHA2_BITS 512
#include "hash/kernels/sha2_blocks.h"

static void keccak_permute(uint8_t *const *states, unsigned count) {
    if (count == 1) {
        wt_keccak_absorb_avx2(states[0], NULL, 1, 0);
    } else {
        wt_keccak_permute_many(states, count);
    }
}

static void keccak_mix(uint8_t *state, const uint8_t *input, size_t len) {
    wt_keccak_mix(state, input, len);
}

const wt_keccak_kernels wt_keccak_avx2 = {
    WATTLE_BACKEND_AVX2, 4, 4, wt_keccak_absorb_avx2, keccak_permute, keccak_mix,
    wt_sliced_squeeze};

const wt_sha2_lanes wt_sha256_lanes_avx2 = {8, wt_sha256_many};
const wt_sha2_kernels wt_sha256_avx2 = {wt_sha256_one};
const wt_sha2_lanes wt_sha512_lanes_avx2 = {4, wt_sha512_many};
const wt_sha2_kernels wt_sha512_avx2 = {wt_sha512_one};
