#include "bench/bench.h"

#include "base/name.h"
#include "hash/sha2.h"
#include "hash/sponge.h"
#include "merkle/batch.h"
#include "merkle/merkle.h"
#include "schemes/hypertree.h"

enum { RAW, LEAVES, ONE_LEAF, PARENTS, SIGN, RECOVER, CLIMB, PARTS };
enum { NODES = 64, PATH_NODES = 10 };

static const char *raw_name(const wt_merkle_engines *engines) {
    static const char *const names[][5] = {
        {"sha256-x1", NULL, "sha256-x4", "sha256-x8", "sha256-x16"},
        {"sha512-x1", NULL, "sha512-x4", "sha512-x8", NULL},
        {"keccak-x1", "keccak-x2", "keccak-x4", "keccak-x8", "keccak-x16"}};
    const wt_merkle_engine *engine = wt_merkle_widest(engines);
    if (engine == engines->special && engines->core == WT_CORE_SHA256) {
        return "sha256-ni-x4";
    }
    size_t doublings = 0;
    while (1U << doublings < engine->lanes) {
        doublings++;
    }
    return names[engines->core][doublings];
}

const char *wt_merkle_part_name(const wt_merkle_key *key, size_t index) {
    static const char *const names[PARTS] = {
        [LEAVES] = "16-leaves",   [ONE_LEAF] = "one-leaf",        [PARENTS] = "32-parents",
        [SIGN] = "one-time-sign", [RECOVER] = "one-time-recover", [CLIMB] = "path-of-10"};
    if (index == RAW) {
        return raw_name(key->chain_engines);
    }
    return index < PARTS ? names[index] : NULL;
}

static void run_raw(const wt_merkle_engines *engines, size_t calls) {
    const wt_merkle_engine *engine = wt_merkle_widest(engines);
    if (engine->raw != NULL) {
        engine->raw(calls);
    } else if (engines->core == WT_CORE_KECCAK) {
        uint8_t state[WT_KECCAK_BYTES] = {0};
        wt_keccak_current()->absorb(state, NULL, calls, 0);
    } else {
        const wt_sha2_kind *kind = engines->core == WT_CORE_SHA256 ? &wt_sha256 : &wt_sha512;
        wt_sha2_one_fn *compress = kind->kernels()->one;
        const uint8_t block[WT_SHA2_MAX_BLOCK] = {0};
        wt_sha2_state state = {.wide = {0}};
        for (size_t i = 0; i < calls; i++) {
            compress(&state, block, 1);
        }
    }
}

void wt_merkle_part_run(const wt_merkle_key *key, size_t index, size_t repeats) {
    if (index == RAW) {
        run_raw(key->chain_engines, repeats);
        return;
    }
    uint8_t signature[WT_MERKLE_MAX_CHAINS * 32] = {0};
    uint8_t nodes[NODES * WT_MERKLE_MAX_N] = {0};
    const wt_merkle_tree tree = {.key = key, .height = PATH_NODES};
    /* Each run's output is the next one's digest, so that chain lengths vary as in real use. */
    const wt_merkle_signing signing = {&tree, 0, nodes, signature};
    const wt_merkle_signature one = {&tree, 0, nodes, signature, signature, PATH_NODES, nodes};
    for (size_t i = 0; i < repeats; i++) {
        if (index == LEAVES || index == ONE_LEAF) {
            wt_merkle_leaves(nodes, &tree, 0, index == LEAVES ? 16 : 1);
        } else if (index == PARENTS) {
            wt_merkle_parents(nodes, nodes, &tree, 1, 0, NODES / 2);
        } else if (index == SIGN) {
            wt_merkle_sign(&signing, 1);
            for (size_t at = 0; at < key->n; at++) {
                nodes[at] = (uint8_t)(nodes[at] + signature[at]);
            }
        } else if (index == RECOVER) {
            wt_merkle_recover(&one, 1);
        } else if (index == CLIMB) {
            wt_merkle_climb(&one, 1);
        }
    }
}

static WT_NOINLINE size_t divide_var(size_t dividend, size_t divisor) {
    return dividend / divisor;
}

/* Compressions or permutations for `len` bytes. */
static uint64_t blocks_for(const wt_merkle_key *key, const wt_merkle_engines *engines, size_t len) {
    if (engines->core != WT_CORE_KECCAK) {
        return engines->core == WT_CORE_SHA256 ? 1 + (len + 8) / 64 : 1 + (len + 16) / 128;
    }
    return 1 +
           divide_var(len, key->hash == WT_MERKLE_SHAKE128 ? WT_SHAKE128_RATE : WT_SHAKE256_RATE);
}

/* Blocks in each kind of hash; the first two run on the chain engines. */
typedef struct costs {
    uint64_t secret, step, parent, ends;
} costs;

static costs xmss_costs(const wt_merkle_key *key) {
    const wt_merkle_engines *engines = key->chain_engines;
    const size_t n = key->n;
    const size_t keyed = wt_xmss_domain_size(n) + n;
    const size_t seeded = key->hash == WT_MERKLE_SHA2 && n != 24 ? 0 : keyed;
    const uint64_t prf = blocks_for(key, engines, seeded + 32);
    const uint64_t parent = 3 * prf + blocks_for(key, engines, keyed + 2 * n);
    return (costs){blocks_for(key, engines, seeded + n + 32),
                   2 * prf + blocks_for(key, engines, keyed + n), parent,
                   (key->chains - 1) * parent};
}

static costs costs_of(const wt_merkle_key *key) {
    if (key->family == WT_MERKLE_XMSS) {
        return xmss_costs(key);
    }
    const size_t n = key->n;
    const bool lms = key->family == WT_MERKLE_LMS;
    const size_t prefix = lms || key->hash == WT_MERKLE_SHA2 ? 22 : n + 32;
    return (costs){1, 1, blocks_for(key, key->node_engines, prefix + 2 * n),
                   blocks_for(key, key->node_engines, prefix + key->chains * n) + lms};
}

static void run_blocks(const wt_merkle_engines *engines, uint64_t blocks) {
    const size_t lanes = wt_merkle_widest(engines)->lanes;
    run_raw(engines, divide_var((size_t)blocks + lanes - 1, lanes));
}

void wt_merkle_run_hashing(const wt_merkle_key *key, const wt_merkle_work *work, size_t repeats) {
    const costs cost = costs_of(key);
    const uint64_t steps = (uint64_t)key->chains * ((1U << key->width) - 1);
    /* A digest stops its chains halfway on average. */
    const uint64_t half_keys = 2 * work->leaves + work->signed_digests + work->recovered_digests;
    const uint64_t secrets = (work->leaves + work->signed_digests) * key->chains;
    const uint64_t chain_blocks = (secrets + work->fors_leaves) * cost.secret +
                                  (half_keys * steps / 2 + work->fors_leaves) * cost.step;
    const uint64_t node_blocks =
        work->nodes * cost.parent + (work->leaves + work->recovered_digests) * cost.ends;
    for (size_t i = 0; i < repeats; i++) {
        run_blocks(key->chain_engines, chain_blocks);
        run_blocks(key->node_engines, node_blocks);
    }
}

/* ---- The stateful families ---- */

static const wattle_count first_index;

static bool plan(wt_hypertree *key, const wt_family *family, wattle_scheme scheme) {
    wt_shape shape;
    if (!family->shape(&shape, scheme) || (shape.abilities & WATTLE_IS_GENERIC) != 0) {
        return false;
    }
    wt_hypertree_plan(key, family->hypertree, scheme);
    return true;
}

static bool lowest_tree(wt_tree *tree, const wt_family *family, wattle_scheme scheme) {
    wt_hypertree key;
    if (!plan(&key, family, scheme)) {
        return false;
    }
    key.calls->find_tree(tree, &key, key.depth - 1, &first_index);
    return true;
}

const char *wt_hypertree_part_name(const wt_family *family, wattle_scheme scheme, size_t index) {
    wt_tree tree;
    return lowest_tree(&tree, family, scheme) ? wt_merkle_part_name(&tree.key, index) : NULL;
}

void wt_hypertree_part_run(const wt_family *family, wattle_scheme scheme, size_t index,
                           size_t repeats) {
    wt_tree tree;
    if (lowest_tree(&tree, family, scheme)) {
        wt_merkle_part_run(&tree.key, index, repeats);
    }
}

/* One level's share of an operation; false if there is no such operation. */
static bool level_work(wt_merkle_work *work, const wt_hypertree *key, unsigned level,
                       const char *operation) {
    const unsigned height = key->levels[level].height;
    if (wt_same_name(operation, "keygen")) {
        /* The first tree of each level, without which the key cannot sign. */
        work->leaves = UINT64_C(1) << height;
        work->nodes = work->leaves - 1;
        return true;
    }
    if (wt_same_name(operation, "sign") || wt_same_name(operation, "sign-prepared")) {
        /* Each signature uses up a leaf, and those of a lower tree have still to be made. */
        work->signed_digests = level == key->depth - 1 ? 1 : 0;
        work->leaves = work->nodes = level > 0 ? work->signed_digests : 0;
        return true;
    }
    work->recovered_digests = 1;
    work->nodes = height;
    return wt_same_name(operation, "verify") || wt_same_name(operation, "verify-prepared") ||
           wt_same_name(operation, "verify-batch");
}

bool wt_hypertree_run_hashing(const wt_family *family, wattle_scheme scheme, const char *operation,
                              size_t repeats) {
    wt_hypertree key;
    if (!plan(&key, family, scheme)) {
        return false;
    }
    for (unsigned level = 0; level < key.depth; level++) {
        wt_merkle_work work = {0};
        if (!level_work(&work, &key, level, operation)) {
            return false;
        }
        wt_tree tree;
        key.calls->find_tree(&tree, &key, level, &first_index);
        wt_merkle_run_hashing(&tree.key, &work, repeats);
    }
    return true;
}
