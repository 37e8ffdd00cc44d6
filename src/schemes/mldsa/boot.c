/* The small verifier: Algorithm 8 in three polynomials. Each entry of A_hat is sampled when it is
 * needed, and z is unpacked and transformed again for each row. */
#include "schemes/boot.h"

#include "schemes/mldsa/mldsa.h"

WT_NOINLINE void wt_mldsa_lean_tr(uint8_t *tr, const wt_mldsa_params *params, const uint8_t *pk) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, pk, wt_mldsa_t1_offset(params->k));
    wt_sponge_squeeze(&sponge, tr, params->tr_size);
}

void wt_mldsa_lean_begin(wt_sponge *sponge, wt_sponge_kind kind, const uint8_t *seed,
                         size_t seed_len, size_t number) {
    const uint8_t bytes[2] = {(uint8_t)number, (uint8_t)(number >> 8)};
    wt_sponge_begin(sponge, kind);
    wt_sponge_absorb(sponge, seed, seed_len);
    wt_sponge_absorb(sponge, bytes, sizeof bytes);
}

void wt_mldsa_lean_sample(wt_output output, wt_sponge *sponge) {
    wt_sponge_pad(sponge);
    for (size_t have = 0; have < output.want;) {
        wt_keccak_current()->absorb(sponge->state, NULL, 1, 0);
        have = output.sampler(output.data, have, sponge->state);
    }
}

WT_NOINLINE void wt_mldsa_lean_challenge(wt_mldsa_ball *ball, const wt_mldsa_params *params,
                                         const uint8_t *c_tilde) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, c_tilde, params->c_tilde_size);
    wt_mldsa_lean_sample(wt_mldsa_sample_in_ball(ball, params->tau), &sponge);
}

/* One entry of ExpandA (Algorithm 32). */
WT_NOINLINE void wt_mldsa_lean_add_entry(wt_mldsa_poly *sum, wt_mldsa_poly *room,
                                         const uint8_t *rho, size_t i, size_t j,
                                         const wt_mldsa_poly *b_hat) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    wt_sponge sponge;
    wt_mldsa_lean_begin(&sponge, WT_SHAKE128, rho, WT_MLDSA_SEED, i << 8 | j);
    wt_mldsa_lean_sample((wt_output){room, WT_MLDSA_N, kernels->sample_uniform}, &sponge);
    kernels->dot(room, room, b_hat, 1);
    for (size_t n = 0; n < WT_MLDSA_N; n++) {
        /* q is just below 2^23, so this leaves little more than q / 2. */
        const int32_t total = sum->c[n] + room->c[n];
        sum->c[n] = total - ((total + (1 << 22)) >> 23) * WT_MLDSA_Q;
    }
}

typedef struct mldsa_work {
    wt_mldsa_poly w;
    wt_mldsa_poly entry;
    wt_mldsa_poly factor;
    wt_sponge hash;
    wt_mldsa_ball ball;
    wt_mldsa_hint h[WT_MLDSA_MAX_K];
    uint8_t bytes[32 * 6]; /* a row of w1', and at the end c_tilde' */
} mldsa_work;

static bool mldsa_accepts(mldsa_work *work, const wt_mldsa_params *params, const uint8_t *pk,
                          const uint8_t *signature, const uint8_t *mu) {
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    const uint8_t *rho = pk;
    const uint8_t *c_tilde = signature;
    /* Lines 2 and 3. */
    if (!wt_mldsa_hint_bit_unpack_var(work->h, signature + wt_mldsa_h_offset(params), params)) {
        return false;
    }
    /* Line 8. */
    wt_mldsa_lean_challenge(&work->ball, params, c_tilde);
    wt_sponge_begin(&work->hash, WT_SHAKE256);
    wt_sponge_absorb(&work->hash, mu, WT_MLDSA_HASH);
    for (size_t i = 0; i < params->k; i++) {
        /* Line 9: w'_approx = A * z - c * t1 * 2^d. */
        kernels->unpack(&work->entry, pk + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BITS);
        kernels->ntt(&work->entry);
        wt_mldsa_challenge_poly(&work->factor, &work->ball, -1);
        kernels->ntt(&work->factor);
        kernels->dot(&work->w, &work->entry, &work->factor, 1);
        for (size_t j = 0; j < params->l; j++) {
            kernels->unpack(&work->factor, signature + wt_mldsa_z_offset(params, j),
                            params->z_bits);
            /* Line 13: ||z|| < gamma1 - beta. */
            if (kernels->check_norm(&work->factor, wt_mldsa_z_bound(params)) != 0) {
                return false;
            }
            kernels->ntt(&work->factor);
            wt_mldsa_lean_add_entry(&work->w, &work->entry, rho, i, j, &work->factor);
        }
        kernels->inverse_ntt(&work->w);
        /* Lines 10 and 12: w1' = UseHint(h, w'_approx), and c_tilde' = H(mu || w1Encode(w1')). */
        kernels->use_hint(work->bytes, &work->w, &work->h[i], params->w1_bits);
        wt_sponge_absorb(&work->hash, work->bytes, wt_mldsa_w1_size(params));
    }
    wt_sponge_squeeze(&work->hash, work->bytes, params->c_tilde_size);
    /* Line 13: c_tilde = c_tilde'. */
    return wt_compare_var(work->bytes, c_tilde, params->c_tilde_size) == 0;
}

/* As wt_wipe_stack(), whose depth a bootloader cannot spare. One sponge and the kernels under it
 * take less than this. */
static WT_NOINLINE void mldsa_wipe_below(void) {
    uint8_t below[sizeof(void *) < 8 ? 1024 : 2048];
    wt_wipe(below, sizeof below);
}

/* Section 3.6.3: a message or a signature may be confidential, so verifying wipes too. */
wattle_status wt_mldsa_lean_verify_mu(const wt_mldsa_params *params, const uint8_t *pk,
                                      const uint8_t *signature, const uint8_t *mu) {
    mldsa_work work;
    const bool accepted = mldsa_accepts(&work, params, pk, signature, mu);
    mldsa_wipe_below();
    wt_wipe(&work, sizeof work);
    return accepted ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

_Static_assert(sizeof(wt_sponge) <= WT_BOOT_HASH_SIZE, "the state holds it");

static wattle_status mldsa_finish(wt_boot *boot) {
    uint8_t mu[WT_MLDSA_HASH];
    wt_sponge_squeeze((void *)boot->hash, mu, sizeof mu);
    wt_wipe(boot->hash, sizeof boot->hash);
    const wattle_status status = wt_mldsa_lean_verify_mu(wt_mldsa_params_of(boot->scheme),
                                                         boot->public_key, boot->signature, mu);
    wt_wipe(mu, sizeof mu);
    return status;
}

static wattle_status mldsa_start(wt_boot *boot, size_t public_key_len,
                                 const wattle_options *options) {
    const wt_mldsa_params *params = wt_mldsa_params_of(boot->scheme);
    if (params == NULL || params->scheme != boot->scheme) {
        return WATTLE_ERR_SCHEME;
    }
    if (public_key_len != wt_mldsa_t1_offset(params->k)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    if (params->round3 && wt_options_check(options, WATTLE_CAN_DETERMINISTIC) != WATTLE_OK) {
        return WATTLE_ERR_OPTION;
    }
    if (boot->signature_len != wt_mldsa_signature_size(params)) {
        return WATTLE_ERR_SIGNATURE;
    }
    wt_sponge *sponge = (void *)boot->hash;
    uint8_t tr[WT_MLDSA_HASH];
    wt_mldsa_lean_tr(tr, params, boot->public_key);
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, tr, params->tr_size);
    boot->update = wt_boot_absorb;
    boot->finish = mldsa_finish;
    if (!params->round3) {
        wt_boot_take_prefix(boot, options);
    }
    return WATTLE_OK;
}

wattle_status wattle_boot_begin_mldsa(wattle_boot *boot, wattle_scheme scheme,
                                      const uint8_t *public_key, size_t public_key_len,
                                      const uint8_t *signature, size_t signature_len,
                                      const wattle_options *options) {
    const uint32_t abilities = WATTLE_CAN_CONTEXT | WATTLE_CAN_PREHASH | WATTLE_CAN_DETERMINISTIC;
    return wt_boot_start(wt_boot_open(boot, scheme, (wattle_bytes){public_key, public_key_len},
                                      (wattle_bytes){signature, signature_len}, options, abilities),
                         public_key_len, options, mldsa_start);
}
