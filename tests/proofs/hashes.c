/* The portable hashes keep the contracts of hash_contracts.h. CASE is the hash. At each place in a
 * block it tries every piece of up to a block and a byte, and at both ends up to three blocks. */
#include "hash_contracts.h"

enum { IS_SHAKE = CASE < 2, BLOCK = CASE == 0 ? 136 : CASE == 1 ? 168 : CASE == 2 ? 64 : 128 };

/* A piece is the end of this, so that no byte follows it. */
static uint8_t input[3 * BLOCK];

static wt_sponge sponge_at(size_t position) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, CASE == 0 ? WT_SHAKE256 : WT_SHAKE128);
    make_any(sponge.state, sizeof sponge.state);
    sponge.position = (uint8_t)position;
    return sponge;
}

static wt_sha2 sha2_at(size_t position) {
    wt_sha2 hash;
    make_any((uint8_t *)&hash, sizeof hash);
    hash.kind = CASE == 2 ? &wt_sha256 : &wt_sha512;
    hash.length = (uint64_t)any_between(0, INT64_MAX / BLOCK) * BLOCK + position;
    return hash;
}

static void take_pieces(size_t position) {
    const size_t longest = position == 0 || position == BLOCK - 1 ? sizeof input : BLOCK + 1;
    const wt_sponge sponge = sponge_at(position);
    const wt_sha2 hash = sha2_at(position);
    /*@ loop unroll 600; */
    for (size_t len = 0; len <= longest; len++) {
        if (IS_SHAKE) {
            wt_sponge copy = sponge;
            wt_sponge_absorb(&copy, input + sizeof input - len, len);
        } else {
            wt_sha2 copy = hash;
            wt_sha2_update(&copy, input + sizeof input - len, len);
        }
    }
}

static void finish(size_t position, size_t len) {
    wt_sponge sponge = sponge_at(position);
    wt_sha2 hash = sha2_at(position);
    if (IS_SHAKE) {
        wt_sponge_squeeze(&sponge, new_bytes(len), len);
    } else if (len <= hash.kind->digest_size) {
        wt_sha2_finish(&hash, new_bytes(len), len);
    }
}

int main(void) {
    make_any(input, sizeof input);
    /*@ loop unroll 168; */
    for (size_t position = 0; position < BLOCK; position++) {
        take_pieces(position);
        finish(position, position < 64 ? position + 1 : 32);
    }
    reached();
    return 0;
}
