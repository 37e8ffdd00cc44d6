/* The small verifier of XMSS and XMSS^MT. CASE is the hash, with which it tries every shape.
 * The case after those reads any key. */
#include "verifier.h"

#include "schemes/tree_hash.c"
#include "schemes/xmss/boot.c"
#include "schemes/xmss/params.c"

#define READS_NODE(node) READS(node, ctx->set.n)

/* The last case holds this function to its contract, and the others rely on that. */
/*@ requires \valid(output + (0 .. ctx->set.n - 1));
    requires READS_NODE(left) && (right == NULL || READS_NODE(right));
    assigns output[0 .. ctx->set.n - 1], ctx->adrs[KEY_AND_MASK] \from \nothing;
    ensures \initialized(output + (0 .. ctx->set.n - 1)); */
static void hash_masked(uint8_t *output, context *ctx, const uint8_t *left, const uint8_t *right);

static void hash_any_nodes(unsigned number) {
    wt_tree_hash seeded;
    context ctx = {.set = wt_xmss_set_var(wt_xmss_scheme(WATTLE_XMSS, number)), .prf = &seeded};
    const size_t n = ctx.set.n;
    wt_xmss_begin_hash(&seeded, &ctx.set, WT_XMSS_PRF);
    make_any((uint8_t *)ctx.adrs, sizeof ctx.adrs);
    hash_masked(new_bytes(n), &ctx, any_bytes(n), NULL);
    hash_masked(new_bytes(n), &ctx, any_bytes(n), any_bytes(n));
    reached();
}

static void verify_set(wattle_scheme kind, unsigned number) {
    const wt_xmss_set set = wt_xmss_set_var(wt_xmss_scheme(kind, number));
    const size_t key_len = wt_xmss_public_size(&set);
    uint8_t *key = any_bytes(key_len);
    wt_store_be32(key, number);
    verify_every_length((verifier){wattle_boot_begin_xmss, kind, key, key_len}, set.signature_size);
}

/* Any other key is refused before its bytes from the fifth on matter. */
static void read_every_key(wattle_scheme kind) {
    /*@ loop unroll 200; */
    for (size_t len = 0; len < 140; len++) {
        wattle_scheme scheme = kind;
        (void)wt_xmss_read_public(NULL, &scheme, any_bytes(len), len);
    }
}

int main(void) {
    /*@ loop unroll 11; */
    for (unsigned shape = 0; CASE < WT_XMSS_HASHES && shape < 11; shape++) {
        verify_set(shape < 3 ? WATTLE_XMSS : WATTLE_XMSSMT,
                   shape < 3 ? 3 * CASE + shape + 1 : 8 * CASE + shape - 2);
    }
    /*@ loop unroll 7; */
    for (unsigned hash = 0; CASE == WT_XMSS_HASHES && hash < WT_XMSS_HASHES; hash++) {
        hash_any_nodes(3 * hash + 1);
        read_every_key(hash % 2 == 0 ? WATTLE_XMSS : WATTLE_XMSSMT);
    }
    return 0;
}
