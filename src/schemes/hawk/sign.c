/* HawkSign (Algorithm 15). */
#include "schemes/hawk/hawk.h"

#include "base/bytes.h"
#include "base/secret.h"

enum { COUNTER_SIZE = 4, SAMPLER_RANDOM = 40 };

typedef struct signer {
    const wt_hawk_params *params;
    const wt_hawk_kernels *kernels;
    const wt_hawk_basis *basis;
    const uint8_t *secret_key;
    const wt_randomness *randomness;
    uint32_t counter;
    /* M, the key's seed, the counter and fresh bytes: what gives the salt and the samples. */
    uint8_t input[WT_HAWK_DIGEST + WT_HAWK_MAX_SEED + COUNTER_SIZE + SAMPLER_RANDOM];
    size_t input_len;
    uint8_t salt[WT_HAWK_MAX_SEED];
    uint8_t h[WT_HAWK_MAX_N / 4];
    uint8_t t[WT_HAWK_MAX_N / 4];
    WT_ALIGNED int8_t x[2 * WT_HAWK_MAX_N];
    WT_ALIGNED int32_t w1[WT_HAWK_MAX_N];
} signer;

static wattle_status next_input(signer *s, size_t fresh_size) {
    uint8_t *counter = s->input + WT_HAWK_DIGEST + s->params->seed_size;
    uint8_t *fresh = counter + COUNTER_SIZE;
    wt_store_le(counter, s->counter++, COUNTER_SIZE);
    s->input_len = (size_t)(fresh - s->input) + fresh_size;
    if (s->randomness->deterministic) {
        wt_fill(fresh, 0, fresh_size);
        return WATTLE_OK;
    }
    return wt_random_bytes(fresh, fresh_size, s->randomness);
}

/* Both draws of an attempt: line 6's salt, then the sampler's input. */
static wattle_status draw_randomness(signer *s) {
    const size_t salt_size = s->params->seed_size;
    const wattle_status status = next_input(s, salt_size);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_sponge_hash(s->salt, salt_size, WT_SHAKE256, s->input, s->input_len);
    /* The signature holds the salt, and that of a failed attempt is an unrelated hash. */
    wt_declassify(s->salt, salt_size);
    return next_input(s, SAMPLER_RANDOM);
}

/* A product's table fills all that wt_wipe_stack() reaches, and its spills lie beyond. */
static WT_NOINLINE void wipe_below_products(void) {
    uint8_t below[2 * WT_WIPED_STACK];
    wt_wipe(below, sizeof below);
}

/* Lines 7 and 8: h, and t = (f h0 + F h1, g h0 + G h1) modulo 2. */
static void compute_t(signer *s) {
    const wt_hawk_params *params = s->params;
    const size_t size = wt_hawk_degree(params) / 8;
    wt_hawk_hash_target(s->h, params, s->input, s->salt);
    wt_fill(s->t, 0, 2 * size);
    for (size_t at = 0; at < 2 * size; at += size) {
        s->kernels->add_bit_product(s->t + at, s->basis->parities + at, s->h, params->logn);
        s->kernels->add_bit_product(s->t + at, s->secret_key + params->seed_size + at, s->h + size,
                                    params->logn);
    }
    wipe_below_products();
}

/* Lines 10 to 12: whether the sampled x is short enough. */
static bool sample_x(signer *s) {
    const wt_hawk_params *params = s->params;
    WT_ALIGNED uint8_t streams[WT_HAWK_STREAMS * 5 * WT_HAWK_MAX_N];
    const size_t stream_size = 5 * wt_hawk_degree(params);
    wt_hawk_hash_streams(streams, stream_size, s->input, s->input_len);
    const uint32_t norm = s->kernels->gaussian(s->x, s->t, streams, params->gaussian, params->logn);
    wt_wipe(streams, WT_HAWK_STREAMS * stream_size);
    /* t is uniform under every key, so the chance of a long x does not depend on the key. */
    return wt_reveal((params->most_point_norm - norm) >> 31) == 0;
}

/* Line 14: f x1 - g x0 is the real part of (f + ig)(x1 + i x0). That stays below 23000 unless
 * |f|^2 + |g|^2 exceeds 26000, which is some 70 standard deviations above its mean. */
static void compute_w1(signer *s) {
    const wt_hawk_kernels *kernels = s->kernels;
    const unsigned logn = s->params->logn;
    kernels->join(s->w1, s->x + wt_hawk_degree(s->params), s->x, logn);
    kernels->ntt(s->w1, s->w1, &wt_hawk_p1, logn);
    kernels->multiply(s->w1, s->basis->joined, logn);
    kernels->inverse_ntt(s->w1, wt_hawk_product_factor(WT_HAWK_OVER_A_SQUARED, logn), logn);
    kernels->real_part(s->w1, logn);
}

/* w1 is (fG - gF) h1 modulo 2, so it differs from h1 if the key's F and G do not belong to its
 * seed. No signature of such a key would verify. */
static bool is_in_coset(const signer *s) {
    const size_t n = wt_hawk_degree(s->params);
    uint32_t differences = 0;
    for (size_t i = 0; i < n; i += 8) {
        uint32_t parities = 0;
        WT_UNROLL
        for (unsigned k = 0; k < 8; k++) {
            parities |= ((uint32_t)s->w1[i + k] & 1) << k;
        }
        differences |= parities ^ s->h[(n + i) / 8];
    }
    /* The answer is the same for every real key. */
    return wt_reveal(-differences >> 31) == 0;
}

/* Lines 15 to 18. False if the signature does not fit. */
static bool encode(uint8_t *signature, signer *s) {
    const wt_hawk_params *params = s->params;
    const size_t n = wt_hawk_degree(params);
    int32_t *w1 = s->w1;
    /* With the salt, w1 is a valid signature whether it fits or not, and -w1 was as likely. */
    wt_declassify(w1, n * sizeof *w1);
    size_t first = 0;
    while (first < n - 1 && w1[first] == 0) {
        first++;
    }
    /* As w1 and h1 have one parity, (h1 - w1) / 2 is (1 - w1) / 2 rounded down. */
    const int32_t negate = w1[first] > 0 ? 0 : -1;
    for (size_t i = 0; i < n; i++) {
        w1[i] = (1 - ((w1[i] ^ negate) - negate)) >> 1;
    }
    wt_copy(signature, s->salt, params->seed_size);
    return wt_hawk_encode_var(signature + params->seed_size,
                              params->signature_size - params->seed_size, w1, n, params->s1) != 0;
}

static wattle_status attempt_until_signed(uint8_t *signature, signer *s) {
    for (;;) {
        const wattle_status status = draw_randomness(s);
        if (status != WATTLE_OK) {
            return status;
        }
        compute_t(s);
        if (sample_x(s)) {
            compute_w1(s);
            if (!is_in_coset(s)) {
                return WATTLE_ERR_KEY_EQUATION;
            }
            if (encode(signature, s)) {
                return WATTLE_OK;
            }
        }
    }
}

static wattle_status sign_with_basis(uint8_t *signature, const wt_hawk_params *params,
                                     const uint8_t *secret_key, const wt_hawk_basis *basis,
                                     wt_sponge *message, const wt_randomness *randomness) {
    signer s = {.params = params,
                .kernels = wt_hawk_current(),
                .basis = basis,
                .secret_key = secret_key,
                .randomness = randomness};
    wt_hawk_finish_digest(s.input, message, params, secret_key + wt_hawk_key_hash_offset(params));
    /* M is a hash of the message and the public key. */
    wt_declassify(s.input, WT_HAWK_DIGEST);
    wt_copy(s.input + WT_HAWK_DIGEST, secret_key, params->seed_size);
    const wattle_status status = attempt_until_signed(signature, &s);
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return status;
}

WT_NOINLINE wattle_status wt_hawk_sign_absorbed(uint8_t *signature, const wt_hawk_params *params,
                                                const wt_key *key, wt_sponge *message,
                                                const wt_randomness *randomness) {
    const wt_hawk_prepared *prepared = key->prepared;
    if (prepared != NULL) {
        const void *kept = prepared->expanded + wt_hawk_section_offset(params, WT_HAWK_SECTIONS);
        return sign_with_basis(signature, params, key->secret_key, kept, message, randomness);
    }
    wt_hawk_basis basis;
    wt_hawk_expand_basis(&basis, params, key->secret_key);
    const wattle_status status =
        sign_with_basis(signature, params, key->secret_key, &basis, message, randomness);
    wt_wipe(&basis, sizeof basis);
    return status;
}

wattle_status wt_hawk_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                  const wt_input *input, const wt_randomness *randomness) {
    const wt_hawk_params *params = wt_hawk_params_of(input->key.scheme);
    *signature_len = params->signature_size;
    return wt_hawk_sign_absorbed(signature, params, &input->key, stream, randomness);
}

/* The salt does not depend on F and G. Some damage to them, such as inverting every bit, passes
 * is_in_coset() and moves t, so without fresh randomness one salt would get a second sample. The
 * whole check is a key generation, so with fresh randomness is_in_coset() stands for it. */
static WT_NOINLINE wattle_status check_raw_key(const wt_key *key) {
    uint8_t public_key[WT_HAWK_MAX_PUBLIC_KEY];
    return wt_hawk_check_secret(public_key, key->scheme, key->secret_key);
}

wattle_status wt_hawk_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                           const wt_message *message, const wt_randomness *randomness) {
    if (wt_is_raw(key) && (randomness->deterministic || randomness->source != NULL)) {
        const wattle_status status = check_raw_key(key);
        if (status != WATTLE_OK) {
            return status;
        }
    }
    WT_ALIGNED wt_sponge sponge;
    wt_hawk_absorb_message(&sponge, message);
    return wt_hawk_stream_sign(&sponge, signature, signature_len, &(wt_input){.key = *key},
                               randomness);
}
