#include "schemes/mldsa/offline.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "schemes/mldsa/attempt.h"
#include "schemes/mldsa/prepared.h"

static const char label[] = "Wattle ML-DSA pool v1";

enum {
    K_AT = sizeof label - 1,
    FRESH_AT = K_AT + WT_MLDSA_SEED,
    NUMBER_AT = FRESH_AT + WT_POOL_FRESH_SIZE,
    SEED_INPUT_SIZE = NUMBER_AT + 8
};

/* `seeds` has one for each attempt. Later masks are expanded in the lanes that earlier ones leave
 * free. This ends the run. */
static WT_NOINLINE void make_from_seeds(wt_mldsa_run *run, const wt_wave *wave,
                                        const wt_mldsa_poly *matrix, const uint8_t *seeds) {
    const wt_mldsa_params *params = run->params;
    const size_t mask_at = wt_mldsa_stored_y_offset(params, 0);
    const size_t poly_size = (size_t)32 * params->z_bits;
    wt_fan masks[WT_POOL_MAX_WAVE];
    for (size_t n = 0; n < wave->count; n++) {
        masks[n] =
            wt_mldsa_secret_fan(seeds + n * WT_MLDSA_HASH, 0, params->l,
                                wt_sink_bytes(wave->entries[n] + mask_at, poly_size), poly_size);
        wt_lanes_add_fan(&run->lanes, &masks[n]);
    }
    wt_mldsa_attempt attempt;
    wt_mldsa_scratch scratch;
    for (size_t n = 0; n < wave->count; n++) {
        uint8_t *stored = wave->entries[n];
        wt_lanes_wait_fan(&run->lanes, &masks[n]);
        attempt.mask = stored + mask_at;
        wt_mldsa_commit(run, &attempt, &scratch, &(wt_mldsa_signer){.matrix = matrix});
        wt_copy(stored, attempt.transcript + WT_MLDSA_HASH, wt_mldsa_stored_w0_offset(params, 0));
        for (size_t i = 0; i < params->k; i++) {
            run->kernels->pack(stored + wt_mldsa_stored_w0_offset(params, i), &attempt.w0[i],
                               params->z_bits);
        }
        wt_classify(stored, wt_mldsa_stored_size(params));
    }
    wt_lanes_end(&run->lanes);
    wt_wipe(&attempt, offsetof(wt_mldsa_attempt, w0) + params->k * sizeof(wt_mldsa_poly));
    wt_wipe(scratch.vector, params->l * sizeof(wt_mldsa_poly));
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the wave.
void wt_mldsa_make_attempt(uint8_t *stored, wattle_scheme scheme, const wt_mldsa_poly *matrix,
                           const uint8_t seed[WT_MLDSA_HASH]) {
    wt_mldsa_run run;
    wt_mldsa_begin(&run, scheme);
    make_from_seeds(&run, &(wt_wave){1, {stored}}, matrix, seed);
}

static WT_NOINLINE void derive_seeds(wt_lanes *lanes, uint8_t *seeds, size_t count,
                                     const uint8_t *secret_key, const uint8_t *fresh,
                                     uint64_t first) {
    wt_job jobs[WT_POOL_MAX_WAVE];
    uint8_t inputs[WT_POOL_MAX_WAVE][SEED_INPUT_SIZE];
    for (size_t n = 0; n < count; n++) {
        wt_copy(inputs[n], label, K_AT);
        wt_copy(inputs[n] + K_AT, secret_key + WT_MLDSA_K_OFFSET, WT_MLDSA_SEED);
        wt_copy(inputs[n] + FRESH_AT, fresh, WT_POOL_FRESH_SIZE);
        wt_store_le(inputs[n] + NUMBER_AT, first + n, 8);
        wt_lanes_hash(lanes, &jobs[n], wt_sink_bytes(seeds + n * WT_MLDSA_HASH, WT_MLDSA_HASH),
                      WT_SHAKE256, inputs[n], SEED_INPUT_SIZE);
    }
    for (size_t n = 0; n < count; n++) {
        wt_lanes_wait(lanes, &jobs[n]);
    }
    wt_wipe_stack();
    wt_wipe(jobs, count * sizeof jobs[0]);
    wt_wipe(inputs, count * sizeof inputs[0]);
}

void wt_mldsa_make_wave(const wt_wave *wave, const wt_key *key,
                        const uint8_t fresh[WT_POOL_FRESH_SIZE], uint64_t first) {
    const wt_mldsa_prepared *prepared = key->prepared;
    uint8_t seeds[WT_POOL_MAX_WAVE * WT_MLDSA_HASH];
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    derive_seeds(&run.lanes, seeds, wave->count, key->secret_key, fresh, first);
    make_from_seeds(&run, wave, prepared->matrix, seeds);
    wt_wipe(seeds, sizeof seeds);
}
