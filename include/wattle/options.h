/* The options of every operation. NULL means the defaults, and so does a zeroed struct:
 *
 *     wattle_options options = {.context = "firmware", .context_len = 8};
 *
 * An option that the scheme or the operation lacks is WATTLE_ERR_OPTION, never ignored.
 * Verifying accepts the options that signing was given, so one struct serves both, and an
 * operation that needs no randomness does not call `random`. */
#ifndef WATTLE_OPTIONS_H
#define WATTLE_OPTIONS_H

#include <wattle/hash.h>

/* Fills the whole buffer and returns zero, or returns nonzero to fail the operation. */
typedef int wattle_random_fn(void *state, uint8_t *output, size_t output_len);

/* Sign without fresh randomness: one key and one message always give the same signature. */
#define WATTLE_DETERMINISTIC 0x1U
/* The message argument is already the digest under the hash named by `prehash`. */
#define WATTLE_MESSAGE_IS_DIGEST 0x2U
/* The message argument is the representative from wattle_compute_mu(), which already binds the
 * key, the context and any pre-hash. */
#define WATTLE_MESSAGE_IS_MU 0x4U
/* Generate keys and sign even with a broken scheme, which otherwise is WATTLE_ERR_BROKEN, or with a
 * pre-hash that is weaker than the scheme, which otherwise is WATTLE_ERR_WEAK_HASH. Importing and
 * verifying need no leave. Every scheme and operation accepts this flag. */
#define WATTLE_ALLOW_BROKEN 0x8U
/* For ML-DSA and SLH-DSA: the message argument is already M' of the standards' internal functions,
 * which holds any context and pre-hash. Wattle cannot check what is in it. */
#define WATTLE_MESSAGE_IS_ENCODED 0x10U

#define WATTLE_MAX_CONTEXT_SIZE 255

typedef struct wattle_options {
    uint32_t flags;
    /* Sign the message's digest (HashML-DSA). Such a signature verifies only with the same hash,
     * which must be as strong as the scheme: see wattle_prehash_is_weak(). */
    wattle_hash_id prehash;
    /* Separates the uses of one key. The verifier must give the same bytes. Set both:
     * without its length, a context is empty. */
    const void *context;
    size_t context_len;
    /* Replaces the operating system as the source of randomness. */
    wattle_random_fn *random;
    void *random_state;
    /* What the message is called, such as a file's name, for the log of a stateful key. It is not
     * signed, and changes no result. */
    const char *message_name;
    /* Room for later options; leave it zero. */
    const void *reserved[11];
} wattle_options;

#endif
