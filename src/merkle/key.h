/* The tweakable hashes of LMS (RFC 8554, RFC 9858), XMSS (RFC 8391, SP 800-208) and SLH-DSA
 * (FIPS 205), and the trees that are built with them.
 *
 * For all of merkle/: a value or node is n bytes, and several of them lie end to end. Leaves have
 * height 0, and the nodes of each height count from 0 at the left of the whole tree. Arguments are
 * not checked. Calls keep no state and change only their outputs, so threads may share a key. A
 * call that takes several jobs shares lanes among neighbours with equal parameters, whatever their
 * keys; it accepts any number and any mixture. */
#ifndef WT_MERKLE_KEY_H
#define WT_MERKLE_KEY_H

#include "base/compiler.h"

enum {
    WT_MERKLE_MAX_N = 64,
    WT_MERKLE_MAX_HEIGHT = 25,
    WT_MERKLE_MAX_CHAINS = 265,
    WT_LMS_ID_BYTES = 16
};

typedef enum wt_merkle_family { WT_MERKLE_LMS, WT_MERKLE_XMSS, WT_MERKLE_SLH } wt_merkle_family;

/* SHA2 is SHA-256, SHA-512 or both, as the family's standard says for that n. */
typedef enum wt_merkle_hash {
    WT_MERKLE_SHA2,
    WT_MERKLE_SHAKE128,
    WT_MERKLE_SHAKE256
} wt_merkle_hash;

/* The seeds, with the work that depends on them alone. It may be copied, holds on every back end,
 * and must be wiped if it was given a secret seed. Callers may read the first five members. */
typedef struct wt_merkle_key {
    wt_merkle_family family;
    wt_merkle_hash hash;
    unsigned n;
    unsigned width;  /* bits in a Winternitz digit */
    unsigned chains; /* values in a one-time signature: p, or len */
    const struct wt_merkle_engines *chain_engines;
    const struct wt_merkle_engines *node_engines;
    uint8_t public_seed[WT_MERKLE_MAX_N];
    uint8_t secret_seed[WT_MERKLE_MAX_N];
    /* SHA-2 states after a first block that holds a seed. */
    struct wt_merkle_midstate {
        uint32_t sha256[8];
        uint64_t sha512[8];
    } public_midstate, secret_midstate;
} wt_merkle_key;

/* `secret_seed` is n bytes, or NULL for a key that only verifies. */

/* SHA2 or SHAKE256; n is 24 or 32, width 1, 2, 4 or 8. `identifier` is I. Chains start as in
 * RFC 8554, Appendix A. */
void wt_merkle_key_lms(wt_merkle_key *key, wt_merkle_hash hash, unsigned n, unsigned width,
                       const uint8_t *identifier, const uint8_t *secret_seed);

/* n is 24, 32 or 64, but only 32 with SHAKE128. Chains start at PRFkeygen of SP 800-208. */
void wt_merkle_key_xmss(wt_merkle_key *key, wt_merkle_hash hash, unsigned n,
                        const uint8_t *public_seed, const uint8_t *secret_seed);

/* SHA2 or SHAKE256; n is 16, 24 or 32. */
void wt_merkle_key_slh(wt_merkle_key *key, wt_merkle_hash hash, unsigned n,
                       const uint8_t *public_seed, const uint8_t *secret_seed);

/* RFC 8391, section 5.1: the number that begins the input of each keyed function. */
enum { WT_XMSS_F = 0, WT_XMSS_H = 1, WT_XMSS_H_MSG = 2, WT_XMSS_PRF = 3, WT_XMSS_PRF_KEYGEN = 4 };

/* The bytes that those numbers take in XMSS (SP 800-208 section 5). */
WT_INLINE size_t wt_xmss_domain_size(size_t n) {
    return n == 24 ? 4 : n;
}

/* Chains for the digits of an n-byte digest and of their checksum. */
WT_INLINE unsigned wt_merkle_chain_count(unsigned n, unsigned width) {
    unsigned digits = 8 * n;
    for (unsigned bits = 1; bits < width; bits *= 2) {
        digits /= 2;
    }
    unsigned count = digits;
    for (unsigned checksum = digits * ((1U << width) - 1); checksum != 0; checksum >>= width) {
        count++;
    }
    return count;
}

/* One tree of a key. Members that a family does not use are zero. */
typedef struct wt_merkle_tree {
    const wt_merkle_key *key;
    unsigned height;   /* LMS, whose node numbers depend on it */
    uint32_t layer;    /* XMSS and SLH-DSA: the layer address */
    uint64_t index;    /* XMSS and SLH-DSA: the tree address */
    bool fors;         /* the FORS trees of one key pair, seen as subtrees of one wide tree */
    uint32_t key_pair; /* FORS */
} wt_merkle_tree;

#endif
