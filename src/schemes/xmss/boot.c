/* RFC 8391, Algorithms 13, 14 and 17, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "schemes/xmss/xmss.h"

_Static_assert(sizeof(wt_tree_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* An L-tree has at most 131 leaves, so at most seven nodes wait for one more. */
enum { STACK_NODES = 8, KEY_AND_MASK = WT_ADDRESS_WORDS };

typedef struct context {
    wt_xmss_set set;
    const wt_tree_hash *prf; /* after the public seed */
    uint32_t adrs[WT_ADDRESS_WORDS + 1];
} context;

static WT_NOINLINE void prf(uint8_t *output, context *ctx, uint32_t key_and_mask) {
    uint8_t bytes[sizeof ctx->adrs];
    ctx->adrs[KEY_AND_MASK] = key_and_mask;
    for (size_t i = 0; i < WT_COUNT(ctx->adrs); i++) {
        wt_store_be32(bytes + 4 * i, ctx->adrs[i]);
    }
    wt_tree_hash hash = *ctx->prf;
    wt_tree_hash_update(&hash, bytes, sizeof bytes);
    wt_tree_hash_finish(&hash, output);
}

/* A step of Algorithm 2, or with `right` Algorithm 7. `output` may be an input. */
static void hash_masked(uint8_t *output, context *ctx, const uint8_t *left, const uint8_t *right) {
    const uint8_t *const inputs[] = {NULL, left, right};
    wt_tree_hash hash;
    wt_xmss_begin_hash(&hash, &ctx->set, right != NULL ? WT_XMSS_H : WT_XMSS_F);
    for (uint32_t key_and_mask = 0; key_and_mask < (right != NULL ? 3U : 2U); key_and_mask++) {
        uint8_t bytes[WT_MERKLE_MAX_N];
        prf(bytes, ctx, key_and_mask);
        for (size_t i = 0; key_and_mask > 0 && i < ctx->set.n; i++) {
            bytes[i] ^= inputs[key_and_mask][i];
        }
        wt_tree_hash_update(&hash, bytes, ctx->set.n);
    }
    wt_tree_hash_finish(&hash, output);
}

static void set_address(context *ctx, uint32_t type, uint32_t leaf, uint32_t chain, uint32_t step) {
    ctx->adrs[WT_ADDRESS_TYPE] = type;
    ctx->adrs[WT_ADDRESS_LEAF] = leaf;
    ctx->adrs[WT_ADDRESS_CHAIN] = chain;
    ctx->adrs[WT_ADDRESS_STEP] = step;
}

/* Algorithms 6 and 8: replaces the digest in `node` by the leaf. Each pk[i] joins the L-tree at
 * once. It moves up while it is a right child; the last one also moves up where it has no sibling.
 */
static void leaf_from_sig(uint8_t *node, context *ctx, uint32_t idx_leaf, const uint8_t *sig_ots) {
    const unsigned n = ctx->set.n;
    const unsigned len = wt_merkle_chain_count(n, WT_XMSS_LG_W);
    wt_merkle_digits msg = {node, n, WT_XMSS_LG_W, len, 0};
    uint8_t stack[STACK_NODES][WT_MERKLE_MAX_N];
    size_t count = 0;
    /*@ loop unroll 131; */
    for (uint32_t i = 0; i < len; i++, count++) {
        wt_copy(stack[count], sig_ots + i * n, n);
        for (uint32_t j = wt_merkle_next_digit(&msg, i); j < 15; j++) {
            set_address(ctx, WT_TYPE_WOTS_HASH, idx_leaf, i, j);
            hash_masked(stack[count], ctx, stack[count], NULL);
        }
        /*@ loop unroll 9; */
        for (uint32_t k = 0; count > 0; k++) {
            if ((i >> k & 1) != 0) {
                count--;
                set_address(ctx, WT_TYPE_WOTS_PK, idx_leaf, k, i >> (k + 1));
                hash_masked(stack[count], ctx, stack[count], stack[count + 1]);
            } else if (i + 1 < len) {
                break;
            }
        }
    }
    wt_copy(node, stack[0], n);
}

static wattle_status finish(wt_boot *boot) {
    wt_tree_hash *hash = (void *)boot->hash;
    context ctx = {.set = wt_xmss_set_var(boot->scheme), .prf = hash};
    const size_t n = ctx.set.n;
    const uint8_t *root = boot->public_key + WT_XMSS_ROOT_AT;
    uint8_t node[WT_MERKLE_MAX_N];
    uint64_t idx_tree = 0;
    if (!wt_xmss_read_idx_sig(&idx_tree, &ctx.set, boot->signature, boot->signature_len)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_tree_hash_finish(hash, node);
    wt_xmss_begin_hash(hash, &ctx.set, WT_XMSS_PRF);
    wt_tree_hash_update(hash, root + n, n);
    for (unsigned layer = 0; layer < ctx.set.d; layer++) {
        const uint8_t *sig_ots = boot->signature + wt_xmss_layer_at(&ctx.set, layer);
        uint32_t idx_leaf = (uint32_t)idx_tree & ((UINT32_C(1) << ctx.set.tree_height) - 1);
        idx_tree >>= ctx.set.tree_height;
        ctx.adrs[WT_ADDRESS_LAYER] = layer;
        ctx.adrs[WT_ADDRESS_TREE_HIGH] = (uint32_t)(idx_tree >> 32);
        ctx.adrs[WT_ADDRESS_TREE_LOW] = (uint32_t)idx_tree;
        leaf_from_sig(node, &ctx, idx_leaf, sig_ots);
        const uint8_t *auth = sig_ots + ctx.set.wots_size;
        /*@ loop unroll 20; */
        for (uint32_t k = 0; k < ctx.set.tree_height; k++, idx_leaf /= 2, auth += n) {
            set_address(&ctx, WT_TYPE_TREE, 0, k, idx_leaf / 2);
            hash_masked(node, &ctx, idx_leaf % 2 == 0 ? node : auth,
                        idx_leaf % 2 == 0 ? auth : node);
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
    wt_xmss_begin_h_msg((void *)boot->hash, &set, boot->public_key, boot->signature);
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
