#include "schemes/mlkem/pke.h"

#include "base/secret.h"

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

/* Of t in an expanded key. */
static size_t t_offset(const wt_mlkem_run *run) {
    const size_t k = run->params->k;
    return run->sampling && wt_mlkem_keeps_one_row(run) ? k : k * k;
}

bool wt_mlkem_expand(wt_mlkem_run *run, wt_mlkem_poly *expanded, const uint8_t *ek) {
    const unsigned k = run->params->k;
    wt_mlkem_start_rows(run, expanded, ek + wt_mlkem_vector_size(run->params), 0, k, true);
    return wt_mlkem_decode_vector(run, expanded + t_offset(run), ek) == 0;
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
    /* Kyber does not hash k. */
    const size_t seed_len = WT_MLKEM_SEED + (wt_mlkem_is_round3(run->params) ? 0 : 1);
    wt_mlkem_hash hash; /* G, and then H */
    wt_mlkem_start_hash(run, &hash, seeds, WT_MLKEM_G, seeds, seed_len);
    wt_mlkem_wait_hash(run, &hash);
    /* H overwrites a sponge, but not the half of SHA-512's state that is sigma. */
    wt_wipe(&hash.sha2.state, sizeof hash.sha2.state);
    const uint8_t *rho = seeds;
    const uint8_t *sigma = seeds + WT_MLKEM_SEED;
    /* rho is part of the public key. */
    wt_declassify(rho, WT_MLKEM_SEED);
    wt_copy(ek + wt_mlkem_vector_size(run->params), rho, WT_MLKEM_SEED);

    /* What the first part of t needs goes first; the other rows then run beside H(ek). */
    wt_fan noise[2];
    wt_mlkem_start_rows(run, matrix, rho, 0, 1, false);
    wt_mlkem_start_noise(run, noise, sigma, 2 * k, 0);
    wt_mlkem_start_rows(run, matrix, rho, 1, k, false);
    wt_mlkem_open_hash(run, &hash, ek_hash, WT_MLKEM_H);

    wt_lanes_wait_fan(&run->lanes, &noise[0]);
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
        kernels->dot(&work->sum, wt_mlkem_wait_row(run, (unsigned)i), work->factors, k);
        kernels->add(&work->sum, &work->term);
        kernels->encode(t, &work->sum, 12);
        /* t is part of the public key. */
        wt_declassify(t, WT_MLKEM_POLY_BYTES);
        wt_mlkem_feed_hash(run, &hash, t, WT_MLKEM_POLY_BYTES);
    }
    wt_mlkem_feed_hash(run, &hash, ek + wt_mlkem_vector_size(run->params), WT_MLKEM_SEED);
    wt_mlkem_wait_hash(run, &hash);
}

void wt_mlkem_encrypt(wt_mlkem_run *run, uint8_t *ciphertext, const wt_mlkem_poly *expanded,
                      const uint8_t *message, const uint8_t *r, wt_mlkem_hash *hash) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    const unsigned k = params->k;
    wt_mlkem_scratch *work = &run->scratch;

    wt_fan noise[2]; /* y, then the errors */
    wt_mlkem_start_noise(run, noise, r, k, k + 1);
    wt_lanes_wait_fan(&run->lanes, &noise[0]);
    for (size_t i = 0; i < k; i++) {
        sample_noise(run, i, params->eta1);
        kernels->ntt(&work->term);
        kernels->make_factor(&work->factors[i], &work->term);
    }
    wt_lanes_wait_fan(&run->lanes, &noise[1]);

    /* Rows 0 to k - 1 give u, and row k gives v. */
    for (size_t i = 0; i <= k; i++) {
        const wt_mlkem_poly *row = expanded + (i < k ? i * k : t_offset(run));
        if (run->sampling && i < k) {
            row = wt_mlkem_wait_row(run, (unsigned)i);
        }
        wt_mlkem_overlap(run);
        kernels->dot(&work->sum, row, work->factors, k);
        wt_mlkem_overlap(run);
        kernels->inverse_ntt(&work->sum);
        wt_mlkem_overlap(run);
        sample_noise(run, k + i, WT_MLKEM_ETA2);
        kernels->add(&work->sum, &work->term);
        if (i == k) {
            kernels->decode(&work->term, message, 1);
            kernels->add(&work->sum, &work->term);
        }
        uint8_t *part = ciphertext + i * 32 * params->du;
        const unsigned bits = i < k ? params->du : params->dv;
        wt_mlkem_overlap(run);
        kernels->encode(part, &work->sum, bits);
        if (hash != NULL) {
            wt_mlkem_feed_hash(run, hash, part, (size_t)32 * bits);
        }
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
