/* The hashes of FIPS 205, section 11, in one lane. Each begins with PK.seed and an address. */
#include "base/bytes.h"
#include "merkle/kernels/single.h"

/* Both forms of the address end in its type and three words. */
enum { TYPE_FROM_END = 13 };

/* Returns the length so far. */
static size_t begin(wt_single *message, const wt_merkle_jobs *jobs, const wt_sha2_kind *sha2) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single_begin(message, key, sha2, &key->public_midstate);
    uint8_t *layer = message->bytes;
    size_t tree_at = 1;
    size_t len = 22;
    if (key->hash != WT_MERKLE_SHA2) {
        wt_single_copy(message->bytes, key->public_seed, key->n);
        layer += key->n + 3;
        tree_at = key->n + 8;
        len = key->n + 32;
    }
    *layer = (uint8_t)jobs->address[WT_ADDRESS_LAYER][0];
    wt_store_be32(message->bytes + tree_at, jobs->address[WT_ADDRESS_TREE_HIGH][0]);
    wt_store_be32(message->bytes + tree_at + 4, jobs->address[WT_ADDRESS_TREE_LOW][0]);
    message->bytes[len - TYPE_FROM_END] = (uint8_t)jobs->address[WT_ADDRESS_TYPE][0];
    wt_store_be32(message->bytes + len - 12, jobs->address[WT_ADDRESS_LEAF][0]);
    wt_store_be32(message->bytes + len - 8, jobs->address[WT_ADDRESS_CHAIN][0]);
    wt_store_be32(message->bytes + len - 4, jobs->address[WT_ADDRESS_STEP][0]);
    return len;
}

/* PRF, then Algorithm 5. */
static void walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single message;
    const size_t len = begin(&message, jobs, &wt_sha256);
    uint8_t *value = message.bytes + len;
    wt_single_pad(&message, len + key->n);
    wt_single_copy(value, jobs->seeded ? key->secret_seed : jobs->from[0], key->n);
    if (jobs->seeded) {
        uint8_t *type = value - TYPE_FROM_END;
        const uint8_t kept = *type;
        *type = kept == WT_TYPE_CHAIN ? WT_TYPE_CHAIN_SECRET : WT_TYPE_FORS_SECRET;
        wt_single_hash(value, &message);
        *type = kept;
    }
    for (unsigned i = 0; i < jobs->steps; i++) {
        wt_store_be32(value - 4, jobs->address[WT_ADDRESS_STEP][0] + i);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static size_t begin_node(wt_single *message, const wt_merkle_jobs *jobs) {
    return begin(message, jobs, jobs->parameters->n == 16 ? &wt_sha256 : &wt_sha512);
}

static void pair(const wt_merkle_jobs *jobs) {
    const size_t n = jobs->parameters->n;
    wt_single message;
    const size_t len = begin_node(&message, jobs);
    wt_single_pad(&message, len + 2 * n);
    wt_single_copy(message.bytes + len, jobs->from[0], n);
    wt_single_copy(message.bytes + len + n, jobs->right[0], n);
    wt_single_hash(jobs->to[0], &message);
}

static void join(const wt_merkle_jobs *jobs) {
    wt_single message;
    const size_t len = begin_node(&message, jobs);
    wt_single_hash_long(jobs->to[0], &message, len, jobs->from[0], jobs->values * message.n);
}

const wt_merkle_engine wt_slh_single = {1, {walk, pair, join}, NULL};
