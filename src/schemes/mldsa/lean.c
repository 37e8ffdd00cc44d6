/* The steps that the lean operations share. */
#include "schemes/mldsa/lean.h"

#include "schemes/mldsa/mu.h"

WT_NOINLINE void wt_mldsa_lean_tr(uint8_t *tr, const wt_mldsa_params *params,
                                  const uint8_t *public_key) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, public_key, wt_mldsa_t1_offset(params->k));
    wt_sponge_squeeze(&sponge, tr, params->tr_size);
}

WT_NOINLINE void wt_mldsa_lean_mu(uint8_t *mu, const wt_mldsa_params *params, const uint8_t *tr,
                                  const wt_message *message) {
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_MLDSA_HASH);
        return;
    }
    uint8_t head[WT_MLDSA_HASH + WT_MAX_PREFIX_SIZE];
    wt_sponge sponge;
    wt_copy(head, tr, params->tr_size);
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, head, wt_mldsa_complete_head(head, params, message));
    wt_sponge_absorb(&sponge, message->body, message->body_len);
    wt_sponge_squeeze(&sponge, mu, WT_MLDSA_HASH);
}

void wt_mldsa_lean_stream(wt_sponge *sponge, wt_sponge_kind kind, const uint8_t *seed,
                          size_t seed_len, size_t number) {
    const uint8_t bytes[2] = {(uint8_t)number, (uint8_t)(number >> 8)};
    wt_sponge_begin(sponge, kind);
    wt_sponge_absorb(sponge, seed, seed_len);
    wt_sponge_absorb(sponge, bytes, sizeof bytes);
}

void wt_mldsa_lean_sample(wt_sink sink, wt_sponge *sponge) {
    wt_sponge_pad(sponge);
    for (size_t have = 0; have < sink.want;) {
        wt_keccak_current()->absorb(sponge->state, NULL, 1, 0);
        have = sink.sampler(sink.data, have, sponge->state);
    }
}

WT_NOINLINE void wt_mldsa_lean_challenge(wt_mldsa_challenge *challenge,
                                         const wt_mldsa_params *params, const uint8_t *commitment) {
    wt_sponge sponge;
    wt_mldsa_draws draws;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, commitment, params->commitment_size);
    wt_mldsa_lean_sample(wt_mldsa_draws_sink(&draws, params->tau), &sponge);
    wt_mldsa_challenge_from(challenge, &draws);
}

void wt_mldsa_lean_accumulate(wt_mldsa_poly *sum, wt_mldsa_poly *a, const wt_mldsa_poly *b) {
    wt_mldsa_current()->dot(a, a, b, 1);
    for (size_t i = 0; i < WT_MLDSA_N; i++) {
        /* q is just below 2^23, so this leaves little more than q / 2. */
        const int32_t total = sum->c[i] + a->c[i];
        sum->c[i] = total - ((total + (1 << 22)) >> 23) * WT_MLDSA_Q;
    }
}

/* Algorithm 32. */
WT_NOINLINE void wt_mldsa_lean_add_entry(wt_mldsa_poly *sum, wt_mldsa_poly *room,
                                         const uint8_t *rho, size_t i, size_t j,
                                         const wt_mldsa_poly *b) {
    wt_sponge sponge;
    wt_mldsa_lean_stream(&sponge, WT_SHAKE128, rho, WT_MLDSA_SEED, i << 8 | j);
    wt_mldsa_lean_sample((wt_sink){room, WT_MLDSA_N, wt_mldsa_current()->sample_uniform}, &sponge);
    wt_mldsa_lean_accumulate(sum, room, b);
}
