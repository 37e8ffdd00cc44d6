/* Making a key, and checking one by making its public half again. */
#include "schemes/mldsa/mldsa.h"

/* Rows of A_hat that are sampled ahead: two of the largest set keep eight lanes busy. */
enum { MATRIX_ROOM = 16 };

WT_NOINLINE void wt_mldsa_derive_seeds(wt_mldsa_seeds *seeds, uint8_t *pk, uint8_t *sk,
                                       const wt_mldsa_params *params, const uint8_t *xi) {
    uint8_t *bytes = (uint8_t *)seeds;
    wt_copy(bytes, xi, WT_MLDSA_SEED);
    bytes[WT_MLDSA_SEED] = (uint8_t)params->k;
    bytes[WT_MLDSA_SEED + 1] = (uint8_t)params->l;
    wt_sponge_hash(bytes, sizeof *seeds, WT_SHAKE256, bytes,
                   WT_MLDSA_SEED + (params->round3 ? 0 : 2));
    /* rho is part of the public key. */
    wt_declassify(seeds->rho, WT_MLDSA_SEED);
    wt_copy(pk, seeds->rho, WT_MLDSA_SEED);
    wt_copy(sk, seeds->rho, WT_MLDSA_SEED);
    wt_copy(sk + WT_MLDSA_K_OFFSET, seeds->K, WT_MLDSA_SEED);
}

/* Line 9: tr = H(pk), for a pk that holds rho so far. It follows t1 row by row. */
static void start_tr(wt_mldsa_run *run, wt_job *job, uint8_t *tr, const uint8_t *pk) {
    wt_lanes_open(&run->lanes, job, wt_output_bytes(tr, run->params->tr_size), WT_SHAKE256);
    wt_lanes_feed(&run->lanes, job, pk, WT_MLDSA_SEED);
}

/* The rest of lines 5 to 9 for one row, given t = A_hat[i] * s1_hat. It overwrites t and s2. */
static void finish_row(wt_mldsa_run *run, uint8_t *packed_t1, uint8_t *packed_t0, wt_mldsa_poly *t,
                       wt_mldsa_poly *s2, wt_job *tr_job) {
    const wt_mldsa_kernels *kernels = run->kernels;
    /* (t1, t0) = Power2Round(NTT^-1(t) + s2). */
    kernels->inverse_ntt(t);
    kernels->power2round(t, s2);
    kernels->pack(packed_t1, t, WT_MLDSA_T1_BITS);
    kernels->pack(packed_t0, s2, WT_MLDSA_D);
    /* t1 is part of the public key, and all that is left in t. */
    wt_declassify(packed_t1, WT_MLDSA_T1_BYTES);
    wt_lanes_feed(&run->lanes, tr_job, packed_t1, WT_MLDSA_T1_BYTES);
}

/* Algorithm 6, ML-DSA.KeyGen_internal. */
wattle_status wt_mldsa_keygen(uint8_t *pk, uint8_t *sk, wattle_scheme scheme, const uint8_t *xi) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    const wt_mldsa_params *params = run.params;
    const unsigned k = params->k;
    const unsigned l = params->l;

    /* Line 1: (rho, rho', K) = H(xi || k || l). */
    wt_mldsa_seeds seeds;
    wt_mldsa_derive_seeds(&seeds, pk, sk, params, xi);

    /* Line 4: (s1, s2) = ExpandS(rho'). It goes first, since every row needs s1. */
    wt_mldsa_poly s[WT_MLDSA_MAX_L + WT_MLDSA_MAX_K];
    wt_mldsa_poly *s1 = s;
    wt_mldsa_poly *s2 = s + l;
    wt_fan s_fan;
    wt_mldsa_expand_s(&run, &s_fan, s, seeds.rho_prime);

    /* Line 3: A_hat = ExpandA(rho). */
    wt_mldsa_poly room[MATRIX_ROOM];
    wt_mldsa_matrix A_hat;
    wt_mldsa_expand_a(&run, &A_hat, seeds.rho, (wt_mldsa_room){room, sizeof room, l});

    /* Line 10, for s1 and s2. */
    wt_lanes_wait_fan(&run.lanes, &s_fan);
    for (size_t i = 0; i < l + k; i++) {
        run.kernels->pack(sk + wt_mldsa_s_offset(params, i), &s[i], wt_mldsa_s_bits(params));
    }

    /* Lines 5 to 10: t = NTT^-1(A_hat * NTT(s1)) + s2, with t1 for pk, and t0 and tr for sk. */
    wt_job tr_job;
    start_tr(&run, &tr_job, sk + WT_MLDSA_TR_OFFSET, pk);
    for (size_t j = 0; j < l; j++) {
        run.kernels->ntt(&s1[j]);
    }
    for (unsigned i = 0; i < k; i++) {
        wt_mldsa_poly t;
        wt_mldsa_multiply_row(&run, &t, &A_hat, i, s1, l, NULL);
        finish_row(&run, pk + wt_mldsa_t1_offset(i), sk + wt_mldsa_t0_offset(params, i), &t, &s2[i],
                   &tr_job);
    }
    wt_lanes_wait(&run.lanes, &tr_job);

    wt_wipe(s, (l + k) * sizeof s[0]);
    wt_wipe(&seeds, sizeof seeds);
    wt_lanes_end(&run.lanes);
    return WATTLE_OK;
}

wattle_status wt_mldsa_key_verdict(uint32_t s_too_large, uint32_t t0_differs, uint32_t tr_differs) {
    if (wt_reveal(s_too_large) != 0) {
        return WATTLE_ERR_KEY_RANGE;
    }
    if (wt_reveal(t0_differs) != 0) {
        return WATTLE_ERR_KEY_PAIR;
    }
    return wt_reveal(tr_differs) != 0 ? WATTLE_ERR_KEY_HASH : WATTLE_OK;
}

/* Polynomial i of s1 and s2 together. Returns nonzero if it exceeds eta. */
static uint32_t unpack_s(const wt_mldsa_run *run, wt_mldsa_poly *s, const uint8_t *sk, size_t i) {
    const wt_mldsa_params *params = run->params;
    run->kernels->unpack(s, sk + wt_mldsa_s_offset(params, i), wt_mldsa_s_bits(params));
    return run->kernels->check_norm(s, (int32_t)params->eta + 1);
}

void wt_mldsa_start_check(wt_mldsa_run *run, wt_mldsa_check *check, uint8_t *pk, const uint8_t *sk,
                          wt_mldsa_matrix *A_hat, const uint8_t *next_rho, wt_mldsa_poly *room) {
    const wt_mldsa_params *params = run->params;
    const unsigned l = params->l;
    wt_mldsa_poly *s1_hat = room;
    wt_mldsa_poly *s2 = room + l;
    wt_mldsa_poly *t = room + l + 1;
    uint8_t *t0 = (uint8_t *)(room + l + 2);
    check->s_too_large = 0;
    check->t0_differs = 0;
    wt_move(pk, A_hat->rho, WT_MLDSA_SEED);
    start_tr(run, &check->tr_job, check->tr, pk);
    for (size_t j = 0; j < l; j++) {
        check->s_too_large |= unpack_s(run, &s1_hat[j], sk, j);
        run->kernels->ntt(&s1_hat[j]);
    }
    for (unsigned i = 0; i < params->k; i++) {
        check->s_too_large |= unpack_s(run, s2, sk, l + i);
        wt_mldsa_multiply_row(run, t, A_hat, i, s1_hat, l, next_rho);
        finish_row(run, pk + wt_mldsa_t1_offset(i), t0, t, s2, &check->tr_job);
        check->t0_differs |= wt_differ(t0, sk + wt_mldsa_t0_offset(params, i), WT_MLDSA_T0_BYTES);
    }
    wt_job_close(&check->tr_job);
}

wattle_status wt_mldsa_end_check(wt_mldsa_run *run, wt_mldsa_check *check, const uint8_t *sk) {
    wt_lanes_wait(&run->lanes, &check->tr_job);
    const uint32_t tr_differs = wt_differ(check->tr, sk + WT_MLDSA_TR_OFFSET, run->params->tr_size);
    return wt_mldsa_key_verdict(check->s_too_large, check->t0_differs, tr_differs);
}

wattle_status wt_mldsa_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    wt_mldsa_poly room[MATRIX_ROOM];
    wt_mldsa_poly secrets[WT_MLDSA_MAX_L + 3];
    wt_mldsa_matrix A_hat;
    wt_copy(pk, sk, WT_MLDSA_SEED);
    /* rho is part of the public key. */
    wt_declassify(pk, WT_MLDSA_SEED);
    wt_mldsa_expand_a(&run, &A_hat, pk, (wt_mldsa_room){room, sizeof room, run.params->l});
    wt_mldsa_check check;
    wt_mldsa_start_check(&run, &check, pk, sk, &A_hat, NULL, secrets);
    const wattle_status status = wt_mldsa_end_check(&run, &check, sk);
    wt_wipe(secrets, (run.params->l + 3) * sizeof secrets[0]);
    wt_lanes_end(&run.lanes);
    return status;
}
