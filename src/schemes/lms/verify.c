/* RFC 8554, sections 5.4.2 and 6.3. An HSS signature holds each level's public key, so its levels
 * do not depend on each other, and share the lanes. */
#include "schemes/lms/lms.h"

#include "base/bytes.h"

/* LMS signatures that wait to be verified together. */
enum { QUEUE_SIZE = 8 };

typedef struct queue {
    size_t count;
    wt_merkle_signature signatures[QUEUE_SIZE];
    struct entry {
        wt_merkle_key key;
        wt_merkle_tree tree;
        uint8_t node[WT_LMS_MAX_N]; /* Q, and then the candidate root Tc */
        const uint8_t *root;        /* T[1] */
        wattle_status *verdict;
    } entries[QUEUE_SIZE];
} queue;

/* Algorithm 6. A verdict starts as WATTLE_OK, and any of its levels can spoil it. */
static void verify_queued(queue *waiting) {
    if (waiting->count > 0) {
        wt_merkle_roots(waiting->signatures, waiting->count);
    }
    for (size_t i = 0; i < waiting->count; i++) {
        const struct entry *entry = &waiting->entries[i];
        if (wt_compare_var(entry->node, entry->root, entry->key.n) != 0) {
            *entry->verdict = WATTLE_ERR_SIGNATURE;
        }
    }
    waiting->count = 0;
}

/* `hash` is Q, with what the level signs absorbed. */
static void lms_verify(queue *waiting, wattle_status *verdict, const wt_lms_signature *lms,
                       wt_tree_hash *hash) {
    if (waiting->count == QUEUE_SIZE) {
        verify_queued(waiting);
    }
    const wt_lms_set set = lms->set;
    struct entry *entry = &waiting->entries[waiting->count];
    wt_merkle_key_lms(&entry->key, wt_lms_hash(set), wt_lms_n(set), wt_lms_w(set),
                      lms->pub + WT_LMS_I_AT, NULL);
    entry->tree = (wt_merkle_tree){.key = &entry->key, .height = wt_lms_h(set)};
    entry->root = lms->pub + WT_LMS_ROOT_AT;
    entry->verdict = verdict;
    wt_tree_hash_finish(hash, entry->node);
    waiting->signatures[waiting->count++] =
        (wt_merkle_signature){.tree = &entry->tree,
                              .leaf = wt_load_be32(lms->sig),
                              .digest = entry->node,
                              .signature = lms->sig + lms->at.y_at,
                              .path = lms->sig + lms->at.path_at,
                              .height = entry->tree.height,
                              .node = entry->node};
}

/* Each level signs the public key of the next, and the last one the message. */
static void hss_verify(queue *waiting, wattle_status *verdict, const wt_hss_signature *hss,
                       wt_tree_hash *message_hash) {
    *verdict = WATTLE_OK;
    for (unsigned i = 0; i + 1 < hss->count; i++) {
        const wt_lms_signature *child = &hss->levels[i + 1];
        wt_tree_hash hash;
        wt_lms_begin_message(&hash, &hss->levels[i]);
        wt_tree_hash_update(&hash, child->pub, wt_lms_public_size(child->set));
        lms_verify(waiting, verdict, &hss->levels[i], &hash);
    }
    lms_verify(waiting, verdict, &hss->levels[hss->count - 1], message_hash);
}

static bool parse(wt_hss_signature *hss, const wt_input *input) {
    return wt_hss_parse(hss, input->key.scheme, input->key.public_key, input->signature,
                        input->signature_len);
}

void wt_lms_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    queue waiting;
    waiting.count = 0;
    for (size_t i = 0; i < count; i++) {
        wt_hss_signature hss;
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (parse(&hss, &inputs[i])) {
            wt_tree_hash hash;
            wt_lms_begin_message(&hash, &hss.levels[hss.count - 1]);
            wt_tree_hash_update(&hash, inputs[i].message.body, inputs[i].message.body_len);
            hss_verify(&waiting, &verdicts[i], &hss, &hash);
        }
    }
    verify_queued(&waiting);
}

wattle_status wt_lms_verify(const wt_input *input) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    wt_lms_verify_group(&verdict, input, 1);
    return verdict;
}

wattle_status wt_lms_stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness) {
    (void)randomness;
    wt_hss_signature hss;
    if (parse(&hss, input)) {
        wt_lms_begin_message(stream, &hss.levels[hss.count - 1]);
    } else {
        /* The pieces need somewhere to go until the signature is refused. */
        wt_tree_hash_begin_narrow(stream, WT_MERKLE_SHA2, WT_LMS_MAX_N);
    }
    return WATTLE_OK;
}

wattle_status wt_lms_stream_verify(void *stream, const wt_input *input) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    wt_hss_signature hss;
    if (parse(&hss, input)) {
        queue waiting;
        waiting.count = 0;
        hss_verify(&waiting, &verdict, &hss, stream);
        verify_queued(&waiting);
    }
    return verdict;
}
