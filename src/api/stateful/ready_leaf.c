#include "api/stateful/ready_leaf.h"

#include "base/secret.h"
#include "merkle/table.h"

typedef struct ready_leaf {
    wt_tree_hash hash; /* of all that comes before the message */
    /* A signature without its lowest chains, then their table. */
    WT_ALIGNED uint8_t bytes[];
} ready_leaf;

static const wt_level *lowest_level(const wt_hypertree *key) {
    return &key->levels[key->depth - 1];
}

static size_t table_offset(const wt_hypertree *key) {
    return wt_align_size(key->signature_size);
}

size_t wt_ready_leaf_size(const wt_hypertree *key) {
    return sizeof(ready_leaf) + table_offset(key) +
           wt_align_size(wt_merkle_table_size(key->n, lowest_level(key)->width));
}

wattle_status wt_ready_leaf_make(void *entry, wt_signer *signer, const wt_randomness *randomness) {
    ready_leaf *leaf = entry;
    wt_draft draft;
    const wattle_status status = wt_draft_begin(&draft, leaf->bytes, signer, randomness);
    if (status == WATTLE_OK) {
        leaf->hash = draft.hash;
        wt_merkle_table_make(leaf->bytes + table_offset(&signer->forest.key), &draft.tree.place,
                             draft.leaf);
    }
    wt_wipe(&draft, sizeof draft);
    return status;
}

void wt_ready_leaf_sign(uint8_t *signature, const void *entry, const wt_hypertree *key,
                        const wt_message *message) {
    const ready_leaf *leaf = entry;
    const wt_level *level = lowest_level(key);
    const size_t chains_size = (size_t)wt_merkle_chain_count(key->n, level->width) * key->n;
    const size_t rest_at = level->chains_at + chains_size;
    wt_prefetch(leaf->bytes + rest_at, (size_t)level->height * key->n + WT_ALIGNMENT);
    uint8_t digest[WT_MERKLE_MAX_N];
    /* A copy, since a child that is forked meanwhile may share the entry. */
    wt_tree_hash hash = leaf->hash;
    wt_tree_hash_update(&hash, message->body, message->body_len);
    wt_tree_hash_finish(&hash, digest);
    wt_merkle_table_sign(signature + level->chains_at, leaf->bytes + table_offset(key), digest,
                         key->n, level->width);
    /* The chains are in the signature. */
    wt_declassify(signature + level->chains_at, chains_size);
    wt_copy(signature, leaf->bytes, level->chains_at);
    wt_copy(signature + rest_at, leaf->bytes + rest_at, key->signature_size - rest_at);
}

void wt_ready_leaf_prefetch(const void *entry) {
    wt_prefetch(entry, sizeof(ready_leaf) + WT_ALIGNMENT);
}
