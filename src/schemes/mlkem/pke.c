/* K-PKE (FIPS 203, section 5). Vectors are made a polynomial at a time, and the matrix is sampled
 * in the background, so a row is waited for only where it is multiplied. */
#include "schemes/mlkem/mlkem.h"

#include "base/secret.h"

/* SamplePolyCBD(PRF(seed, N)), once wt_mlkem_start_prf() has made the bytes. The result lasts until
 * the next call. */
static wt_mlkem_poly *sample_poly_cbd(wt_mlkem_run *run, size_t N, unsigned eta) {
    wt_mlkem_poly *f = &run->scratch.term;
    run->kernels->sample_noise(f, run->scratch.noise[N], eta);
    wt_classify(f->c, WT_MLKEM_N * sizeof f->c[0]);
    return f;
}

uint32_t wt_mlkem_decode_vector(const wt_mlkem_run *run, wt_mlkem_poly *vector,
                                const uint8_t *bytes) {
    uint32_t excess = 0;
    for (size_t i = 0; i < run->params->k; i++) {
        excess |= run->kernels->decode(&vector[i], bytes + i * WT_MLKEM_POLY_BYTES, 12);
    }
    return excess;
}

/* Algorithm 13, K-PKE.KeyGen. */
void wt_mlkem_pke_keygen(wt_mlkem_run *run, uint8_t *ek, uint8_t *dk_pke, uint8_t *h,
                         const uint8_t *d) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    const uint8_t k = (uint8_t)params->k;

    /* Line 1: (rho, sigma) = G(d || k). Kyber leaves out k. */
    uint8_t *rho = ek + wt_mlkem_vector_size(params);
    uint8_t sigma[WT_MLKEM_SEED];
    wt_mlkem_g(run, rho, sigma, d, &k, wt_mlkem_is_round3(params) ? 0 : 1);
    /* rho is part of the public key. */
    wt_declassify(rho, WT_MLKEM_SEED);

    /* Lines 3 to 15. What t_hat[0] needs goes first; the other rows then run beside H(ek). */
    wt_fan prf[2];
    wt_mlkem_hash ek_hash;
    wt_mlkem_start_rows(run, rho, 0, 1, false);
    wt_mlkem_start_prf(run, prf, sigma, 2 * params->k, 0);
    wt_mlkem_start_rows(run, rho, 1, k, false);
    wt_mlkem_open_hash(run, &ek_hash, h, WT_MLKEM_H);
    wt_lanes_wait_fan(&run->lanes, &prf[0]);
    wt_wipe(sigma, sizeof sigma);

    /* Lines 16 and 20: s_hat = NTT(s), which is dk_pke. */
    wt_mlkem_factor *s_hat = run->scratch.factors;
    for (size_t i = 0; i < k; i++) {
        wt_mlkem_poly *s = sample_poly_cbd(run, i, params->eta1);
        kernels->ntt(s);
        kernels->make_factor(&s_hat[i], s);
        kernels->encode(dk_pke + i * WT_MLKEM_POLY_BYTES, s, 12);
    }

    /* Lines 17 to 19: t_hat = A_hat * s_hat + NTT(e), which with rho is ek. */
    wt_mlkem_poly *t_hat = &run->scratch.sum;
    for (size_t i = 0; i < k; i++) {
        uint8_t *encoded = ek + i * WT_MLKEM_POLY_BYTES;
        wt_mlkem_poly *e = sample_poly_cbd(run, k + i, params->eta1);
        kernels->ntt(e);
        kernels->dot(t_hat, wt_mlkem_wait_row(run, (unsigned)i), s_hat, k);
        kernels->add(t_hat, e);
        kernels->encode(encoded, t_hat, 12);
        /* t_hat is part of the public key. */
        wt_declassify(encoded, WT_MLKEM_POLY_BYTES);
        wt_mlkem_feed_hash(run, &ek_hash, encoded, WT_MLKEM_POLY_BYTES);
    }
    wt_mlkem_feed_hash(run, &ek_hash, rho, WT_MLKEM_SEED);
    wt_mlkem_wait_hash(run, &ek_hash);
}

/* Algorithm 14, K-PKE.Encrypt, lines 2 to 8. They need no randomness, so they start early. */
bool wt_mlkem_pke_expand(wt_mlkem_run *run, const uint8_t *ek) {
    const uint8_t *rho = ek + wt_mlkem_vector_size(run->params);
    wt_mlkem_start_rows(run, rho, 0, run->params->k, true);
    run->t_hat = run->t_room;
    return wt_mlkem_decode_vector(run, run->t_room, ek) == 0;
}

/* NTT^-1(row * y_hat) + SamplePolyCBD(PRF(r, N)), which is a polynomial of u, or v without mu. */
static wt_mlkem_poly *noisy_product(wt_mlkem_run *run, const wt_mlkem_poly *row,
                                    const wt_mlkem_factor *y_hat, size_t N) {
    wt_mlkem_poly *sum = &run->scratch.sum;
    wt_mlkem_overlap(run);
    run->kernels->dot(sum, row, y_hat, run->params->k);
    wt_mlkem_overlap(run);
    run->kernels->inverse_ntt(sum);
    wt_mlkem_overlap(run);
    run->kernels->add(sum, sample_poly_cbd(run, N, WT_MLKEM_ETA2));
    return sum;
}

/* ByteEncode_d(Compress_d(f)). */
static void compress(wt_mlkem_run *run, uint8_t *bytes, const wt_mlkem_poly *f, unsigned d,
                     wt_mlkem_hash *hash) {
    wt_mlkem_overlap(run);
    run->kernels->encode(bytes, f, d);
    if (hash != NULL) {
        wt_mlkem_feed_hash(run, hash, bytes, (size_t)32 * d);
    }
}

/* Algorithm 14, from line 9. */
void wt_mlkem_pke_encrypt(wt_mlkem_run *run, uint8_t *c, const uint8_t *m, const uint8_t *r,
                          wt_mlkem_hash *hash) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    const size_t k = params->k;

    /* Lines 9 to 18: y_hat = NTT(y). The second fan is for e1 and e2. */
    wt_fan prf[2];
    wt_mlkem_factor *y_hat = run->scratch.factors;
    wt_mlkem_start_prf(run, prf, r, params->k, params->k + 1);
    wt_lanes_wait_fan(&run->lanes, &prf[0]);
    for (size_t i = 0; i < k; i++) {
        wt_mlkem_poly *y = sample_poly_cbd(run, i, params->eta1);
        kernels->ntt(y);
        kernels->make_factor(&y_hat[i], y);
    }
    wt_lanes_wait_fan(&run->lanes, &prf[1]);

    /* Lines 19 and 22: u = NTT^-1(A_hat^T * y_hat) + e1, compressed to c1. */
    for (size_t i = 0; i < k; i++) {
        const wt_mlkem_poly *row = wt_mlkem_wait_row(run, (unsigned)i);
        const wt_mlkem_poly *u = noisy_product(run, row, y_hat, k + i);
        compress(run, c + i * 32 * params->du, u, params->du, hash);
    }

    /* Lines 20, 21 and 23: v = NTT^-1(t_hat^T * y_hat) + e2 + mu, compressed to c2. */
    wt_mlkem_poly *v = noisy_product(run, run->t_hat, y_hat, 2 * k);
    wt_mlkem_poly *mu = &run->scratch.term;
    kernels->decode(mu, m, 1);
    kernels->add(v, mu);
    compress(run, c + k * 32 * params->du, v, params->dv, hash);
}

/* Algorithm 15, K-PKE.Decrypt. */
void wt_mlkem_pke_decrypt(wt_mlkem_run *run, uint8_t *m, const wt_mlkem_poly *s_hat,
                          const uint8_t *c) {
    const wt_mlkem_params *params = run->params;
    const wt_mlkem_kernels *kernels = run->kernels;
    const uint8_t *c1 = c;
    const uint8_t *c2 = c + (size_t)32 * params->du * params->k;

    /* Line 3, and the NTT of u'. */
    wt_mlkem_factor *u_hat = run->scratch.factors;
    for (size_t i = 0; i < params->k; i++) {
        wt_mlkem_poly *u_prime = &run->scratch.term;
        kernels->decode(u_prime, c1 + i * 32 * params->du, params->du);
        kernels->ntt(u_prime);
        kernels->make_factor(&u_hat[i], u_prime);
    }

    /* Lines 4 and 6: w = v' - NTT^-1(s_hat^T * NTT(u')). */
    wt_mlkem_poly *w = &run->scratch.sum;
    wt_mlkem_poly *product = &run->scratch.term;
    kernels->dot(product, s_hat, u_hat, params->k);
    kernels->inverse_ntt(product);
    kernels->decode(w, c2, params->dv);
    kernels->subtract(w, product);

    /* Line 7. */
    kernels->encode(m, w, 1);
    wt_classify(m, WT_MLKEM_SEED);
}

/* For x from -q to 2q: a congruent value below q, and the least one if that is below 1281. */
WT_INLINE int16_t nearer_zero(int16_t x) {
    return (int16_t)(x - ((int16_t)(x + 2048) >> 12) * WT_MLKEM_Q);
}

/* Nonzero unless NTT^-1(f_hat) is within eta1. It overwrites f_hat, which is from -q to 2q. */
static uint32_t exceeds_eta1(const wt_mlkem_run *run, wt_mlkem_poly *f_hat) {
    const int16_t eta = (int16_t)run->params->eta1;
    for (size_t n = 0; n < WT_MLKEM_N; n++) {
        f_hat->c[n] = nearer_zero(f_hat->c[n]);
    }
    run->kernels->inverse_ntt(f_hat);
    uint16_t margins = 0;
    for (size_t n = 0; n < WT_MLKEM_N; n++) {
        const int16_t x = nearer_zero(f_hat->c[n]);
        margins |= (uint16_t)((eta - x) | (eta + x));
    }
    return (uint32_t)margins >> 15;
}

/* Algorithm 13 gives exactly the pairs whose s and e = t - A * s are within eta1. Such a pair
 * decrypts as reliably as the standard promises, which one trial encapsulation cannot show. */
wattle_status wt_mlkem_pke_check(wt_mlkem_run *run, const uint8_t *ek, const uint8_t *dk_pke) {
    const wt_mlkem_kernels *kernels = run->kernels;
    const unsigned k = run->params->k;
    wt_mlkem_factor *s_hat = run->scratch.factors;
    wt_mlkem_poly *f_hat = &run->scratch.term;
    wt_mlkem_poly *product = &run->scratch.sum;
    uint32_t out_of_range = 0;
    uint32_t too_large = 0;
    wt_mlkem_start_rows(run, ek + wt_mlkem_vector_size(run->params), 0, k, false);
    for (size_t i = 0; i < k; i++) {
        out_of_range |= kernels->decode(f_hat, dk_pke + i * WT_MLKEM_POLY_BYTES, 12);
        kernels->make_factor(&s_hat[i], f_hat);
        too_large |= exceeds_eta1(run, f_hat);
    }
    for (size_t i = 0; i < k; i++) {
        out_of_range |= kernels->decode(f_hat, ek + i * WT_MLKEM_POLY_BYTES, 12);
        kernels->dot(product, wt_mlkem_wait_row(run, (unsigned)i), s_hat, k);
        kernels->subtract(f_hat, product);
        too_large |= exceeds_eta1(run, f_hat);
    }
    /* Both are zero for every real key. */
    if (wt_reveal(out_of_range) != 0) {
        return WATTLE_ERR_KEY_RANGE;
    }
    return wt_reveal(too_large) != 0 ? WATTLE_ERR_KEY_PAIR : WATTLE_OK;
}
