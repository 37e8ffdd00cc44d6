/* RFC 8391, Algorithms 14 and 17. Each layer signs the root that the one below it gives, so only
 * different signatures can share the lanes. */
#include "schemes/xmss/verify.h"

#include "merkle/verify.h"

/* A signature on its way up. */
typedef struct ascent {
    wt_xmss_set set;
    const wt_input *claim;
    wattle_status *verdict;
    wt_merkle_key key;
    wt_merkle_tree tree; /* before the first layer, its index is the signature's */
    uint8_t node[WT_MERKLE_MAX_N];
} ascent;

/* `hash` has absorbed the message. False, with the verdict set, for a malformed signature. */
static bool start(ascent *up, wattle_status *verdict, wt_tree_hash *hash, const wt_input *claim) {
    *verdict = WATTLE_ERR_SIGNATURE;
    up->set = wt_xmss_set_var(claim->key.scheme);
    up->claim = claim;
    up->verdict = verdict;
    up->tree = (wt_merkle_tree){.key = &up->key};
    if (!wt_xmss_read_index(&up->tree.index, &up->set, claim->signature, claim->signature_len)) {
        return false;
    }
    wt_merkle_key_xmss(&up->key, up->set.hash, up->set.n,
                       claim->key.public_key + WT_XMSS_ROOT_AT + up->set.n, NULL);
    wt_tree_hash_finish(hash, up->node);
    return true;
}

static wt_merkle_claim enter_layer(ascent *up, unsigned layer) {
    const uint8_t *chains = up->claim->signature + wt_xmss_layer_at(&up->set, layer);
    const uint32_t leaf = (uint32_t)up->tree.index & ((UINT32_C(1) << up->set.height) - 1);
    up->tree.layer = layer;
    up->tree.index >>= up->set.height;
    return (wt_merkle_claim){.tree = &up->tree,
                             .leaf = leaf,
                             .digest = up->node,
                             .signature = chains,
                             .path = chains + up->set.chains_size,
                             .height = up->set.height,
                             .node = up->node};
}

static void ascend(ascent *ups, size_t count) {
    for (unsigned layer = 0;; layer++) {
        wt_merkle_claim steps[WT_BATCH_GROUP];
        size_t active = 0;
        for (size_t i = 0; i < count; i++) {
            if (layer < ups[i].set.layers) {
                steps[active++] = enter_layer(&ups[i], layer);
            }
        }
        if (active == 0) {
            break;
        }
        wt_merkle_roots(steps, active);
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *root = ups[i].claim->key.public_key + WT_XMSS_ROOT_AT;
        if (wt_compare_var(ups[i].node, root, ups[i].set.n) == 0) {
            *ups[i].verdict = WATTLE_OK;
        }
    }
}

void wt_xmss_verify_begin(wt_tree_hash *hash, const wt_input *claim) {
    const wt_xmss_set set = wt_xmss_set_var(claim->key.scheme);
    if (claim->signature_len == set.signature_size) {
        wt_xmss_begin_digest(hash, &set, claim->key.public_key, claim->signature);
    } else {
        /* The pieces need somewhere to go until the signature is refused. */
        wt_tree_hash_begin(hash, set.hash, set.n);
    }
}

wattle_status wt_xmss_verify_finish(wt_tree_hash *hash, const wt_input *claim) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    ascent up;
    if (start(&up, &verdict, hash, claim)) {
        ascend(&up, 1);
    }
    return verdict;
}

static void hash_message(wt_tree_hash *hash, const wt_input *claim) {
    wt_xmss_verify_begin(hash, claim);
    wt_tree_hash_update(hash, claim->message.body, claim->message.body_len);
}

wattle_status wt_xmss_verify(const wt_input *claim) {
    wt_tree_hash hash;
    hash_message(&hash, claim);
    return wt_xmss_verify_finish(&hash, claim);
}

void wt_xmss_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    ascent ups[WT_BATCH_GROUP];
    size_t started = 0;
    for (size_t i = 0; i < count; i++) {
        wt_tree_hash hash;
        hash_message(&hash, &claims[i]);
        started += start(&ups[started], &verdicts[i], &hash, &claims[i]) ? 1 : 0;
    }
    ascend(ups, started);
}
