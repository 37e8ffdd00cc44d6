/* HawkVerify (Algorithm 20), with RebuildS0 (18) and PolyQnorm (19). */
#include "schemes/hawk/hawk.h"

#include "hash/many.h"

/* ---- The public key's transforms ---- */

bool wt_hawk_expand_ffts(int32_t *expanded, const wt_hawk_params *params, int32_t *q00,
                         const int32_t *q01) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t half = wt_hawk_degree(params) / 2;
    const unsigned shift = wt_hawk_fft_shift(params->q00.bits);
    /* The constant term would overflow the FFT, so it is added to each value afterwards. */
    const int32_t constant = q00[0];
    q00[0] = 0;
    kernels->fft(expanded, q00, shift, params->logn);
    q00[0] = constant;
    const int32_t scaled = constant << (shift - (params->logn - 1));
    uint32_t outside = 0;
    for (size_t i = 0; i < half; i++) {
        expanded[i] += scaled;
        outside |= (uint32_t)expanded[i] | (uint32_t)(expanded[i] - 1);
    }
    kernels->fft(expanded + half, q01, wt_hawk_fft_shift(params->q01.bits), params->logn);
    return outside >> 30 == 0;
}

static bool transform_modulo(int32_t *section, const wt_hawk_params *params, const int32_t *q00,
                             const int32_t *q01, const wt_hawk_prime *prime) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t half = wt_hawk_degree(params) / 2;
    kernels->ntt(section, q00, prime, params->logn);
    kernels->ntt(section + half, q01, prime, params->logn);
    int32_t any_zero = 0;
    for (size_t i = 0; i < half; i++) {
        any_zero |= section[i] - 1;
    }
    return any_zero >= 0;
}

WT_NOINLINE bool wt_hawk_expand_public(int32_t *expanded, const wt_hawk_params *params,
                                       const uint8_t *public_key) {
    WT_ALIGNED int32_t q00[WT_HAWK_MAX_N];
    WT_ALIGNED int32_t q01[WT_HAWK_MAX_N];
    return wt_hawk_decode_public(q00, q01, params, public_key) &&
           wt_hawk_expand_ffts(expanded, params, q00, q01) &&
           transform_modulo(expanded + wt_hawk_section_offset(params, 1), params, q00, q01,
                            &wt_hawk_p1) &&
           transform_modulo(expanded + wt_hawk_section_offset(params, 2), params, q00, q01,
                            &wt_hawk_p2);
}

bool wt_hawk_is_public_key(const wt_hawk_params *params, const uint8_t *public_key) {
    WT_ALIGNED int32_t expanded[WT_HAWK_MAX_EXPANDED];
    return wt_hawk_expand_public(expanded, params, public_key);
}

/* ---- The distance ---- */

/* Compilers make vector code of a table of masks, but not of shifts by the index. */
static const uint8_t bit_masks[8] = {1, 2, 4, 8, 16, 32, 64, 128};

WT_INLINE int32_t bit_of(uint8_t byte, size_t k) {
    return (byte & bit_masks[k]) != 0;
}

unsigned wt_hawk_project(int32_t *ratio, const wt_hawk_params *params, const int32_t *expanded,
                         const int32_t *w1) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const wt_hawk_form form = wt_hawk_section(expanded, params, 0);
    const unsigned shift = wt_hawk_fft_shift(params->s1.bits + 1);
    kernels->fft(ratio, w1, shift, params->logn);
    if (!kernels->divide_var(ratio, form.q01, form.q00, params->logn)) {
        return 0;
    }
    kernels->inverse_fft(ratio, params->logn);
    return shift + wt_hawk_fft_shift(params->q01.bits) - wt_hawk_fft_shift(params->q00.bits) -
           (params->logn - 1);
}

/* Algorithm 18: w0 = h0 - 2 s0, for the s0 nearest to (h0 + w1 * q01 / q00) / 2. */
static bool rebuild_w0(int32_t *w0, const wt_hawk_params *params, const int32_t *expanded,
                       const uint8_t *h0, const int32_t *w1) {
    const size_t n = wt_hawk_degree(params);
    const unsigned point = wt_hawk_project(w0, params, expanded, w1);
    if (point == 0) {
        return false;
    }
    int32_t sizes = 0;
    for (size_t i = 0; i < n; i += 8) {
        const uint8_t byte = h0[i / 8];
        for (size_t k = 0; k < 8; k++) {
            const int32_t bit = bit_of(byte, k);
            const uint32_t twice = (uint32_t)w0[i + k] + ((uint32_t)(bit + 1) << point);
            const int32_t s0 = (int32_t)twice >> (point + 1);
            sizes |= s0 < 0 ? ~s0 : s0;
            w0[i + k] = bit - 2 * s0;
        }
    }
    return sizes >> params->s0_bits == 0;
}

/* The fraction times R^3, by Fermat's little theorem. */
static uint32_t value_of(wt_hawk_fraction fraction, const wt_hawk_prime *prime) {
    /* Read in Montgomery's form, the denominator has the inverse R^2 / denominator. */
    uint32_t power = fraction.denominator;
    uint32_t value = fraction.numerator;
    for (uint32_t exponent = prime->p - 2; exponent != 0; exponent >>= 1) {
        if (exponent & 1) {
            value = wt_hawk_multiply(value, power, prime);
        }
        power = wt_hawk_multiply(power, power, prime);
    }
    return wt_hawk_multiply(wt_hawk_multiply(value, prime->r_squared, prime), prime->r_squared,
                            prime);
}

/* Algorithm 19: n / 2 times the squared norm, modulo the prime. */
static uint32_t poly_q_norm(const wt_hawk_prime *prime, wt_hawk_form form, const int32_t *w0,
                            const int32_t *w1, unsigned logn) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    WT_ALIGNED int32_t transforms[2][WT_HAWK_MAX_N];
    kernels->ntt(transforms[0], w0, prime, logn);
    kernels->ntt(transforms[1], w1, prime, logn);
    return value_of(kernels->norm(form, transforms[0], transforms[1], prime, logn), prime);
}

bool wt_hawk_is_close(const wt_hawk_params *params, const int32_t *expanded, const uint8_t *h,
                      int32_t *s1) {
    const size_t n = wt_hawk_degree(params);
    const unsigned logn = params->logn;
    int32_t *w1 = s1;
    for (size_t i = 0; i < n; i += 8) {
        const uint8_t byte = h[(n + i) / 8];
        for (size_t k = 0; k < 8; k++) {
            w1[i + k] = bit_of(byte, k) - 2 * s1[i + k];
        }
    }
    /* -w is as short as w, and only the one that starts positive counts. */
    size_t first = 0;
    while (first < n - 1 && w1[first] == 0) {
        first++;
    }
    WT_ALIGNED int32_t w0[WT_HAWK_MAX_N];
    if (w1[first] <= 0 || !rebuild_w0(w0, params, expanded, h, w1)) {
        return false;
    }
    /* The ranges keep the true value below p1 * p2, so two equal residues are that value. */
    const uint32_t norm =
        poly_q_norm(&wt_hawk_p1, wt_hawk_section(expanded, params, 1), w0, w1, logn);
    return (norm & (n / 2 - 1)) == 0 && norm >> (logn - 1) <= params->most_point_norm &&
           norm == poly_q_norm(&wt_hawk_p2, wt_hawk_section(expanded, params, 2), w0, w1, logn);
}

/* ---- Signatures ---- */

static wattle_status verify_expanded(const wt_input *input, const int32_t *expanded,
                                     const uint8_t *key_hash, wt_sponge *message) {
    const wt_hawk_params *params = wt_hawk_params_of(input->key.scheme);
    if (input->signature_len != params->signature_size) {
        return WATTLE_ERR_SIGNATURE;
    }
    /* Algorithm 11: the salt, s1, then zeros. */
    WT_ALIGNED int32_t s1[WT_HAWK_MAX_N];
    const uint8_t *code = input->signature + params->seed_size;
    const size_t size = params->signature_size - params->seed_size;
    const size_t end = wt_hawk_decode_var(s1, wt_hawk_degree(params), code, size, params->s1);
    if (end == 0 || !wt_hawk_is_padding_var(code, size, end)) {
        return WATTLE_ERR_SIGNATURE;
    }
    uint8_t m[WT_HAWK_DIGEST];
    uint8_t h[WT_HAWK_MAX_N / 4];
    wt_hawk_finish_digest(m, message, params, key_hash);
    wt_hawk_hash_target(h, params, m, input->signature);
    return wt_hawk_is_close(params, expanded, h, s1) ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

static WT_NOINLINE wattle_status verify_unprepared(const wt_input *input, const uint8_t *key_hash,
                                                   wt_sponge *message) {
    WT_ALIGNED int32_t expanded[WT_HAWK_MAX_EXPANDED];
    return wt_hawk_expand_public(expanded, wt_hawk_params_of(input->key.scheme),
                                 input->key.public_key)
               ? verify_expanded(input, expanded, key_hash, message)
               : WATTLE_ERR_KEY_RANGE;
}

wattle_status wt_hawk_stream_verify(void *stream, const wt_input *input) {
    const wt_hawk_prepared *prepared = input->key.prepared;
    if (prepared != NULL) {
        return verify_expanded(input, prepared->expanded, prepared->key_hash, stream);
    }
    uint8_t key_hash[WT_HAWK_MAX_KEY_HASH];
    wt_hawk_hash_key(key_hash, wt_hawk_params_of(input->key.scheme), input->key.public_key);
    return verify_unprepared(input, key_hash, stream);
}

wattle_status wt_hawk_verify(const wt_input *input) {
    WT_ALIGNED wt_sponge sponge;
    wt_hawk_absorb_message(&sponge, &input->message);
    return wt_hawk_stream_verify(&sponge, input);
}

/* Most of the hashing is that of the public keys, which share the lanes. */
void wt_hawk_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    const wt_hawk_params *params = wt_hawk_params_of(inputs[0].key.scheme);
    wattle_bytes keys[WT_BATCH_GROUP] = {{0}};
    uint8_t key_hashes[WT_BATCH_GROUP * WT_HAWK_MAX_KEY_HASH];
    size_t unprepared = 0;
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].key.prepared == NULL) {
            keys[unprepared++] = (wattle_bytes){inputs[i].key.public_key, params->public_key_size};
        }
    }
    wt_sponge_many(key_hashes, params->key_hash_size, WT_SHAKE256, keys, unprepared);
    const uint8_t *key_hash = key_hashes;
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].key.prepared != NULL) {
            verdicts[i] = wt_hawk_verify(&inputs[i]);
        } else {
            WT_ALIGNED wt_sponge sponge;
            wt_hawk_absorb_message(&sponge, &inputs[i].message);
            verdicts[i] = verify_unprepared(&inputs[i], key_hash, &sponge);
            key_hash += params->key_hash_size;
        }
    }
}
