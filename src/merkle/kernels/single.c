#include "merkle/kernels/single.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

void wt_single_begin(wt_single *message, const wt_merkle_key *key, const wt_sha2_kind *sha2,
                     const struct wt_merkle_midstate *midstate) {
    wt_wipe(message->bytes, sizeof message->bytes);
    message->n = key->n;
    message->start = NULL;
    message->start_len = 0;
    if (key->hash != WT_MERKLE_SHA2) {
        message->compress = NULL;
        message->block_size = key->hash == WT_MERKLE_SHAKE128 ? WT_SHAKE128_RATE : WT_SHAKE256_RATE;
        return;
    }
    message->compress = sha2->kernels()->one;
    message->block_size = sha2->block_size;
    message->start = sha2->initial;
    if (midstate != NULL) {
        const bool wide = sha2->block_size == WT_SHA2_MAX_BLOCK;
        message->start = wide ? (const void *)midstate->sha512 : (const void *)midstate->sha256;
        message->start_len = sha2->block_size;
    }
}

void wt_single_pad(wt_single *message, size_t len) {
    const bool shake = message->compress == NULL;
    /* SHA-2 ends in a length field of two words. */
    const size_t needed = len + 1 + (shake ? 0 : message->block_size / 8);
    size_t end = message->block_size;
    for (message->blocks = 1; end < needed; message->blocks++) {
        end += message->block_size;
    }
    if (shake) {
        message->bytes[len] = 0x1f;
        message->bytes[end - 1] ^= 0x80;
    } else {
        message->bytes[len] = 0x80;
        wt_store_be32(message->bytes + end - 4, (uint32_t)(8 * (message->start_len + len)));
    }
}

/* The state of either kind of hash. */
typedef union hash_state {
    wt_sha2_state sha2;
    uint8_t keccak[WT_KECCAK_BYTES];
} hash_state;

WT_INLINE void start(hash_state *state, const wt_single *message) {
    if (message->compress == NULL) {
        wt_wipe(state->keccak, sizeof state->keccak);
    } else if (message->block_size == WT_SHA2_MAX_BLOCK) {
        wt_copy(state->sha2.wide, message->start, sizeof state->sha2.wide);
    } else {
        wt_copy(state->sha2.narrow, message->start, sizeof state->sha2.narrow);
    }
}

WT_INLINE void take_blocks(hash_state *state, const wt_single *message, const uint8_t *input,
                           size_t blocks) {
    if (message->compress == NULL) {
        wt_keccak_current()->absorb(state->keccak, input, blocks, message->block_size);
    } else {
        message->compress(&state->sha2, input, blocks);
    }
}

WT_INLINE void write_output(uint8_t *output, const hash_state *state, const wt_single *message) {
    const size_t n = message->n;
    if (message->compress == NULL) {
        wt_single_copy(output, state->keccak, n);
        return;
    }
    const bool wide = message->block_size == WT_SHA2_MAX_BLOCK;
    for (size_t i = 0; i < n / 8; i++) {
        const uint32_t *narrow = state->sha2.narrow;
        wt_store_be64(output + 8 * i, wide ? state->sha2.wide[i]
                                           : (uint64_t)narrow[2 * i] << 32 | narrow[2 * i + 1]);
    }
}

void wt_single_hash(uint8_t *output, const wt_single *message) {
    WT_ALIGNED hash_state state;
    start(&state, message);
    take_blocks(&state, message, message->bytes, message->blocks);
    write_output(output, &state, message);
}

void wt_single_hash_long(uint8_t *output, wt_single *message, size_t len, const uint8_t *tail,
                         size_t tail_len) {
    const size_t block_size = message->block_size;
    WT_ALIGNED hash_state state;
    start(&state, message);
    if (len + tail_len > block_size) {
        const size_t head = block_size - len;
        wt_copy(message->bytes + len, tail, head);
        take_blocks(&state, message, message->bytes, 1);
        size_t blocks = 0;
        size_t taken = head;
        for (; tail_len - taken >= block_size; taken += block_size) {
            blocks++;
        }
        take_blocks(&state, message, tail + head, blocks);
        wt_wipe(message->bytes, block_size);
        message->start_len += len + taken;
        tail += taken;
        tail_len -= taken;
        len = 0;
    }
    wt_copy(message->bytes + len, tail, tail_len);
    wt_single_pad(message, len + tail_len);
    take_blocks(&state, message, message->bytes, message->blocks);
    write_output(output, &state, message);
}
