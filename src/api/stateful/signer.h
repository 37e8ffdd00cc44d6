/* An opened stateful key. A lock guards what changes in it, the leaves that it holds and its trees;
 * hashing the message and the one-time signature happen outside the lock. */
#ifndef WT_API_SIGNER_H
#define WT_API_SIGNER_H

#include "api/stateful/trees.h"
#include "base/system.h"
#include "schemes/message.h"

#include <stdatomic.h>

/* ---- Creating and opening (open.c) ---- */

/* Either the caller's memory, or the two calls of a heap: opening learns the size only midway. */
typedef struct wt_key_memory {
    void *memory;
    size_t size;
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
} wt_key_memory;

wattle_status wt_key_create(wattle_key **key, wt_key_memory where, wattle_scheme scheme,
                            const wattle_store *store, const wattle_state_options *options);
wattle_status wt_key_open(wattle_key **key, wt_key_memory where, const wattle_store *store,
                          const wattle_state_options *options);

/* What a store keeps:
 *
 *   version (1) | scheme (8 bytes, big-endian) | seed | public key | 16-byte checksum
 *
 * The checksum is SHAKE256 of all that comes before it. Later versions end in the same way, so that
 * they can be told from damage. */
typedef struct wt_secret {
    uint8_t bytes[WATTLE_MAX_STORED_SECRET_SIZE];
    size_t len;
} wt_secret;

void wt_secret_write(wt_secret *secret, const wt_hypertree *key);

/* ---- Held leaves (signer.c) ---- */

/* Tells this process from its clones: a forked child, or its copy in a restored virtual machine. */
typedef struct wt_instance {
    uint64_t epoch;
    uint32_t vm_generation;
} wt_instance;

WT_INLINE wt_instance wt_current_instance(void) {
    return (wt_instance){wt_system_epoch(), wt_system_vm_generation()};
}

WT_INLINE bool wt_same_instance(wt_instance a, wt_instance b) {
    return a.epoch == b.epoch && a.vm_generation == b.vm_generation;
}

enum { WT_MAX_HELD_RANGES = 8 };

typedef struct wt_range {
    wattle_count first;
    uint64_t count;
} wt_range;

typedef struct wt_signer {
    atomic_uint lock;  /* zero, or a mark of the holder's process */
    bool changed_dit;  /* in the holder's thread */
    wt_instance owner; /* of the held leaves */
    wattle_store store;
    wattle_state_options options;
    size_t range_count;
    wt_range ranges[WT_MAX_HELD_RANGES]; /* rising, and none is empty */
    wattle_count given_end;              /* just above every leaf that the store has given */
    wt_trees trees;
} wt_signer;

/* Locking drops the leaves that another instance held, and sets Arm's DIT bit until the unlock. */
void wt_signer_lock(wt_signer *signer);
void wt_signer_unlock(wt_signer *signer);

/* Under the lock: spends the next leaf, reserving it if none is held, and seeks the trees to it. */
wattle_status wt_signer_take_leaf(wattle_count *index, wt_signer *signer);

/* Saves the cache, and closes the store. */
void wt_signer_close(wt_signer *signer);

/* ---- Signing (sign.c) ---- */

/* A signature that has its leaf and waits for the message. */
typedef struct wt_pending_signature {
    wt_tree_hash hash;
    wt_instance owner;
    wattle_count index;
    wt_tree tree;
    uint32_t leaf; /* within that tree */
    /* For the check, and for writing the signature again if that fails. */
    uint8_t root[WT_MERKLE_MAX_N];
    bool has_sound_links;
    uint64_t sum;
    uint8_t fresh[WT_MERKLE_MAX_N];
    wt_tree_hash hash_before_message;
    /* If the store keeps a log. */
    bool is_logged;
    wt_sha2 log_hash;
    wattle_log_entry log_entry;
} wt_pending_signature;

/* Spends a leaf, unless it fails, and writes all of the signature but the lowest chains.
 * `options` give the randomness and the message's name. */
wattle_status wt_signature_begin(wt_pending_signature *pending, uint8_t *signature,
                                 wt_signer *signer, const wattle_options *options);

void wt_signature_update(wt_pending_signature *pending, const uint8_t *piece, size_t len);

/* Completes, checks and logs that signature, and wipes `pending`. After a failure, so must the
 * caller the signature. */
wattle_status wt_signature_finish(wt_pending_signature *pending, uint8_t *signature,
                                  wt_signer *signer);

/* A pool's entry is a ready leaf: one with all the work done that needs no message. Its size and
 * its address are multiples of WT_ALIGNMENT. */
size_t wt_ready_leaf_size(const wt_hypertree *key);

/* Takes one of the signer's leaves, unless it fails. */
wattle_status wt_ready_leaf_make(void *entry, wt_signer *signer, const wt_randomness *randomness);

/* Only once for an entry. Its table of chains is left for the next entry to overwrite: wiping it
 * would take several times as long as the signature, and the open key can derive it anyway. */
void wt_ready_leaf_sign(uint8_t *signature, const void *entry, const wt_hypertree *key,
                        const wt_message *message);

/* Notes in the entry what it has signed, without a system call. wt_ready_leaf_log() later hands
 * that note, if there is one, to the store. */
void wt_ready_leaf_note(void *entry, const wt_signer *signer, const wt_message *message,
                        const wattle_options *options);
void wt_ready_leaf_log(const void *entry, wt_signer *signer);

/* Starts fetching what signing reads first. */
void wt_ready_leaf_prefetch(const void *entry);

#endif
