/* Signing attempts on both sides of each bound of Algorithm 7, through the fast signer, the lean
 * one and a pool's. Each message is one whose first attempt lies there. */
#include "mldsa/kernels.h"

enum { MAX_SECRET = 4896, MAX_SIGNATURE = 4627, MAX_STORED = 10624, T0_OFFSET = 1 << 12 };

/* What the tests bound: three largest absolute values, and a count. */
enum { Z, R0, HINTS, CT0, MEASURES };

/* The most that passes, from Table 1. */
static const int32_t limits[3][MEASURES] = {
    {(1 << 17) - 78 - 1, (Q - 1) / 88 - 78 - 1, 80, (Q - 1) / 88 - 1},
    {(1 << 19) - 196 - 1, (Q - 1) / 32 - 196 - 1, 55, (Q - 1) / 32 - 1},
    {(1 << 19) - 120 - 1, (Q - 1) / 32 - 120 - 1, 75, (Q - 1) / 32 - 1}};

typedef struct attempt {
    WT_ALIGNED uint8_t stored[MAX_STORED];
    const wt_mldsa_params *params;
    uint8_t mu[WT_MLDSA_HASH];
    uint8_t commitment[WT_MLDSA_HASH];
    wt_mldsa_poly c;
} attempt;

/* With a key's encodings, which a test may change, and its prepared form. */
static wt_key key_of(size_t set, uint8_t *secret_key) {
    static uint8_t public_key[2592];
    static WT_ALIGNED uint8_t prepared[128 * 1024];
    const wattle_scheme scheme = wt_mldsa_params_at(set)->scheme;
    const wt_key key = {.scheme = scheme, .public_key = public_key, .secret_key = secret_key};
    assert_ok(wt_mldsa_keygen(public_key, secret_key, scheme, (const uint8_t[WT_MLDSA_SEED]){1}));
    assert_true(wt_mldsa_family.prepared_size(scheme, true) <= sizeof prepared);
    wt_mldsa_family.prepare(prepared, &key);
    return (wt_key){
        .scheme = scheme, .public_key = public_key, .secret_key = secret_key, .prepared = prepared};
}

/* Of a deterministic signature, for the mu that begins with `number`. */
static void make_first(attempt *first, const wt_key *key, uint32_t number) {
    const wt_mldsa_params *params = first->params = wt_mldsa_params_of(key->scheme);
    uint8_t input[WT_MLDSA_HASH + WT_MLDSA_MAX_W1] = {0};
    uint8_t seed[WT_MLDSA_HASH];
    memset(first->mu, 0, sizeof first->mu);
    model_set_field(first->mu, 0, 24, number);
    memcpy(input, key->secret_key + WT_MLDSA_K_OFFSET, WT_MLDSA_SEED);
    memcpy(input + 64, first->mu, sizeof first->mu);
    wt_sponge_hash(seed, sizeof seed, WT_SHAKE256, input, 128);
    wt_mldsa_make_attempt(first->stored, key->scheme,
                          ((const wt_mldsa_prepared *)key->prepared)->matrix, seed);

    const size_t w1_size = params->k * wt_mldsa_w1_size(params);
    wt_mldsa_ball ball;
    memcpy(input, first->mu, sizeof first->mu);
    memcpy(input + sizeof first->mu, first->stored, w1_size);
    wt_sponge_hash(first->commitment, params->c_tilde_size, WT_SHAKE256, input,
                   sizeof first->mu + w1_size);
    wt_mldsa_lean_challenge(&ball, params, first->commitment);
    wt_mldsa_challenge_poly(&first->c, &ball, 1);
}

/* Adds sign * c * a, from the packed `a`. Returns the largest absolute value in the sum. */
static int32_t add_product(wt_mldsa_poly *sum, int32_t sign, const wt_mldsa_poly *c,
                           const uint8_t *packed, unsigned bits) {
    wt_mldsa_poly a;
    kernels()->unpack(&a, packed, bits);
    for (size_t j = 0; j < N; j++) {
        for (size_t i = 0; c->c[j] != 0 && i < N; i++) {
            sum->c[i] += (j > i ? -sign : sign) * c->c[j] * a.c[(i - j) % N];
        }
    }
    int32_t largest = 0;
    for (size_t i = 0; i < N; i++) {
        largest = abs(sum->c[i]) > largest ? abs(sum->c[i]) : largest;
    }
    return largest;
}

static void raise_to(int32_t *largest, int32_t value) {
    *largest = value > *largest ? value : *largest;
}

static void measure(int32_t sizes[MEASURES], const attempt *first, const uint8_t *secret_key) {
    const wt_mldsa_params *params = first->params;
    const unsigned s_bits = wt_mldsa_s_bits(params);
    const int32_t gamma2 = gamma2_of(params->w1_bits);
    wt_mldsa_poly p;
    memset(sizes, 0, MEASURES * sizeof *sizes);
    for (size_t j = 0; j < params->l; j++) {
        kernels()->unpack(&p, first->stored + wt_mldsa_stored_y_offset(params, j), params->z_bits);
        raise_to(&sizes[Z],
                 add_product(&p, 1, &first->c, secret_key + wt_mldsa_s_offset(params, j), s_bits));
    }
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly ct0 = {{0}};
        kernels()->unpack(&p, first->stored + wt_mldsa_stored_w0_offset(params, i), params->z_bits);
        raise_to(&sizes[R0],
                 add_product(&p, -1, &first->c,
                             secret_key + wt_mldsa_s_offset(params, params->l + i), s_bits));
        raise_to(&sizes[CT0], add_product(&ct0, 1, &first->c,
                                          secret_key + wt_mldsa_t0_offset(params, i), WT_MLDSA_D));
        for (size_t n = 0; n < N; n++) {
            const int32_t high = (int32_t)model_field(first->stored, N * i + n, params->w1_bits);
            int32_t low = 0;
            sizes[HINTS] += model_high(&low, high * 2 * gamma2 + p.c[n] + ct0.c[n], gamma2) != high;
        }
    }
}

/* Whether one measure is `excess` above its limit, and the others pass. */
static bool lies_at(const int32_t *sizes, size_t set, size_t which, int32_t excess) {
    bool there = sizes[which] == limits[set][which] + excess;
    for (size_t other = 0; other < MEASURES; other++) {
        there &= other == which || sizes[other] <= limits[set][other];
    }
    return there;
}

/* Both signers must give `signature`. With a public key beside it, the secret key counts as
 * checked, so its t0 may be forged. */
static bool signers_accept(uint8_t *signature, const attempt *first, const uint8_t *secret_key) {
    static const uint8_t unread[2592];
    const wt_key key = {
        .scheme = first->params->scheme, .public_key = unread, .secret_key = secret_key};
    const wt_message message = {.body = first->mu, .body_len = sizeof first->mu, .is_mu = true};
    const wt_randomness deterministic = {.deterministic = true};
    uint8_t lean[MAX_SIGNATURE];
    size_t len = 0;
    assert_ok(wt_mldsa_sign(signature, &len, &key, &message, &deterministic));
    assert_ok(wt_mldsa_lean_sign(lean, &len, &key, &message, &deterministic));
    assert_memory_equal(lean, signature, len);
    return memcmp(signature, first->commitment, first->params->c_tilde_size) == 0;
}

static void z_r0_and_hints_at_their_bounds(void **state) {
    (void)state;
    /* For each set and measure: at the limit, and one above. */
    static const uint32_t numbers[3][CT0][2] = {{{1600, 626}, {536, 2216}, {1617, 2211}},
                                                {{526, 714}, {330, 1716}, {7912, 6909}},
                                                {{1607, 249}, {85, 196}, {129, 2536}}};
    for (size_t set = 0; set < 3; set++) {
        uint8_t secret_key[MAX_SECRET];
        const wt_key key = key_of(set, secret_key);
        for (size_t i = 0; i < (size_t)2 * CT0; i++) {
            const bool passes = i % 2 == 0;
            attempt first;
            int32_t sizes[MEASURES];
            make_first(&first, &key, numbers[set][i / 2][i % 2]);
            measure(sizes, &first, secret_key);
            assert_true(lies_at(sizes, set, i / 2, !passes));

            uint8_t signature[MAX_SIGNATURE];
            assert_int_equal(signers_accept(signature, &first, secret_key), passes);
            const wt_input input = {key,
                                    signature,
                                    wt_mldsa_signature_size(first.params),
                                    {.body = first.mu, .body_len = sizeof first.mu, .is_mu = true}};
            assert_ok(wt_mldsa_verify(&input));
            assert_ok(wt_mldsa_lean_verify(&input));
            assert_int_equal(
                wt_mldsa_pooling.spend(signature, &(wt_wave){1, {first.stored}}, &key, first.mu),
                passes);
        }
    }
}

/* So that coefficient 0 of c * t0[row] is `value`, and the rest of t0 is zero. */
static void forge_t0(uint8_t *secret_key, const attempt *first, size_t row, int32_t value) {
    uint8_t *t0 = secret_key + wt_mldsa_t0_offset(first->params, 0);
    for (size_t n = 0; n < (size_t)first->params->k * N; n++) {
        model_set_field(t0, n, WT_MLDSA_D, T0_OFFSET);
    }
    for (size_t j = 0; j < N; j++) {
        const int32_t most = first->c.c[j] != 0 ? T0_OFFSET - 1 : 0;
        const int32_t part = value > most ? most : value < -most ? -most : value;
        model_set_field(t0, N * row + (N - j) % N, WT_MLDSA_D,
                        (uint32_t)(T0_OFFSET - part * (j == 0 ? 1 : -1) * first->c.c[j]));
        value -= part;
    }
}

/* Only in ML-DSA-44 can c * t0 reach gamma2, and a real t0 hardly ever does. */
static void ct0_at_its_bound(void **state) {
    (void)state;
    uint8_t secret_key[MAX_SECRET];
    const wt_key key = key_of(0, secret_key);
    attempt first;
    make_first(&first, &key, 1600);
    for (size_t i = 0; i < 8; i++) {
        const int32_t excess = (int32_t)(i % 2);
        int32_t sizes[MEASURES];
        uint8_t signature[MAX_SIGNATURE];
        forge_t0(secret_key, &first, i / 2, (i < 4 ? 1 : -1) * (limits[0][CT0] + excess));
        measure(sizes, &first, secret_key);
        assert_true(lies_at(sizes, 0, CT0, excess));
        assert_int_equal(signers_accept(signature, &first, secret_key), excess == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(z_r0_and_hints_at_their_bounds),
                                       cmocka_unit_test(ct0_at_its_bound)};
    return run_on_each_variant(tests);
}
