/* Making a key, and checking that a secret key is one that could have been made. */
#include "base/bits.h"
#include "base/cpu.h"
#include "base/secret.h"
#include "schemes/haetae/calls.h"
#include "schemes/haetae/matrix.h"
#include "schemes/haetae/secret.h"
#include "schemes/haetae/singular.h"

typedef struct secrets {
    wt_haetae_spectrum spectrum;
    wt_haetae_poly vector[WT_HAETAE_MAX_L]; /* the transforms of 1 and s1 */
    wt_haetae_poly b[WT_HAETAE_MAX_K];
    wt_haetae_small s[2][WT_HAETAE_MAX_POLYS - 1]; /* this candidate and the next */
    int32_t peaks[WT_HAETAE_PEAKS];
    uint8_t seeds[2 * WT_HAETAE_SEED + WT_HAETAE_HASH]; /* the matrix's, that of s, then K */
} secrets;

typedef struct work {
    wt_haetae_run run;
    const wt_haetae_keying_kernels *kernels;
    wt_fan candidates[2];
    wt_haetae_entry matrix[WT_HAETAE_MAX_ENTRIES];
    secrets own;
} work;

const wt_haetae_keying_kernels *wt_haetae_keying_current(void) {
    const wattle_backend backend = wattle_backend_current();
    return WT_AVX2_KERNELS_FOR(wt_haetae_keying, backend);
}

static void begin(work *w, wattle_scheme scheme) {
    wt_haetae_begin(&w->run, scheme);
    w->kernels = wt_haetae_keying_current();
}

WT_INLINE void end(work *w) {
    wt_lanes_end(&w->run.lanes);
    wt_wipe(&w->own, sizeof w->own);
}

static bool is_short(work *w, const wt_haetae_small *s) {
    const wt_haetae_params *params = w->run.params;
    w->kernels->peaks(w->own.peaks, &w->own.spectrum, s, wt_haetae_stored_polys(params));
    /* It holds for every key, and a candidate that fails is dropped. */
    return wt_reveal(wt_haetae_is_too_long(w->own.peaks, params)) == 0;
}

static void transform_s1(work *w, const wt_haetae_small *s) {
    for (size_t j = 1; j < w->run.params->l; j++) {
        w->kernels->widen(&w->own.vector[j], &s[j - 1]);
        w->run.ring->ntt(&w->own.vector[j]);
    }
}

/* The public key's form of b = a + A * s1 + s2. Rounding it changes s2. */
static void derive_public(work *w, wt_haetae_small *s) {
    const wt_haetae_params *params = w->run.params;
    const wt_haetae_ring_kernels *ring = w->run.ring;
    transform_s1(w, s);
    for (unsigned i = 0; i < params->k; i++) {
        const wt_haetae_entry *row = w->matrix + (size_t)i * params->l;
        wt_haetae_small *s2 = &s[params->l - 1 + i];
        wt_haetae_poly *b = &w->own.b[i];
        wt_haetae_wait_row(&w->run, i);
        ring->dot(b, row + 1, w->own.vector + 1, params->l - 1);
        ring->inverse_ntt(b);
        if (wt_haetae_rounds_key(params)) {
            w->kernels->round_public(b, s2, row);
            continue;
        }
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            b->c[j] += s2->c[j];
        }
        ring->ntt(b);
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            b->c[j] = wt_haetae_reduce(-2 * b->c[j]);
        }
    }
}

static void start_candidate(work *w, unsigned number) {
    const unsigned polys = wt_haetae_stored_polys(w->run.params);
    wt_haetae_small *s = w->own.s[number % 2];
    wt_fan *fan = &w->candidates[number % 2];
    *fan = wt_haetae_secret_fan(w->own.seeds + WT_HAETAE_SEED, number * polys, polys,
                                (wt_sink){s, WT_HAETAE_N, wt_haetae_sample_ternary}, sizeof *s);
    wt_lanes_add_fan(&w->run.lanes, fan);
}

/* About one candidate in ten is short. Spare lanes work on the next one. */
static const wt_haetae_small *find_secret(work *w) {
    const bool rounds = wt_haetae_rounds_key(w->run.params);
    start_candidate(w, 0);
    for (unsigned number = 0;; number++) {
        wt_haetae_small *s = w->own.s[number % 2];
        start_candidate(w, number + 1);
        wt_lanes_wait_fan(&w->run.lanes, &w->candidates[number % 2]);
        if (rounds) {
            derive_public(w, s);
        }
        if (is_short(w, s)) {
            if (!rounds) {
                derive_public(w, s);
            }
            return s;
        }
    }
}

static void pack_public(uint8_t *public_key, const secrets *own, const wt_haetae_params *params) {
    wt_copy(public_key, own->seeds, WT_HAETAE_SEED);
    wt_bit_writer writer = {.next = public_key + WT_HAETAE_SEED};
    for (size_t i = 0; i < params->k; i++) {
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            wt_write_bits(&writer, (uint32_t)own->b[i].c[j], params->public_bits);
        }
    }
    /* It is published. */
    wt_declassify(public_key, wt_haetae_public_size(params));
}

wattle_status wt_haetae_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                               const uint8_t *seed) {
    work w;
    begin(&w, scheme);
    const wt_haetae_params *params = w.run.params;
    wt_sponge_hash(w.own.seeds, sizeof w.own.seeds, WT_SHAKE256, seed, WT_HAETAE_SEED);
    /* The matrix's seed is part of the public key. */
    wt_declassify(w.own.seeds, WT_HAETAE_SEED);
    wt_haetae_start_matrix(&w.run, w.matrix, w.own.seeds);
    const wt_haetae_small *s = find_secret(&w);
    pack_public(public_key, &w.own, params);
    wt_copy(secret_key, public_key, wt_haetae_public_size(params));
    wt_haetae_pack_secret(secret_key, s, params);
    wt_copy(secret_key + wt_haetae_k_offset(params), w.own.seeds + WT_HAETAE_SEED + WT_HAETAE_HASH,
            WT_HAETAE_SEED);
    end(&w);
    return WATTLE_OK;
}

static bool solves_matrix(work *w, const wt_haetae_small *s, const uint8_t *public_key) {
    const wt_haetae_params *params = w->run.params;
    wt_haetae_start_matrix(&w->run, w->matrix, public_key);
    wt_haetae_finish_matrix(&w->run, w->matrix, public_key);
    transform_s1(w, s);
    for (size_t j = 0; j < WT_HAETAE_N; j++) {
        w->own.vector[0].c[j] = 1;
    }
    int32_t residues = 0;
    for (size_t i = 0; i < params->k; i++) {
        wt_haetae_multiply_row(&w->run, w->own.b, w->matrix, w->own.vector, i);
        for (size_t j = 0; j < WT_HAETAE_N; j++) {
            residues |= wt_haetae_reduce(w->own.b[0].c[j] + s[params->l - 1 + i].c[j]);
        }
    }
    /* It holds for every real key. */
    return wt_reveal((uint32_t)-residues >> 31) == 0;
}

wattle_status wt_haetae_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key) {
    work w;
    begin(&w, scheme);
    const wt_haetae_params *params = w.run.params;
    wt_haetae_small *s = w.own.s[0];
    wt_copy(public_key, secret_key, wt_haetae_public_size(params));
    /* It is published. */
    wt_declassify(public_key, wt_haetae_public_size(params));
    wattle_status status = WATTLE_ERR_KEY_RANGE;
    if (wt_haetae_public_in_range(params, public_key) &&
        wt_haetae_unpack_secret(s, secret_key, params)) {
        if (!solves_matrix(&w, s, public_key)) {
            status = WATTLE_ERR_KEY_PAIR;
        } else if (is_short(&w, s)) {
            status = WATTLE_OK;
        }
    }
    end(&w);
    return status;
}
