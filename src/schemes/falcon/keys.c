/* From a secret key to the rest: h, G, the tree, and the prepared form. */
#include "schemes/falcon/falcon.h"

#include "base/secret.h"
#include "schemes/room.h"

enum { Q = WT_FALCON_Q };

static void transform(int16_t *output, const int8_t *input, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        output[i] = (int16_t)input[i];
    }
    wt_falcon_poly_current()->ntt(output, logn);
    wt_classify(output, sizeof *output << logn);
}

/* Not declassified. */
static uint32_t has_zero(const int16_t *values, unsigned logn) {
    int16_t signs = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        signs = (int16_t)(signs | (wt_falcon_least_residue(values[i]) - 1));
    }
    return (uint16_t)signs >> 15;
}

bool wt_falcon_is_invertible(const int8_t *f, unsigned logn) {
    wt_falcon_poly values;
    transform(values.c, f, logn);
    const uint32_t singular = has_zero(values.c, logn);
    wt_wipe(&values, sizeof values);
    wt_wipe_stack();
    /* An f without an inverse is thrown away. */
    return wt_reveal(singular) == 0;
}

/* g * factor / f in [0, q), where a NULL factor is 1. Returns has_zero() of f. */
static uint32_t divide(int16_t *quotient, const int8_t *f, const int8_t *g, const int8_t *factor,
                       unsigned logn) {
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    const size_t n = (size_t)1 << logn;
    wt_falcon_poly other;
    transform(other.c, f, logn);
    const uint32_t singular = has_zero(other.c, logn);
    /* f^(q - 2), whose digits in base 4 are a 2 and six 3s. Each product is divided by 2^16, which
     * leaves 2^32 / f. */
    _Static_assert(Q - 2 == (2 << 12) + (1 << 12) - 1, "the digits");
    kernels->multiply(quotient, other.c, other.c, logn);
    kernels->multiply(other.c, other.c, quotient, logn);
    for (int digit = 0; digit < 6; digit++) {
        kernels->multiply(quotient, quotient, quotient, logn);
        kernels->multiply(quotient, quotient, quotient, logn);
        kernels->multiply(quotient, quotient, other.c, logn);
    }
    /* Three more products cancel that, and the 2^16 of the inverse transform. */
    transform(other.c, g, logn);
    kernels->multiply(quotient, quotient, other.c, logn);
    for (size_t i = 0; i < n; i++) {
        other.c[i] = 1;
    }
    kernels->multiply(quotient, quotient, other.c, logn);
    if (factor != NULL) {
        transform(other.c, factor, logn);
    }
    kernels->multiply(quotient, quotient, other.c, logn);
    kernels->inverse_ntt(quotient, logn);
    wt_classify(quotient, n * sizeof *quotient);
    for (size_t i = 0; i < n; i++) {
        quotient[i] = wt_falcon_least_residue(quotient[i]);
    }
    wt_wipe(&other, sizeof other);
    wt_wipe_stack();
    return singular;
}

void wt_falcon_public_poly(int16_t *h, const int8_t *f, const int8_t *g, unsigned logn) {
    (void)divide(h, f, g, NULL, logn);
    /* This is the public key. */
    wt_declassify(h, sizeof *h << logn);
}

bool wt_falcon_complete_basis(int8_t *big_g, const int8_t *f, const int8_t *g, const int8_t *big_f,
                              unsigned logn) {
    wt_falcon_poly residues;
    const uint32_t singular = divide(residues.c, f, g, big_f, logn);
    int16_t margins = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        const int16_t raised = wt_falcon_least_residue((int16_t)(residues.c[i] + 127));
        margins = (int16_t)(margins | (2 * 127 - raised));
        big_g[i] = (int8_t)(raised - 127);
    }
    wt_wipe(&residues, sizeof residues);
    /* Whether the key is valid is the caller's result. */
    return wt_reveal(singular | (uint16_t)margins >> 15) == 0;
}

wattle_status wt_falcon_load_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                    unsigned logn) {
    const wattle_status status = wt_falcon_decode_secret(secret, secret_key, logn);
    if (status != WATTLE_OK) {
        return status;
    }
    return wt_falcon_complete_basis(secret->big_g, secret->f, secret->g, secret->big_f, logn)
               ? WATTLE_OK
               : WATTLE_ERR_KEY_EQUATION;
}

void wt_falcon_digest_key(uint8_t digest[WT_FALCON_KEY_DIGEST_BYTES], const uint8_t *secret_key,
                          unsigned logn) {
    wt_sponge_hash(digest, WT_FALCON_KEY_DIGEST_BYTES, WT_SHAKE256, secret_key,
                   wt_falcon_secret_size(logn));
}

static wattle_status load_and_expand(void *expanded, wt_falcon_secret *secret,
                                     const uint8_t *secret_key, unsigned logn) {
    const wattle_status status = wt_falcon_load_secret(secret, secret_key, logn);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_falcon_basis basis = wt_falcon_basis_of(secret, logn);
    const wt_falcon_flaw flaw = wt_falcon_expand(expanded, &basis);
    if (flaw == WT_FALCON_SOUND) {
        return WATTLE_OK;
    }
    return flaw == WT_FALCON_NOT_NTRU ? WATTLE_ERR_KEY_EQUATION : WATTLE_ERR_KEY_NORM;
}

wattle_status wt_falcon_expand_secret(void *expanded, const uint8_t *secret_key, unsigned logn) {
    wt_falcon_secret secret;
    const wattle_status status = load_and_expand(expanded, &secret, secret_key, logn);
    wt_wipe(&secret, sizeof secret);
    return status;
}

/* Only building the tree shows whether its leaves are in range. */
static wattle_status check_in(void *room, uint8_t *public_key, wattle_scheme scheme,
                              const uint8_t *secret_key) {
    const unsigned logn = wt_falcon_params_of(scheme)->logn;
    wt_falcon_secret secret;
    const wattle_status status = load_and_expand(room, &secret, secret_key, logn);
    if (status == WATTLE_OK) {
        wt_falcon_poly h;
        wt_falcon_public_poly(h.c, secret.f, secret.g, logn);
        wt_falcon_encode_public(public_key, h.c, logn);
    }
    wt_wipe(&secret, sizeof secret);
    return status;
}

wattle_status wt_falcon_check_secret_in(void *room, uint8_t *public_key, wattle_scheme scheme,
                                        const uint8_t *secret_key) {
    const wattle_status status = check_in(room, public_key, scheme, secret_key);
    wt_wipe(room, wt_falcon_expanded_size(wt_falcon_params_of(scheme)->logn));
    return status;
}

static wattle_status check_job(void *room, const void *arguments) {
    const wt_key_job *job = arguments;
    return check_in(room, job->public_key, job->scheme, job->input);
}

wattle_status wt_falcon_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key) {
    return wt_with_room(wt_falcon_expanded_size(wt_falcon_params_of(scheme)->logn), check_job,
                        &(wt_key_job){public_key, NULL, scheme, secret_key});
}

size_t wt_falcon_prepared_size(wattle_scheme scheme, bool secret) {
    return secret ? sizeof(wt_falcon_prepared) +
                        wt_falcon_expanded_size(wt_falcon_params_of(scheme)->logn)
                  : sizeof(wt_falcon_poly);
}

/* The key has passed the checks that these calls repeat. */
void wt_falcon_prepare(void *prepared, const wt_key *key) {
    const unsigned logn = wt_falcon_params_of(key->scheme)->logn;
    (void)wt_falcon_expand_public(prepared, key->public_key, logn);
    if (key->secret_key != NULL) {
        wt_falcon_prepared *signer = prepared;
        (void)wt_falcon_expand_secret(signer->expanded, key->secret_key, logn);
        wt_falcon_digest_key(signer->key_digest, key->secret_key, logn);
    }
}
