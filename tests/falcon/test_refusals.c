/* What verifying and importing refuse, at the exact edges. */
#include "falcon/fixtures.h"
#include "ntru/room.h"

#include "hash/sponge.h"
#include "schemes/falcon/falcon.h"

static const wattle_bytes text = {(const uint8_t *)"text", 4};

/* Algorithm 3, for an all-zero salt and `text`. */
static void hash_to_point(int *point, size_t n) {
    uint8_t input[44] = {0};
    uint8_t output[3 * MAX_N];
    memcpy(input + 40, text.data, text.len);
    wt_sponge_hash(output, sizeof output, WT_SHAKE256, input, sizeof input);
    for (size_t have = 0, at = 0; have < n; at += 16) {
        const int candidate = (int)get_bits(output, at, 16);
        if (candidate < 5 * Q) {
            point[have++] = candidate % Q;
        }
    }
}

/* With a constant s2, any s1 has a public key under which it is the signature's: (c - s1) / s2. */
static wattle_status verdict_at_norm(size_t set, int64_t norm, int constant) {
    const wattle_scheme_info info = scheme_info(sets[set]);
    const unsigned logn = 9 + set % 2;
    const size_t n = (size_t)1 << logn;
    int point[MAX_N];
    hash_to_point(point, n);
    int inverse = 1;
    while (centred((int64_t)inverse * constant) != 1) {
        inverse++;
    }
    uint8_t public_key[MAX_PUBLIC] = {(uint8_t)logn};
    int64_t left = norm - (int64_t)constant * constant;
    for (size_t i = 0; i < n; i++) {
        int64_t s1 = Q / 2;
        while (s1 * s1 > left) {
            s1 = left == 0 ? 0 : s1 - 1;
        }
        left -= s1 * s1;
        const int h = centred((point[i] + (i % 2 ? s1 : -s1)) * inverse);
        set_bits(public_key + 1, 14 * i, 14, (unsigned)(h + Q) % Q);
    }
    assert_int_equal(left, 0);
    const int16_t s2[MAX_N] = {(int16_t)constant};
    uint8_t bytes[MAX_SIGNATURE] = {(uint8_t)(0x30 + logn)};
    const size_t len = 41 + (model_compress(bytes + 41, s2, n) + 7) / 8;
    return verdict_of(sets[set], (wattle_bytes){public_key, info.public_key_size},
                      (wattle_bytes){bytes, set < 2 ? len : info.signature_size}, text);
}

static void the_norm_bound_is_inclusive(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const int64_t bound = set % 2 == 0 ? 34034726 : 70265242;
        for (int constant = -2047; constant <= 1; constant += 2048) {
            assert_ok(verdict_at_norm(set, bound, constant));
            assert_int_equal(verdict_at_norm(set, bound + 1, constant), WATTLE_ERR_SIGNATURE);
        }
        assert_int_equal(verdict_at_norm(set, bound, 2048), WATTLE_ERR_SIGNATURE);
        /* Sums that would wrap to something small in 31 or 32 bits. */
        assert_int_equal(verdict_at_norm(set, (INT64_C(1) << 31) + 1, 1), WATTLE_ERR_SIGNATURE);
        assert_int_equal(verdict_at_norm(set, (INT64_C(1) << 32) + 1, 1), WATTLE_ERR_SIGNATURE);
    }
}

static void each_set_takes_only_its_own_form(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        pair made;
        make_pair(&made, set, 1);
        const wattle_bytes key = {made.public_key, made.info.public_key_size};
        const size_t padded_len = scheme_info(sets[set ^ 2]).signature_size;
        const signature sig = sign_seeded(made.prepared, text, 1);
        assert_true(sig.len < padded_len);
        for (size_t len = 0; len <= padded_len + 1;
             len += len > 42 && len + 30 < sig.len ? 29 : 1) {
            const wattle_bytes cut = {len > 0 ? sig.bytes : NULL, len};
            assert_int_equal(verdict_of(sets[set], key, cut, text),
                             len == sig.len ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
            assert_int_equal(verdict_of(sets[set ^ 2], key, cut, text),
                             len == padded_len ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
        }
        free_pair(&made);
    }
}

static void no_bit_of_a_signature_can_change(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set += 2) {
        pair made;
        make_pair(&made, set, 2);
        signature sig = sign_seeded(made.prepared, text, 2);
        for (size_t bit = 0; bit < 8 * sig.len;
             bit += bit < 400 || bit > 8 * sig.len - 200 ? 1 : 7) {
            sig.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_int_equal(wattle_verify(made.prepared, sig.bytes, sig.len, "text", 4, NULL),
                             WATTLE_ERR_SIGNATURE);
            sig.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        assert_ok(wattle_verify(made.prepared, sig.bytes, sig.len, "text", 4, NULL));
        free_pair(&made);
    }
}

static void a_bad_public_key_is_no_verdict(void **state) {
    (void)state;
    uint8_t key[897] = {9};
    wattle_key *imported = NULL;
    for (int fault = 0; fault < 2; fault++) {
        set_bits(key, fault == 0 ? 8 * sizeof key - 14 : 0, 14, Q);
        const wattle_status cause = fault == 0 ? WATTLE_ERR_KEY_RANGE : WATTLE_ERR_KEY_PARAMETERS;
        assert_int_equal(wattle_verify_raw(sets[0], key, sizeof key, NULL, 0, "", 0, NULL), cause);
        assert_int_equal(wattle_key_import(&imported, sets[0], WATTLE_KEY_PUBLIC, key, sizeof key),
                         cause);
    }
}

/* Signing from raw bytes makes the same checks as importing, and writes nothing after one fails. */
static void assert_secret(const pair *made, const wt_falcon_secret *secret,
                          wattle_status expected) {
    const size_t size = made->info.secret_key_size;
    uint8_t bytes[MAX_SECRET];
    wattle_key *key = NULL;
    signature sig;
    wt_falcon_encode_secret(bytes, secret, made->logn);
    assert_int_equal(wattle_key_import(&key, made->scheme, WATTLE_KEY_SECRET, bytes, size),
                     expected);
    assert_int_equal(
        wattle_sign_raw(sig.bytes, MAX_SIGNATURE, &sig.len, made->scheme, bytes, size, "", 0, NULL),
        expected);
    assert_int_equal(all_zero(sig.bytes, MAX_SIGNATURE), expected != WATTLE_OK);
    wattle_key_free(key);
}

static void a_secret_key_must_solve_the_equation_exactly(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        pair made;
        wt_falcon_secret good;
        make_pair(&made, set, 3);
        assert_ok(wt_falcon_decode_secret(&good, made.secret_key, made.logn));
        assert_secret(&made, &good, WATTLE_OK);
        const size_t n = (size_t)1 << made.logn;
        /* These give -q, 0 and qx: all right modulo q, and with a small G. */
        for (int kind = 0; kind < 3; kind++) {
            wt_falcon_secret bad = good;
            for (size_t i = 0; i < n; i++) {
                const int shifted = i == 0 ? -good.big_f[n - 1] : good.big_f[i - 1];
                bad.big_f[i] = (int8_t)(kind == 0 ? -good.big_f[i] : kind == 1 ? 0 : shifted);
            }
            assert_true(wt_falcon_complete_basis(bad.big_g, bad.f, bad.g, bad.big_f, made.logn));
            assert_secret(&made, &bad, WATTLE_ERR_KEY_EQUATION);
        }
        free_pair(&made);
    }
}

static void a_damaged_secret_key_is_refused(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        pair made;
        wt_falcon_secret good;
        make_pair(&made, set, 3);
        assert_ok(wt_falcon_decode_secret(&good, made.secret_key, made.logn));
        const size_t n = (size_t)1 << made.logn;
        for (int kind = 0; kind < 5; kind++) {
            wt_falcon_secret bad = good;
            int8_t *const targets[] = {bad.f, bad.g + n / 2, bad.big_f + n - 1};
            if (kind < 3) {
                *targets[kind] = *targets[kind] == 0 ? 1 : 0;
            } else if (kind == 3) {
                memset(bad.f, 0, n);
            } else {
                bad.big_f[7] = -128;
            }
            assert_secret(&made, &bad, kind < 4 ? WATTLE_ERR_KEY_EQUATION : WATTLE_ERR_KEY_RANGE);
        }
        free_pair(&made);
    }
}

static int squared_norm(const wt_falcon_secret *secret, size_t n) {
    int sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += secret->f[i] * secret->f[i] + secret->g[i] * secret->g[i];
    }
    return sum;
}

/* 1.17^2 q is 16822.4. Each try lengthens a good (f, g) to just past that, and solves again. */
static void a_true_basis_that_is_too_long_is_refused(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t set = 0; set < 2; set++) {
        pair made;
        wt_falcon_secret secret;
        make_pair(&made, set, 4);
        const size_t n = (size_t)1 << made.logn;
        bool solved = false;
        for (int tries = 0; !solved && tries < 100; tries++) {
            assert_ok(wt_falcon_decode_secret(&secret, made.secret_key, made.logn));
            int missing = 16823 - squared_norm(&secret, n);
            for (int step = 0; step < 10000; step++) {
                int8_t *value = &secret.g[seeded_next(&seed) % n];
                if (*value >= 0 && *value < 15 && 2 * *value + 1 <= missing) {
                    missing -= 2 * (*value)++ + 1;
                }
            }
            solved = missing == 0 && wt_falcon_is_invertible(secret.f, made.logn) &&
                     wt_ntru_solve(secret.big_f, secret.big_g, secret.f, secret.g, made.logn, Q,
                                   ntru_room);
        }
        assert_true(solved);
        assert_secret(&made, &secret, WATTLE_ERR_KEY_NORM);
        free_pair(&made);
    }
}

static void options_that_falcon_lacks_are_errors(void **state) {
    (void)state;
    const wattle_options lacking[] = {{.flags = WATTLE_DETERMINISTIC},
                                      {.context = "a", .context_len = 1},
                                      {.prehash = WATTLE_SHA2_256},
                                      {.flags = WATTLE_MESSAGE_IS_MU}};
    wattle_key *key = seeded_key(sets[0], 5);
    for (size_t i = 0; i < 4; i++) {
        signature sig;
        assert_int_equal(wattle_sign(sig.bytes, MAX_SIGNATURE, &sig.len, key, "", 0, &lacking[i]),
                         WATTLE_ERR_OPTION);
    }
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_norm_bound_is_inclusive),
        cmocka_unit_test(each_set_takes_only_its_own_form),
        cmocka_unit_test(no_bit_of_a_signature_can_change),
        cmocka_unit_test(a_bad_public_key_is_no_verdict),
        cmocka_unit_test(a_secret_key_must_solve_the_equation_exactly),
        cmocka_unit_test(a_damaged_secret_key_is_refused),
        cmocka_unit_test(a_true_basis_that_is_too_long_is_refused),
        cmocka_unit_test(options_that_falcon_lacks_are_errors)};
    return run_on_each_backend(tests);
}
