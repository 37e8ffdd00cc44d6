/* The hashes as the verifiers' proofs see them. hashes.c holds their code to these contracts. */
#ifndef TESTS_PROOFS_HASH_CONTRACTS_H
#define TESTS_PROOFS_HASH_CONTRACTS_H

#include "any.h"

#include "hash/sha2.h"
#include "hash/sponge.h"

#define READS(bytes, len)                                                                          \
    (\valid_read((uint8_t *)(bytes) + (0..(len)-1)) &&                                            \
     \initialized((uint8_t *)(bytes) + (0..(len)-1)))
#define ABSORBS(sponge)                                                                            \
    (\valid(sponge) && 136 <= (sponge)->rate <= 168 && (sponge)->position < (sponge)->rate &&      \
        (sponge)->squeezing == 0)
#define IS_SHA2(hash) (\valid(hash) && ((hash)->kind == &wt_sha256 || (hash)->kind == &wt_sha512))

/*@ requires ABSORBS(sponge) && READS(input, len);
    assigns sponge->state[0 .. 199], sponge->position \from \nothing;
    ensures sponge->position < sponge->rate; */
void wt_sponge_absorb(wt_sponge *sponge, const void *input, size_t len);

/*@ requires ABSORBS(sponge) && \valid(output + (0 .. len - 1)) && len <= 64;
    assigns *sponge, output[0 .. len - 1] \from \nothing;
    ensures \initialized(output + (0 .. len - 1)); */
void wt_sponge_squeeze(wt_sponge *sponge, uint8_t *output, size_t len);

/*@ requires IS_SHA2(hash) && READS(input, len);
    assigns hash->state, hash->pending[0 .. 127], hash->length \from \nothing; */
void wt_sha2_update(wt_sha2 *hash, const void *input, size_t len);

/*@ requires IS_SHA2(hash) && digest_len <= hash->kind->digest_size;
    requires \valid(digest + (0 .. digest_len - 1));
    assigns *hash, digest[0 .. digest_len - 1] \from \nothing;
    ensures \initialized(digest + (0 .. digest_len - 1)); */
void wt_sha2_finish(wt_sha2 *hash, uint8_t *digest, size_t digest_len);

/*@ requires \valid(state + (0 .. 199)) && rate \in {0, 136, 168};
    requires rate == 0 || READS(input, blocks * rate);
    assigns state[0 .. 199] \from \nothing; */
void wt_keccak_absorb_portable(uint8_t *state, const uint8_t *input, size_t blocks, size_t rate);

/*@ requires \valid(state + (0 .. len - 1)) && READS(input, len) && len <= 168;
    assigns state[0 .. len - 1] \from \nothing; */
static void keccak_mix(uint8_t *state, const uint8_t *input, size_t len);

/*@ requires \valid(state) && READS(input, 64 * blocks);
    assigns *state \from \nothing; */
static void sha256_one(wt_sha2_state *state, const uint8_t *input, size_t blocks);

/*@ requires \valid(state) && READS(input, 128 * blocks);
    assigns *state \from \nothing; */
static void sha512_one(wt_sha2_state *state, const uint8_t *input, size_t blocks);

#include "hash/kernels/scalar_portable.c"
#include "hash/sha2.c"
#include "hash/sponge.c"

#endif
