#include "hash/pair.h"

#include "base/secret.h"

/* Enough for both hashes to reach the edge of a block, and for whole blocks after that. */
enum { SHORTEST_FOR_LANES = 512 };

void wt_sha2_update_pair(wt_sha2 *first, wt_sha2 *second, const uint8_t *input, size_t len) {
    wt_sha2 *const hashes[2] = {first, second};
    const wt_sha2_kind *kind = first->kind;
    const wt_sha2_kernels *kernels = kind->kernels();
    const uint8_t *next[2] = {input, input};
    if (len >= SHORTEST_FOR_LANES && kernels->lanes > 1) {
        const size_t blocks = wt_sha2_blocks(kind, len) - 1;
        wt_sha2_state states[2];
        for (size_t i = 0; i < 2; i++) {
            const size_t to_edge = wt_sha2_remainder(kind, 0 - hashes[i]->length);
            wt_sha2_update(hashes[i], input, to_edge);
            next[i] += to_edge;
            states[i] = hashes[i]->state;
        }
        kernels->many(states, next, 2, blocks);
        for (size_t i = 0; i < 2; i++) {
            hashes[i]->state = states[i];
            hashes[i]->length += blocks * kind->block_size;
            next[i] += blocks * kind->block_size;
        }
        wt_wipe(states, sizeof states);
    }
    for (size_t i = 0; i < 2; i++) {
        wt_sha2_update(hashes[i], next[i], len - (size_t)(next[i] - input));
    }
}

void wt_sponge_absorb_pair(wt_sponge *first, wt_sponge *second, const uint8_t *input, size_t len) {
    wt_sponge *const sponges[2] = {first, second};
    uint8_t *const states[2] = {first->state, second->state};
    const wt_keccak_kernels *keccak = wt_keccak_current();
    const size_t rate = first->rate;
    size_t done[2] = {0, 0};
    while (keccak->lanes > 1 && len - done[0] >= rate && len - done[1] >= rate) {
        for (size_t i = 0; i < 2; i++) {
            const size_t to_edge = rate - sponges[i]->position;
            keccak->mix(states[i] + sponges[i]->position, input + done[i], to_edge);
            sponges[i]->position = 0;
            done[i] += to_edge;
        }
        keccak->permute(states, 2);
    }
    for (size_t i = 0; i < 2; i++) {
        wt_sponge_absorb(sponges[i], input + done[i], len - done[i]);
    }
}
