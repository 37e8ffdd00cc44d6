/* RFC 8391, Algorithms 13, 14 and 17, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "merkle/winternitz.h"
#include "schemes/xmss/params.h"

_Static_assert(sizeof(wt_tree_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* An L-tree has at most 131 leaves, so at most seven nodes wait for one more. */
enum { MOST_WAITING = 8, FIELD_WORD = WT_ADDRESS_WORDS };

typedef struct walk {
    wt_xmss_set set;
    const wt_tree_hash *prf; /* after the public seed */
    uint32_t address[WT_ADDRESS_WORDS + 1];
} walk;

static WT_NOINLINE void prf(uint8_t *output, walk *at, uint32_t field) {
    uint8_t bytes[sizeof at->address];
    at->address[FIELD_WORD] = field;
    for (size_t i = 0; i < WT_COUNT(at->address); i++) {
        wt_store_be32(bytes + 4 * i, at->address[i]);
    }
    wt_tree_hash hash = *at->prf;
    wt_tree_hash_update(&hash, bytes, sizeof bytes);
    wt_tree_hash_finish(&hash, output);
}

/* A step of Algorithm 2, or with `right` Algorithm 7. `output` may be an input. */
static void hash_masked(uint8_t *output, walk *at, const uint8_t *left, const uint8_t *right) {
    const uint8_t *const inputs[] = {NULL, left, right};
    wt_tree_hash hash;
    wt_xmss_begin_hash(&hash, &at->set, right != NULL ? WT_XMSS_H : WT_XMSS_F);
    for (uint32_t field = 0; field < (right != NULL ? 3U : 2U); field++) {
        uint8_t bytes[WT_MERKLE_MAX_N];
        prf(bytes, at, field);
        for (size_t i = 0; field > 0 && i < at->set.n; i++) {
            bytes[i] ^= inputs[field][i];
        }
        wt_tree_hash_update(&hash, bytes, at->set.n);
    }
    wt_tree_hash_finish(&hash, output);
}

static void go_to(walk *at, uint32_t type, uint32_t leaf, uint32_t chain, uint32_t step) {
    at->address[WT_ADDRESS_TYPE] = type;
    at->address[WT_ADDRESS_LEAF] = leaf;
    at->address[WT_ADDRESS_CHAIN] = chain;
    at->address[WT_ADDRESS_STEP] = step;
}

/* Algorithms 6 and 8: replaces the digest in `node` by the leaf. A chain's end joins the L-tree at
 * once. It climbs while it is a right child; the last one also moves up where it has no sibling. */
static void recover_leaf(uint8_t *node, walk *at, uint32_t leaf, const uint8_t *values) {
    const unsigned n = at->set.n;
    const unsigned chains = wt_merkle_chain_count(n, WT_XMSS_WIDTH);
    wt_merkle_digits digits = {node, n, WT_XMSS_WIDTH, chains, 0};
    uint8_t waiting[MOST_WAITING][WT_MERKLE_MAX_N];
    size_t count = 0;
    for (uint32_t chain = 0; chain < chains; chain++, count++) {
        wt_copy(waiting[count], values + chain * n, n);
        for (uint32_t step = wt_merkle_next_digit(&digits, chain); step < 15; step++) {
            go_to(at, WT_TYPE_CHAIN, leaf, chain, step);
            hash_masked(waiting[count], at, waiting[count], NULL);
        }
        for (uint32_t height = 0; count > 0; height++) {
            if ((chain >> height & 1) != 0) {
                count--;
                go_to(at, WT_TYPE_CHAIN_ENDS, leaf, height, chain >> (height + 1));
                hash_masked(waiting[count], at, waiting[count], waiting[count + 1]);
            } else if (chain + 1 < chains) {
                break;
            }
        }
    }
    wt_copy(node, waiting[0], n);
}

static wattle_status finish(wt_boot *boot) {
    wt_tree_hash *hash = (void *)boot->hash;
    walk at = {.set = wt_xmss_set_var(boot->scheme), .prf = hash};
    const size_t n = at.set.n;
    const uint8_t *root = boot->public_key + WT_XMSS_ROOT_AT;
    uint8_t node[WT_MERKLE_MAX_N];
    uint64_t index = 0;
    if (!wt_xmss_read_index(&index, &at.set, boot->signature, boot->signature_len)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_tree_hash_finish(hash, node);
    wt_xmss_begin_hash(hash, &at.set, WT_XMSS_PRF);
    wt_tree_hash_update(hash, root + n, n);
    for (unsigned layer = 0; layer < at.set.layers; layer++) {
        const uint8_t *values = boot->signature + wt_xmss_layer_at(&at.set, layer);
        uint32_t place = (uint32_t)index & ((UINT32_C(1) << at.set.height) - 1);
        index >>= at.set.height;
        at.address[WT_ADDRESS_LAYER] = layer;
        at.address[WT_ADDRESS_TREE_HIGH] = (uint32_t)(index >> 32);
        at.address[WT_ADDRESS_TREE_LOW] = (uint32_t)index;
        recover_leaf(node, &at, place, values);
        const uint8_t *sibling = values + at.set.chains_size;
        for (uint32_t height = 0; height < at.set.height; height++, place /= 2, sibling += n) {
            go_to(&at, WT_TYPE_TREE, 0, height, place / 2);
            hash_masked(node, &at, place % 2 == 0 ? node : sibling,
                        place % 2 == 0 ? sibling : node);
        }
    }
    return wt_compare_var(node, root, n) == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

static wattle_status start(wt_boot *boot, size_t public_key_len, const wattle_options *options) {
    (void)options;
    const wattle_scheme kind = wt_xmss_kind(boot->scheme);
    if ((kind != WATTLE_XMSS && kind != WATTLE_XMSSMT) ||
        wt_xmss_number(boot->scheme) > wt_xmss_sets(kind)) {
        return WATTLE_ERR_SCHEME;
    }
    const wattle_status status =
        wt_xmss_read_public(NULL, &boot->scheme, boot->public_key, public_key_len);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_xmss_set set = wt_xmss_set_var(boot->scheme);
    if (boot->signature_len != set.signature_size) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_xmss_begin_digest((void *)boot->hash, &set, boot->public_key, boot->signature);
    boot->update = wt_tree_hash_stream;
    boot->finish = finish;
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_xmss(wattle_boot *boot, wattle_scheme scheme,
                                     const uint8_t *public_key, size_t public_key_len,
                                     const uint8_t *signature, size_t signature_len,
                                     const wattle_options *options) {
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, 0),
                         public_key_len, options, start);
}
