/* RFC 8554, sections 5.4.2 and 6.3. An HSS signature holds each level's public key, so its levels
 * do not depend on each other, and share the lanes. */
#include "schemes/lms/verify.h"

#include "base/bytes.h"
#include "merkle/verify.h"

/* A bare signature, and the bare public key that it has to lead to. */
typedef struct link {
    wt_lms_set set;
    wt_lms_layout at;
    const uint8_t *public_key;
    const uint8_t *signature;
} link;

typedef struct chain {
    unsigned depth;
    link links[WT_LMS_MAX_LEVELS];
} chain;

/* Takes a signature under `public_key` from the front of `len` bytes. */
static bool read_link(link *read, const uint8_t *public_key, const uint8_t *bytes, size_t len) {
    if (!wt_lms_read_types(&read->set, public_key)) {
        return false;
    }
    read->at = wt_lms_lay_out(read->set);
    read->public_key = public_key;
    read->signature = bytes;
    return len >= read->at.size && wt_load_be32(bytes) >> wt_lms_height(read->set) == 0 &&
           wt_load_be32(bytes + 4) == wt_lms_one_time_type(read->set) &&
           wt_load_be32(bytes + read->at.path_at - 4) == wt_lms_tree_type(read->set);
}

/* A level that the scheme leaves open may have any parameters. */
static bool fits_scheme(wt_lms_set set, wattle_scheme scheme, unsigned level) {
    const wt_lms_set named = wt_lms_level(scheme, level);
    return named.height == 0 || wt_lms_level_bits(named, 0) == wt_lms_level_bits(set, 0);
}

static bool read_chain(chain *read, const wt_claim *claim) {
    const wattle_scheme scheme = claim->key.scheme;
    const uint8_t *public_key = claim->key.public_key + wt_lms_prefix_size(scheme);
    const uint8_t *next = claim->signature;
    size_t left = claim->signature_len;
    read->depth = wt_lms_depth(scheme);
    if (read->depth > 1 || left != wt_lms_lay_out(wt_lms_level(scheme, 0)).size) {
        if (left < 4 || wt_load_be32(next) != read->depth - 1) {
            return false;
        }
        next += 4;
        left -= 4;
    }
    for (unsigned level = 0;; level++) {
        link *current = &read->links[level];
        if (!read_link(current, public_key, next, left) ||
            !fits_scheme(current->set, scheme, level)) {
            return false;
        }
        next += current->at.size;
        left -= current->at.size;
        if (level + 1 >= read->depth) {
            return left == 0;
        }
        wt_lms_set child;
        if (left < WT_LMS_ROOT_AT + WT_LMS_MAX_N || !wt_lms_read_types(&child, next)) {
            return false;
        }
        public_key = next;
        next += wt_lms_public_size(child);
        left -= wt_lms_public_size(child);
    }
}

static void begin_digest(wt_tree_hash *hash, const link *signer) {
    wt_lms_begin_digest(hash, signer->set, signer->public_key + WT_LMS_ID_AT, signer->signature);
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
static void enqueue(queue *waiting, wattle_status *verdict, const link *signer,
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

static void enqueue_chain(queue *waiting, wattle_status *verdict, const chain *links,
                          wt_tree_hash *message_hash) {
    *verdict = WATTLE_OK;
    for (unsigned level = 0; level + 1 < links->depth; level++) {
        const link *child = &links->links[level + 1];
        wt_tree_hash hash;
        begin_digest(&hash, &links->links[level]);
        wt_tree_hash_update(&hash, child->public_key, wt_lms_public_size(child->set));
        enqueue(waiting, verdict, &links->links[level], &hash);
    }
    enqueue(waiting, verdict, &links->links[links->depth - 1], message_hash);
}

void wt_lms_verify_group(wattle_status *verdicts, const wt_claim *claims, size_t count) {
    queue waiting;
    waiting.count = 0;
    for (size_t i = 0; i < count; i++) {
        chain links;
        verdicts[i] = WATTLE_ERR_SIGNATURE;
        if (read_chain(&links, &claims[i])) {
            wt_tree_hash hash;
            begin_digest(&hash, &links.links[links.depth - 1]);
            wt_tree_hash_update(&hash, claims[i].message.body, claims[i].message.body_len);
            enqueue_chain(&waiting, &verdicts[i], &links, &hash);
        }
    }
    check_queued(&waiting);
}

wattle_status wt_lms_verify(const wt_claim *claim) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    wt_lms_verify_group(&verdict, claim, 1);
    return verdict;
}

void wt_lms_verify_begin(wt_tree_hash *hash, const wt_claim *claim) {
    chain links;
    if (read_chain(&links, claim)) {
        begin_digest(hash, &links.links[links.depth - 1]);
    } else {
        /* The pieces need somewhere to go until the signature is refused. */
        wt_tree_hash_begin(hash, WT_MERKLE_SHA2, WT_LMS_MAX_N);
    }
}

wattle_status wt_lms_verify_finish(wt_tree_hash *hash, const wt_claim *claim) {
    wattle_status verdict = WATTLE_ERR_SIGNATURE;
    chain links;
    if (read_chain(&links, claim)) {
        queue waiting;
        waiting.count = 0;
        enqueue_chain(&waiting, &verdict, &links, hash);
        check_queued(&waiting);
    }
    return verdict;
}
