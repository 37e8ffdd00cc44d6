/* FIPS 205, Algorithm 20, one hash at a time. */
#include "schemes/boot.h"

#include "base/bytes.h"
#include "schemes/slhdsa/slhdsa.h"

_Static_assert(sizeof(wt_slh_hash) <= WT_BOOT_HASH_SIZE, "the state holds it");

/* Section 11: the hashes after PK.seed, and where the next one lies. */
typedef struct context {
    const wt_slh_params *params;
    wt_slh_hash for_f;
    wt_slh_hash *for_h_and_t;
    uint32_t layer;
    wt_slh_index idx;
} context;

static void take_seed(wt_slh_hash *hash, const uint8_t *seed, size_t n) {
    static const uint8_t zeros[8];
    wt_slh_hash_update(hash, seed, n);
    for (size_t at = n; hash->kind != NULL && at < hash->kind->block_size; at += sizeof zeros) {
        wt_slh_hash_update(hash, zeros, sizeof zeros);
    }
}

static void begin_hash(wt_slh_hash *hash, const wt_slh_hash *seeded, const context *ctx,
                       wt_merkle_address adrs) {
    uint8_t address[32] = {0};
    wt_store_be64(address + 8, ctx->idx.tree);
    address[19] = (uint8_t)adrs.type;
    wt_store_be32(address + 20, adrs.leaf);
    wt_store_be32(address + 24, adrs.chain);
    wt_store_be32(address + 28, adrs.step);
    /* SHA-2 takes one byte of the layer and of the type, and eight of the tree (Figure 18). */
    const size_t first = seeded->kind != NULL ? 10 : 0;
    if (seeded->kind != NULL) {
        wt_store_be64(address + first + 1, ctx->idx.tree);
    }
    address[seeded->kind != NULL ? first : 3] = (uint8_t)ctx->layer;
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
static WT_NOINLINE void hash_f_or_h(uint8_t *output, const context *ctx, wt_merkle_address adrs,
                                    const uint8_t *left, const uint8_t *right) {
    const size_t n = ctx->params->n;
    wt_slh_hash hash;
    begin_hash(&hash, right != NULL ? ctx->for_h_and_t : &ctx->for_f, ctx, adrs);
    wt_slh_hash_update(&hash, left, n);
    if (right != NULL) {
        wt_slh_hash_update(&hash, right, n);
    }
    finish_hash(output, &hash, n);
}

/* `adrs` is that of the leaf in `node`. */
static void follow_auth(uint8_t *node, const context *ctx, wt_merkle_address adrs,
                        const uint8_t *auth, unsigned height) {
    /*@ loop unroll 14; */
    for (; adrs.chain < height; auth += ctx->params->n) {
        const bool is_left = adrs.step % 2 == 0;
        adrs.chain++;
        adrs.step /= 2;
        hash_f_or_h(node, ctx, adrs, is_left ? node : auth, is_left ? auth : node);
    }
}

/* Algorithm 17. */
static WT_NOINLINE void fors_pk_from_sig(uint8_t *node, const context *ctx, const uint8_t *md,
                                         const uint8_t *sig_fors) {
    const size_t n = ctx->params->n;
    const unsigned a = ctx->params->a;
    const uint32_t key_pair = ctx->idx.leaf;
    wt_slh_hash roots;
    begin_hash(&roots, ctx->for_h_and_t, ctx,
               (wt_merkle_address){WT_TYPE_FORS_ROOTS, key_pair, 0, 0});
    /*@ loop unroll 35; */
    for (unsigned i = 0; i < ctx->params->k; i++, sig_fors += (a + 1) * n) {
        const wt_merkle_address adrs = {WT_TYPE_FORS_TREE, key_pair, 0,
                                        i << a | wt_base_2b(md, i, a)};
        hash_f_or_h(node, ctx, adrs, sig_fors, NULL);
        follow_auth(node, ctx, adrs, sig_fors + n, a);
        wt_slh_hash_update(&roots, node, n);
    }
    finish_hash(node, &roots, n);
}

/* Algorithms 8 and 11: replaces what a layer signs by its root. */
static WT_NOINLINE void xmss_pk_from_sig(uint8_t *node, const context *ctx,
                                         const uint8_t *sig_xmss) {
    const unsigned n = ctx->params->n;
    const uint32_t idx_leaf = ctx->idx.leaf;
    wt_merkle_digits msg = {node, n, 4, 2 * n + 3, 0};
    wt_slh_hash wots_pk;
    begin_hash(&wots_pk, ctx->for_h_and_t, ctx,
               (wt_merkle_address){WT_TYPE_WOTS_PK, idx_leaf, 0, 0});
    /*@ loop unroll 67; */
    for (uint32_t i = 0; i < msg.chains; i++, sig_xmss += n) {
        uint8_t tmp[WT_SLH_MAX_N];
        wt_copy(tmp, sig_xmss, n);
        for (uint32_t j = wt_merkle_next_digit(&msg, i); j < 15; j++) {
            hash_f_or_h(tmp, ctx, (wt_merkle_address){WT_TYPE_WOTS_HASH, idx_leaf, i, j}, tmp,
                        NULL);
        }
        wt_slh_hash_update(&wots_pk, tmp, n);
    }
    finish_hash(node, &wots_pk, n);
    follow_auth(node, ctx, (wt_merkle_address){WT_TYPE_TREE, 0, 0, idx_leaf}, sig_xmss,
                ctx->params->h_prime);
}

static wattle_status finish(wt_boot *boot) {
    const wt_slh_params *params = wt_slh_params_of(boot->scheme);
    const size_t n = params->n;
    context ctx = {.params = params, .for_h_and_t = (void *)boot->hash};
    wt_slh_digest digest;
    wt_slh_h_msg_finish(&digest, ctx.for_h_and_t, params, boot->signature, boot->public_key);
    ctx.idx = digest.idx;
    wt_slh_hash_begin(ctx.for_h_and_t, params);
    ctx.for_f = *ctx.for_h_and_t;
    if (ctx.for_f.kind != NULL) {
        ctx.for_f.kind = &wt_sha256;
        wt_sha2_begin(&ctx.for_f.as.sha2, &wt_sha256);
    }
    take_seed(ctx.for_h_and_t, boot->public_key, n);
    take_seed(&ctx.for_f, boot->public_key, n);

    uint8_t node[WT_SLH_MAX_N];
    fors_pk_from_sig(node, &ctx, digest.md, boot->signature + n);
    for (; ctx.layer < params->d; ctx.layer++) {
        xmss_pk_from_sig(node, &ctx, boot->signature + wt_slh_layer_offset(params, ctx.layer));
        ctx.idx = wt_slh_above(params, ctx.idx);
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
    wt_slh_h_msg_begin((void *)boot->hash, params, boot->signature, boot->public_key);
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
