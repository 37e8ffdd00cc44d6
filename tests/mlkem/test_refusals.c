/* Ciphertexts that ML-KEM and Kyber must reject, and keys that they must refuse. */
#include "support/model.h"
#include "support/support.h"

#include "schemes/mlkem/mlkem.h"

#include <string.h>

enum { MAX_PUBLIC = 1568, MAX_SECRET = 3168, MAX_CIPHERTEXT = 1568, SECRET = 32, Q = 3329 };

static const wattle_scheme schemes[] = {
    WATTLE_ML_KEM_512,    WATTLE_ML_KEM_768,    WATTLE_ML_KEM_1024,
    WATTLE_KYBER_512,     WATTLE_KYBER_768,     WATTLE_KYBER_1024,
    WATTLE_KYBER_512_90S, WATTLE_KYBER_768_90S, WATTLE_KYBER_1024_90S};
enum { SETS = sizeof schemes / sizeof *schemes };

typedef struct sample {
    wattle_scheme scheme;
    wattle_scheme_info info;
    uint8_t pk[MAX_PUBLIC];
    uint8_t sk[MAX_SECRET];
    uint8_t ct[MAX_CIPHERTEXT + 1];
    uint8_t ss[SECRET];
} sample;

static wattle_status encap(sample *s) {
    uint64_t seed = 2;
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    return wattle_encap_raw(s->ct, sizeof s->ct, s->ss, SECRET, s->scheme, s->pk,
                            s->info.public_key_size, &options);
}

static wattle_status decap(sample *s) {
    return wattle_decap_raw(s->ss, SECRET, s->scheme, s->sk, s->info.secret_key_size, s->ct,
                            s->info.ciphertext_size, NULL);
}

static wattle_status import(const sample *s, wattle_key_part part) {
    wattle_key *key = NULL;
    const bool secret = part == WATTLE_KEY_SECRET;
    const wattle_status status =
        wattle_key_import(&key, s->scheme, part, secret ? s->sk : s->pk,
                          secret ? s->info.secret_key_size : s->info.public_key_size);
    wattle_key_free(key);
    return status;
}

static sample make_sample(wattle_scheme scheme) {
    sample s = {.scheme = scheme, .info = scheme_info(scheme)};
    uint64_t seed = 1;
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    assert_ok(wattle_key_generate_raw(s.pk, sizeof s.pk, s.sk, sizeof s.sk, scheme, &options));
    assert_ok(encap(&s));
    return s;
}

/* J(z || c), or in Kyber KDF(z || H(c)). */
static void rejection_secret(uint8_t *secret, const sample *s) {
    const bool is_90s = strstr(s->info.name, "90s") != NULL;
    size_t len = s->info.ciphertext_size;
    uint8_t input[SECRET + MAX_CIPHERTEXT];
    memcpy(input, s->sk + s->info.secret_key_size - SECRET, SECRET);
    memcpy(input + SECRET, s->ct, len);
    if (s->info.standing == WATTLE_SUPERSEDED) {
        assert_ok(wattle_hash(input + SECRET, 32, is_90s ? WATTLE_SHA2_256 : WATTLE_SHA3_256, s->ct,
                              len));
        len = 32;
    }
    assert_ok(wattle_hash(secret, SECRET, is_90s ? WATTLE_SHA2_256 : WATTLE_SHAKE_256, input,
                          SECRET + len));
}

/* Low bits seldom change the decrypted message, so there only the final comparison can notice. */
static void a_changed_byte_anywhere_gives_the_rejection_secret(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        sample s = make_sample(schemes[i]);
        const size_t len = s.info.ciphertext_size;
        wattle_key *key = seeded_key(s.scheme, 1);
        wattle_key *prepared = NULL;
        assert_ok(wattle_key_prepare(&prepared, key));
        /* The variants share the comparison, so a sample of their bytes will do. */
        for (size_t at = 0; at < 2 * len; at += i < 3 ? 1 : 31) {
            const uint8_t flip = at < len ? 0x01 : 0x10;
            s.ct[at % len] ^= flip;
            uint8_t expected[SECRET];
            rejection_secret(expected, &s);
            assert_ok(decap(&s));
            assert_memory_equal(s.ss, expected, SECRET);
            memset(s.ss, 0, SECRET);
            assert_ok(wattle_decap(s.ss, SECRET, prepared, s.ct, len, NULL));
            assert_memory_equal(s.ss, expected, SECRET);
            s.ct[at % len] ^= flip;
        }
        wattle_key_free(key);
        wattle_key_free(prepared);
    }
}

static void wrong_lengths(void **state) {
    (void)state;
    for (size_t i = 0; i < (size_t)2 * SETS; i++) {
        const sample good = make_sample(schemes[i / 2]);
        const size_t change = i % 2 == 0 ? 1 : SIZE_MAX;
        sample s = good;
        s.info.ciphertext_size += change;
        assert_int_equal(decap(&s), WATTLE_ERR_CIPHERTEXT_LENGTH);
        assert_true(all_zero(s.ss, SECRET));
        s = good;
        s.info.public_key_size += change;
        s.info.secret_key_size += change;
        assert_int_equal(decap(&s), WATTLE_ERR_KEY_LENGTH);
        assert_int_equal(encap(&s), WATTLE_ERR_KEY_LENGTH);
        assert_int_equal(import(&s, WATTLE_KEY_PUBLIC), WATTLE_ERR_KEY_LENGTH);
        assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_LENGTH);
    }
}

static void coefficients_out_of_range(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        const sample good = make_sample(schemes[i]);
        for (size_t at = 0; at < 256 * (i % 3 + 2); at += 255) {
            sample s = good;
            model_set_field(s.pk, at, 12, Q);
            model_set_field(s.sk, at, 12, Q);
            assert_int_equal(encap(&s), WATTLE_ERR_KEY_RANGE);
            assert_true(all_zero(s.ct, sizeof s.ct) && all_zero(s.ss, SECRET));
            assert_int_equal(import(&s, WATTLE_KEY_PUBLIC), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_RANGE);
            model_set_field(s.pk, at, 12, Q - 1);
            assert_ok(encap(&s));
        }
    }
}

/* Decapsulation has no range check (FIPS 203, section 7.3), but ML-KEM's hash covers t. */
static void raw_decapsulation_takes_s_and_t_modulo_q(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        const sample good = make_sample(schemes[i]);
        const size_t count = 256 * (i % 3 + 2);
        sample s = good;
        for (size_t first = 0; first <= count; first += count) {
            for (size_t at = first; at < first + count; at++) {
                const uint32_t value = model_field(s.sk, at, 12);
                model_set_field(s.sk, at, 12, value + Q < 4096 ? value + Q : value);
            }
            assert_memory_not_equal(s.sk + first / 2 * 3, good.sk + first / 2 * 3, count / 2 * 3);
            const bool refused = first > 0 && s.info.standing == WATTLE_STANDARD;
            assert_int_equal(decap(&s), refused ? WATTLE_ERR_KEY_HASH : WATTLE_OK);
            assert_int_equal(memcmp(s.ss, good.ss, SECRET) != 0, refused);
        }
    }
}

static void inconsistent_secret_keys(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        const sample good = make_sample(schemes[i]);
        sample s;
        for (size_t at = 0; at < SECRET; at++) {
            s = good;
            s.sk[s.info.secret_key_size - SECRET - 1 - at] ^= 1;
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_HASH);
            const bool checks = s.info.standing == WATTLE_STANDARD;
            assert_int_equal(decap(&s), checks ? WATTLE_ERR_KEY_HASH : WATTLE_OK);
            assert_int_equal(all_zero(s.ss, SECRET), checks);
            assert_memory_not_equal(s.ss, good.ss, SECRET);
        }
        for (size_t at = 0; at < 256 * (i % 3 + 2); at += 51) {
            s = good;
            model_set_field(s.sk, at, 12, (model_field(s.sk, at, 12) + 1) % Q);
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_PAIR);
        }
    }
}

/* Replaces the pair with one whose s and e are zero but for one coefficient each, in their last
 * polynomial. That of s is the constant term, so A * s is a multiple of a column of A. */
static void make_sparse_pair(sample *s, int16_t s_value, int16_t e_value, size_t e_place) {
    const wt_mlkem_params *params = wt_mlkem_params_of(s->scheme);
    const size_t last = params->k - 1;
    static wt_mlkem_run run;
    wt_mlkem_begin(&run, s->scheme);
    wt_mlkem_start_rows(&run, s->pk + wt_mlkem_vector_size(params), 0, params->k, false);
    for (unsigned i = 0; i <= last; i++) {
        const wt_mlkem_poly *entry = wt_mlkem_wait_row(&run, i) + last;
        wt_mlkem_poly s_hat = {{0}};
        wt_mlkem_poly t_hat = {{0}};
        if (i == last) {
            s_hat.c[0] = s_value;
            t_hat.c[e_place] = e_value;
        }
        run.kernels->ntt(&s_hat);
        run.kernels->ntt(&t_hat);
        for (size_t n = 0; n < WT_MLKEM_N; n++) {
            t_hat.c[n] = (int16_t)((t_hat.c[n] + s_value * entry->c[n]) % Q);
        }
        run.kernels->encode(s->sk + (size_t)i * WT_MLKEM_POLY_BYTES, &s_hat, 12);
        run.kernels->encode(s->pk + (size_t)i * WT_MLKEM_POLY_BYTES, &t_hat, 12);
    }
    memcpy(s->sk + wt_mlkem_vector_size(params), s->pk, s->info.public_key_size);
    assert_ok(
        wattle_hash(s->sk + wt_mlkem_hash_offset(params), SECRET,
                    params->variant == WT_MLKEM_ROUND3_90S ? WATTLE_SHA2_256 : WATTLE_SHA3_256,
                    s->pk, s->info.public_key_size));
}

/* Each of these pairs passes a trial encapsulation, but key generation makes none beyond eta1. */
static void s_and_e_at_their_bounds(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        const int eta = i % 3 == 0 ? 3 : 2;
        for (size_t n = 0; n < 16; n++) {
            const bool beyond = (n & 1) != 0;
            const bool in_s = (n & 2) != 0;
            const int16_t value = (int16_t)(((n & 4) != 0 ? -1 : 1) * (eta + beyond));
            sample s = make_sample(schemes[i]);
            make_sparse_pair(&s, (int16_t)(in_s ? value : 1), (int16_t)(in_s ? 1 : value),
                             n / 8 * 255);
            uint8_t sent[SECRET];
            assert_ok(encap(&s));
            memcpy(sent, s.ss, SECRET);
            assert_ok(decap(&s));
            assert_memory_equal(s.ss, sent, SECRET);
            assert_int_equal(import(&s, WATTLE_KEY_SECRET),
                             beyond ? WATTLE_ERR_KEY_PAIR : WATTLE_OK);
        }
    }
}

/* The three variants have keys and ciphertexts of the same lengths. */
static void no_variant_is_taken_for_another(void **state) {
    (void)state;
    for (size_t i = 0; i < SETS; i++) {
        const sample good = make_sample(schemes[i]);
        for (size_t other = (i + 3) % SETS; other != i; other = (other + 3) % SETS) {
            sample s = good;
            s.scheme = schemes[other];
            assert_ok(encap(&s));
            uint8_t sent[SECRET];
            memcpy(sent, s.ss, SECRET);
            s.scheme = good.scheme;
            assert_ok(decap(&s));
            assert_memory_not_equal(s.ss, sent, SECRET);
            /* Kyber's and ML-KEM's expanded keys are alike, but a 90s key has another matrix. */
            s.scheme = schemes[other];
            assert_int_equal(import(&s, WATTLE_KEY_SECRET),
                             i < 6 && other < 6 ? WATTLE_OK : WATTLE_ERR_KEY_HASH);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_byte_anywhere_gives_the_rejection_secret),
        cmocka_unit_test(wrong_lengths),
        cmocka_unit_test(coefficients_out_of_range),
        cmocka_unit_test(raw_decapsulation_takes_s_and_t_modulo_q),
        cmocka_unit_test(inconsistent_secret_keys),
        cmocka_unit_test(s_and_e_at_their_bounds),
        cmocka_unit_test(no_variant_is_taken_for_another)};
    return run_on_each_variant(tests);
}
