#include "hash/sha2.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"
#include "hash/kernels/sha2_constants.h"

static const wt_sha2_kernels *sha256_kernels(void) {
    const wattle_backend backend = wt_backend();
    return WT_PICK(backend, &wt_sha256_portable,
                   wt_cpu_has(WT_CPU_SHA) ? &wt_sha256_shani : &wt_sha256_avx2,
                   wt_cpu_has(WT_CPU_SHA) ? &wt_sha256_shani : &wt_sha256_avx512,
                   wt_cpu_has(WT_CPU_SHA) ? &wt_sha256_armsha2 : &wt_sha256_portable);
}

/* FIPS 180-4, section 5.3.2. */
static const uint32_t initial_224[8] = {0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939,
                                        0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4};

const wt_sha2_kind wt_sha224 = {sha256_kernels, initial_224, 64, 28};
const wt_sha2_kind wt_sha256 = {sha256_kernels, wt_sha256_initial, 64, 32};

static const wt_sha2_kernels *sha512_kernels(void) {
    const wattle_backend backend = wt_backend();
    return WT_X86_KERNELS_FOR(wt_sha512, backend);
}

/* FIPS 180-4, sections 5.3.4 and 5.3.6. */
static const uint64_t initial_384[8] = {0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17,
                                        0x152fecd8f70e5939, 0x67332667ffc00b31, 0x8eb44a8768581511,
                                        0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};
static const uint64_t initial_512_224[8] = {
    0x8c3d37c819544da2, 0x73e1996689dcd4d6, 0x1dfab7ae32ff9c82, 0x679dd514582f9fcf,
    0x0f6d2b697bd44da8, 0x77e36f7304c48942, 0x3f9d85a86a1d36c8, 0x1112e6ad91d692a1};
static const uint64_t initial_512_256[8] = {
    0x22312194fc2bf72c, 0x9f555fa3c84c64c2, 0x2393b86b6f53b151, 0x963877195940eabd,
    0x96283ee2a88effe3, 0xbe5e1e2553863992, 0x2b0199fc2c85b8aa, 0x0eb72ddc81c52ca2};

const wt_sha2_kind wt_sha384 = {sha512_kernels, initial_384, 128, 48};
const wt_sha2_kind wt_sha512 = {sha512_kernels, wt_sha512_initial, 128, 64};
const wt_sha2_kind wt_sha512_224 = {sha512_kernels, initial_512_224, 128, 28};
const wt_sha2_kind wt_sha512_256 = {sha512_kernels, initial_512_256, 128, 32};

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
