#include "merkle/merkle.h"

#include "base/secret.h"
#include "hash/sha2.h"
#include "merkle/kernels/engine.h"

/* One table for each family and hash function, so that a program links only its own family's. */
#define SHA256_ENGINES(name)                                                                       \
    {                                                                                              \
        WT_CORE_SHA256, &name##_single,                                                            \
            WT_VECTOR_KERNEL(&name##_sha256_avx2, &name##_sha256_neon),                            \
            WT_X86_KERNEL(&name##_sha256_avx512),                                                  \
            WT_VECTOR_KERNEL(&name##_sha256_shani, &name##_sha256_armsha2)                         \
    }
#define SHA512_ENGINES(name)                                                                       \
    {                                                                                              \
        WT_CORE_SHA512, &name##_single, WT_X86_KERNEL(&name##_sha512_avx2),                        \
            WT_X86_KERNEL(&name##_sha512_avx512), NULL                                             \
    }
#define KECCAK_ENGINES(name)                                                                       \
    {                                                                                              \
        WT_CORE_KECCAK, &name##_single,                                                            \
            WT_VECTOR_KERNEL(&name##_keccak_avx2, &name##_keccak_neon),                            \
            WT_X86_KERNEL(&name##_keccak_avx512), WT_VECTOR_KERNEL(NULL, &name##_keccak_armsha3)   \
    }

static const wt_merkle_engines lms_sha256 = SHA256_ENGINES(wt_lms);
static const wt_merkle_engines lms_keccak = KECCAK_ENGINES(wt_lms);
static const wt_merkle_engines xmss_sha256 = SHA256_ENGINES(wt_xmss);
static const wt_merkle_engines xmss_sha512 = SHA512_ENGINES(wt_xmss);
static const wt_merkle_engines xmss_keccak = KECCAK_ENGINES(wt_xmss);
static const wt_merkle_engines slh_sha256 = SHA256_ENGINES(wt_slh);
static const wt_merkle_engines slh_sha512 = SHA512_ENGINES(wt_slh);
static const wt_merkle_engines slh_keccak = KECCAK_ENGINES(wt_slh);

static void set_seeds(wt_merkle_key *key, const uint8_t *public_seed, size_t public_len,
                      const uint8_t *secret_seed) {
    key->chains = wt_merkle_chain_count(key->n, key->width);
    wt_copy(key->public_seed, public_seed, public_len);
    if (secret_seed != NULL) {
        wt_copy(key->secret_seed, secret_seed, key->n);
    }
}

static void keep_midstate(struct wt_merkle_midstate *midstate, const wt_sha2_kind *kind,
                          const uint8_t *block) {
    const bool wide = kind->block_size == WT_SHA2_MAX_BLOCK;
    const size_t size = kind->block_size / 2U;
    wt_sha2_state state;
    wt_copy(&state, kind->initial, size);
    kind->kernels()->one(&state, block, 1);
    wt_copy(wide ? (void *)midstate->sha512 : (void *)midstate->sha256, &state, size);
    wt_wipe(&state, sizeof state);
}

void wt_merkle_key_lms(wt_merkle_key *key, wt_merkle_hash hash, unsigned n, unsigned width,
                       const uint8_t *identifier, const uint8_t *secret_seed) {
    *key = (wt_merkle_key){.family = WT_MERKLE_LMS, .hash = hash, .n = n, .width = width};
    key->chain_engines = hash == WT_MERKLE_SHA2 ? &lms_sha256 : &lms_keccak;
    key->node_engines = key->chain_engines;
    set_seeds(key, identifier, WT_LMS_ID_BYTES, secret_seed);
}

static void keep_xmss_midstate(struct wt_merkle_midstate *midstate, uint8_t domain,
                               const uint8_t *seed, size_t n) {
    uint8_t block[WT_SHA2_MAX_BLOCK] = {0};
    block[n - 1] = domain;
    wt_copy(block + n, seed, n);
    keep_midstate(midstate, n == 64 ? &wt_sha512 : &wt_sha256, block);
    wt_wipe(block, sizeof block);
}

void wt_merkle_key_xmss(wt_merkle_key *key, wt_merkle_hash hash, unsigned n,
                        const uint8_t *public_seed, const uint8_t *secret_seed) {
    *key = (wt_merkle_key){.family = WT_MERKLE_XMSS, .hash = hash, .n = n, .width = 4};
    const wt_merkle_engines *sha2 = n == 64 ? &xmss_sha512 : &xmss_sha256;
    key->chain_engines = hash == WT_MERKLE_SHA2 ? sha2 : &xmss_keccak;
    key->node_engines = key->chain_engines;
    set_seeds(key, public_seed, n, secret_seed);
    /* With n = 24, the domain and the seed do not fill a block. */
    if (hash == WT_MERKLE_SHA2 && n != 24) {
        keep_xmss_midstate(&key->public_midstate, WT_XMSS_PRF, public_seed, n);
        if (secret_seed != NULL) {
            keep_xmss_midstate(&key->secret_midstate, WT_XMSS_PRF_KEYGEN, secret_seed, n);
        }
    }
}

void wt_merkle_key_slh(wt_merkle_key *key, wt_merkle_hash hash, unsigned n,
                       const uint8_t *public_seed, const uint8_t *secret_seed) {
    *key = (wt_merkle_key){.family = WT_MERKLE_SLH, .hash = hash, .n = n, .width = 4};
    key->chain_engines = hash == WT_MERKLE_SHA2 ? &slh_sha256 : &slh_keccak;
    key->node_engines = key->chain_engines;
    set_seeds(key, public_seed, n, secret_seed);
    if (hash == WT_MERKLE_SHA2) {
        uint8_t block[WT_SHA2_MAX_BLOCK] = {0};
        wt_copy(block, public_seed, n);
        keep_midstate(&key->public_midstate, &wt_sha256, block);
        if (n > 16) {
            key->node_engines = &slh_sha512;
            keep_midstate(&key->public_midstate, &wt_sha512, block);
        }
    }
}
