/* Making one signature from one leaf, now or ahead of its message, and checking it before it
 * leaves.
 *
 * The check costs less than a verification. The lowest one-time signature and its path are verified
 * each time. The upper levels were verified when they were made, and a checksum shows that they,
 * and every other byte, have not changed since. */
#include "api/stateful/signer.h"

#include "base/secret.h"
#include "hash/many.h"
#include "schemes/message.h"

static const wt_level *lowest_level(const wt_hypertree *key) {
    return &key->levels[key->depth - 1];
}

static size_t chains_size(const wt_hypertree *key) {
    return (size_t)wt_merkle_chain_count(key->n, lowest_level(key)->width) * key->n;
}

/* Under the lock, after a seek. */
static void copy_from_trees(wt_pending_signature *pending, uint8_t *signature,
                            const wt_trees *trees) {
    pending->has_sound_links = wt_trees_copy_out(signature, trees, &pending->index);
    wt_tree_copy(&pending->tree, &trees->lowest);
    wt_copy(pending->root, trees->lowest_root, trees->key.n);
}

static void frame(wt_pending_signature *pending, uint8_t *signature, const wt_hypertree *key) {
    pending->leaf = wt_leaf_at(lowest_level(key), &pending->index);
    key->calls->frame_message(&pending->hash, signature, key, &pending->tree, &pending->index,
                              pending->fresh);
    pending->sum = wt_signature_sum(signature, key);
}

static wattle_status take_leaf(wt_pending_signature *pending, uint8_t *signature, wt_signer *signer,
                               const wt_randomness *randomness) {
    const wt_hypertree *key = &signer->trees.key;
    wattle_status status = key->fresh_size > 0
                               ? wt_random_bytes(pending->fresh, key->fresh_size, randomness)
                               : WATTLE_OK;
    if (status != WATTLE_OK) {
        return status;
    }
    wt_signer_lock(signer);
    pending->owner = signer->owner;
    status = wt_signer_take_leaf(&pending->index, signer);
    if (status == WATTLE_OK) {
        copy_from_trees(pending, signature, &signer->trees);
        wt_trees_build_ahead(&signer->trees, &pending->index);
    }
    wt_signer_unlock(signer);
    if (status == WATTLE_OK) {
        frame(pending, signature, key);
        pending->hash_before_message = pending->hash;
    } else {
        wt_wipe(pending, sizeof *pending);
    }
    return status;
}

/* Of a path that is too long the end says most. It is cut between two UTF-8 characters. */
static void note_name(wattle_log_entry *entry, const wattle_options *options) {
    const char *name =
        options != NULL && options->message_name != NULL ? options->message_name : "";
    size_t len = 0;
    while (name[len] != '\0') {
        len++;
    }
    size_t start = len - wt_min(len, WATTLE_MAX_LOGGED_NAME);
    while (start > 0 && ((uint8_t)name[start] & 0xc0) == 0x80) {
        start++;
    }
    wt_copy(entry->name, name + start, len - start + 1);
}

static void hand_to_log(wt_signer *signer, const wattle_log_entry *entry) {
    wt_signer_lock(signer);
    signer->store.log(signer->store.state, entry);
    wt_signer_unlock(signer);
}

wattle_status wt_signature_begin(wt_pending_signature *pending, uint8_t *signature,
                                 wt_signer *signer, const wattle_options *options) {
    const wt_randomness randomness = wt_options_randomness(options);
    pending->is_logged = signer->store.log != NULL;
    note_name(&pending->log_entry, options);
    wt_sha2_begin(&pending->log_hash, &wt_sha256);
    return take_leaf(pending, signature, signer, &randomness);
}

void wt_signature_update(wt_pending_signature *pending, const uint8_t *piece, size_t len) {
    wt_tree_hash *hash = &pending->hash;
    if (pending->is_logged && hash->is_sha2 && hash->as.sha2.kind == &wt_sha256) {
        wt_sha2_update_pair(&hash->as.sha2, &pending->log_hash, piece, len);
        return;
    }
    wt_tree_hash_update(hash, piece, len);
    if (pending->is_logged) {
        wt_sha2_update(&pending->log_hash, piece, len);
    }
}

static void log_signature(wt_pending_signature *pending, wt_signer *signer) {
    wattle_log_entry *entry = &pending->log_entry;
    entry->leaf = pending->index;
    entry->time = wt_system_time();
    wt_sha2_finish(&pending->log_hash, entry->sha256, sizeof entry->sha256);
    hand_to_log(signer, entry);
}

static bool is_valid(const wt_pending_signature *pending, const uint8_t *signature,
                     const uint8_t *digest, const wt_hypertree *key) {
    const wt_level *level = lowest_level(key);
    uint8_t root[WT_MERKLE_MAX_N];
    wt_merkle_roots(&(wt_merkle_signature){.tree = &pending->tree.place,
                                           .leaf = pending->leaf,
                                           .digest = digest,
                                           .signature = signature + level->chains_at,
                                           .path = signature + level->path_at,
                                           .height = level->height,
                                           .node = root},
                    1);
    /* The right root is public, and a wrong one is a hash that goes nowhere. */
    wt_declassify(root, key->n);
    return wt_compare_var(root, pending->root, key->n) == 0 && pending->has_sound_links &&
           wt_signature_sum(signature, key) == pending->sum;
}

/* The message cannot be read again, so its digest stands only if what preceded it was right. */
static bool has_same_frame(const wt_pending_signature *pending, size_t n) {
    wt_tree_hash hashes[2] = {pending->hash_before_message, pending->hash};
    uint8_t digests[2][WT_MERKLE_MAX_N];
    for (size_t i = 0; i < 2; i++) {
        wt_tree_hash_finish(&hashes[i], digests[i]);
    }
    return wt_compare_var(digests[0], digests[1], n) == 0;
}

/* Writes all but the chains again, for the same leaf, from trees that are loaded or built anew. */
static wattle_status rewrite(wt_pending_signature *pending, uint8_t *signature, wt_signer *signer,
                             wt_discard what) {
    wt_trees *trees = &signer->trees;
    wt_signer_lock(signer);
    if (what == WT_DISCARD_MEMORY) {
        wt_cache_notify(trees, WATTLE_ERR_CACHE_DAMAGED);
    }
    wt_trees_discard(trees, what);
    const wattle_status status = wt_trees_seek(trees, &pending->index);
    if (status == WATTLE_OK) {
        copy_from_trees(pending, signature, trees);
    }
    wt_signer_unlock(signer);
    if (status != WATTLE_OK) {
        return status;
    }
    frame(pending, signature, &trees->key);
    return has_same_frame(pending, trees->key.n) ? WATTLE_OK : WATTLE_ERR_FAULT;
}

/* Writes the chains, by way of `table` if there is one, until the signature passes its check. Using
 * the leaf again is safe, since the digest is the same and a failed signature goes nowhere. */
static wattle_status complete(wt_pending_signature *pending, uint8_t *signature,
                              const uint8_t *digest, uint8_t *table, wt_signer *signer) {
    const wt_hypertree *key = &signer->trees.key;
    uint8_t *chains = signature + lowest_level(key)->chains_at;
    wattle_status status = WATTLE_OK;
    for (wt_discard step = 0; status == WATTLE_OK; step++) {
        if (table != NULL) {
            wt_merkle_table_make(table, &pending->tree.place, pending->leaf);
            wt_merkle_table_sign(chains, table, digest, key->n, lowest_level(key)->width);
        } else {
            wt_merkle_sign(
                &(wt_merkle_signing){&pending->tree.place, pending->leaf, digest, chains}, 1);
            /* The chains are in the signature. */
            wt_declassify(chains, chains_size(key));
        }
        if (is_valid(pending, signature, digest, key)) {
            break;
        }
        status =
            step < WT_DISCARD_STEPS ? rewrite(pending, signature, signer, step) : WATTLE_ERR_FAULT;
    }
    return status;
}

wattle_status wt_signature_finish(wt_pending_signature *pending, uint8_t *signature,
                                  wt_signer *signer) {
    wattle_status status = WATTLE_ERR_FORKED;
    if (wt_same_instance(pending->owner, wt_current_instance())) {
        uint8_t digest[WT_MERKLE_MAX_N];
        wt_tree_hash_finish(&pending->hash, digest);
        status = complete(pending, signature, digest, NULL, signer);
    }
    if (status == WATTLE_OK && pending->is_logged) {
        log_signature(pending, signer);
    }
    wt_wipe(pending, sizeof *pending);
    return status;
}

/* ---- Entries of a pool ---- */

typedef struct ready_leaf {
    wt_tree_hash hash; /* of all that comes before the message */
    bool is_noted;
    wattle_log_entry log_entry;
    /* A signature without its lowest chains, then their table. */
    WT_ALIGNED uint8_t bytes[];
} ready_leaf;

static size_t table_offset(const wt_hypertree *key) {
    return wt_align_size(key->signature_size);
}

size_t wt_ready_leaf_size(const wt_hypertree *key) {
    return sizeof(ready_leaf) + table_offset(key) +
           wt_align_size(wt_merkle_table_size(key->n, lowest_level(key)->width));
}

/* A digest of all ones picks the ends of the message's chains, and a right end shows that the whole
 * chain was computed rightly. So the check has only the checksum's chains to hash. */
wattle_status wt_ready_leaf_make(void *entry, wt_signer *signer, const wt_randomness *randomness) {
    const wt_hypertree *key = &signer->trees.key;
    ready_leaf *leaf = entry;
    wt_pending_signature pending;
    wattle_status status = take_leaf(&pending, leaf->bytes, signer, randomness);
    if (status == WATTLE_OK) {
        uint8_t digest[WT_MERKLE_MAX_N];
        wt_fill(digest, 0xff, sizeof digest);
        status = complete(&pending, leaf->bytes, digest, leaf->bytes + table_offset(key), signer);
        leaf->hash = pending.hash;
        leaf->is_noted = false;
        leaf->log_entry.leaf = pending.index;
    }
    wt_wipe(&pending, sizeof pending);
    return status;
}

void wt_ready_leaf_sign(uint8_t *signature, const void *entry, const wt_hypertree *key,
                        const wt_message *message) {
    const ready_leaf *leaf = entry;
    const wt_level *level = lowest_level(key);
    const size_t rest_at = level->chains_at + chains_size(key);
    wt_prefetch(leaf->bytes + rest_at, (size_t)level->height * key->n + WT_ALIGNMENT);
    uint8_t digest[WT_MERKLE_MAX_N];
    /* A copy, since a child that is forked meanwhile may share the entry. */
    wt_tree_hash hash = leaf->hash;
    wt_tree_hash_update(&hash, message->body, message->body_len);
    wt_tree_hash_finish(&hash, digest);
    wt_merkle_table_sign(signature + level->chains_at, leaf->bytes + table_offset(key), digest,
                         key->n, level->width);
    /* The chains are in the signature. */
    wt_declassify(signature + level->chains_at, chains_size(key));
    wt_copy(signature, leaf->bytes, level->chains_at);
    wt_copy(signature + rest_at, leaf->bytes + rest_at, key->signature_size - rest_at);
}

void wt_ready_leaf_note(void *entry, const wt_signer *signer, const wt_message *message,
                        const wattle_options *options) {
    ready_leaf *leaf = entry;
    wattle_log_entry *note = &leaf->log_entry;
    if (signer->store.log != NULL) {
        note->time = wt_system_time();
        note_name(note, options);
        wt_sha2_hash(note->sha256, sizeof note->sha256, &wt_sha256, message->body,
                     message->body_len);
        leaf->is_noted = true;
    }
}

void wt_ready_leaf_log(const void *entry, wt_signer *signer) {
    const ready_leaf *leaf = entry;
    if (leaf->is_noted) {
        hand_to_log(signer, &leaf->log_entry);
    }
}

void wt_ready_leaf_prefetch(const void *entry) {
    const ready_leaf *leaf = entry;
    wt_prefetch(leaf, offsetof(ready_leaf, log_entry.name) + WT_ALIGNMENT);
    wt_prefetch(leaf->bytes, WT_ALIGNMENT);
}
