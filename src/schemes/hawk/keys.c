/* Checking and preparing keys. A secret key holds F and G only modulo 2, so it is checked by making
 * it again from its seed. */
#include "schemes/hawk/hawk.h"

#include "base/secret.h"
#include "ntru/solve.h"
#include "schemes/room.h"

/* Whether a key is consistent is the result of importing it. */
static bool same(const uint8_t *a, const uint8_t *b, size_t len) {
    return wt_reveal(wt_differ(a, b, len)) == 0;
}

static bool has_parities(const wt_hawk_solution *s, const uint8_t *stored, size_t n) {
    uint8_t parities[WT_HAWK_MAX_N / 4];
    wt_hawk_parities(parities, s->big_fg, 2 * n);
    const bool equal = same(parities, stored, n / 4);
    wt_wipe(parities, sizeof parities);
    return equal;
}

/* Every other solution is (F', G') = (F, G) + k (f, g), and then k is F'G - G'F. If the stored
 * parities make coefficient i of k odd, this takes it as `direction`. */
static void follow_parities(wt_hawk_solution *s, const uint8_t *stored, size_t n, size_t i,
                            int direction) {
    int odd = 0;
    for (size_t j = 0; j < 2 * n; j++) {
        const size_t other_half = ~j & n;
        odd ^= stored[j / 8] >> (j & 7) & (uint8_t)s->big_fg[other_half + ((i - j) & (n - 1))];
    }
    const int step = (int)wt_opaque((uint32_t)odd & 1) * direction;
    for (size_t j = 0; j < 2 * n; j++) {
        const size_t place = (j & (n - 1)) + i;
        int8_t *target = &s->big_fg[(j & n) + (place & (n - 1))];
        *target = (int8_t)(*target + (place < n ? step : -step) * s->fg[j]);
    }
}

/* The solver leaves each coefficient of the public q01 / q00 within 1/2 of zero. Where one is all
 * but 1/2, the designers' solver, which is less precise, may have rounded the other way. */
static WT_NOINLINE void follow_other_rounding(wt_hawk_solution *s, const wt_hawk_params *params,
                                              const uint8_t *stored) {
    const size_t n = wt_hawk_degree(params);
    wt_hawk_gram gram;
    WT_ALIGNED int32_t ffts[3 * WT_HAWK_MAX_N / 2];
    WT_ALIGNED int32_t ratio[WT_HAWK_MAX_N] = {1 << params->s1.bits};
    if (!wt_hawk_compute_gram(&gram, params, s->fg, s->big_fg) ||
        !wt_hawk_expand_ffts(ffts, params, gram.q00, gram.q01)) {
        return;
    }
    const unsigned point = wt_hawk_project(ratio, params, ffts, ratio);
    const int32_t half = 1 << (point + params->s1.bits - 1);
    const int32_t nearly_half = half - (half >> 6);
    for (size_t i = 0; point != 0 && i < n; i++) {
        if (ratio[i] > nearly_half || ratio[i] < -nearly_half) {
            follow_parities(s, stored, n, i, ratio[i] > 0 ? -1 : 1);
        }
    }
}

static wattle_status check(void *room, uint8_t *public_key, wt_hawk_solution *s,
                           const wt_hawk_params *params, const uint8_t *secret_key) {
    const size_t n = wt_hawk_degree(params);
    const uint8_t *stored = secret_key + params->seed_size;
    /* Another program's rounding may have let a key pass just above this bound. */
    const uint32_t most_dual_norm = params->most_dual_norm + params->most_dual_norm / 1024;
    if (!wt_hawk_solve(s, params, secret_key, most_dual_norm, room)) {
        return WATTLE_ERR_KEY_EQUATION;
    }
    /* For a real key, the answer follows from its public key. */
    if (!has_parities(s, stored, n)) {
        follow_other_rounding(s, params, stored);
        if (!has_parities(s, stored, n)) {
            return WATTLE_ERR_KEY_EQUATION;
        }
    }
    if (!wt_hawk_publish(public_key, params, s->fg, s->big_fg)) {
        return WATTLE_ERR_KEY_NORM;
    }
    uint8_t key_hash[WT_HAWK_MAX_KEY_HASH];
    wt_hawk_hash_key(key_hash, params, public_key);
    return same(key_hash, secret_key + wt_hawk_key_hash_offset(params), params->key_hash_size)
               ? WATTLE_OK
               : WATTLE_ERR_KEY_HASH;
}

wattle_status wt_hawk_check_secret_in(void *room, uint8_t *public_key, wattle_scheme scheme,
                                      const uint8_t *secret_key) {
    wt_hawk_solution s;
    const wattle_status status = check(room, public_key, &s, wt_hawk_params_of(scheme), secret_key);
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return status;
}

static wattle_status check_job(void *room, const void *arguments) {
    const wt_key_job *job = arguments;
    return wt_hawk_check_secret_in(room, job->public_key, job->scheme, job->input);
}

wattle_status wt_hawk_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                   const uint8_t *secret_key) {
    return wt_with_room(WT_NTRU_ROOM(wt_hawk_params_of(scheme)->logn), check_job,
                        &(wt_key_job){public_key, NULL, scheme, secret_key});
}

void wt_hawk_expand_basis(wt_hawk_basis *basis, const wt_hawk_params *params, const uint8_t *seed) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t n = wt_hawk_degree(params);
    WT_ALIGNED int8_t fg[2 * WT_HAWK_MAX_N];
    wt_hawk_sample_fg(fg, params, seed);
    wt_hawk_parities(basis->parities, fg, 2 * n);
    kernels->join(basis->joined, fg, fg + n, params->logn);
    kernels->ntt(basis->joined, basis->joined, &wt_hawk_p1, params->logn);
    wt_wipe(fg, 2 * n);
    wt_wipe_stack();
}

size_t wt_hawk_prepared_size(wattle_scheme scheme, bool secret) {
    const size_t words = wt_hawk_section_offset(wt_hawk_params_of(scheme), WT_HAWK_SECTIONS);
    return sizeof(wt_hawk_prepared) + words * sizeof(int32_t) +
           (secret ? sizeof(wt_hawk_basis) : 0);
}

void wt_hawk_prepare(void *memory, const wt_key *key) {
    const wt_hawk_params *params = wt_hawk_params_of(key->scheme);
    wt_hawk_prepared *prepared = memory;
    wt_hawk_hash_key(prepared->key_hash, params, key->public_key);
    (void)wt_hawk_expand_public(prepared->expanded, params, key->public_key);
    if (key->secret_key != NULL) {
        void *basis = prepared->expanded + wt_hawk_section_offset(params, WT_HAWK_SECTIONS);
        wt_hawk_expand_basis(basis, params, key->secret_key);
    }
}
