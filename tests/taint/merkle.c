/* The secret seed of each family and hash, through leaves and one-time signatures. */
#include "merkle/merkle.h"
#include "taint.h"

static void use_key(const wt_merkle_key *key) {
    static uint8_t signature[WT_MERKLE_MAX_CHAINS * 32];
    const uint8_t digest[WT_MERKLE_MAX_N] = {0x1f, 0xe2, 0x73};
    uint8_t root[WT_MERKLE_MAX_N];
    const wt_merkle_tree tree = {.key = key, .height = 5};
    wt_merkle_build(&(wt_merkle_subtree){.tree = &tree, .height = 1, .root = root}, 1);
    wt_merkle_sign(&(wt_merkle_signing){&tree, 3, digest, signature}, 1);
    require(taint_is_secret(root, key->n) && taint_is_secret(signature, key->n));
    if (key->family == WT_MERKLE_SLH) {
        const wt_merkle_tree fors = {.key = key, .fors = true};
        wt_fors_sign(signature, root, &fors, digest, 3, 5);
        require(taint_is_secret(root, key->n));
    }
}

static void use_hash(wt_merkle_hash hash) {
    const uint8_t public_seed[WT_MERKLE_MAX_N] = {1};
    uint8_t secret_seed[WT_MERKLE_MAX_N] = {2};
    wt_merkle_key key;
    wt_classify(secret_seed, sizeof secret_seed);
    for (unsigned n = 16; n <= 32; n += 8) {
        wt_merkle_key_slh(&key, hash, n, public_seed, secret_seed);
        use_key(&key);
        wt_merkle_key_xmss(&key, hash, n == 16 ? 64 : n, public_seed, secret_seed);
        use_key(&key);
        if (n > 16) {
            wt_merkle_key_lms(&key, hash, n, 2, public_seed, secret_seed);
            use_key(&key);
        }
    }
}

TAINT_CASE(merkle_sha2) {
    use_hash(WT_MERKLE_SHA2);
}

TAINT_CASE(merkle_shake) {
    use_hash(WT_MERKLE_SHAKE256);
}
