/* Stateful keys: LMS, HSS, XMSS and XMSS^MT.
 *
 * Such a key is a row of one-time keys, its leaves, and signing twice with one leaf gives the key
 * away. So it lives in a store, which hands out each leaf once. <wattle/file_store.h> has a store
 * ready-made; wattle_store is for writing your own. Verifying needs none of this.
 *
 * An opened key signs through wattle_sign() and the streams, from any number of threads; a stream
 * takes its leaf when it begins. Each signature is checked before it is given out, and if that
 * fails the trees are built again. In a forked child, and in a restored virtual machine whose
 * hypervisor says so, the key forgets the leaves that it held and reserves others, and a stream
 * begun earlier fails with WATTLE_ERR_FORKED. */
#ifndef WATTLE_STATE_H
#define WATTLE_STATE_H

#include <wattle/key.h>

/* ---- Counting leaves ---- */

/* A number of leaves, or a leaf's place among them. HSS reaches 2^200. The bytes are big-endian,
 * and may be stored as they are. A result may be the same object as an operand. */
typedef struct wattle_count {
    uint8_t bytes[32];
} wattle_count;

#define WATTLE_COUNT_TEXT_SIZE 79

WATTLE_API wattle_count wattle_count_of(uint64_t value);

/* UINT64_MAX for any count from there up. */
WATTLE_API uint64_t wattle_count_clamp(const wattle_count *count);

/* Below, at or above zero as `a` is less than, equal to or greater than `b`. */
WATTLE_API int wattle_count_compare(const wattle_count *a, const wattle_count *b);

/* WATTLE_ERR_ARGUMENT, with the result untouched, if it would be below 0 or above 2^256 - 1. */
WATTLE_CHECKED wattle_status wattle_count_add(wattle_count *sum, const wattle_count *a,
                                              const wattle_count *b);
WATTLE_CHECKED wattle_status wattle_count_subtract(wattle_count *difference, const wattle_count *a,
                                                   const wattle_count *b);

/* Decimal digits and a final NUL; WATTLE_COUNT_TEXT_SIZE is always enough. */
WATTLE_CHECKED wattle_status wattle_count_print(char *text, size_t text_size,
                                                const wattle_count *count);

/* Takes decimal digits and nothing else. */
WATTLE_CHECKED wattle_status wattle_count_parse(wattle_count *count, const char *text);

/* How many leaves a new key of the scheme has. */
WATTLE_CHECKED wattle_status wattle_scheme_leaves(wattle_count *leaves, wattle_scheme scheme);

/* The leaf that a signature states, counted over the whole key. Nothing is verified. `scheme` is
 * that of the key, public or not. WATTLE_ERR_SIGNATURE if the bytes have another form. */
WATTLE_CHECKED wattle_status wattle_signature_leaf(wattle_count *leaf, wattle_scheme scheme,
                                                   const uint8_t *signature, size_t signature_len);

/* ---- Stores ---- */

#define WATTLE_MAX_STORED_SECRET_SIZE 512
#define WATTLE_MAX_CACHE_PARTS 8
#define WATTLE_MAX_LOGGED_NAME 1023

/* What one leaf has signed. Later releases may add members at the end. */
typedef struct wattle_log_entry {
    wattle_count leaf;
    uint64_t time;      /* in seconds since 1970, UTC; zero in a build without host/ */
    uint8_t sha256[32]; /* of the message */
    /* wattle_options.message_name, or the end of it if it is too long; empty if there was none. */
    char name[WATTLE_MAX_LOGGED_NAME + 1];
} wattle_log_entry;

/* The library copies this struct, and passes `state` to each call. One key makes one call at a
 * time, from whichever thread is using it; a call must not use that key. The status of a failed
 * call goes to the caller unchanged: return WATTLE_ERR_STORE where nothing fits better. */
typedef struct wattle_store {
    void *state;

    /* Takes a new key, with leaves 0 to *leaves - 1 unused, and has it on durable storage before
     * it returns. It must refuse to replace a key. The secret is opaque, carries its own version
     * and checksum, and never changes; `public_key` is valid only during the call. Needed only by
     * wattle_key_create(). */
    wattle_status (*create)(void *state, const wattle_key *public_key, const uint8_t *secret,
                            size_t secret_len, const wattle_count *leaves);

    /* Gives back the secret. Needed only by wattle_key_open(). */
    wattle_status (*load)(void *state, uint8_t *secret, size_t secret_size, size_t *secret_len);

    /* Gives `count` consecutive leaves, at least one, from *first. This is what keeps the key safe:
     * - Atomic: no other call ever gets any of them, in any thread, process or machine. That
     *   includes both sides of a fork(), which share open files and their locks.
     * - Durable: that holds from before it returns, even if the power fails then.
     * - Rising: they lie above all that this key was given before. Skipping leaves is harmless.
     * If fewer remain it takes none, and returns WATTLE_ERR_EXHAUSTED. Where it cannot tell whether
     * the change was stored, it fails, and the leaves may be lost. */
    wattle_status (*reserve)(void *state, wattle_count *first, uint64_t count);

    /* How many leaves reserve() could still give. */
    wattle_status (*remaining)(void *state, wattle_count *count);

    /* Optional, both or neither: a place for the trees, which otherwise are built again at each
     * opening, for as long as creating the key took. The cache has a few parts, numbered below
     * WATTLE_MAX_CACHE_PARTS, of at most 16 MiB each. It holds no secret, is checked, and
     * has no say in which leaf is used, so it needs no lock or sync, and may be old, lost or copied
     * from another share of the key. Replace a part whole, or readers will find it damaged.
     * load_cache() returns WATTLE_ERR_CACHE_MISSING for a part that it does not have, and
     * WATTLE_ERR_BUFFER for one that does not fit. No failure of either stops a signature. */
    wattle_status (*save_cache)(void *state, uint32_t part, const uint8_t *bytes, size_t bytes_len);
    wattle_status (*load_cache)(void *state, uint32_t part, uint8_t *bytes, size_t bytes_size,
                                size_t *bytes_len);

    /* Optional: the last call, from wattle_key_free(). A failed creation or opening omits it. */
    void (*close)(void *state);

    /* Optional, for wattle_key_move_past(): if reserve() could still give `leaf`, durably gives up
     * that leaf and all below it. Otherwise it does nothing, and succeeds. */
    wattle_status (*move_past)(void *state, const wattle_count *leaf);

    /* Optional: hears of each signature before it is given out. A pool's signatures follow when it
     * is next filled or freed, or its thread wakes. With this call, each message is hashed a second
     * time. */
    void (*log)(void *state, const wattle_log_entry *entry);

    /* Room for later calls; leave it zero. */
    const void *reserved[6];
} wattle_store;

/* ---- Keys in stores ---- */

typedef void wattle_task_fn(void *work, size_t index);

/* Build only the top tree when creating a key, and the lower ones at its first signature. */
#define WATTLE_TOP_TREE_ONLY 0x1U

/* NULL means the defaults, and so does a zeroed struct. The key keeps a copy, so `state` must
 * outlive it. The callbacks run in the thread that is using the key, and must not use it. */
typedef struct wattle_state_options {
    uint32_t flags;
    /* For building whole trees. Zero is wattle_thread_count(), which is 1 without host/. */
    uint32_t threads;
    /* For opening: WATTLE_LMS or WATTLE_HSS makes a one-level key of either kind write its public
     * key and its signatures in that form. Any other scheme must be the key's. */
    wattle_scheme scheme;
    /* For creating: replaces the operating system as the source of the key's secret. */
    wattle_random_fn *random;
    void *random_state;

    /* Passed to the three callbacks. */
    void *state;
    /* Replaces the library's threads: calls task(work, i) once for each i below `count`, in any
     * order and in any threads, and returns when all have returned. */
    void (*parallel)(void *state, wattle_task_fn *task, void *work, size_t count);
    /* Called while whole trees are built, first with done = 0 and last with done = total, in units
     * of about equal time. Returning nonzero stops the work with WATTLE_ERR_CANCELLED. */
    int (*progress)(void *state, uint64_t done, uint64_t total);
    /* Trouble that cost only time: WATTLE_ERR_CACHE_MISSING, _DAMAGED or _NOT_SAVED. */
    void (*notice)(void *state, wattle_status what);

    /* Room for later options; leave it zero. */
    const void *reserved[8];
} wattle_state_options;

/* Generates a key, hands it to the store, and leaves it open. After a failure the store has no key,
 * unless it was its own create() that failed part of the way. */
WATTLE_CHECKED wattle_status wattle_key_create(wattle_key **key, wattle_scheme scheme,
                                               const wattle_store *store,
                                               const wattle_state_options *options);

/* Reserves nothing, and leaves the trees until they are needed. wattle_key_free() saves the cache
 * if it has changed, and closes the store. */
WATTLE_CHECKED wattle_status wattle_key_open(wattle_key **key, const wattle_store *store,
                                             const wattle_state_options *options);

/* Makes the key hold at least `count` leaves, with at most one call to the store, and readies the
 * trees for the first. That many signatures then need no store; without this, each reserves its
 * own leaf. Leaves that are still held when the key is freed are lost. WATTLE_ERR_EXHAUSTED, with
 * nothing reserved, if fewer remain. */
WATTLE_CHECKED wattle_status wattle_key_reserve(const wattle_key *key, uint64_t count);

/* How many more signatures the key can make: the leaves that it holds and those in its store. */
WATTLE_CHECKED wattle_status wattle_key_remaining(wattle_count *remaining, const wattle_key *key);

/* How many of those it holds, and would lose if it were freed now. Leaves that have gone into a
 * pool count in neither. Zero for anything but an opened key. */
WATTLE_API uint64_t wattle_key_held(const wattle_key *key);

/* wattle_signature_leaf() that also checks, without the message, that this key made the signature:
 * its paths and upper levels must lead to the public key. A one-level key takes both the LMS and
 * the HSS form. WATTLE_ERR_SIGNATURE if it is another key's. */
WATTLE_CHECKED wattle_status wattle_key_find_leaf(wattle_count *leaf, const wattle_key *key,
                                                  const uint8_t *signature, size_t signature_len);

/* For a leaf that was seen in a signature: durably makes sure that the key never signs with it, or
 * with one below it. It only ever moves forward, and a leaf of another share changes nothing in the
 * store. Held leaves may be lost; those in a pool stay, so call this before filling one.
 * WATTLE_ERR_OPERATION if the store has no move_past(). */
WATTLE_CHECKED wattle_status wattle_key_move_past(const wattle_key *key, const wattle_count *leaf);

/* Without a heap. The size is under 32 MiB, and zero unless keys of the scheme can be created. The
 * memory must be private to the process: a mapping that a child shares would share its leaves. */
WATTLE_API size_t wattle_key_stateful_memory_size(wattle_scheme scheme);
WATTLE_CHECKED wattle_status wattle_key_create_in(wattle_key **key, void *memory,
                                                  size_t memory_size, wattle_scheme scheme,
                                                  const wattle_store *store,
                                                  const wattle_state_options *options);
WATTLE_CHECKED wattle_status wattle_key_open_in(wattle_key **key, void *memory, size_t memory_size,
                                                const wattle_store *store,
                                                const wattle_state_options *options);

#endif
