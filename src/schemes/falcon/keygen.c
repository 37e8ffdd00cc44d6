/* Keygen and NTRUGen (Algorithms 4 and 5).
 *
 * Keys are stored as their seeds too, so the result must never change. It is the first candidate,
 * counting c from 0, that passes every test below; their order does not matter.
 *
 * Candidate c takes n bytes from each of eight streams, j = 0 to 7:
 *
 *     SHAKE256(seed || "Falcon keys" || logn || c as 4 little-endian bytes || j)
 *
 * Together they are 2n little-endian words, which give the coefficients of f and then of g. */
#include "schemes/falcon/falcon.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "ntru/kernels.h"
#include "schemes/falcon/keygen_tables.h"
#include "schemes/room.h"

enum { STREAMS = 8, LABEL_BYTES = 11, INPUT_BYTES = WT_FALCON_KEYGEN_SEED_BYTES + LABEL_BYTES + 5 };

/* The bound on both squared norms: 1.17^2 q, rounded down. The 0.41 that this gives away keeps the
 * rounding errors of any signer's own check from refusing a key. */
enum { MAX_SQUARED_NORM = 16822 };

/* In a frame of its own, so that its buffers do not lie above the solver's. */
WT_NOINLINE void wt_falcon_draw_candidate(int8_t *f, int8_t *g,
                                          const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES],
                                          unsigned logn, uint32_t candidate) {
    const size_t n = (size_t)1 << logn;
    WT_ALIGNED uint8_t random[STREAMS * WT_NTRU_MAX_N];
    uint8_t input[INPUT_BYTES];
    wt_copy(input, seed, WT_FALCON_KEYGEN_SEED_BYTES);
    wt_copy(input + WT_FALCON_KEYGEN_SEED_BYTES, "Falcon keys", LABEL_BYTES);
    input[INPUT_BYTES - 5] = (uint8_t)logn;
    wt_store_le(input + INPUT_BYTES - 4, candidate, 4);

    wt_lanes lanes;
    wt_fan streams = {.kind = WT_SHAKE256,
                      .seed = input,
                      .seed_len = INPUT_BYTES,
                      .nonce_len = 1,
                      .nonce_step = 1,
                      .count = STREAMS,
                      .output = wt_output_bytes(random, n),
                      .stride = n};
    wt_lanes_begin(&lanes);
    wt_lanes_add_fan(&lanes, &streams);
    wt_lanes_wait_fan(&lanes, &streams);

    const wt_ntru_kernels *kernels = wt_ntru_current();
    const int32_t *tails = logn == 9 ? tails_512 : tails_1024;
    const size_t tails_len = logn == 9 ? WT_COUNT(tails_512) : WT_COUNT(tails_1024);
    kernels->sample(f, random, n, tails, tails_len);
    kernels->sample(g, random + 4 * n, n, tails, tails_len);
    wt_lanes_end(&lanes);
    wt_wipe(random, STREAMS * n);
    wt_wipe(input, sizeof input);
}

/* Whether (f, g) is short enough, and not both resultants are even. A resultant has the parity of
 * its polynomial's squared norm. */
static bool is_short_and_odd(const int8_t *f, const int8_t *g, size_t n) {
    int32_t f_squares = 0;
    int32_t g_squares = 0;
    for (size_t i = 0; i < n; i++) {
        f_squares += f[i] * f[i];
        g_squares += g[i] * g[i];
    }
    const uint32_t too_long = (uint32_t)(MAX_SQUARED_NORM - f_squares - g_squares) >> 31;
    /* A candidate that fails is thrown away, and tells nothing of the others. */
    return wt_reveal((uint32_t)(f_squares | g_squares) & ~too_long & 1) != 0;
}

void wt_falcon_derive_basis(int8_t *f, int8_t *g, int8_t *big_f, int8_t *big_g,
                            const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES], unsigned logn,
                            void *room) {
    const uint64_t dual_bound = ((uint64_t)MAX_SQUARED_NORM << 48) / WT_FALCON_Q / WT_FALCON_Q;
    for (uint32_t candidate = 0;; candidate++) {
        wt_falcon_draw_candidate(f, g, seed, logn, candidate);
        if (is_short_and_odd(f, g, (size_t)1 << logn) &&
            wt_ntru_dual_norm_within(f, g, logn, dual_bound) && wt_falcon_is_invertible(f, logn) &&
            wt_ntru_solve(big_f, big_g, f, g, logn, WT_FALCON_Q, room)) {
            return;
        }
    }
}

static WT_NOINLINE void derive_secret(void *room, uint8_t *secret_key, const uint8_t *seed,
                                      unsigned logn) {
    wt_falcon_secret secret;
    wt_falcon_derive_basis(secret.f, secret.g, secret.big_f, secret.big_g, seed, logn, room);
    wt_falcon_encode_secret(secret_key, &secret, logn);
    wt_wipe(&secret, sizeof secret);
}

/* The new key goes through import's checks, so none is ever handed out that would not load. */
wattle_status wt_falcon_keygen_in(void *room, uint8_t *public_key, uint8_t *secret_key,
                                  wattle_scheme scheme, const uint8_t *seed) {
    derive_secret(room, secret_key, seed, wt_falcon_params_of(scheme)->logn);
    return wt_falcon_check_secret_in(room, public_key, scheme, secret_key);
}

static wattle_status keygen_job(void *room, const void *arguments) {
    const wt_key_job *job = arguments;
    return wt_falcon_keygen_in(room, job->public_key, job->secret_key, job->scheme, job->input);
}

wattle_status wt_falcon_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                               const uint8_t *seed) {
    return wt_with_room(WT_NTRU_ROOM(wt_falcon_params_of(scheme)->logn), keygen_job,
                        &(wt_key_job){public_key, secret_key, scheme, seed});
}
