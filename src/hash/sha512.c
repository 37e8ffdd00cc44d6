#include "base/cpu.h"
#include "hash/kernels/sha2_constants.h"
#include "hash/sha2.h"

static const wt_sha2_kernels *current_kernels(void) {
    const wattle_backend backend = wt_backend();
    return WT_X86_KERNELS_FOR(wt_sha512, backend);
}

/* FIPS 180-4, sections 5.3.4 and 5.3.6. */
static const uint64_t initial_384[8] = {0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17,
                                        0x152fecd8f70e5939, 0x67332667ffc00b31, 0x8eb44a8768581511,
                                        0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};
static const uint64_t initial_224[8] = {0x8c3d37c819544da2, 0x73e1996689dcd4d6, 0x1dfab7ae32ff9c82,
                                        0x679dd514582f9fcf, 0x0f6d2b697bd44da8, 0x77e36f7304c48942,
                                        0x3f9d85a86a1d36c8, 0x1112e6ad91d692a1};
static const uint64_t initial_256[8] = {0x22312194fc2bf72c, 0x9f555fa3c84c64c2, 0x2393b86b6f53b151,
                                        0x963877195940eabd, 0x96283ee2a88effe3, 0xbe5e1e2553863992,
                                        0x2b0199fc2c85b8aa, 0x0eb72ddc81c52ca2};

const wt_sha2_kind wt_sha384 = {current_kernels, initial_384, 128, 48};
const wt_sha2_kind wt_sha512 = {current_kernels, wt_sha512_initial, 128, 64};
const wt_sha2_kind wt_sha512_224 = {current_kernels, initial_224, 128, 28};
const wt_sha2_kind wt_sha512_256 = {current_kernels, initial_256, 128, 32};
