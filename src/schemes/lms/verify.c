/* RFC 8554, sections 5.4.2 and 6.3. An HSS signature holds each level's public key, so its levels
 * do not depend on each other, and share the lanes. */
#include "schemes/lms/verify.h"

#include "base/bytes.h"
#include "merkle/verify.h"
#include "schemes/lms/links.h"

static bool read_chain(wt_lms_links *read, const wt_input *claim) {
    return wt_lms_read_links(read, claim->key.scheme, claim->key.public_key, claim->signature,
                             claim->signature_len);
}

/* Links that wait to be checked together. */
enum { QUEUE_SIZE = 8 };

typedef struct queue {
    size_t count;
    wt_merkle_claim claims[QUEUE_SIZE];
    struct entry {
        wt_merkle_key key;
        wt_merkle_tree tree;
        uint8_t node[WT_LMS_MAX_N];
        const uint8_t *root;
        wattle_status *verdict;
    } entries[QUEUE_SIZE];
} queue;

/* A verdict starts as WATTLE_OK, and any of its links can spoil it. */
static void check_queued(queue *waiting) {
    if (waiting->count > 0) {
        wt_merkle_roots(waiting->claims, waiting->count);
    }
    for (size_t i = 0; i < waiting->count; i++) {
        const struct entry *entry = &waiting->entries[i];
        if (wt_compare_var(entry->node, entry->root, entry->key.n) != 0) {
            *entry->verdict = WATTLE_ERR_SIGNATURE;
        }
    }
    waiting->count = 0;
}

/* `hash` has absorbed what the link signs. */
static void enqueue(queue *waiting, wattle_status *verdict, const wt_lms_link *signer,
                    wt_tree_hash *hash) {
    if (waiting->count == QUEUE_SIZE) {
        check_queued(waiting);
    }
    const wt_lms_set set = signer->set;
    struct entry *entry = &waiting->entries[waiting->count];
    wt_merkle_key_lms(&entry->key, wt_lms_hash(set), wt_lms_n(set), wt_lms_width(set),
                      signer->public_key + WT_LMS_ID_AT, NULL);
    entry->tree = (wt_merkle_tree){.key = &entry->key, .height = wt_lms_height(set)};
    entry->root = signer->public_key + WT_LMS_ROOT_AT;
    entry->verdict = verdict;
    wt_tree_hash_finish(hash, entry->node);
    waiting->claims[waiting->count++] =
        (wt_merkle_claim){.tree = &entry->tree,
                          .leaf = wt_load_be32(signer->signature),
                          .digest = entry->node,
                          .signature = signer->signature + signer->at.chains_at,
                          .path = signer->signature + signer->at.path_at,
                          .height = entry->tree.height,
                          .node = entry->node};
}

static void enqueue_chain(queue *waiting, wattle_status *verdict, const wt_lms_links *links,
                          wt_tree_hash *message_hash) {
    *verdict = WATTLE_OK;
    for (unsigned level = 0; level + 1 < links->depth; level++) {
        const wt_lms_link *child = &links->links[level + 1];
        wt_tree_hash hash;
        wt_lms_begin_link(&hash, &links->links[level]);
        wt_tree_hash_update(&hash, child->public_key, wt_lms_public_size(child->set));
        enqueue(waiting, verdict, &links->links[level], &hash);
    }
    enqueue(waiting, verdict, &links->links[links->depth - 1], message_hash);
}

void wt_lms_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count) {
    queue waiting;
    waiting.count = 0;
    for (size_t i = 0; i < count; i++) {
        wt_lms_links links;
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (read_chain(&links, &claims[i])) {
            wt_tree_hash hash;
            wt_lms_begin_link(&hash, &links.links[links.depth - 1]);
            wt_tree_hash_update(&hash, claims[i].message.body, claims[i].message.body_len);
            enqueue_chain(&waiting, &verdicts[i], &links, &hash);
        }
    }
    check_queued(&waiting);
}

wattle_status wt_lms_verify(const wt_input *claim) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    wt_lms_verify_group(&verdict, claim, 1);
    return verdict;
}

void wt_lms_verify_begin(wt_tree_hash *hash, const wt_input *claim) {
    wt_lms_links links;
    if (read_chain(&links, claim)) {
        wt_lms_begin_link(hash, &links.links[links.depth - 1]);
    } else {
        /* The pieces need somewhere to go until the signature is refused. */
        wt_tree_hash_begin(hash, WT_MERKLE_SHA2, WT_LMS_MAX_N);
    }
}

wattle_status wt_lms_verify_finish(wt_tree_hash *hash, const wt_input *claim) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    wt_lms_links links;
    if (read_chain(&links, claim)) {
        queue waiting;
        waiting.count = 0;
        enqueue_chain(&waiting, &verdict, &links, hash);
        check_queued(&waiting);
    }
    return verdict;
}
