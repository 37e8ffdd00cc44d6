/* What verifying refuses, at the exact edges. */
#include "hawk/fixtures.h"
#include "ntru/room.h"

#include "schemes/hawk/hawk.h"

/* A point with the squared norm `norm`: random, then filled up with ones. */
static void make_point(int8_t *x, size_t n, uint32_t norm, uint64_t *seed) {
    memset(x, 0, 2 * n);
    for (size_t i = 0; i < 2 * n && norm > 0; i++) {
        x[i] = (int8_t)((norm >= 64 ? seeded_between(seed, 2, 5) : 1) * (i % 3 == 0 ? -1 : 1));
        x[i] = (int8_t)(seeded_next(seed) % 2 == 0 ? x[i] : -x[i]);
        norm -= (uint32_t)(x[i] * x[i]);
    }
    assert_int_equal(norm, 0);
}

/* Whether the signature that x gives is accepted, for the h that x fits. */
static bool is_accepted(const key_pair *pair, const wt_hawk_solution *s, const int8_t *x,
                        bool starts_positive) {
    const size_t n = pair->n;
    int32_t w[2 * MAX_N] = {0};
    add_schoolbook(w, 1, s->big_fg + n, x, n);
    add_schoolbook(w, -1, s->big_fg, x + n, n);
    add_schoolbook(w + n, 1, s->fg, x + n, n);
    add_schoolbook(w + n, -1, s->fg + n, x, n);
    size_t first = n;
    while (first < 2 * n - 1 && w[first] == 0) {
        first++;
    }
    const int32_t sign = (w[first] > 0) == starts_positive ? 1 : -1;
    uint8_t h[MAX_N / 4] = {0};
    int32_t s1[MAX_N];
    for (size_t i = 0; i < 2 * n; i++) {
        h[i / 8] |= (uint8_t)((w[i] & 1) << i % 8);
        s1[i % n] = ((w[i] & 1) - sign * w[i]) / 2;
    }
    static int32_t expanded[WT_HAWK_MAX_EXPANDED];
    assert_true(wt_hawk_expand_public(expanded, pair->params, pair->public_key));
    return wt_hawk_is_close(pair->params, expanded, h, s1);
}

static void the_norm_and_the_sign(void **state) {
    (void)state;
    static const uint32_t bounds[SETS] = {8317, 20218};
    uint64_t seed = 1;
    for (size_t set = 0; set < SETS; set++) {
        const key_pair pair = seeded_pair(set, 1);
        wt_hawk_solution s;
        assert_true(wt_hawk_solve(&s, pair.params, pair.secret_key, pair.params->most_dual_norm,
                                  ntru_room));
        int8_t x[2 * MAX_N];
        make_point(x, pair.n, bounds[set], &seed);
        assert_true(is_accepted(&pair, &s, x, true));
        assert_false(is_accepted(&pair, &s, x, false));
        make_point(x, pair.n, bounds[set] + 1, &seed);
        assert_false(is_accepted(&pair, &s, x, true));
        make_point(x, pair.n, 0, &seed);
        assert_false(is_accepted(&pair, &s, x, true));
    }
}

/* One bit of each byte, and every bit of the last 32, which hold the end of the code. */
static void a_changed_bit_or_length(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const key_pair pair = seeded_pair(set, 2);
        const size_t size = pair.params->signature_size;
        uint8_t signature[MAX_SIGNATURE + 1] = {0};
        assert_ok(sign_with(signature, &pair, "text", 4));
        assert_int_equal(signature[size - 1], 0);
        wattle_key *key = NULL;
        wattle_key *prepared = NULL;
        assert_ok(wattle_key_import(&key, pair.params->scheme, WATTLE_KEY_PUBLIC, pair.public_key,
                                    pair.params->public_key_size));
        assert_ok(wattle_key_prepare(&prepared, key));
        for (size_t bit = 0; bit < 8 * size; bit += bit < 8 * (size - 32) ? 7 : 1) {
            flip_bit(signature, bit);
            assert_int_equal(wattle_verify(prepared, signature, size, "text", 4, NULL),
                             WATTLE_ERR_SIGNATURE);
            flip_bit(signature, bit);
        }
        for (size_t len = 0; len <= size + 1; len++) {
            assert_int_equal(wattle_verify(prepared, signature, len, "text", 4, NULL),
                             len == size ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
        }
        wattle_key_free(key);
        wattle_key_free(prepared);
    }
}

/* Importing and the raw call agree, and a bad key is never a bad signature. */
static void assert_public_key(const key_pair *pair, bool valid) {
    static const uint8_t signature[MAX_SIGNATURE];
    wattle_key *key = NULL;
    assert_int_equal(wattle_key_import(&key, pair->params->scheme, WATTLE_KEY_PUBLIC,
                                       pair->public_key, pair->params->public_key_size),
                     valid ? WATTLE_OK : WATTLE_ERR_KEY_RANGE);
    assert_int_equal(verify_with(pair, signature, "", 0),
                     valid ? WATTLE_ERR_SIGNATURE : WATTLE_ERR_KEY_RANGE);
    wattle_key_free(key);
}

/* The key with q00 = constant + linear * (x + x*) and q01 = 0. */
static key_pair made_up_key(size_t set, int32_t constant, int32_t linear) {
    key_pair pair = {.params = wt_hawk_params_at(set)};
    int32_t q00[MAX_N] = {constant, linear};
    const int32_t q01[MAX_N] = {0};
    assert_true(wt_hawk_encode_public(pair.public_key, pair.params, q00, q01));
    return pair;
}

static void q00_is_positive_and_has_16_bits(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        /* x + x* comes to just above -2. */
        const int32_t cases[][3] = {
            {0, 0, false}, {1, 0, true}, {32767, 0, true}, {999, 500, false}, {1000, 500, true}};
        for (size_t i = 0; i < WT_COUNT(cases); i++) {
            const key_pair pair = made_up_key(set, cases[i][0], cases[i][1]);
            assert_public_key(&pair, cases[i][2] != 0);
        }
        key_pair pair = made_up_key(set, 4096, 0);
        flip_bit(pair.public_key, 0);
        assert_public_key(&pair, false);
        int32_t q00[MAX_N] = {32768};
        const int32_t q01[MAX_N] = {0};
        assert_false(wt_hawk_encode_public(pair.public_key, pair.params, q00, q01));
    }
}

/* Such keys are found by choosing the constant term that cancels one value of the NTT. */
static void q00_is_invertible_modulo_both_primes(void **state) {
    (void)state;
    const wt_hawk_prime *const primes[] = {&wt_hawk_p1, &wt_hawk_p2};
    for (size_t k = 0; k < 2; k++) {
        key_pair pair = {.params = wt_hawk_params_at(0)};
        int32_t q00[MAX_N] = {0};
        const int32_t q01[MAX_N] = {0};
        for (uint64_t seed = k; q00[0] == 0;) {
            for (size_t i = 1; i < 9; i++) {
                q00[i] = seeded_between(&seed, -32, 31);
                q00[512 - i] = -q00[i];
            }
            int32_t values[MAX_N];
            wt_hawk_current()->ntt(values, q00, primes[k], 9);
            for (size_t i = 0; i < 256; i++) {
                const int32_t constant = (int32_t)primes[k]->p - values[i];
                q00[0] = constant > 1000 && constant < INT16_MAX ? constant : q00[0];
            }
        }
        const int32_t constant = q00[0];
        for (int32_t more = 0; more < 2; more++) {
            q00[0] = constant + more;
            assert_true(wt_hawk_encode_public(pair.public_key, pair.params, q00, q01));
            assert_public_key(&pair, more == 1);
        }
    }
}

static void a_public_key_has_zeros_for_padding(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        key_pair pair = made_up_key(set, 100, 0);
        const wt_hawk_params *params = pair.params;
        const size_t n = wt_hawk_degree(params);
        const size_t q00_end = n / 2 * (params->q00.low_bits + 2) + 16 - params->q00.bits;
        const size_t q01_start = (q00_end + 7) / 8 * 8;
        const size_t q01_end = q01_start + n * (params->q01.low_bits + 2);
        const size_t last = 8 * params->public_key_size - 1;
        /* The last bit of the constant term, both ends of both paddings, and q01's last one. */
        const size_t bits[] = {q00_end - 1, q00_end, q01_start - 1, q01_end, last, q01_end - 1};
        for (size_t i = 0; i < WT_COUNT(bits); i++) {
            flip_bit(pair.public_key, bits[i]);
            assert_public_key(&pair, i == 0);
            flip_bit(pair.public_key, bits[i]);
        }
    }
}

static void a_batch_has_each_signatures_own_verdict(void **state) {
    (void)state;
    enum { KEYS = 4, BATCH = 40 };
    static key_pair pairs[KEYS];
    static uint8_t signatures[BATCH][MAX_SIGNATURE];
    static const uint8_t no_key[MAX_PUBLIC];
    wattle_key *prepared[KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        wattle_key *key = NULL;
        pairs[i] = seeded_pair(i % SETS, i);
        assert_ok(wattle_key_import(&key, pairs[i].params->scheme, WATTLE_KEY_PUBLIC,
                                    pairs[i].public_key, pairs[i].params->public_key_size));
        assert_ok(wattle_key_prepare(&prepared[i], key));
        wattle_key_free(key);
    }
    wattle_batch_item items[BATCH];
    wattle_status expected[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        const key_pair *pair = &pairs[i % KEYS];
        assert_ok(sign_with(signatures[i], pair, no_key, 9 * i));
        items[i] = (wattle_batch_item){.scheme = pair->params->scheme,
                                       .signature = signatures[i],
                                       .signature_len = pair->params->signature_size,
                                       .message = no_key,
                                       .message_len = 9 * i + (i % 5 == 0)};
        expected[i] = i % 5 == 0 ? WATTLE_ERR_SIGNATURE : WATTLE_OK;
        if (i % 3 == 0) {
            items[i].key = prepared[i % KEYS];
        } else {
            items[i].public_key = i % 7 == 0 ? no_key : pair->public_key;
            items[i].public_key_len = pair->params->public_key_size;
            expected[i] = i % 7 == 0 ? WATTLE_ERR_KEY_RANGE : expected[i];
        }
    }
    wattle_status verdicts[BATCH];
    assert_int_equal(wattle_verify_batch(verdicts, items, BATCH), WATTLE_ERR_SIGNATURE);
    assert_memory_equal(verdicts, expected, sizeof expected);
    for (size_t i = 0; i < KEYS; i++) {
        wattle_key_free(prepared[i]);
    }
}

static int32_t scalar_key[WT_HAWK_MAX_EXPANDED];

/* Under constants q00 and q01, the squared norm is (|q00 w0 + q01 w1|^2 + |w1|^2) / q00. */
static bool is_close_under_constants(size_t set, int32_t q00_constant, int32_t q01_constant,
                                     uint8_t h0, const int32_t *w1) {
    const wt_hawk_params *params = wt_hawk_params_at(set);
    const size_t n = wt_hawk_degree(params);
    int32_t q00[MAX_N] = {q00_constant};
    const int32_t q01[MAX_N] = {q01_constant};
    uint8_t public_key[MAX_PUBLIC];
    assert_true(wt_hawk_encode_public(public_key, params, q00, q01));
    assert_true(wt_hawk_expand_public(scalar_key, params, public_key));
    uint8_t h[MAX_N / 4] = {h0};
    int32_t s1[MAX_N];
    for (size_t i = 0; i < n; i++) {
        h[(n + i) / 8] |= (uint8_t)((w1[i] & 1) << i % 8);
        s1[i] = ((w1[i] & 1) - w1[i]) / 2;
    }
    return wt_hawk_is_close(params, scalar_key, h, s1);
}

static void the_norm_is_an_integer(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        assert_true(is_close_under_constants(set, 2, 0, 0, (int32_t[MAX_N]){1, 1}));
        assert_false(is_close_under_constants(set, 2, 0, 0, (int32_t[MAX_N]){1, 0}));
    }
}

static void the_norm_is_small_modulo_both_primes(void **state) {
    (void)state;
    const int64_t multiples[] = {0, WT_HAWK_P1, WT_HAWK_P2};
    for (size_t k = 0; k < WT_COUNT(multiples); k++) {
        int32_t w1[MAX_N] = {0};
        int64_t left = multiples[k] + 100;
        for (int32_t i = 0, value = 2047; left > 0; i++) {
            while ((int64_t)value * value > left) {
                value--;
            }
            w1[i] = value;
            left -= (int64_t)value * value;
        }
        assert_int_equal(is_close_under_constants(1, 1, 0, 0, w1), k == 0);
    }
}

static void the_first_nonzero_coefficient_is_positive(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const size_t places[] = {0, 1, 2, 8, wt_hawk_degree(wt_hawk_params_at(set)) - 1};
        for (size_t i = 0; i < 2 * WT_COUNT(places); i++) {
            int32_t w1[MAX_N] = {0};
            w1[places[i / 2]] = i % 2 == 0 ? 1 : -1;
            assert_int_equal(is_close_under_constants(set, 1, 0, 0, w1), i % 2 == 0);
        }
    }
}

/* Each of these points is short, and s0 is (h0 + w1 q01) / 2. */
static void s0_has_a_range(void **state) {
    (void)state;
    const struct {
        size_t set;
        int32_t w1, q01;
        uint8_t h0;
        int32_t s0;
    } cases[] = {{0, 43, 381, 1, 8192},    {0, 63, 260, 1, 8191},   {0, 64, -256, 0, -8192},
                 {0, 6, -2731, 0, -8193},  {1, 64, 512, 0, 16384},  {1, 86, 381, 0, 16383},
                 {1, 64, -512, 0, -16384}, {1, 58, -565, 0, -16385}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        const int32_t limit = cases[i].set == 0 ? 1 << 13 : 1 << 14;
        const int32_t w1[MAX_N] = {cases[i].w1};
        assert_int_equal((cases[i].h0 + cases[i].w1 * cases[i].q01 + 1) >> 1, cases[i].s0);
        assert_int_equal(is_close_under_constants(cases[i].set, 1, cases[i].q01, cases[i].h0, w1),
                         cases[i].s0 >= -limit && cases[i].s0 < limit);
    }
}

static void a_quotient_that_overflows_is_refused(void **state) {
    (void)state;
    int32_t w1[MAX_N];
    for (size_t i = 0; i < MAX_N; i++) {
        w1[i] = 1023;
    }
    assert_false(is_close_under_constants(0, 1, 4095, 0, w1));
    assert_int_equal(wt_hawk_project(w1, wt_hawk_params_at(0), scalar_key, w1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_norm_and_the_sign),
                                       cmocka_unit_test(a_changed_bit_or_length),
                                       cmocka_unit_test(q00_is_positive_and_has_16_bits),
                                       cmocka_unit_test(q00_is_invertible_modulo_both_primes),
                                       cmocka_unit_test(a_public_key_has_zeros_for_padding),
                                       cmocka_unit_test(a_batch_has_each_signatures_own_verdict),
                                       cmocka_unit_test(the_norm_is_an_integer),
                                       cmocka_unit_test(the_norm_is_small_modulo_both_primes),
                                       cmocka_unit_test(the_first_nonzero_coefficient_is_positive),
                                       cmocka_unit_test(s0_has_a_range),
                                       cmocka_unit_test(a_quotient_that_overflows_is_refused)};
    return run_on_each_backend(tests);
}
