/* Where 512-bit operations have fewer execution ports, four lanes cost less than eight. */
#define WT_LANES64 4
#include "hash/kernels/keccak_many.h"

void wt_keccak_permute4_avx512(uint8_t *const *states, unsigned count) {
    wt_keccak_permute_many(states, count);
}
