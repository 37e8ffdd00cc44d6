/* Algorithm 7, ML-DSA.Sign_internal. With enough lanes, two attempts are made side by side. They
 * are judged in their order, so the signature is the standard's. */
#include "schemes/mldsa/mldsa.h"

#include "base/system.h"

/* The key's parts (lines 1 to 4). A prepared key has them ready. Otherwise each is unpacked where
 * it is used, which costs less than room for all of them. */

/* s1[i], and from l on, -s2[i - l]. */
static const wt_mldsa_small *s_of(wt_mldsa_signer *signer, size_t i) {
    const wt_mldsa_prepared *prepared = signer->key->prepared;
    const wt_mldsa_params *params = signer->params;
    if (prepared != NULL) {
        return &prepared->s[i];
    }
    signer->kernels->unpack_small(&signer->s,
                                  signer->key->secret_key + wt_mldsa_s_offset(params, i),
                                  params->eta, i >= params->l);
    return &signer->s;
}

static const wt_mldsa_poly *t0_hat_of(wt_mldsa_signer *signer, size_t i) {
    const wt_mldsa_prepared *prepared = signer->key->prepared;
    if (prepared != NULL) {
        return &prepared->t0_hat[i];
    }
    signer->kernels->unpack(
        &signer->ct0, signer->key->secret_key + wt_mldsa_t0_offset(signer->params, i), WT_MLDSA_D);
    signer->kernels->ntt(&signer->ct0);
    return &signer->ct0;
}

/* One attempt (lines 12 to 30). */

/* Polynomial j of a vector that is packed like z. */
static void unpack_secret(const wt_mldsa_kernels *kernels, wt_mldsa_poly *p, const uint8_t *packed,
                          unsigned bits, size_t j) {
    kernels->unpack(p, packed + j * 32 * bits, bits);
    wt_classify(p->c, WT_MLDSA_N * sizeof p->c[0]);
}

void wt_mldsa_commit(wt_mldsa_run *run, const wt_mldsa_attempt *attempt, wt_mldsa_matrix *A_hat,
                     wt_mldsa_poly *y_hat) {
    const wt_mldsa_params *params = run->params;
    const wt_mldsa_kernels *kernels = run->kernels;
    for (size_t j = 0; j < params->l; j++) {
        unpack_secret(kernels, &y_hat[j], attempt->y, params->z_bits, j);
        kernels->ntt(&y_hat[j]);
    }
    for (unsigned i = 0; i < params->k; i++) {
        /* Line 12: w = NTT^-1(A_hat * NTT(y)). */
        wt_mldsa_poly *w = &attempt->w0[i];
        wt_mldsa_multiply_row(run, w, A_hat, i, y_hat, params->l, A_hat->rho);
        kernels->inverse_ntt(w);
        /* Line 13: w1 = HighBits(w). The low bits, w0, stay in place of w. */
        kernels->decompose(attempt->w1 + i * wt_mldsa_w1_size(params), w, params->w1_bits);
    }
}

/* The next two tests reveal the first polynomial that fails. The mask is uniform, so each is
 * equally likely to fail whatever the key is. They multiply by c directly, without an NTT. */

/* Lines 19 and 21: r0 = LowBits(w - c * s2), which replaces w0. Since c * s2 is within beta, r0 is
 * below the bound exactly when w0 - c * s2 is, and the two are then equal. */
static bool r0_is_too_large(wt_mldsa_signer *signer, const wt_mldsa_attempt *attempt,
                            const wt_mldsa_challenge *c) {
    const wt_mldsa_params *params = signer->params;
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly *r0 = &attempt->w0[i];
        if (attempt->packed_w0 != NULL) {
            unpack_secret(signer->kernels, r0, attempt->packed_w0, params->z_bits, i);
        }
        if (wt_reveal(signer->kernels->add_product(r0, s_of(signer, params->l + i), c, params->eta,
                                                   wt_mldsa_r0_bound(params))) != 0) {
            return true;
        }
    }
    return false;
}

/* Lines 18 and 20: z = y + c * s1. */
static bool z_is_too_large(wt_mldsa_signer *signer, const wt_mldsa_attempt *attempt,
                           const wt_mldsa_challenge *c) {
    const wt_mldsa_params *params = signer->params;
    for (size_t j = 0; j < params->l; j++) {
        wt_mldsa_poly *z = &signer->z[j];
        unpack_secret(signer->kernels, z, attempt->y, params->z_bits, j);
        if (wt_reveal(signer->kernels->add_product(z, s_of(signer, j), c, params->eta,
                                                   wt_mldsa_z_bound(params))) != 0) {
            return true;
        }
    }
    return false;
}

/* Lines 17, 25 and 26: h = MakeHint(-c * t0, w - c * s2 + c * t0). Returns nonzero, in secret, if
 * ||c * t0|| >= gamma2. */
static uint32_t make_hints(wt_mldsa_signer *signer, const wt_mldsa_attempt *attempt) {
    const wt_mldsa_params *params = signer->params;
    const wt_mldsa_kernels *kernels = signer->kernels;
    const wt_mldsa_poly *r0 = attempt->w0;
    wt_mldsa_challenge_poly(&signer->c_hat, &attempt->ball, 1);
    kernels->ntt(&signer->c_hat);
    uint32_t too_large = 0;
    for (size_t i = 0; i < params->k; i++) {
        kernels->dot(&signer->ct0, t0_hat_of(signer, i), &signer->c_hat, 1);
        kernels->inverse_ntt(&signer->ct0);
        too_large |=
            kernels->make_hint(&signer->h[i], &r0[i], &signer->ct0,
                               attempt->w1 + i * wt_mldsa_w1_size(params), params->w1_bits);
    }
    return too_large;
}

/* sigEncode (Algorithm 26). */
static void sig_encode(uint8_t *signature, const wt_mldsa_signer *signer, const uint8_t *c_tilde) {
    const wt_mldsa_params *params = signer->params;
    wt_copy(signature, c_tilde, params->c_tilde_size);
    for (size_t j = 0; j < params->l; j++) {
        signer->kernels->pack(signature + wt_mldsa_z_offset(params, j), &signer->z[j],
                              params->z_bits);
    }
    wt_mldsa_hint_bit_pack_var(signature + wt_mldsa_h_offset(params), signer->h, params);
}

bool wt_mldsa_respond(uint8_t *signature, wt_mldsa_signer *signer,
                      const wt_mldsa_attempt *attempt) {
    const wt_mldsa_params *params = signer->params;
    wt_mldsa_challenge c;
    wt_mldsa_challenge_terms(&c, &attempt->ball);
    /* Line 23: ||r0|| >= gamma2 - beta. It is the likelier of that line's two. */
    if (r0_is_too_large(signer, attempt, &c)) {
        return false;
    }
    /* Line 23: ||z|| >= gamma1 - beta. */
    if (z_is_too_large(signer, attempt, &c)) {
        return false;
    }
    /* Line 28: ||c * t0|| >= gamma2, or h has more than omega ones. One bit is revealed. */
    const uint32_t ct0_too_large = make_hints(signer, attempt);
    if (wt_reveal(ct0_too_large | wt_mldsa_too_many_hints(signer->h, params)) != 0) {
        return false;
    }
    /* Line 33. The attempt is accepted, so z and h are the signature. */
    wt_declassify(signer->z, params->l * sizeof signer->z[0]);
    wt_declassify(signer->h, params->k * sizeof signer->h[0]);
    sig_encode(signature, signer, attempt->c_tilde);
    return true;
}

/* The whole algorithm. */

enum { MAX_AT_ONCE = 2 };

/* All of it is wiped at the end, mu included (section 3.6.3). */
typedef struct signing {
    wt_mldsa_signer signer;
    wt_job jobs[MAX_AT_ONCE];
    wt_mldsa_attempt attempts[MAX_AT_ONCE];
    uint8_t input[WT_MLDSA_HEAD_SIZE]; /* of mu, and then of rho'' */
    uint8_t mu[WT_MLDSA_HASH];
    uint8_t rho_double_prime[WT_MLDSA_HASH];
    wt_mldsa_check check;
    wt_fan mask_fan;
    unsigned at_once; /* attempts */
    uint8_t *y;       /* their masks */
    uint8_t *next_y;  /* those of the attempts after them */
} signing;

wattle_status wt_mldsa_hedge(uint8_t input[2 * WT_MLDSA_SEED], size_t *len,
                             const wt_mldsa_params *params, const uint8_t *sk,
                             const wt_randomness *randomness) {
    uint8_t *rnd = input + WT_MLDSA_SEED;
    /* Deterministic Dilithium has no rnd. Its randomised form only asks for a random rho'', so it
     * is hedged as ML-DSA is. */
    *len = params->round3 && randomness->deterministic ? WT_MLDSA_SEED : 2 * WT_MLDSA_SEED;
    wt_copy(input, sk + WT_MLDSA_K_OFFSET, WT_MLDSA_SEED);
    wt_fill(rnd, 0, WT_MLDSA_SEED);
    return randomness->deterministic ? WATTLE_OK : wt_random_bytes(rnd, WT_MLDSA_SEED, randomness);
}

/* Lines 15 and 16, for all the attempts side by side. */
static void make_challenges(wt_mldsa_run *run, signing *state) {
    const wt_mldsa_params *params = run->params;
    wt_lanes *lanes = &run->lanes;
    for (size_t n = 0; n < state->at_once; n++) {
        /* Line 15: c_tilde = H(mu || w1Encode(w1)). */
        wt_mldsa_attempt *attempt = &state->attempts[n];
        wt_job *job = &state->jobs[n];
        wt_lanes_open(lanes, job, wt_output_bytes(attempt->c_tilde, params->c_tilde_size),
                      WT_SHAKE256);
        wt_lanes_feed(lanes, job, state->mu, WT_MLDSA_HASH);
        wt_lanes_feed(lanes, job, attempt->w1, params->k * wt_mldsa_w1_size(params));
        wt_job_close(job);
    }
    for (size_t n = 0; n < state->at_once; n++) {
        wt_mldsa_attempt *attempt = &state->attempts[n];
        wt_lanes_wait(lanes, &state->jobs[n]);
        /* A hash of w1, which depends on the mask alone. Without z it says nothing of the key. */
        wt_declassify(attempt->c_tilde, params->c_tilde_size);
        /* Line 16: c = SampleInBall(c_tilde). */
        wt_lanes_hash(lanes, &state->jobs[n], wt_mldsa_sample_in_ball(&attempt->ball, params->tau),
                      WT_SHAKE256, attempt->c_tilde, params->c_tilde_size);
    }
    for (size_t n = 0; n < state->at_once; n++) {
        wt_lanes_wait(lanes, &state->jobs[n]);
    }
}

/* From line 6. What the compiler spills here lies below the caller, where the stack is wiped. */
static WT_NOINLINE wattle_status sign_internal(wt_mldsa_run *run, uint8_t *signature,
                                               signing *state, wt_mldsa_matrix *A_hat,
                                               const wt_message *message,
                                               const wt_randomness *randomness) {
    const wt_mldsa_params *params = run->params;
    const uint8_t *sk = state->signer.key->secret_key;
    wt_job *job = &state->jobs[0];

    /* Line 6: mu = H(tr || M'). */
    wt_copy(state->input, sk + WT_MLDSA_TR_OFFSET, params->tr_size);
    wt_mldsa_start_mu(run, job, state->mu, state->input, message);
    wt_lanes_wait(&run->lanes, job);

    /* Line 7: rho'' = H(K || rnd || mu). */
    size_t len = 0;
    wattle_status status = wt_mldsa_hedge(state->input, &len, params, sk, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_copy(state->input + len, state->mu, WT_MLDSA_HASH);
    wt_lanes_hash(&run->lanes, job, wt_output_bytes(state->rho_double_prime, WT_MLDSA_HASH),
                  WT_SHAKE256, state->input, len + WT_MLDSA_HASH);
    wt_lanes_wait(&run->lanes, job);

    /* Lines 8 to 32. */
    const unsigned at_once = state->at_once;
    const unsigned step = at_once * params->l;
    wt_mldsa_expand_mask(run, &state->mask_fan, state->next_y, state->rho_double_prime, 0, at_once);
    /* Raw bytes are checked, in the room of z and w0. pk waits where the signature will be. */
    const bool is_raw = wt_is_raw(state->signer.key);
    if (is_raw) {
        wt_mldsa_start_check(run, &state->check, signature, sk, A_hat, A_hat->rho, state->signer.z);
    }
    for (unsigned kappa = 0; kappa < WT_MLDSA_MAX_ATTEMPTS * params->l; kappa += step) {
        /* Line 11: y = ExpandMask(rho'', kappa). The next masks start at once, to fill the lanes
         * that lines 15 and 16 leave free. */
        uint8_t *y = state->next_y;
        state->next_y = state->y;
        state->y = y;
        wt_lanes_wait_fan(&run->lanes, &state->mask_fan);
        wt_mldsa_expand_mask(run, &state->mask_fan, state->next_y, state->rho_double_prime,
                             kappa + step, at_once);
        /* Lines 12 and 13. NTT(y) borrows the room of z. */
        for (size_t n = 0; n < at_once; n++) {
            state->attempts[n].y = y + n * params->l * wt_mldsa_z_size(params);
            wt_mldsa_commit(run, &state->attempts[n], A_hat, state->signer.z);
        }
        /* Lines 15 and 16. */
        make_challenges(run, state);
        /* By now the check has had enough spare lanes, and s1 and s2 have not met a challenge. */
        status = is_raw && kappa == 0 ? wt_mldsa_end_check(run, &state->check, sk) : WATTLE_OK;
        if (status != WATTLE_OK) {
            return status;
        }
        /* Lines 17 to 30, and 33. */
        for (size_t n = 0; n < at_once; n++) {
            if (wt_mldsa_respond(signature, &state->signer, &state->attempts[n])) {
                return WATTLE_OK;
            }
        }
    }
    return WATTLE_ERR_KEY_PAIR;
}

/* Memory. The vectors lie in one block: z, each attempt's w0, each w1, and the two sets of masks.
 * Behind them is the room for A_hat. */

/* Enough for one attempt of ML-DSA-87 and one row of its matrix. The whole call then takes under 55
 * KiB of stack. */
enum { STACK_POLYS = 32 };

static size_t vectors_size(const wt_mldsa_params *params, size_t at_once) {
    return params->l * sizeof(wt_mldsa_poly) +
           at_once * (params->k * (sizeof(wt_mldsa_poly) + wt_mldsa_w1_size(params)) +
                      wt_mldsa_z_size(params) * params->l * 2);
}

static void lay_out(signing *state, const wt_mldsa_params *params, void *block, unsigned at_once) {
    wt_mldsa_poly *polys = block;
    uint8_t *bytes = (uint8_t *)(polys + params->l + (size_t)at_once * params->k);
    state->at_once = at_once;
    state->signer.z = polys;
    for (size_t n = 0; n < at_once; n++, bytes += params->k * wt_mldsa_w1_size(params)) {
        state->attempts[n].w0 = polys + params->l + n * params->k;
        state->attempts[n].w1 = bytes;
        state->attempts[n].packed_w0 = NULL;
    }
    state->y = bytes;
    state->next_y = bytes + wt_mldsa_z_size(params) * params->l * at_once;
}

/* Line 5: A_hat = ExpandA(rho), unless the key has it. */
static void load_matrix(wt_mldsa_run *run, wt_mldsa_matrix *A_hat, const wt_key *key,
                        wt_mldsa_room room) {
    const uint8_t *rho = key->secret_key;
    if (key->prepared != NULL) {
        A_hat->prepared = ((const wt_mldsa_prepared *)key->prepared)->matrix;
        A_hat->rho = NULL;
        return;
    }
    /* rho is part of the public key. */
    wt_declassify(rho, WT_MLDSA_SEED);
    wt_mldsa_expand_a(run, A_hat, rho, room);
}

wattle_status wt_mldsa_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                            const wt_message *message, const wt_randomness *randomness) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    const wt_mldsa_params *params = run.params;
    signing state;
    state.signer.params = params;
    state.signer.kernels = run.kernels;
    state.signer.key = key;
    unsigned at_once = run.kernels->attempts;

    /* What does not fit the stack goes to the heap. Without one, attempts are made one at a time,
     * and if the matrix still does not fit, each of them samples it again. */
    wt_mldsa_poly stack_block[STACK_POLYS];
    const size_t matrix_polys = key->prepared != NULL ? 0 : (size_t)params->k * params->l;
    size_t size = vectors_size(params, at_once) + matrix_polys * sizeof(wt_mldsa_poly);
    void *heap_block =
        size > sizeof stack_block && key->may_allocate ? wt_system_allocate(size) : NULL;
    if (size > sizeof stack_block && heap_block == NULL) {
        size = sizeof stack_block;
        at_once = 1;
    }
    uint8_t *block = heap_block != NULL ? heap_block : (void *)stack_block;
    const size_t secret_size = vectors_size(params, at_once);
    lay_out(&state, params, block, at_once);

    wt_mldsa_matrix A_hat;
    const wt_mldsa_room room = {(void *)(block + secret_size), size - secret_size, params->l};
    load_matrix(&run, &A_hat, key, room);
    const wattle_status status =
        sign_internal(&run, signature, &state, &A_hat, message, randomness);
    *signature_len = wt_mldsa_signature_size(params);
    wt_lanes_end(&run.lanes);
    wt_wipe(&state, sizeof state);
    wt_wipe(block, secret_size);
    if (heap_block != NULL) {
        wt_system_release(heap_block);
    }
    return status;
}
