/* PRF_msg and H_msg (FIPS 205, section 11). F, H, T and PRF are in merkle/. */
#include "schemes/slhdsa/slhdsa.h"

#include "base/bytes.h"
#include "base/secret.h"

void wt_slh_hash_begin(wt_slh_hash *hash, const wt_slh_params *params) {
    if (params->hash == WT_MERKLE_SHA2) {
        hash->kind = params->n == 16 ? &wt_sha256 : &wt_sha512;
        wt_sha2_begin(&hash->as.sha2, hash->kind);
    } else {
        hash->kind = NULL;
        wt_sponge_begin(&hash->as.sponge, WT_SHAKE256);
    }
}

void wt_slh_hash_update(wt_slh_hash *hash, const uint8_t *input, size_t len) {
    if (hash->kind != NULL) {
        wt_sha2_update(&hash->as.sha2, input, len);
    } else {
        wt_sponge_absorb(&hash->as.sponge, input, len);
    }
}

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

/* The first block of either hash of an HMAC (FIPS 198-1), for a key shorter than a block. */
static void absorb_padded_key(wt_slh_hash *hash, const uint8_t *key, size_t len, uint8_t pad) {
    uint8_t block[WT_SHA2_MAX_BLOCK];
    wt_fill(block, pad, sizeof block);
    for (size_t i = 0; i < len; i++) {
        block[i] ^= key[i];
    }
    wt_slh_hash_update(hash, block, hash->kind->block_size);
    wt_wipe(block, sizeof block);
}

void wt_slh_prf_msg_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *sk,
                          const uint8_t *opt_rand) {
    const uint8_t *sk_prf = sk + params->n;
    wt_slh_hash_begin(hash, params);
    if (hash->kind != NULL) {
        absorb_padded_key(hash, sk_prf, params->n, INNER_PAD);
    } else {
        wt_slh_hash_update(hash, sk_prf, params->n);
    }
    wt_slh_hash_update(hash, opt_rand, params->n);
}

void wt_slh_prf_msg_finish(uint8_t *r, wt_slh_hash *hash, const wt_slh_params *params,
                           const uint8_t *sk) {
    const wt_sha2_kind *kind = hash->kind;
    if (kind != NULL) {
        uint8_t inner[WT_SHA2_MAX_DIGEST];
        wt_sha2_finish(&hash->as.sha2, inner, kind->digest_size);
        wt_sha2_begin(&hash->as.sha2, kind);
        absorb_padded_key(hash, sk + params->n, params->n, OUTER_PAD);
        wt_sha2_update(&hash->as.sha2, inner, kind->digest_size);
        wt_sha2_finish(&hash->as.sha2, r, params->n);
        wt_wipe(inner, sizeof inner);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, r, params->n);
    }
    wt_wipe(hash, sizeof *hash);
}

void wt_slh_h_msg_begin(wt_slh_hash *hash, const wt_slh_params *params, const uint8_t *r,
                        const uint8_t *pk) {
    wt_slh_hash_begin(hash, params);
    wt_slh_hash_update(hash, r, params->n);
    wt_slh_hash_update(hash, pk, (size_t)2 * params->n);
}

/* Section 11.2: MGF1 (RFC 8017, B.2.1) of R, PK.seed and the hash so far. */
static void mgf1(uint8_t *output, size_t len, wt_slh_hash *hash, size_t n, const uint8_t *r,
                 const uint8_t *pk_seed) {
    const size_t step = hash->kind->digest_size;
    uint8_t input[2 * WT_SLH_MAX_N + WT_SHA2_MAX_DIGEST + 4];
    wt_copy(input, r, n);
    wt_copy(input + n, pk_seed, n);
    wt_sha2_finish(&hash->as.sha2, input + 2 * n, step);
    uint32_t counter = 0;
    for (size_t done = 0; done < len; done += step) {
        wt_store_be32(input + 2 * n + step, counter++);
        wt_sha2_hash(output + done, wt_min(step, len - done), hash->kind, input, 2 * n + step + 4);
    }
}

static size_t bytes_for(unsigned bits) {
    return (bits + 7) / 8;
}

/* The low 1 to 64 bits of a big-endian number that has just enough bytes for them. */
static uint64_t to_int(const uint8_t *bytes, unsigned bits) {
    uint64_t index = 0;
    for (size_t i = 0; i < bytes_for(bits); i++) {
        index = index << 8 | bytes[i];
    }
    return bits < 64 ? index & ((UINT64_C(1) << bits) - 1) : index;
}

void wt_slh_h_msg_finish(wt_slh_digest *digest, wt_slh_hash *hash, const wt_slh_params *params,
                         const uint8_t *r, const uint8_t *pk) {
    const unsigned tree_bits = (params->d - 1) * params->h_prime;
    const size_t tree_at = bytes_for(params->k * params->a);
    const size_t leaf_at = tree_at + bytes_for(tree_bits);
    const size_t m = leaf_at + bytes_for(params->h_prime);
    *digest = (wt_slh_digest){0};
    if (hash->kind != NULL) {
        mgf1(digest->md, m, hash, params->n, r, pk);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, digest->md, m);
    }
    digest->idx.tree = to_int(digest->md + tree_at, tree_bits);
    digest->idx.leaf = (uint32_t)to_int(digest->md + leaf_at, params->h_prime);
}

void wt_slh_h_msg(wt_slh_digest *digest, const wt_slh_params *params, const uint8_t *r,
                  const uint8_t *pk, const wt_slh_message *message) {
    wt_slh_hash hash;
    wt_slh_h_msg_begin(&hash, params, r, pk);
    wt_slh_hash_message(&hash, message);
    wt_slh_h_msg_finish(digest, &hash, params, r, pk);
}
