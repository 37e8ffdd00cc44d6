/* The hashes that share Keccak's lanes: ExpandA, ExpandS, ExpandMask and mu. */
#include "schemes/mldsa/mldsa.h"

void wt_mldsa_begin(wt_mldsa_run *run, wattle_scheme scheme) {
    wt_lanes_begin(&run->lanes);
    run->params = wt_mldsa_params_of(scheme);
    run->kernels = wt_mldsa_current();
}

/* Sponges over a seed and the 16-bit numbers from `first`. */
static void start_fan(wt_mldsa_run *run, wt_fan *fan, wt_sponge_kind kind, const uint8_t *seed,
                      unsigned first, unsigned count) {
    wt_fan_set(fan, kind, seed, kind == WT_SHAKE128 ? WT_MLDSA_SEED : WT_MLDSA_HASH, first, count);
    wt_lanes_add_fan(&run->lanes, fan);
}

/* A_hat[r][s] = RejNTTPoly(rho || s || r), for each s. */
static void start_row(wt_mldsa_run *run, wt_fan *slot, const uint8_t *rho, unsigned r) {
    start_fan(run, slot, WT_SHAKE128, rho, r << 8, run->params->l);
}

void wt_mldsa_expand_a(wt_mldsa_run *run, wt_mldsa_matrix *A_hat, const uint8_t *rho,
                       wt_mldsa_room room) {
    unsigned r = 0;
    for (; r < run->params->k && (r + 1) * room.stride * sizeof *room.polys <= room.size; r++) {
        wt_fan *slot = &A_hat->fans[r];
        slot->output =
            (wt_output){room.polys + r * room.stride, WT_MLDSA_N, run->kernels->sample_uniform};
        slot->stride = sizeof *room.polys;
        start_row(run, slot, rho, r);
    }
    A_hat->prepared = NULL;
    A_hat->rho = rho;
    A_hat->slots = r;
    A_hat->slot = 0;
}

/* Row i is used up, so its slot starts on the first row that has none yet. That may belong to the
 * next pass, unless the whole of the same matrix is there already. */
static void refill_slot(wt_mldsa_run *run, wt_mldsa_matrix *A_hat, unsigned i,
                        const uint8_t *next_rho) {
    const unsigned k = run->params->k;
    const unsigned r = i + A_hat->slots;
    wt_fan *slot = &A_hat->fans[A_hat->slot];
    if (r < k) {
        start_row(run, slot, A_hat->rho, r);
    } else if (next_rho != NULL && (A_hat->slots < k || next_rho != A_hat->rho)) {
        start_row(run, slot, next_rho, r - k);
    }
    A_hat->slot = A_hat->slot + 1 < A_hat->slots ? A_hat->slot + 1 : 0;
    if (i + 1 == k) {
        A_hat->rho = next_rho;
    }
}

void wt_mldsa_multiply_row(wt_mldsa_run *run, wt_mldsa_poly *product, wt_mldsa_matrix *A_hat,
                           unsigned i, const wt_mldsa_poly *vector, unsigned count,
                           const uint8_t *next_rho) {
    if (A_hat->prepared != NULL) {
        run->kernels->dot(product, A_hat->prepared + wt_mldsa_row_offset(run->params, i), vector,
                          count);
        return;
    }
    wt_lanes_wait_fan(&run->lanes, &A_hat->fans[A_hat->slot]);
    run->kernels->dot(product, wt_mldsa_slot(A_hat), vector, count);
    refill_slot(run, A_hat, i, next_rho);
}

void wt_mldsa_expand_s(wt_mldsa_run *run, wt_fan *fan, wt_mldsa_poly *s, const uint8_t *rho_prime) {
    fan->output = wt_mldsa_rej_bounded_poly(s, run->params, run->kernels);
    fan->stride = sizeof *s;
    start_fan(run, fan, WT_SHAKE256, rho_prime, 0, run->params->l + run->params->k);
}

void wt_mldsa_expand_mask(wt_mldsa_run *run, wt_fan *fan, uint8_t *y,
                          const uint8_t *rho_double_prime, unsigned kappa, unsigned attempts) {
    fan->stride = wt_mldsa_z_size(run->params);
    fan->output = wt_output_bytes(y, fan->stride);
    start_fan(run, fan, WT_SHAKE256, rho_double_prime, kappa, attempts * run->params->l);
}

void wt_mldsa_start_mu(wt_mldsa_run *run, wt_job *job, uint8_t *mu,
                       uint8_t head[WT_MLDSA_HEAD_SIZE], const wt_message *message) {
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_MLDSA_HASH);
        job->done = true;
        return;
    }
    wt_lanes_open(&run->lanes, job, wt_output_bytes(mu, WT_MLDSA_HASH), WT_SHAKE256);
    wt_lanes_feed(&run->lanes, job, head, wt_mldsa_complete_head(head, run->params, message));
    wt_lanes_feed(&run->lanes, job, message->body, message->body_len);
    wt_job_close(job);
}
