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

/* With a constant n and width, a chain costs a few instructions, so that many loads wait for memory
 * together. The digits are those of wt_merkle_write_digits(). */
WT_INLINE void gather(uint8_t *signature, const uint8_t *table, const uint8_t *digest, unsigned n,
                      unsigned width) {
    const unsigned largest = (1U << width) - 1;
    size_t chain = 0;
    unsigned checksum = 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned byte = digest[i];
        for (unsigned below = 8; below > 0; chain++) {
            below -= width;
            const unsigned digit = byte >> below & largest;
            checksum += largest - digit;
            wt_copy(signature + chain * n, table + ((chain << width) + digit) * n, n);
        }
    }
    for (size_t last = wt_merkle_chain_count(n, width); last-- > chain; checksum >>= width) {
        wt_copy(signature + last * n, table + ((last << width) + (checksum & largest)) * n, n);
    }
}

void wt_merkle_table_sign(uint8_t *signature, const uint8_t *table, const uint8_t *digest,
                          unsigned n, unsigned width) {
    if (n == 32 && width == 4) {
        gather(signature, table, digest, 32, 4);
    } else if (n == 32) {
        gather(signature, table, digest, 32, width);
    } else if (n == 24) {
        gather(signature, table, digest, 24, width);
    } else {
        gather(signature, table, digest, n, width);
    }
}
