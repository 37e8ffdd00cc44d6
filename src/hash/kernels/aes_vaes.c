#include "hash/kernels/aes_counter.h"

static void stream(uint8_t *output, size_t groups, const wt_aes_key *expanded, uint32_t nonce,
                   uint32_t first) {
    wt_aes_stream(output, groups, expanded, nonce, first);
}

const wt_aes_kernels wt_aes_vaes = {wt_aes_expand_aesni, stream};
