/* FIPS 205, Algorithm 20, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "merkle/winternitz.h"
#include "schemes/slhdsa/digest.h"

_Static_assert(sizeof(wt_slh_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* Section 11: the hashes after PK.seed, and where the next one lies. */
typedef struct walk {
    const wt_slh_params *params;
    wt_slh_hash for_one;      /* F */
    wt_slh_hash *for_several; /* H and T */
    uint32_t layer;
    wt_slh_position position;
} walk;

static void take_seed(wt_slh_hash *hash, const uint8_t *seed, size_t n) {
    static const uint8_t zeros[8];
    wt_slh_hash_update(hash, seed, n);
    for (size_t at = n; hash->kind != NULL && at < hash->kind->block_size; at += sizeof zeros) {
        wt_slh_hash_update(hash, zeros, sizeof zeros);
    }
}

static void begin_hash(wt_slh_hash *hash, const wt_slh_hash *seeded, const walk *at,
                       wt_merkle_place place) {
    uint8_t address[32] = {0};
    wt_store_be64(address + 8, at->position.tree);
    address[19] = (uint8_t)place.type;
    wt_store_be32(address + 20, place.leaf);
    wt_store_be32(address + 24, place.chain);
    wt_store_be32(address + 28, place.step);
    /* SHA-2 takes one byte of the layer and of the type, and eight of the tree (Figure 18). */
    const size_t first = seeded->kind != NULL ? 10 : 0;
    if (seeded->kind != NULL) {
        wt_store_be64(address + first + 1, at->position.tree);
    }
    address[seeded->kind != NULL ? first : 3] = (uint8_t)at->layer;
    *hash = *seeded;
    wt_slh_hash_update(hash, address + first, sizeof address - first);
}

static void finish_hash(uint8_t *output, wt_slh_hash *hash, size_t n) {
    if (hash->kind != NULL) {
        wt_sha2_finish(&hash->as.sha2, output, n);
    } else {
        wt_sponge_squeeze(&hash->as.sponge, output, n);
    }
}

/* F, or with `right` H. `output` may be an input. */
static WT_NOINLINE void hash_values(uint8_t *output, const walk *at, wt_merkle_place place,
                                    const uint8_t *left, const uint8_t *right) {
    const size_t n = at->params->n;
    wt_slh_hash hash;
    begin_hash(&hash, right != NULL ? at->for_several : &at->for_one, at, place);
    wt_slh_hash_update(&hash, left, n);
    if (right != NULL) {
        wt_slh_hash_update(&hash, right, n);
    }
    finish_hash(output, &hash, n);
}

/* `place` is that of the leaf in `node`. */
static void climb(uint8_t *node, const walk *at, wt_merkle_place place, const uint8_t *sibling,
                  unsigned height) {
    for (; place.chain < height; sibling += at->params->n) {
        const bool is_left = place.step % 2 == 0;
        place.chain++;
        place.step /= 2;
        hash_values(node, at, place, is_left ? node : sibling, is_left ? sibling : node);
    }
}

/* Algorithm 17. */
static WT_NOINLINE void recover_fors(uint8_t *node, const walk *at, const uint8_t *digest,
                                     const uint8_t *revealed) {
    const size_t n = at->params->n;
    const unsigned height = at->params->fors_height;
    const uint32_t key_pair = at->position.leaf;
    wt_slh_hash roots;
    begin_hash(&roots, at->for_several, at, (wt_merkle_place){WT_TYPE_FORS_ROOTS, key_pair, 0, 0});
    for (unsigned i = 0; i < at->params->fors_trees; i++, revealed += (height + 1) * n) {
        const wt_merkle_place place = {WT_TYPE_FORS_TREE, key_pair, 0,
                                       i << height | wt_merkle_digit(digest, i, height)};
        hash_values(node, at, place, revealed, NULL);
        climb(node, at, place, revealed + n, height);
        wt_slh_hash_update(&roots, node, n);
    }
    finish_hash(node, &roots, n);
}

/* Algorithms 8 and 11: replaces what a layer signs by its root. */
static WT_NOINLINE void recover_root(uint8_t *node, const walk *at, const uint8_t *values) {
    const unsigned n = at->params->n;
    const uint32_t leaf = at->position.leaf;
    wt_merkle_digits digits = {node, n, 4, 2 * n + 3, 0};
    wt_slh_hash ends;
    begin_hash(&ends, at->for_several, at, (wt_merkle_place){WT_TYPE_CHAIN_ENDS, leaf, 0, 0});
    for (uint32_t chain = 0; chain < digits.chains; chain++, values += n) {
        uint8_t value[WT_SLH_MAX_N];
        wt_copy(value, values, n);
        for (uint32_t step = wt_merkle_next_digit(&digits, chain); step < 15; step++) {
            hash_values(value, at, (wt_merkle_place){WT_TYPE_CHAIN, leaf, chain, step}, value,
                        NULL);
        }
        wt_slh_hash_update(&ends, value, n);
    }
    finish_hash(node, &ends, n);
    climb(node, at, (wt_merkle_place){WT_TYPE_TREE, 0, 0, leaf}, values, at->params->height);
}

static wattle_status finish(wt_boot *boot) {
    const wt_slh_params *params = wt_slh_params_of(boot->scheme);
    const size_t n = params->n;
    walk at = {.params = params, .for_several = (void *)boot->hash};
    wt_slh_digest digest;
    wt_slh_digest_finish(&digest, at.for_several, params, boot->signature, boot->public_key);
    at.position = digest.bottom;
    wt_slh_hash_begin(at.for_several, params);
    at.for_one = *at.for_several;
    if (at.for_one.kind != NULL) {
        at.for_one.kind = &wt_sha256;
        wt_sha2_begin(&at.for_one.as.sha2, &wt_sha256);
    }
    take_seed(at.for_several, boot->public_key, n);
    take_seed(&at.for_one, boot->public_key, n);

    uint8_t node[WT_SLH_MAX_N];
    recover_fors(node, &at, digest.bytes, boot->signature + n);
    for (; at.layer < params->layers; at.layer++) {
        recover_root(node, &at, boot->signature + wt_slh_layer_offset(params, at.layer));
        at.position = wt_slh_above(params, at.position);
    }
    return wt_compare_var(node, boot->public_key + n, n) == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

static void update(void *hash, const uint8_t *piece, size_t len) {
    wt_slh_hash_update(hash, piece, len);
}

static wattle_status start(wt_boot *boot, size_t public_key_len, const wattle_options *options) {
    const wt_slh_params *params = wt_slh_params_of(boot->scheme);
    if (params == NULL) {
        return WATTLE_ERR_SCHEME;
    }
    if (public_key_len != (size_t)2 * params->n) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    if (boot->signature_len != wt_slh_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_slh_digest_begin((void *)boot->hash, params, boot->signature, boot->public_key);
    boot->update = update;
    boot->finish = finish;
    wt_boot_take_prefix(boot, options);
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_slhdsa(wattle_boot *boot, wattle_scheme scheme,
                                       const uint8_t *public_key, size_t public_key_len,
                                       const uint8_t *signature, size_t signature_len,
                                       const wattle_options *options) {
    const uint32_t abilities = WATTLE_CAN_CONTEXT | WATTLE_CAN_PREHASH | WATTLE_CAN_DETERMINISTIC;
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, abilities),
                         public_key_len, options, start);
}
