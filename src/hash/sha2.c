#include "hash/sha2.h"

#include "base/bytes.h"
#include "base/secret.h"

void wt_sha2_begin(wt_sha2 *hash, const wt_sha2_kind *kind) {
    wt_sha2_start(&hash->state, kind);
    hash->length = 0;
    hash->kind = kind;
}

void wt_sha2_update(wt_sha2 *hash, const void *input, size_t len) {
    const wt_sha2_kind *kind = hash->kind;
    const size_t held = wt_sha2_remainder(kind, hash->length);
    const uint8_t *next = input;
    hash->length += len;
    if (held > 0 && len > 0) {
        const size_t taken = wt_min(len, kind->block_size - held);
        wt_copy(hash->pending + held, next, taken);
        if (held + taken == kind->block_size) {
            kind->kernels()->one(&hash->state, hash->pending, 1);
        }
        next += taken;
        len -= taken;
    }
    if (len >= kind->block_size) {
        kind->kernels()->one(&hash->state, next, wt_sha2_blocks(kind, len));
    }
    const size_t rest = wt_sha2_remainder(kind, len);
    if (rest > 0) {
        wt_copy(hash->pending, next + (len - rest), rest);
    }
}

size_t wt_sha2_pad(uint8_t tail[2 * WT_SHA2_MAX_BLOCK], const wt_sha2_kind *kind, uint64_t length) {
    const size_t block_size = kind->block_size;
    const size_t held = wt_sha2_remainder(kind, length);
    /* The length field is two words, an eighth of a block. */
    const size_t blocks = held < block_size - block_size / 8 ? 1 : 2;
    uint8_t *end = tail + blocks * block_size;
    wt_fill(tail + held, 0, blocks * block_size - held);
    tail[held] = 0x80;
    wt_store_be64(end - 8, length << 3);
    if (block_size == 128) {
        end[-9] = (uint8_t)(length >> 61);
    }
    return blocks;
}

void wt_sha2_output(uint8_t *digest, size_t digest_len, const wt_sha2_kind *kind,
                    const wt_sha2_state *state) {
    const bool narrow = kind->block_size == 64;
    size_t at = 0;
    for (; !WT_FOR_SIZE && narrow && at + 4 <= digest_len; at += 4) {
        wt_store_be32(digest + at, state->narrow[at / 4]);
    }
    for (; !WT_FOR_SIZE && !narrow && at + 8 <= digest_len; at += 8) {
        wt_store_be64(digest + at, state->wide[at / 8]);
    }
    for (; at < digest_len; at++) {
        const uint32_t word =
            narrow ? state->narrow[at / 4] : (uint32_t)(state->wide[at / 8] >> (~at & 4) * 8);
        digest[at] = (uint8_t)(word >> (24 - 8 * (at % 4)));
    }
}

void wt_sha2_finish(wt_sha2 *hash, uint8_t *digest, size_t digest_len) {
    const wt_sha2_kind *kind = hash->kind;
    uint8_t tail[2 * WT_SHA2_MAX_BLOCK];
    wt_copy(tail, hash->pending, sizeof hash->pending);
    kind->kernels()->one(&hash->state, tail, wt_sha2_pad(tail, kind, hash->length));
    wt_sha2_output(digest, digest_len, kind, &hash->state);
    wt_wipe(tail, WT_SHA2_MAX_BLOCK);
    wt_wipe(hash, sizeof *hash);
}

void wt_sha2_hash(uint8_t *digest, size_t digest_len, const wt_sha2_kind *kind, const void *input,
                  size_t input_len) {
    wt_sha2 hash;
    wt_sha2_begin(&hash, kind);
    wt_sha2_update(&hash, input, input_len);
    wt_sha2_finish(&hash, digest, digest_len);
}
