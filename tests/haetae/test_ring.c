/* The kernels modulo q and 2q against their definitions, at the bounds of their contracts. */
#include "haetae/sets.h"
#include "support/model.h"

#include "schemes/haetae/kernels/poly.h"

static const wt_haetae_ring_kernels *ring(void) {
    assert_kernels_current(wt_haetae_ring_current()->backend);
    return wt_haetae_ring_current();
}

static void fill(wt_haetae_poly *p, uint64_t *seed, unsigned pattern, int32_t bound) {
    for (size_t n = 0; n < N; n++) {
        p->c[n] = model_pattern(seed, pattern, n, bound);
    }
}

static int64_t evaluate(const wt_haetae_poly *p, size_t index) {
    const int64_t point = model_ntt_point(426, index, 8, Q);
    int64_t value = 0;
    for (size_t n = N; n-- > 0;) {
        value = model_mod(value * point + p->c[n], Q);
    }
    return value;
}

static void transforms(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned pattern = 0; pattern < MODEL_PATTERNS; pattern++) {
        wt_haetae_poly before;
        fill(&before, &seed, pattern, (1 << 17) - 1);
        wt_haetae_poly after = before;
        ring()->ntt(&after);
        for (size_t n = 0; n < N; n++) {
            assert_true(abs(after.c[n]) < 1 << 20);
            assert_int_equal(model_mod(after.c[n], Q), evaluate(&before, n));
        }
        fill(&before, &seed, pattern, Q - 1);
        after = before;
        ring()->inverse_ntt(&after);
        for (size_t n = 0; n < N; n++) {
            assert_true(4 * after.c[n] > -Q && 4 * after.c[n] < 5 * Q);
            assert_int_equal(evaluate(&after, n), model_mod(before.c[n] * (INT64_C(1) << 32), Q));
        }
    }
}

static void row_times_vector(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned pattern = 0; pattern < MODEL_PATTERNS; pattern++) {
        const unsigned count = pattern < 18 ? WT_HAETAE_MAX_L : 1 + pattern % WT_HAETAE_MAX_L;
        wt_haetae_entry row[WT_HAETAE_MAX_L];
        wt_haetae_poly vector[WT_HAETAE_MAX_L];
        int64_t expected[N] = {0};
        for (size_t j = 0; j < count; j++) {
            fill(&vector[j], &seed, pattern, (1 << 20) - 1);
            for (size_t n = 0; n < N; n++) {
                row[j].c[n] = (uint16_t)abs(model_pattern(&seed, pattern, n, Q - 1));
                expected[n] += (int64_t)row[j].c[n] * vector[j].c[n];
            }
        }
        wt_haetae_poly sum;
        ring()->dot(&sum, row, vector, count);
        for (size_t n = 0; n < N; n++) {
            assert_true(abs(sum.c[n]) < Q);
            assert_int_equal(model_mod(sum.c[n] * (INT64_C(1) << 32) - expected[n], Q), 0);
        }
    }
}

static void reduction_over_its_range(void **state) {
    (void)state;
    for (int32_t x = 1 - (1 << 21); x < 1 << 21; x++) {
        if (wt_haetae_reduce(x) != (x % Q + Q) % Q) {
            fail_msg("%d", x);
        }
    }
}

static void uniform_sampling(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 20; round++) {
        wt_haetae_entry entry;
        uint16_t expected[N + WT_SHAKE128_RATE];
        size_t have = 0;
        for (size_t kept = 0; kept < N;) {
            uint8_t block[WT_KECCAK_BYTES] = {0};
            for (size_t i = 0; i < WT_SHAKE128_RATE / 2; i++) {
                const uint32_t any = seeded_next(&seed) & 0xffff;
                const uint32_t value = round % 2 == 0 ? any : Q - 2 + any % 4;
                model_set_field(block, i, 16, value);
                expected[kept] = (uint16_t)value;
                kept += value < Q;
            }
            have = ring()->sample_uniform(&entry, have, block);
            assert_int_equal(wt_min(have, N), wt_min(kept, N));
        }
        assert_memory_equal(entry.c, expected, N * sizeof expected[0]);
    }
}

static void public_keys_become_columns(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (unsigned round = 0; round < 2 * MODEL_PATTERNS; round++) {
        const unsigned bits = 15 + round % 2;
        const int32_t half = bits == 15 ? Q / 4 : Q / 2;
        uint8_t *bytes = test_calloc(32, bits);
        wt_haetae_entry entry;
        wt_haetae_poly difference;
        int32_t fields[N];
        int32_t largest = 0;
        for (size_t n = 0; n < N; n++) {
            fields[n] = half + model_pattern(&seed, round / 2, n, half);
            largest = fields[n] > largest ? fields[n] : largest;
            model_set_field(bytes, n, bits, (uint32_t)fields[n]);
            entry.c[n] = (uint16_t)(Q / 2 - model_pattern(&seed, round / 2, n, Q / 2));
            difference.c[n] = entry.c[n] - 2 * fields[n];
        }
        wt_haetae_poly b;
        assert_int_equal(ring()->unpack_public(&b, bytes, bits), largest);
        assert_memory_equal(b.c, fields, sizeof fields);
        ring()->first_column(&entry, &b, bits);
        for (size_t n = 0; n < N; n++) {
            assert_int_equal(entry.c[n], bits == 15 ? evaluate(&difference, n)
                                                    : (int64_t)fields[n] * ((Q + 1) / 2) % Q);
        }
        test_free(bytes);
    }
}

static void composing_z1(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (unsigned pattern = 0; pattern < MODEL_PATTERNS; pattern++) {
        int16_t high[N];
        uint8_t low[N];
        wt_haetae_poly expected;
        uint64_t norm = 0;
        for (size_t n = 0; n < N; n++) {
            const int32_t drawn = model_pattern(&seed, pattern, n, 128);
            const int32_t signed_low = drawn == 128 ? 127 : drawn;
            high[n] = (int16_t)model_pattern(&seed, pattern, n, 9);
            low[n] = (uint8_t)signed_low;
            expected.c[n] = 256 * high[n] + signed_low;
            norm += (uint64_t)(expected.c[n] * expected.c[n]);
        }
        wt_haetae_poly z;
        assert_int_equal(ring()->compose(&z, high, low), norm);
        assert_memory_equal(&z, &expected, sizeof z);
    }
}

/* By the Chinese remainder theorem. */
static int32_t model_lift(int32_t t, int32_t parity) {
    const int32_t residue = (int32_t)model_mod(2 * t, Q);
    return residue % 2 == parity ? residue : residue + Q;
}

static int32_t model_high_bits(int32_t w, int32_t alpha) {
    return (w + alpha / 2) / alpha % ((2 * Q - 2) / alpha);
}

/* All that inverse_ntt() can give, a polynomial at a time. */
static bool next_range(wt_haetae_poly *t, int32_t first) {
    for (int32_t n = 0; n < N; n++) {
        t->c[n] = first + n < 5 * Q / 4 ? first + n : 5 * Q / 4;
    }
    return first <= 5 * Q / 4;
}

static void check_hints(const wt_haetae_poly *t, const uint8_t *parity, unsigned low_bits,
                        uint64_t *seed, unsigned pattern) {
    const int32_t alpha = 1 << low_bits;
    uint8_t w1[WT_HAETAE_HIGH_BYTES];
    uint8_t expected[WT_HAETAE_HIGH_BYTES] = {0};
    int16_t hint[N];
    uint64_t norm = 0;
    for (size_t n = 0; n < N; n++) {
        hint[n] = (int16_t)model_pattern(seed, pattern, n, 4096 / alpha);
        const int32_t w = model_lift(t->c[n], parity[n]);
        const int64_t high = model_mod(model_high_bits(w, alpha) + hint[n], (2 * Q - 2) / alpha);
        const int64_t z2 = (model_mod(high * alpha - w + parity[n] + Q, 2 * Q) - Q) / 2;
        model_set_field(expected, n, 17 - low_bits, (uint32_t)high);
        norm += (uint64_t)(z2 * z2);
    }
    assert_int_equal(ring()->use_hint(w1, t, parity, hint, low_bits), norm);
    assert_memory_equal(w1, expected, sizeof w1);
}

static void check_commitment(wt_haetae_poly w, const uint8_t *parity, unsigned low_bits,
                             uint64_t *seed, unsigned pattern) {
    uint8_t w1[WT_HAETAE_HIGH_BYTES];
    uint8_t expected_w1[WT_HAETAE_HIGH_BYTES] = {0};
    wt_haetae_poly expected;
    wt_haetae_poly y;
    wt_haetae_poly whole;
    fill(&y, seed, pattern, pattern % 2 == 0 ? (1 << 28) - 1 : 4096);
    wt_haetae_signing_current()->round(&whole, &y);
    for (size_t n = 0; n < N; n++) {
        assert_in_range(y.c[n] - whole.c[n] * 8192 + 4096, 0, 8191);
        expected.c[n] = model_lift(w.c[n] + whole.c[n], parity[n]);
        model_set_field(expected_w1, n, 17 - low_bits,
                        (uint32_t)model_high_bits(expected.c[n], 1 << low_bits));
    }
    wt_haetae_signing_current()->commit(w1, &w, &y, parity, low_bits);
    assert_memory_equal(&w, &expected, sizeof w);
    assert_memory_equal(w1, expected_w1, sizeof w1);
}

static void high_bits_of_every_residue(void **state) {
    (void)state;
    uint64_t seed = 6;
    unsigned round = 0;
    wt_haetae_poly t;
    for (int32_t first = -Q / 4; next_range(&t, first); first += N) {
        for (unsigned kind = 0; kind < 4; kind++, round++) {
            uint8_t parity[N];
            for (size_t n = 0; n < N; n++) {
                parity[n] = (n + kind / 2) % 2;
            }
            check_hints(&t, parity, 8 + kind % 2, &seed, round / 4 % MODEL_PATTERNS);
            check_commitment(t, parity, 8 + kind % 2, &seed, round / 4 % MODEL_PATTERNS);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(transforms),
                                       cmocka_unit_test(row_times_vector),
                                       cmocka_unit_test(reduction_over_its_range),
                                       cmocka_unit_test(uniform_sampling),
                                       cmocka_unit_test(public_keys_become_columns),
                                       cmocka_unit_test(composing_z1),
                                       cmocka_unit_test(high_bits_of_every_residue)};
    return run_on_each_backend(tests);
}
