/* RFC 8391, Algorithms 14 and 17. Each layer signs the root that the one below it gives, so only
 * different signatures can share the lanes. */
#include "schemes/xmss/xmss.h"

typedef struct verification {
    wt_xmss_set set;
    const wt_input *input;
    wattle_status *verdict;
    wt_merkle_key key;
    wt_merkle_tree tree;           /* before the first layer, its index is idx_sig */
    uint8_t node[WT_MERKLE_MAX_N]; /* M', and then the root of each layer */
} verification;

/* `hash` has absorbed the message. False, with the verdict set, for a malformed signature. */
static bool start(verification *one, wattle_status *verdict, wt_tree_hash *hash,
                  const wt_input *input) {
    *verdict = WATTLE_ERR_SIGNATURE;
    one->set = wt_xmss_set_var(input->key.scheme);
    one->input = input;
    one->verdict = verdict;
    one->tree = (wt_merkle_tree){.key = &one->key};
    if (!wt_xmss_read_idx_sig(&one->tree.index, &one->set, input->signature,
                              input->signature_len)) {
        return false;
    }
    wt_merkle_key_xmss(&one->key, one->set.hash, one->set.n,
                       input->key.public_key + WT_XMSS_ROOT_AT + one->set.n, NULL);
    wt_tree_hash_finish(hash, one->node);
    return true;
}

static wt_merkle_signature next_layer(verification *one, unsigned j) {
    const uint8_t *sig_ots = one->input->signature + wt_xmss_layer_at(&one->set, j);
    const uint32_t idx_leaf =
        (uint32_t)one->tree.index & ((UINT32_C(1) << one->set.tree_height) - 1);
    one->tree.layer = j;
    one->tree.index >>= one->set.tree_height;
    return (wt_merkle_signature){.tree = &one->tree,
                                 .leaf = idx_leaf,
                                 .digest = one->node,
                                 .signature = sig_ots,
                                 .path = sig_ots + one->set.wots_size,
                                 .height = one->set.tree_height,
                                 .node = one->node};
}

/* Algorithm 13 on each layer, and then the comparison with the root. */
static void root_from_sig(verification *all, size_t count) {
    for (unsigned j = 0;; j++) {
        wt_merkle_signature layers[WT_BATCH_GROUP];
        size_t active = 0;
        for (size_t i = 0; i < count; i++) {
            if (j < all[i].set.d) {
                layers[active++] = next_layer(&all[i], j);
            }
        }
        if (active == 0) {
            break;
        }
        wt_merkle_roots(layers, active);
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *root = all[i].input->key.public_key + WT_XMSS_ROOT_AT;
        if (wt_compare_var(all[i].node, root, all[i].set.n) == 0) {
            *all[i].verdict = WATTLE_OK;
        }
    }
}

wattle_status wt_xmss_stream_begin(void *stream, const wt_input *input,
                                   const wt_randomness *randomness) {
    (void)randomness;
    const wt_xmss_set set = wt_xmss_set_var(input->key.scheme);
    if (input->signature_len == set.signature_size) {
        wt_xmss_begin_h_msg(stream, &set, input->key.public_key, input->signature);
    } else {
        /* The pieces need somewhere to go until the signature is refused. */
        wt_tree_hash_begin(stream, set.hash, set.n);
    }
    return WATTLE_OK;
}

wattle_status wt_xmss_stream_verify(void *stream, const wt_input *input) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    verification one;
    if (start(&one, &verdict, stream, input)) {
        root_from_sig(&one, 1);
    }
    return verdict;
}

static void hash_message(wt_tree_hash *hash, const wt_input *input) {
    wt_xmss_stream_begin(hash, input, NULL);
    wt_tree_hash_update(hash, input->message.body, input->message.body_len);
}

wattle_status wt_xmss_verify(const wt_input *input) {
    wt_tree_hash hash;
    hash_message(&hash, input);
    return wt_xmss_stream_verify(&hash, input);
}

void wt_xmss_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    verification all[WT_BATCH_GROUP];
    size_t started = 0;
    for (size_t i = 0; i < count; i++) {
        wt_tree_hash hash;
        hash_message(&hash, &inputs[i]);
        started += start(&all[started], &verdicts[i], &hash, &inputs[i]) ? 1 : 0;
    }
    root_from_sig(all, started);
}
