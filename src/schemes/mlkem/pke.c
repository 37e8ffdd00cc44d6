#include "schemes/mlkem/pke.h"

#include "base/secret.h"

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mlkem_params_of(scheme);
    run->kernels = wt_mlkem_current();
    run->sampling = false;
}

void wt_mlkem_end(wt_mlkem_run *run) {
    wt_wipe(&run->scratch,
            offsetof(wt_mlkem_scratch, factors) + run->params->k * sizeof(wt_mlkem_factor));
    wt_lanes_end(&run->lanes);
}

/* Entry (i, j) of the matrix is sampled from rho || j || i. */
static void start_row(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho, unsigned i,
                      bool transposed) {
    const unsigned k = run->params->k;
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
    wt_lanes_add_fan(&run->lanes, &run->rows[i]);
    run->sampling = true;
}

/* PRF(seed, n) for `count` values of n from `first`, into scratch.noise[n]. */
static void start_noise(wt_mlkem_run *run, wt_fan *fan, const uint8_t *seed, unsigned first,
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
    wt_lanes_add_fan(&run->lanes, fan);
}

/* Into scratch.term. */
static void sample_noise(wt_mlkem_run *run, size_t n, unsigned eta) {
    run->kernels->sample_noise(&run->scratch.term, run->scratch.noise[n], eta);
    wt_classify(run->scratch.term.c, WT_MLKEM_N * sizeof(int16_t));
}

uint32_t wt_mlkem_decode_vector(const wt_mlkem_run *run, wt_mlkem_poly *vector,
                                const uint8_t *bytes) {
    uint32_t excess = 0;
    for (size_t i = 0; i < run->params->k; i++) {
        excess |= run->kernels->decode(&vector[i], bytes + i * WT_MLKEM_POLY_BYTES, 12);
    }
    return excess;
}

bool wt_mlkem_expand(wt_mlkem_run *run, wt_mlkem_poly *expanded, const uint8_t *ek) {
    const unsigned k = run->params->k;
    for (unsigned i = 0; i < k; i++) {
        start_row(run, expanded, ek + wt_mlkem_vector_size(run->params), i, true);
    }
    return wt_mlkem_decode_vector(run, expanded + (size_t)k * k, ek) == 0;
}

void wt_mlkem_pke_keygen(wt_mlkem_run *run, uint8_t *ek, uint8_t *dk, uint8_t *ek_hash,
                         wt_mlkem_poly *matrix, const uint8_t *d) {
    const wt_mlkem_kernels *kernels = run->kernels;
    const unsigned k = run->params->k;
    const unsigned eta = run->params->eta1;
    wt_mlkem_scratch *work = &run->scratch;

    uint8_t *seeds = work->seeds;
    wt_copy(seeds, d, WT_MLKEM_SEED);
    seeds[WT_MLKEM_SEED] = (uint8_t)k;
    wt_job hash; /* G, and then H, which leaves no secret in it */
    wt_lanes_hash(&run->lanes, &hash, wt_sink_bytes(seeds, sizeof work->seeds), WT_SHA3_512, seeds,
                  WT_MLKEM_SEED + 1);
    wt_lanes_wait(&run->lanes, &hash);
    const uint8_t *rho = seeds;
    const uint8_t *sigma = seeds + WT_MLKEM_SEED;
    /* rho is part of the public key. */
    wt_declassify(rho, WT_MLKEM_SEED);
    wt_copy(ek + wt_mlkem_vector_size(run->params), rho, WT_MLKEM_SEED);

    /* What the first part of t needs goes first; the other rows then run beside H(ek). */
    wt_fan noise;
    start_row(run, matrix, rho, 0, false);
    start_noise(run, &noise, sigma, 0, 2 * k, eta);
    for (unsigned i = 1; i < k; i++) {
        start_row(run, matrix, rho, i, false);
    }
    wt_lanes_open(&run->lanes, &hash, wt_sink_bytes(ek_hash, WT_MLKEM_SEED), WT_SHA3_256);

    wt_lanes_wait_fan(&run->lanes, &noise);
    for (size_t i = 0; i < k; i++) {
        sample_noise(run, i, eta);
        kernels->ntt(&work->term);
        kernels->make_factor(&work->factors[i], &work->term);
        kernels->encode(dk + i * WT_MLKEM_POLY_BYTES, &work->term, 12);
    }
    for (size_t i = 0; i < k; i++) {
        uint8_t *t = ek + i * WT_MLKEM_POLY_BYTES;
        sample_noise(run, k + i, eta);
        kernels->ntt(&work->term);
        wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
        kernels->dot(&work->sum, matrix + i * k, work->factors, k);
        kernels->add(&work->sum, &work->term);
        kernels->encode(t, &work->sum, 12);
        /* t is part of the public key. */
        wt_declassify(t, WT_MLKEM_POLY_BYTES);
        wt_lanes_feed(&run->lanes, &hash, t, WT_MLKEM_POLY_BYTES);
    }
    wt_lanes_feed(&run->lanes, &hash, ek + wt_mlkem_vector_size(run->params), WT_MLKEM_SEED);
    wt_lanes_wait(&run->lanes, &hash);
}

void wt_mlkem_encrypt(wt_mlkem_run *run, uint8_t *ciphertext, const wt_mlkem_poly *expanded,
                      const uint8_t *message, const uint8_t *r) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    const unsigned k = params->k;
    wt_mlkem_scratch *work = &run->scratch;

    wt_fan y;
    wt_fan errors;
    start_noise(run, &y, r, 0, k, params->eta1);
    start_noise(run, &errors, r, k, k + 1, WT_MLKEM_ETA2);
    wt_lanes_wait_fan(&run->lanes, &y);
    for (size_t i = 0; i < k; i++) {
        sample_noise(run, i, params->eta1);
        kernels->ntt(&work->term);
        kernels->make_factor(&work->factors[i], &work->term);
    }
    wt_lanes_wait_fan(&run->lanes, &errors);

    /* Rows 0 to k - 1 give u, and row k gives v. */
    for (size_t i = 0; i <= k; i++) {
        if (run->sampling && i < k) {
            wt_lanes_wait_fan(&run->lanes, &run->rows[i]);
        }
        kernels->dot(&work->sum, expanded + i * k, work->factors, k);
        kernels->inverse_ntt(&work->sum);
        sample_noise(run, k + i, WT_MLKEM_ETA2);
        kernels->add(&work->sum, &work->term);
        if (i == k) {
            kernels->decode(&work->term, message, 1);
            kernels->add(&work->sum, &work->term);
        }
        kernels->encode(ciphertext + i * 32 * params->du, &work->sum,
                        i < k ? params->du : params->dv);
    }
}

void wt_mlkem_decrypt(wt_mlkem_run *run, uint8_t *message, const wt_mlkem_poly *s,
                      const uint8_t *ciphertext) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    wt_mlkem_scratch *work = &run->scratch;
    for (size_t i = 0; i < params->k; i++, ciphertext += (size_t)32 * params->du) {
        kernels->decode(&work->term, ciphertext, params->du);
        kernels->ntt(&work->term);
        kernels->make_factor(&work->factors[i], &work->term);
    }
    kernels->dot(&work->term, s, work->factors, params->k);
    kernels->inverse_ntt(&work->term);
    kernels->decode(&work->sum, ciphertext, params->dv);
    kernels->subtract(&work->sum, &work->term);
    kernels->encode(message, &work->sum, 1);
    wt_classify(message, WT_MLKEM_SEED);
}
