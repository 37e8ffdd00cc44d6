#include "schemes/mlkem/symmetric.h"

#include "base/secret.h"
#include "hash/aes.h"

static bool is_90s(const wt_mlkem_run *run) {
    return run->params->variant == WT_MLKEM_ROUND3_90S;
}

static const wt_sponge_kind sponges[] = {
    [WT_MLKEM_G] = WT_SHA3_512, [WT_MLKEM_H] = WT_SHA3_256, [WT_MLKEM_J] = WT_SHAKE256};

static wt_sink sink_of(uint8_t *output, wt_mlkem_function function) {
    return wt_sink_bytes(output, function == WT_MLKEM_G ? 2 * WT_MLKEM_SEED : WT_MLKEM_SEED);
}

void wt_mlkem_open_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                        wt_mlkem_function function) {
    if (is_90s(run)) {
        wt_sha2_begin(&hash->sha2.state, function == WT_MLKEM_G ? &wt_sha512 : &wt_sha256);
        hash->sha2.output = output;
    } else {
        wt_lanes_open(&run->lanes, &hash->job, sink_of(output, function), sponges[function]);
    }
}

void wt_mlkem_feed_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, const uint8_t *input, size_t len) {
    if (is_90s(run)) {
        wt_sha2_update(&hash->sha2.state, input, len);
    } else {
        wt_lanes_feed(&run->lanes, &hash->job, input, len);
    }
}

void wt_mlkem_close_hash(const wt_mlkem_run *run, wt_mlkem_hash *hash) {
    if (!is_90s(run)) {
        wt_job_close(&hash->job);
    }
}

void wt_mlkem_wait_hash(wt_mlkem_run *run, wt_mlkem_hash *hash) {
    if (is_90s(run)) {
        wt_sha2_finish(&hash->sha2.state, hash->sha2.output, hash->sha2.state.kind->digest_size);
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
        wt_lanes_hash(&run->lanes, &hash->job, sink_of(output, function), sponges[function], input,
                      len);
    }
}

/* The sampler takes blocks of SHAKE128's length, so the key stream is cut into those. The first
 * three are nearly always enough. */
static void sample_from_aes(const wt_aes_kernels *aes, const wt_aes_key *key, uint32_t nonce,
                            wt_sampler *sampler, wt_mlkem_poly *entry) {
    enum { USUAL = 3 * WT_SHAKE128_RATE, USUAL_GROUPS = 8, LATER_GROUPS = 3 };
    WT_ALIGNED uint8_t stream[USUAL_GROUPS * WT_AES_GROUP];
    aes->stream(stream, USUAL_GROUPS, key, nonce, 0);
    size_t have = 0;
    for (size_t at = 0; have < WT_MLKEM_N; at += WT_SHAKE128_RATE) {
        if (at >= USUAL) {
            aes->stream(stream, LATER_GROUPS, key, nonce, (uint32_t)(at >> 4));
        }
        have = sampler(entry, have, stream + (at < USUAL ? at : at & (WT_AES_BLOCK - 1)));
    }
}

/* What the lanes would do with a fan, with AES under its seed in place of each sponge. */
static void run_with_aes(wt_fan *fans, size_t count) {
    const wt_aes_kernels *aes = wt_aes_current();
    wt_aes_key key;
    aes->expand(&key, fans->seed);
    for (wt_fan *fan = fans; fan < fans + count; fan++) {
        for (unsigned i = 0; i < fan->count; i++) {
            const uint32_t nonce = fan->nonce + i * fan->nonce_step;
            void *output = (uint8_t *)fan->sink.output + i * fan->stride;
            if (fan->sink.sampler != NULL) {
                sample_from_aes(aes, &key, nonce, fan->sink.sampler, output);
            } else {
                aes->stream(output, fan->sink.want >> 6, &key, nonce, 0);
            }
        }
        fan->finished = fan->count;
    }
    wt_wipe(&key, sizeof key);
}

/* The fans, of which there is at least one, share their seed. */
static void start_fans(wt_mlkem_run *run, wt_fan *fans, size_t count) {
    if (is_90s(run)) {
        run_with_aes(fans, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        wt_lanes_add_fan(&run->lanes, &fans[i]);
    }
}

/* Entry (i, j) of the matrix is sampled from rho || j || i. */
void wt_mlkem_start_rows(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho,
                         unsigned first, unsigned end, bool transposed) {
    const unsigned k = run->params->k;
    for (unsigned i = first; i < end; i++) {
        run->rows[i] =
            (wt_fan){.kind = WT_SHAKE128,
                     .seed = rho,
                     .seed_len = WT_MLKEM_SEED,
                     .nonce_len = 2,
                     .nonce = transposed ? i : i << 8,
                     .nonce_step = transposed ? 1 << 8 : 1,
                     .count = k,
                     .sink = {matrix + (size_t)i * k, WT_MLKEM_N, run->kernels->sample_uniform},
                     .stride = sizeof *matrix};
    }
    start_fans(run, run->rows + first, end - first);
    run->sampling = true;
}

void wt_mlkem_start_noise(wt_mlkem_run *run, wt_fan *fan, const uint8_t *seed, unsigned first,
                          unsigned count, unsigned eta) {
    *fan = (wt_fan){.kind = WT_SHAKE256,
                    .seed = seed,
                    .seed_len = WT_MLKEM_SEED,
                    .nonce_len = 1,
                    .nonce = first,
                    .nonce_step = 1,
                    .count = count,
                    .sink = wt_sink_bytes(run->scratch.noise[first], (size_t)64 * eta),
                    .stride = sizeof run->scratch.noise[0]};
    start_fans(run, fan, 1);
}
