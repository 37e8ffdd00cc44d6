/* The parameters of XMSS and XMSS^MT, and how keys and signatures state them. */
#include "schemes/xmss/xmss.h"

#include "base/bytes.h"

/* The standards number their sets hash by hash, and within each hash shape by shape. */
static const struct {
    uint8_t hash;
    uint8_t n;
} hashes[WT_XMSS_HASHES] = {{WT_MERKLE_SHA2, 32},     {WT_MERKLE_SHA2, 64},
                            {WT_MERKLE_SHAKE128, 32}, {WT_MERKLE_SHAKE256, 64},
                            {WT_MERKLE_SHA2, 24},     {WT_MERKLE_SHAKE256, 32},
                            {WT_MERKLE_SHAKE256, 24}};

typedef struct shape {
    uint8_t h;
    uint8_t d;
} shape;

static const shape single_shapes[] = {{10, 1}, {16, 1}, {20, 1}};
static const shape multiple_shapes[] = {{20, 2}, {20, 4}, {40, 2}, {40, 4},
                                        {40, 8}, {60, 3}, {60, 6}, {60, 12}};

WT_NOINLINE wt_xmss_set wt_xmss_set_var(wattle_scheme scheme) {
    const bool multiple = wt_xmss_kind(scheme) == WATTLE_XMSSMT;
    const unsigned shapes = wt_xmss_sets(scheme) / WT_XMSS_HASHES;
    const unsigned number = wt_xmss_number(scheme) - 1;
    const shape chosen = (multiple ? multiple_shapes : single_shapes)[number % shapes];
    wt_xmss_set set = {0};
    set.hash_number = number / shapes;
    set.hash = (wt_merkle_hash)hashes[set.hash_number].hash;
    set.n = hashes[set.hash_number].n;
    set.d = chosen.d;
    set.tree_height = chosen.h / set.d;
    set.index_size = multiple ? (chosen.h + 7U) / 8 : 4;
    set.wots_size = (size_t)set.n * wt_merkle_chain_count(set.n, WT_XMSS_LG_W);
    set.layer_size = set.wots_size + (size_t)set.n * set.tree_height;
    set.signature_size = wt_xmss_layer_at(&set, set.d);
    return set;
}

wattle_status wt_xmss_read_public(uint8_t *copy, wattle_scheme *scheme, const uint8_t *bytes,
                                  size_t len) {
    if (len != WT_XMSS_ROOT_AT + 48 && len != WT_XMSS_ROOT_AT + 64 &&
        len != WT_XMSS_ROOT_AT + 128) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    const uint32_t number = wt_load_be32(bytes);
    const unsigned named = wt_xmss_number(*scheme);
    if (number < 1 || number > wt_xmss_sets(*scheme) || (named != 0 && named != number)) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    const wattle_scheme stated = wt_xmss_scheme(wt_xmss_kind(*scheme), number);
    const wt_xmss_set set = wt_xmss_set_var(stated);
    if (len != wt_xmss_public_size(&set)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    *scheme = stated;
    if (copy != NULL) {
        wt_copy(copy, bytes, len);
    }
    return WATTLE_OK;
}

bool wt_xmss_read_idx_sig(uint64_t *idx_sig, const wt_xmss_set *set, const uint8_t *signature,
                          size_t signature_len) {
    if (signature_len != set->signature_size) {
        return false;
    }
    *idx_sig = 0;
    for (size_t i = 0; i < set->index_size; i++) {
        *idx_sig = *idx_sig << 8 | signature[i];
    }
    return *idx_sig >> (set->d * set->tree_height) == 0;
}

void wt_xmss_begin_hash(wt_tree_hash *hash, const wt_xmss_set *set, unsigned function) {
    const size_t len = wt_xmss_domain_size(set->n);
    uint8_t number[WT_MERKLE_MAX_N] = {0};
    number[len - 1] = (uint8_t)function;
    wt_tree_hash_begin(hash, set->hash, set->n);
    wt_tree_hash_update(hash, number, len);
}

void wt_xmss_begin_h_msg(wt_tree_hash *hash, const wt_xmss_set *set, const uint8_t *public_key,
                         const uint8_t *signature) {
    const size_t n = set->n;
    uint8_t key[3 * WT_MERKLE_MAX_N] = {0};
    wt_copy(key, signature + set->index_size, n);
    wt_copy(key + n, public_key + WT_XMSS_ROOT_AT, n);
    wt_copy(key + 3 * n - set->index_size, signature, set->index_size);
    wt_xmss_begin_hash(hash, set, WT_XMSS_H_MSG);
    wt_tree_hash_update(hash, key, 3 * n);
}
