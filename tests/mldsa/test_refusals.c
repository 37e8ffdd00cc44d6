/* Signatures and keys that ML-DSA and Dilithium must refuse. */
#include "mldsa/kernels.h"

enum { MAX_PUBLIC = 2592, MAX_SECRET = 4896, MAX_SIGNATURE = 4627, SETS = 6 };

static const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};

typedef struct sample {
    wattle_key *key;
    uint8_t signature[MAX_SIGNATURE + 1];
    size_t len;
} sample;

static wattle_status fast_verdict(const sample *s) {
    return wattle_verify(s->key, s->signature, s->len, "text", 4, NULL);
}

/* The small verifier must agree. */
static wattle_status verdict(const sample *s) {
    uint8_t public_key[MAX_PUBLIC];
    size_t len = 0;
    const wattle_status status = fast_verdict(s);
    assert_ok(wattle_key_export(public_key, sizeof public_key, &len, s->key, WATTLE_KEY_PUBLIC));
    assert_int_equal(boot_verdict(wattle_boot_begin_mldsa, wattle_key_scheme(s->key),
                                  (wattle_bytes){public_key, len},
                                  (wattle_bytes){s->signature, s->len}, (wattle_bytes){"text", 4},
                                  NULL),
                     status);
    return status;
}

static sample make_sample(const wt_mldsa_params *params) {
    sample made = {0};
    wattle_key *key = seeded_key(params->scheme, 1);
    assert_ok(wattle_key_prepare(&made.key, key));
    wattle_key_free(key);
    assert_ok(
        wattle_sign(made.signature, MAX_SIGNATURE, &made.len, made.key, "text", 4, &deterministic));
    assert_ok(verdict(&made));
    return made;
}

static wattle_backend widest;

/* The small verifier samples its matrix each time, so it takes part on one back end. With low
 * memory it is the only verifier. */
static void a_changed_byte_anywhere(void **state) {
    (void)state;
    const bool both = !WT_LOW_MEMORY && wattle_backend_current() == widest;
    for (size_t set = 0; set < SETS; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        sample s = make_sample(params);
        for (size_t at = 0; at < s.len; at++) {
            const uint8_t flip = (uint8_t)(1 << (at + at / 8) % 8);
            s.signature[at] ^= flip;
            assert_int_equal(both ? verdict(&s) : fast_verdict(&s), WATTLE_ERR_SIGNATURE);
            s.signature[at] ^= flip;
        }
        wattle_key_free(s.key);
    }
}

static void a_wrong_length(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        sample s = make_sample(params);
        const size_t lengths[] = {0, 1, s.len - 1, s.len + 1};
        for (size_t i = 0; i < WT_COUNT(lengths); i++) {
            s.len = lengths[i];
            assert_int_equal(verdict(&s), WATTLE_ERR_SIGNATURE);
        }
        wattle_key_free(s.key);
    }
}

/* The first three describe the right hints, so only the rules of the encoding can refuse them. */
static void malformed_hints(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        const sample good = make_sample(params);
        const size_t start = wt_mldsa_z_offset(params, params->l);
        for (int fault = 0; fault < 5; fault++) {
            sample s = good;
            uint8_t *places = s.signature + start;
            uint8_t *ends = places + params->omega;
            const uint8_t total = ends[params->k - 1];
            assert_true(ends[0] >= 2 && total < params->omega);
            if (fault == 0) { /* out of order */
                places[0] = good.signature[start + 1];
                places[1] = good.signature[start];
            } else if (fault == 1) { /* one twice */
                places[ends[params->k - 1]++] = places[total - 1];
            } else if (fault == 2) { /* padding that is not zero */
                places[params->omega - 1] = 1;
            } else if (fault == 3) { /* more than omega */
                ends[params->k - 1] = 255;
            } else { /* a count that falls */
                ends[1] = (uint8_t)(ends[0] - 1);
            }
            assert_int_equal(verdict(&s), WATTLE_ERR_SIGNATURE);
        }
        wattle_key_free(good.key);
    }
}

/* Nothing else is wrong with these, but no signature at hand has such hints. */
static void the_counts_of_hints_at_their_bounds(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        const uint8_t omega = (uint8_t)params->omega;
        wt_mldsa_hint hints[WT_MLDSA_MAX_K];
        uint8_t places[80 + WT_MLDSA_MAX_K];
        uint8_t *ends = places + omega;
        for (uint8_t i = 0; i < omega; i++) {
            places[i] = i;
        }
        memset(ends, omega, params->k);
        assert_true(wt_mldsa_hint_bit_unpack_var(hints, places, params));
        ends[params->k - 1]++;
        assert_false(wt_mldsa_hint_bit_unpack_var(hints, places, params));
        ends[params->k - 1]--;
        ends[1]--;
        assert_false(wt_mldsa_hint_bit_unpack_var(hints, places, params));
    }
}

/* Under a public key with t1 = 0, any z makes a signature with the hash of its own commitment. The
 * challenge then has no effect, so only the last comparison sees `flip` in that hash's last byte.
 */
static wattle_status verdict_on_z(const wt_mldsa_params *params, size_t place, int32_t value,
                                  uint8_t flip) {
    static const uint8_t public_key[MAX_PUBLIC];
    static wt_mldsa_poly row[WT_MLDSA_MAX_L];
    static wt_mldsa_poly y_hat[WT_MLDSA_MAX_L];
    static wt_mldsa_poly w0[WT_MLDSA_MAX_K];
    uint8_t mu_and_w1[WATTLE_MU_SIZE + WT_MLDSA_MAX_W1] = {0};
    const uint8_t mu[WATTLE_MU_SIZE] = {0};
    uint8_t signature[MAX_SIGNATURE] = {0};
    for (size_t j = 0; j < params->l; j++) {
        wt_mldsa_poly z = {{0}};
        z.c[place % N] = place / N == j ? value : 0;
        kernels()->pack(signature + wt_mldsa_z_offset(params, j), &z, params->z_bits);
    }
    wt_mldsa_run run;
    wt_mldsa_begin(&run, params->scheme);
    wt_mldsa_matrix matrix;
    wt_mldsa_expand_a(&run, &matrix, public_key, (wt_mldsa_room){row, sizeof row, params->l});
    const wt_mldsa_attempt attempt = {
        .y = signature + wt_mldsa_z_offset(params, 0), .w1 = mu_and_w1 + sizeof mu, .w0 = w0};
    wt_mldsa_commit(&run, &attempt, &matrix, y_hat);
    wt_sponge_hash(signature, params->c_tilde_size, WT_SHAKE256, mu_and_w1,
                   sizeof mu + params->k * wt_mldsa_w1_size(params));
    signature[params->c_tilde_size - 1] ^= flip;
    const wt_input input = {{.scheme = params->scheme, .public_key = public_key},
                            signature,
                            wt_mldsa_signature_size(params),
                            {.body = mu, .body_len = sizeof mu, .is_mu = true}};
    const wattle_status status = wt_mldsa_verify(&input);
    assert_int_equal(wt_mldsa_lean_verify(&input), status);
    return status;
}

static void all_of_c_tilde_is_compared(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        assert_ok(verdict_on_z(wt_mldsa_params_at(set), 0, 1, 0));
        assert_int_equal(verdict_on_z(wt_mldsa_params_at(set), 0, 1, 0x80), WATTLE_ERR_SIGNATURE);
    }
}

static void z_at_its_bound(void **state) {
    (void)state;
    static const int32_t bounds[] = {(1 << 17) - 78, (1 << 19) - 196, (1 << 19) - 120};
    for (size_t set = 0; set < SETS; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        for (size_t place = 0; place < (size_t)params->l * N; place += N - 1) {
            for (int32_t sign = -1; sign <= 1; sign += 2) {
                assert_ok(verdict_on_z(params, place, sign * (bounds[set % 3] - 1), 0));
                assert_int_equal(verdict_on_z(params, place, sign * bounds[set % 3], 0),
                                 WATTLE_ERR_SIGNATURE);
            }
        }
    }
}

static wattle_status import_changed(const wt_mldsa_params *params, const uint8_t *good, size_t at,
                                    uint8_t value) {
    uint8_t secret[MAX_SECRET];
    memcpy(secret, good, sizeof secret);
    secret[at] = value;
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_import(&key, params->scheme, WATTLE_KEY_SECRET, secret,
                                                   wt_mldsa_t0_offset(params, params->k));
    assert_null(key);
    uint8_t public_key[MAX_PUBLIC];
    assert_int_equal(wt_mldsa_lean_check_secret(public_key, params->scheme, secret), status);
    return status;
}

static void inconsistent_secret_keys(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        sample s = make_sample(params);
        uint8_t secret[MAX_SECRET] = {0};
        size_t len = 0;
        assert_ok(wattle_key_export(secret, sizeof secret, &len, s.key, WATTLE_KEY_SECRET));
        const size_t tr_end = wt_mldsa_s_offset(params, 0) - 1;
        const size_t s_end = wt_mldsa_t0_offset(params, 0) - 1;
        assert_int_equal(import_changed(params, secret, 0, secret[0] ^ 1), WATTLE_ERR_KEY_PAIR);
        assert_int_equal(import_changed(params, secret, tr_end, secret[tr_end] ^ 1),
                         WATTLE_ERR_KEY_HASH);
        /* The last coefficient is -eta - 1, and the others in its byte are in range. */
        const uint8_t too_low = params->eta == 2 ? 5 << 5 : 9 << 4;
        assert_int_equal(import_changed(params, secret, s_end, too_low), WATTLE_ERR_KEY_RANGE);
        assert_int_equal(import_changed(params, secret, len - 1, secret[len - 1] ^ 1),
                         WATTLE_ERR_KEY_PAIR);
        const wt_key raw = {.scheme = params->scheme, .secret_key = secret};
        const wt_randomness failing = {false, fixed_random, &(wattle_bytes){0}};
        assert_int_equal(wt_mldsa_lean_sign(s.signature, &s.len, &raw, &(wt_message){0}, &failing),
                         WATTLE_ERR_RANDOM);
        secret[s_end] = too_low;
        assert_int_equal(wt_mldsa_lean_sign(s.signature, &s.len, &raw, &(wt_message){0}, &failing),
                         WATTLE_ERR_KEY_RANGE);
        assert_int_equal(wattle_sign_raw(s.signature, MAX_SIGNATURE, &s.len, params->scheme, secret,
                                         len, "text", 4, NULL),
                         WATTLE_ERR_KEY_RANGE);
        assert_true(s.len == 0 && all_zero(s.signature, MAX_SIGNATURE));
        wattle_key_free(s.key);
    }
}

enum { SYSTEM, DETERMINISTIC, OWN_SOURCE, MODES };

/* Both signers must agree, and write nothing if they refuse. */
static wattle_status sign_both_ways(const wt_mldsa_params *params, const uint8_t *secret,
                                    size_t mode) {
    uint64_t seed = 1;
    const wattle_options options = {.flags = mode == DETERMINISTIC ? WATTLE_DETERMINISTIC : 0,
                                    .random = mode == OWN_SOURCE ? seeded_random : NULL,
                                    .random_state = &seed};
    const wt_randomness randomness = {mode == DETERMINISTIC, options.random, &seed};
    uint8_t signatures[2][MAX_SIGNATURE] = {{0}};
    size_t len = 0;
    const wattle_status status = wattle_sign_raw(signatures[0], MAX_SIGNATURE, &len, params->scheme,
                                                 secret, wt_mldsa_t0_offset(params, params->k), "",
                                                 0, mode == SYSTEM ? NULL : &options);
    assert_int_equal(wt_mldsa_lean_sign(signatures[1], &len,
                                        &(wt_key){.scheme = params->scheme, .secret_key = secret},
                                        &(wt_message){0}, &randomness),
                     status);
    assert_int_equal(all_zero(signatures, sizeof signatures), status != WATTLE_OK);
    return status;
}

/* Its signature would be invalid, and where rnd can repeat, have the masks of the sound key. */
static void a_damaged_raw_key_signs_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < (size_t)MODES * SETS; i++) {
        const wt_mldsa_params *params = wt_mldsa_params_at(i / MODES);
        wattle_key *key = seeded_key(params->scheme, 1);
        uint8_t secret[MAX_SECRET];
        size_t len = 0;
        assert_ok(wattle_key_export(secret, sizeof secret, &len, key, WATTLE_KEY_SECRET));
        assert_ok(sign_both_ways(params, secret, i % MODES));
        /* Both ends of rho, tr, s1, s2 and t0. Another K is another sound key. */
        const size_t s1 = wt_mldsa_s_offset(params, 0);
        const size_t s2 = wt_mldsa_s_offset(params, params->l);
        const size_t t0 = wt_mldsa_t0_offset(params, 0);
        const size_t places[] = {0, 31, 64, s1 - 1, s1, s2 - 1, s2, t0 - 1, t0, len - 1};
        for (size_t n = 0; n < WT_COUNT(places); n++) {
            secret[places[n]] ^= 1;
            const wattle_status status = sign_both_ways(params, secret, i % MODES);
            if (places[n] < s1 || places[n] >= t0 || status != WATTLE_ERR_KEY_RANGE) {
                assert_int_equal(status, n / 2 == 1 ? WATTLE_ERR_KEY_HASH : WATTLE_ERR_KEY_PAIR);
            }
            secret[places[n]] ^= 1;
        }
        wattle_key_free(key);
    }
}

/* With every coefficient of t0 at an extreme, nearly all attempts need more than omega hints. */
static void signing_with_a_forged_t0_ends(void **state) {
    (void)state;
    const wt_mldsa_params *params = wt_mldsa_params_of(WATTLE_ML_DSA_44);
    sample s = make_sample(params);
    uint8_t secret[MAX_SECRET];
    size_t len = 0;
    assert_ok(wattle_key_export(secret, sizeof secret, &len, s.key, WATTLE_KEY_SECRET));
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)params->k * N; i++) {
        model_set_field(secret + wt_mldsa_t0_offset(params, 0), i, 13,
                        seeded_next(&seed) % 2 * 8191);
    }
    /* With a public key beside it, the secret key counts as checked, and reaches the loop. */
    static const uint8_t unread[MAX_PUBLIC];
    const wt_key key = {.scheme = params->scheme, .public_key = unread, .secret_key = secret};
    memset(s.signature, 0, MAX_SIGNATURE);
    assert_int_equal(wt_mldsa_sign(s.signature, &s.len, &key, &(wt_message){0},
                                   &(wt_randomness){.deterministic = true}),
                     WATTLE_ERR_KEY_PAIR);
    assert_true(all_zero(s.signature, MAX_SIGNATURE));
    wattle_key_free(s.key);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_changed_byte_anywhere),
                                       cmocka_unit_test(a_wrong_length),
                                       cmocka_unit_test(malformed_hints),
                                       cmocka_unit_test(the_counts_of_hints_at_their_bounds),
                                       cmocka_unit_test(all_of_c_tilde_is_compared),
                                       cmocka_unit_test(z_at_its_bound),
                                       cmocka_unit_test(inconsistent_secret_keys),
                                       cmocka_unit_test(a_damaged_raw_key_signs_nothing),
                                       cmocka_unit_test(signing_with_a_forged_t0_ends)};
    widest = wattle_backend_current();
    return run_on_each_backend(tests);
}
