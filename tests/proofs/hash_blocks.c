/* The portable permutation and compression functions, on up to three blocks. */
#include "hash_contracts.h"

int main(void) {
    for (size_t blocks = 1; blocks <= 3; blocks++) {
        wt_sha2_state state;
        make_any((uint8_t *)&state, sizeof state);
        sha256_one(&state, any_bytes(64 * blocks), blocks);
        sha512_one(&state, any_bytes(128 * blocks), blocks);
        wt_keccak_absorb_portable(any_bytes(200), any_bytes(136 * blocks), blocks, 136);
        wt_keccak_absorb_portable(any_bytes(200), any_bytes(168 * blocks), blocks, 168);
    }
    wt_keccak_absorb_portable(any_bytes(200), NULL, 1, 0);
    for (size_t len = 0; len <= 168; len++) {
        keccak_mix(any_bytes(len), any_bytes(len), len);
    }
    reached();
    return 0;
}
