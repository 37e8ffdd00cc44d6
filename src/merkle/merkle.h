/* The tweakable hashes of LMS (RFC 8554, RFC 9858), XMSS (RFC 8391, SP 800-208) and SLH-DSA
 * (FIPS 205), and the trees that are built with them.
 *
 * For all of merkle/: a value or node is n bytes, and several of them lie end to end. Leaves have
 * height 0, and the nodes of each height count from 0 at the left of the whole tree. Arguments are
 * not checked. Calls keep no state and change only their outputs, so threads may share a key. A
 * call that takes several jobs shares lanes among neighbours with equal parameters, whatever their
 * keys; it accepts any number and any mixture. On x86-64 a call takes at most 42 KiB of stack. */
#ifndef WT_MERKLE_MERKLE_H
#define WT_MERKLE_MERKLE_H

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

/* The words of an address in XMSS and SLH-DSA. LMS has only the last three: q or r, then i or a
 * D_ constant, then j. */
enum {
    WT_ADDRESS_LAYER,
    WT_ADDRESS_TREE_HIGH,
    WT_ADDRESS_TREE_LOW,
    WT_ADDRESS_TYPE,
    WT_ADDRESS_LEAF,
    WT_ADDRESS_CHAIN, /* in a tree, the height */
    WT_ADDRESS_STEP,  /* in a tree, the index */
    WT_ADDRESS_WORDS
};

/* The address types of FIPS 205, section 4.2. The first three are also RFC 8391's (section 2.5):
 * OTS, L-tree and hash tree. */
enum {
    WT_TYPE_WOTS_HASH,
    WT_TYPE_WOTS_PK,
    WT_TYPE_TREE,
    WT_TYPE_FORS_TREE,
    WT_TYPE_FORS_ROOTS,
    WT_TYPE_WOTS_PRF,
    WT_TYPE_FORS_PRF
};

/* What tells the hashes of LMS apart (RFC 8554 section 7.1). */
enum {
    WT_LMS_D_PBLC = 0x8080,
    WT_LMS_D_MESG = 0x8181,
    WT_LMS_D_LEAF = 0x8282,
    WT_LMS_D_INTR = 0x8383,
    WT_LMS_SEED = 0xff
};

/* The part of an address that a tree does not decide. */
typedef struct wt_merkle_address {
    uint32_t type, leaf, chain, step;
} wt_merkle_address;

/* Digit `index` of `width` bits (at most 24) in a big-endian string; base_2b of FIPS 205, and
 * coef of RFC 8554. */
WT_INLINE uint32_t wt_base_2b(const uint8_t *bytes, unsigned index, unsigned width) {
    const unsigned end = (index + 1) * width;
    uint32_t window = 0;
    for (unsigned at = index * width / 8; 8 * at < end; at++) {
        window = window << 8 | bytes[at];
    }
    return window >> (-end & 7) & (((uint32_t)1 << width) - 1);
}

/* The digits of a digest and then of its checksum, one at a time. Start with a checksum of zero. */
typedef struct wt_merkle_digits {
    const uint8_t *digest;
    unsigned n, width, chains;
    unsigned checksum;
} wt_merkle_digits;

/* `chain` counts up from zero. */
WT_INLINE unsigned wt_merkle_next_digit(wt_merkle_digits *digits, unsigned chain) {
    const unsigned largest = (1U << digits->width) - 1;
    if (chain * digits->width >= 8 * digits->n) {
        return digits->checksum >> (digits->chains - 1 - chain) * digits->width & largest;
    }
    const unsigned digit = wt_base_2b(digits->digest, chain, digits->width);
    digits->checksum += largest - digit;
    return digit;
}

/* All that needs the secret seed: leaves, subtrees and one-time signatures. Neither time nor
 * addresses depend on the seed. Outputs are public, but the caller declassifies them. */

/* The leaf nodes `first` to `first + count - 1`. Each costs least when count is a multiple of 16,
 * and a single one still spreads its chains over the lanes. */
void wt_merkle_leaves(uint8_t *leaves, const wt_merkle_tree *tree, uint32_t first, size_t count);

/* The nodes `first` to `first + count - 1` at `height` (1 or more), from their 2 * count children.
 * `parents` may equal `children`. Needs no secret seed. */
void wt_merkle_parents(uint8_t *parents, const uint8_t *children, const wt_merkle_tree *tree,
                       unsigned height, uint32_t first, size_t count);

/* The 2^height leaves from `first`, a multiple of that number. Any output may be NULL. */
typedef struct wt_merkle_subtree {
    const wt_merkle_tree *tree;
    uint32_t first;
    unsigned height;
    uint8_t *root;
    uint8_t *path;      /* `height` nodes, lowest first: the authentication path of `path_leaf` */
    uint32_t path_leaf; /* counted in the whole tree, and within this subtree */
    uint8_t *row;       /* all 2^(height - row_height) nodes at `row_height` */
    unsigned row_height;
} wt_merkle_subtree;

/* Memory use does not grow with the height. Small subtrees of equal height share lanes, so pass all
 * layers of a hypertree in one call. */
void wt_merkle_build(const wt_merkle_subtree *subtrees, size_t count);

/* The same for subtrees that are alike and of one height, with n at most 32, on as many threads as
 * the calling thread has asked for (wattle_use_threads()). It takes 3 KiB more of stack. */
void wt_merkle_build_in_threads(const wt_merkle_subtree *subtrees, size_t count);

typedef struct wt_merkle_signing {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *digest; /* n bytes, without the checksum; public, since it decides the time */
    uint8_t *signature;    /* key->chains values */
} wt_merkle_signing;

/* RFC 8554 Algorithm 3 (its y), RFC 8391 Algorithm 5, FIPS 205 Algorithm 7. */
void wt_merkle_sign(const wt_merkle_signing *jobs, size_t count);

/* FIPS 205 Algorithm 16, with k = `trees` and a = `height`: trees * (height + 1) values, and the
 * n-byte public key that Algorithm 17 would give. `tree->fors` is set. `digest` is md, and public.
 */
void wt_fors_sign(uint8_t *signature, uint8_t *public_key, const wt_merkle_tree *tree,
                  const uint8_t *digest, unsigned trees, unsigned height);

/* A one-time key with every value of every chain written out, so that signing is only copying. The
 * table is as secret as that key. */

/* Chain after chain, each from its secret to its end. */
WT_INLINE size_t wt_merkle_table_size(unsigned n, unsigned width) {
    return ((size_t)wt_merkle_chain_count(n, width) << width) * n;
}

void wt_merkle_table_make(uint8_t *table, const wt_merkle_tree *tree, uint32_t leaf);

/* What wt_merkle_sign() gives. The digest is public, since it chooses addresses. */
void wt_merkle_table_sign(uint8_t *signature, const uint8_t *table, const uint8_t *digest,
                          unsigned n, unsigned width);

/* From signatures up to roots. All inputs are public, and any bytes are safe. */

/* A one-time signature and its leaf's authentication path. */
typedef struct wt_merkle_signature {
    const wt_merkle_tree *tree;
    uint32_t leaf;
    const uint8_t *digest;    /* n bytes, without the checksum */
    const uint8_t *signature; /* key->chains values */
    const uint8_t *path;      /* `height` nodes, lowest first */
    unsigned height;
    uint8_t *node; /* n bytes of output; may equal this signature's `digest` */
} wt_merkle_signature;

/* Sets each `node` to the leaf node that the one-time signature stands for. Ignores the path. */
void wt_merkle_recover(const wt_merkle_signature *signatures, size_t count);

/* Takes each `node` from the leaf up its path. Ignores the digest and the signature. */
void wt_merkle_climb(const wt_merkle_signature *signatures, size_t count);

/* Both: RFC 8554 Algorithm 6a from Q, RFC 8391 Algorithm 13, FIPS 205 Algorithm 11. */
WT_INLINE void wt_merkle_roots(const wt_merkle_signature *signatures, size_t count) {
    wt_merkle_recover(signatures, count);
    wt_merkle_climb(signatures, count);
}

/* FIPS 205 Algorithm 17, with k = `trees`: sets each `node` to the FORS public key. A signature's
 * tree has `fors` set, its digest is md and its height is a. Ignores the leaf and the path. */
void wt_fors_roots(const wt_merkle_signature *signatures, size_t count, unsigned trees);

#endif
