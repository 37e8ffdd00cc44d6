/* The hashes and streams under the KEM (FIPS 203, section 4.1). */
#include "schemes/mlkem/mlkem.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/aes.h"

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mlkem_params_of(scheme);
    run->kernels = wt_mlkem_current();
    run->background = NULL;
    run->prepared_matrix = NULL;
}

void wt_mlkem_end(wt_mlkem_run *run) {
    wt_wipe_in_pieces(&run->scratch, offsetof(wt_mlkem_scratch, factors) +
                                         run->params->k * sizeof(wt_mlkem_factor));
    wt_wipe(run->scratch.noise, (2 * run->params->k + 1) * sizeof run->scratch.noise[0]);
    wt_lanes_end(&run->lanes);
}

static bool is_90s(const wt_mlkem_run *run) {
    return run->params->variant == WT_MLKEM_ROUND3_90S;
}

static const wt_sponge_kind sponges[] = {
    [WT_MLKEM_G] = WT_SHA3_512, [WT_MLKEM_H] = WT_SHA3_256, [WT_MLKEM_J] = WT_SHAKE256};

static wt_output digest_of(uint8_t *output, wt_mlkem_function function) {
    return wt_output_bytes(output, function == WT_MLKEM_G ? 2 * WT_MLKEM_SEED : WT_MLKEM_SEED);
}

void wt_mlkem_open_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                        wt_mlkem_function function) {
    if (!is_90s(run)) {
        wt_lanes_open(&run->lanes, &hash->job, digest_of(output, function), sponges[function]);
        return;
    }
    wt_mlkem_sha2 *sha2 = &hash->sha2;
    sha2->kind = function == WT_MLKEM_G ? &wt_sha512 : &wt_sha256;
    sha2->compress = sha2->kind->kernels()->one;
    sha2->output = output;
    sha2->len = 0;
    sha2->hashed = 0;
    wt_sha2_start(&sha2->state, sha2->kind);
    run->background = sha2;
}

void wt_mlkem_feed_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, const uint8_t *input, size_t len) {
    if (is_90s(run)) {
        hash->sha2.input = input - hash->sha2.len;
        hash->sha2.len += len;
    } else {
        wt_lanes_feed(&run->lanes, &hash->job, input, len);
    }
}

void wt_mlkem_sha2_advance(wt_mlkem_sha2 *sha2, size_t most) {
    const size_t blocks = wt_min(most, wt_sha2_blocks(sha2->kind, sha2->len - sha2->hashed));
    if (blocks > 0) {
        sha2->compress(&sha2->state, sha2->input + sha2->hashed, blocks);
        sha2->hashed += blocks * sha2->kind->block_size;
    }
}

/* Every input is a whole number of seeds, so what is left always shares a block with its padding
 * (FIPS 180-4, section 5.1). Pieces of a fixed size spare the calls of wt_sha2_pad(). */
static void finish_sha2(wt_mlkem_sha2 *sha2) {
    WT_ALIGNED uint8_t tail[WT_SHA2_MAX_BLOCK];
    wt_mlkem_sha2_advance(sha2, SIZE_MAX);
    const size_t rest = sha2->len - sha2->hashed;
    WT_UNROLL
    for (size_t at = 0; at < sizeof tail; at += WT_MLKEM_SEED) {
        static const uint8_t fillers[2][WT_MLKEM_SEED] = {{0}, {0x80}};
        wt_copy(tail + at, at < rest ? sha2->input + sha2->hashed + at : fillers[at == rest],
                WT_MLKEM_SEED);
    }
    wt_store_be64(tail + sha2->kind->block_size - 8, (uint64_t)sha2->len << 3);
    sha2->compress(&sha2->state, tail, 1);
    wt_sha2_output(sha2->output, sha2->kind->digest_size, sha2->kind, &sha2->state);
    wt_wipe(tail, (size_t)2 * WT_MLKEM_SEED);
}

void wt_mlkem_wait_hash(wt_mlkem_run *run, wt_mlkem_hash *hash) {
    if (is_90s(run)) {
        run->background = NULL;
        finish_sha2(&hash->sha2);
    } else {
        wt_lanes_wait(&run->lanes, &hash->job);
    }
}

void wt_mlkem_start_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                         wt_mlkem_function function, const uint8_t *input, size_t len) {
    if (is_90s(run)) {
        wt_mlkem_open_hash(run, hash, output, function);
        wt_mlkem_feed_hash(run, hash, input, len);
    } else {
        wt_lanes_hash(&run->lanes, &hash->job, digest_of(output, function), sponges[function],
                      input, len);
    }
}

static const uint8_t *hash_in_scratch(wt_mlkem_run *run, wt_mlkem_function function,
                                      const uint8_t *a, const uint8_t *b, size_t b_len) {
    uint8_t *seeds = run->scratch.seeds;
    wt_copy(seeds, a, WT_MLKEM_SEED);
    if (b_len > 0) {
        wt_copy(seeds + WT_MLKEM_SEED, b, b_len);
    }
    wt_mlkem_start_hash(run, &run->scratch.hash, seeds, function, seeds, WT_MLKEM_SEED + b_len);
    wt_mlkem_wait_hash(run, &run->scratch.hash);
    return seeds;
}

void wt_mlkem_g(wt_mlkem_run *run, uint8_t *first, uint8_t *second, const uint8_t *a,
                const uint8_t *b, size_t b_len) {
    const uint8_t *both = hash_in_scratch(run, WT_MLKEM_G, a, b, b_len);
    wt_copy(first, both, WT_MLKEM_SEED);
    wt_copy(second, both + WT_MLKEM_SEED, WT_MLKEM_SEED);
}

void wt_mlkem_hash_seeds(wt_mlkem_run *run, uint8_t *output, wt_mlkem_function function,
                         const uint8_t *a, const uint8_t *b, size_t b_len) {
    wt_copy(output, hash_in_scratch(run, function, a, b, b_len), WT_MLKEM_SEED);
}

/* The sampler takes blocks of SHAKE128's length, so the key stream is cut into those. The first
 * three are nearly always enough. */
static void sample_from_aes(const wt_mlkem_run *run, const wt_aes_kernels *aes,
                            const wt_aes_key *key, uint32_t nonce, void *entry) {
    enum {
        USUAL = 3 * WT_SHAKE128_RATE,
        HALF_GROUPS = 4,
        MADE = 2 * HALF_GROUPS * WT_AES_GROUP,
        LATER_GROUPS = 3
    };
    /* A sampler may read as much as a whole Keccak state from the start of its block. */
    WT_ALIGNED uint8_t stream[USUAL - WT_SHAKE128_RATE + WT_KECCAK_BYTES];
    wt_fill(stream + MADE, 0, sizeof stream - MADE);
    for (uint32_t at = 0; at < MADE; at += MADE / 2) {
        wt_mlkem_overlap(run);
        aes->stream(stream + at, HALF_GROUPS, key, nonce, at >> 4);
    }
    wt_mlkem_overlap(run);
    size_t have = 0;
    for (uint32_t at = 0; have < WT_MLKEM_N; at += WT_SHAKE128_RATE) {
        if (at >= USUAL) {
            aes->stream(stream, LATER_GROUPS, key, nonce, at >> 4);
        }
        have = run->kernels->sample_uniform(entry, have,
                                            stream + (at < USUAL ? at : at & (WT_AES_BLOCK - 1)));
    }
}

/* What the lanes would do with a fan, with AES under its seed in place of each sponge. */
static void run_with_aes(const wt_mlkem_run *run, wt_fan *fans, size_t count) {
    const wt_aes_kernels *aes = wt_aes_current();
    wt_aes_key key;
    aes->expand(&key, fans->seed);
    for (wt_fan *fan = fans; fan < fans + count; fan++) {
        for (unsigned i = 0; i < fan->count; i++) {
            const uint32_t nonce = fan->nonce + i * fan->nonce_step;
            void *output = (uint8_t *)fan->output.data + i * fan->stride;
            if (fan->output.sampler != NULL) {
                sample_from_aes(run, aes, &key, nonce, output);
            } else {
                aes->stream(output, fan->output.want >> 6, &key, nonce, 0);
            }
        }
        fan->finished = fan->count;
    }
    /* The matrix is public. */
    if (fans->output.sampler == NULL) {
        wt_wipe(&key, sizeof key);
    }
}

/* The fans, of which there is at least one, share their seed. */
static void start_fans(wt_mlkem_run *run, wt_fan *fans, size_t count) {
    if (is_90s(run)) {
        run_with_aes(run, fans, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        wt_lanes_add_fan(&run->lanes, &fans[i]);
    }
}

/* Entry (i, j) of A_hat is SampleNTT(rho || j || i). Row `first` goes to `room`. */
static WT_NOINLINE void start_rows_in(wt_mlkem_run *run, wt_mlkem_poly *room, unsigned first,
                                      unsigned end) {
    const unsigned k = run->params->k;
    const bool transposed = run->transposed;
    for (unsigned i = first; i < end; i++, room += k) {
        wt_fan *row = &run->rows[i];
        wt_fan_set(row, WT_SHAKE128, run->rho, WT_MLKEM_SEED, transposed ? i : i << 8, k);
        row->nonce_step = transposed ? 1 << 8 : 1;
        row->output = (wt_output){room, WT_MLKEM_N, run->kernels->sample_uniform};
        row->stride = sizeof *room;
    }
    start_fans(run, run->rows + first, end - first);
}

void wt_mlkem_start_rows(wt_mlkem_run *run, const uint8_t *rho, unsigned first, unsigned end,
                         bool transposed) {
    run->rho = rho;
    run->transposed = transposed;
    if (!WT_LOW_MEMORY) {
        start_rows_in(run, run->matrix_room + (size_t)first * run->params->k, first, end);
    }
}

const wt_mlkem_poly *wt_mlkem_wait_row(wt_mlkem_run *run, unsigned i) {
    if (run->prepared_matrix != NULL) {
        return run->prepared_matrix + (size_t)i * run->params->k;
    }
    if (WT_LOW_MEMORY) {
        start_rows_in(run, run->matrix_room, i, i + 1);
    }
    wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
    return run->rows[i].output.data;
}

void wt_mlkem_start_matrix(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho) {
    run->rho = rho;
    run->transposed = true;
    start_rows_in(run, matrix, 0, run->params->k);
}

void wt_mlkem_start_prf(wt_mlkem_run *run, wt_fan fans[2], const uint8_t *seed, unsigned wide,
                        unsigned narrow) {
    for (unsigned i = 0; i < 2; i++) {
        const unsigned first = i * wide;
        const size_t eta = i == 0 ? run->params->eta1 : WT_MLKEM_ETA2;
        wt_fan_set(&fans[i], WT_SHAKE256, seed, WT_MLKEM_SEED, first, i == 0 ? wide : narrow);
        fans[i].nonce_len = 1;
        fans[i].output = wt_output_bytes(run->scratch.noise[first], 64 * eta);
        fans[i].stride = sizeof run->scratch.noise[0];
    }
    start_fans(run, fans, 2);
}

/* Counts of permutations. An entry of the matrix nearly always takes three. */
enum { G = 1, ENTRY = 3 };

static size_t matrix_blocks(const wt_mlkem_params *params) {
    return (size_t)params->k * params->k * ENTRY;
}

static size_t key_hash_blocks(const wt_mlkem_params *params) {
    return wt_blocks_to_absorb_var(wt_mlkem_public_size(params));
}

/* J, or Kyber's H(c) and KDF. */
static size_t ciphertext_hash_blocks(const wt_mlkem_params *params) {
    const size_t size = wt_mlkem_ciphertext_size(params);
    return wt_mlkem_is_round3(params) ? wt_blocks_to_absorb_var(size) + 1
                                      : wt_blocks_to_absorb_var(WT_MLKEM_SEED + size);
}

/* One polynomial for eta1. */
static size_t noise_blocks(const wt_mlkem_params *params) {
    return params->eta1 == 3 ? 2 : 1;
}

static size_t encryption_blocks(const wt_mlkem_params *params) {
    return params->k * noise_blocks(params) + params->k + 1;
}

wt_hash_work wt_mlkem_keygen_hashing(const wt_mlkem_params *params) {
    const size_t serial = G + key_hash_blocks(params);
    return (wt_hash_work){serial + ENTRY,
                          serial + matrix_blocks(params) + 2 * noise_blocks(params) * params->k};
}

/* Kyber begins with H(m), beside H(ek), and ends by hashing the ciphertext. */
wt_hash_work wt_mlkem_encap_hashing(const wt_mlkem_params *params, bool prepared) {
    const size_t message = wt_mlkem_is_round3(params) ? 1 : 0;
    const size_t serial = (prepared ? message : key_hash_blocks(params)) + G +
                          (wt_mlkem_is_round3(params) ? ciphertext_hash_blocks(params) : 0);
    return (wt_hash_work){serial + noise_blocks(params),
                          serial + encryption_blocks(params) +
                              (prepared ? 0 : message + matrix_blocks(params))};
}

/* Kyber does not check H(ek). */
wt_hash_work wt_mlkem_decap_hashing(const wt_mlkem_params *params, bool prepared) {
    const size_t check = prepared || wt_mlkem_is_round3(params) ? 0 : key_hash_blocks(params);
    const size_t rejection = ciphertext_hash_blocks(params);
    return (wt_hash_work){check > rejection ? check : rejection,
                          check + rejection + G + encryption_blocks(params) +
                              (prepared ? 0 : matrix_blocks(params))};
}
