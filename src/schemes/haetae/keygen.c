/* KeyGen, the check that a secret key is one that it could have made, and prepared keys. */
#include "schemes/haetae/haetae.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"

enum { DIGITS = 5, DIGIT_VALUES = 3 * 3 * 3 * 3 * 3 };

/* One byte for each base-3 digit of a number below 3^5, the lowest first, with -1 for 2. */
static uint64_t ternary_digits(uint32_t number) {
    /* Byte i is number / 3^i. */
    const uint64_t quotients = number | (number * 171 >> 9) << 8 | (number * 57 >> 9) << 16 |
                               (number * 19 >> 9) << 24 | (uint64_t)(number * 203 >> 14) << 32;
    const uint64_t digits = quotients - 3 * (quotients >> 8);
    return digits | (digits >> 1 & 0x0101010101) * 0xff;
}

size_t wt_haetae_sample_ternary(void *output, size_t have, const uint8_t *block) {
    wt_haetae_small *s = output;
    for (size_t at = 0; at < WT_SHAKE256_RATE && have < WT_HAETAE_N; at++) {
        const uint32_t number = block[at];
        wt_store_le((uint8_t *)s->c + have, ternary_digits(number), 8);
        /* Which bytes are skipped is independent of the ones that are kept. */
        have += (size_t)DIGITS * wt_reveal((number - DIGIT_VALUES) >> 31);
    }
    return have;
}

/* A challenge can put tau of its N parts of energy on each peak, and what is left on the last. The
 * scheme gives the smaller weight to every peak that equals the last, so that stays. */
uint32_t wt_haetae_is_too_long(const int32_t peaks[WT_HAETAE_PEAKS],
                               const wt_haetae_params *params) {
    const size_t last = params->singular_values - 1;
    const uint32_t left = (uint32_t)(WT_HAETAE_N - last * params->tau);
    uint32_t total = 0;
    for (size_t i = 0; i <= last; i++) {
        const uint32_t higher = wt_opaque((uint32_t)wt_haetae_sign_mask(peaks[last] - peaks[i]));
        /* With the power of the polynomial 1, and 6 bits behind the point. */
        const uint32_t power = ((uint32_t)peaks[i] + (1U << 16) + (1U << 9)) >> 10;
        total += power * (left + (higher & (params->tau - left)));
    }
    const uint32_t capped = (uint32_t)(WT_HAETAE_POWER_CAP - 1 - peaks[0]);
    return ((params->singular_bound - ((total + (1U << 5)) >> 6)) | capped) >> 31;
}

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
    wt_haetae_rows rows;
    wt_fan candidates[2];
    wt_haetae_entry matrix[WT_HAETAE_MAX_ENTRIES];
    secrets own;
} work;

const wt_haetae_keying_kernels *wt_haetae_keying_current(void) {
    const wattle_backend backend = wt_backend();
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

/* N(s) <= gamma^2 n. */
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

/* ExpandS. */
static void start_candidate(work *w, unsigned number) {
    const unsigned polys = wt_haetae_stored_polys(w->run.params);
    wt_haetae_small *s = w->own.s[number % 2];
    wt_fan *fan = &w->candidates[number % 2];
    wt_fan_set(fan, WT_SHAKE256, w->own.seeds + WT_HAETAE_SEED, WT_HAETAE_HASH, number * polys,
               polys);
    fan->output = (wt_output){s, WT_HAETAE_N, wt_haetae_sample_ternary};
    fan->stride = sizeof *s;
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
    wt_haetae_start_matrix(&w.run, &w.rows, w.matrix, w.own.seeds);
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
    wt_haetae_start_matrix(&w->run, &w->rows, w->matrix, public_key);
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

size_t wt_haetae_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_haetae_params *params = wt_haetae_params_of(scheme);
    return sizeof(wt_haetae_prepared) +
           (secret ? wt_haetae_expanded_size(params) : wt_haetae_matrix_size(params));
}

void wt_haetae_prepare(void *memory, const wt_key *key) {
    wt_haetae_prepared *prepared = memory;
    wt_haetae_run run;
    wt_haetae_rows rows;
    wt_haetae_begin(&run, key->scheme);
    wt_sponge_begin(&prepared->after_key, WT_SHAKE256);
    wt_sponge_absorb(&prepared->after_key, key->public_key, wt_haetae_public_size(run.params));
    wt_haetae_start_matrix(&run, &rows, prepared->matrix, key->public_key);
    wt_haetae_finish_matrix(&run, prepared->matrix, key->public_key);
    if (key->secret_key != NULL) {
        void *s = (uint8_t *)prepared->matrix + wt_haetae_matrix_size(run.params);
        wt_haetae_expand_secret(s, key->secret_key, run.params);
    }
    wt_lanes_end(&run.lanes);
}
