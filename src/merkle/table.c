#include "merkle/table.h"

#include "merkle/winternitz.h"

void wt_merkle_table_make(uint8_t *table, const wt_merkle_tree *tree, uint32_t leaf) {
    const wt_merkle_key *key = tree->key;
    const size_t n = key->n;
    wt_batch walks;
    wt_batch_begin(&walks, key, WT_MERKLE_WALK);
    for (uint32_t place = 0; place >> key->width == 0; place++) {
        const bool seeded = place == 0;
        walks.jobs.seeded = seeded;
        walks.jobs.steps = seeded ? 0 : 1;
        for (uint32_t chain = 0; chain < key->chains; chain++) {
            uint8_t *value = table + (((size_t)chain << key->width) + place) * n;
            wt_batch_push(&walks, tree,
                          (wt_merkle_place){WT_TYPE_CHAIN, leaf, chain, seeded ? 0 : place - 1},
                          seeded ? NULL : value - n, value);
        }
        wt_batch_flush(&walks);
    }
    wt_batch_wipe(&walks);
}

/* The table is seldom in a near cache. Asking for all values before copying any lets the most loads
 * wait for memory together. */
WT_INLINE void gather(uint8_t *signature, const uint8_t *table, const uint8_t *digest, unsigned n,
                      unsigned width) {
    uint8_t digits[WT_MERKLE_MAX_CHAINS];
    const size_t chains = wt_merkle_chain_count(n, width);
    wt_merkle_write_digits(digits, digest, n, width, chains, 0);
    for (size_t chain = 0; chain < chains; chain++) {
        wt_prefetch(table + ((chain << width) + digits[chain]) * n, 1);
    }
    for (size_t chain = 0; chain < chains; chain++) {
        wt_copy(signature + chain * n, table + ((chain << width) + digits[chain]) * n, n);
    }
}

/* With a constant n, the copies take no call. */
void wt_merkle_table_sign(uint8_t *signature, const uint8_t *table, const uint8_t *digest,
                          unsigned n, unsigned width) {
    void (*const usual)(uint8_t *, const uint8_t *, const uint8_t *) =
        WT_X86_KERNEL(wt_merkle_table_sign_avx2);
    if (usual != NULL && n == 32 && width == 4 &&
        wattle_backend_current() != WATTLE_BACKEND_PORTABLE) {
        usual(signature, table, digest);
    } else if (n == 32) {
        gather(signature, table, digest, 32, width);
    } else if (n == 24) {
        gather(signature, table, digest, 24, width);
    } else {
        gather(signature, table, digest, n, width);
    }
}
