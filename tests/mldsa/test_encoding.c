/* Each back end's sampling, packing and rounding against FIPS 204's definitions. */
#include "mldsa/kernels.h"

/* Rounding changes only at multiples of gamma2, so this takes all loose values around those, and
 * a sample of the rest. */
static void decompose_and_use_hint(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned bits = 4; bits <= 6; bits += 2) {
        for (int32_t centre = -(Q - 1) / 2; centre <= Q + Q / 2; centre += gamma2_of(bits)) {
            wt_mldsa_poly w;
            wt_mldsa_hint hint;
            for (int32_t i = 0; i < N; i++) {
                const int32_t value = centre + i - N / 2;
                w.c[i] = value < -Q / 2 || value > Q + Q / 2 ? centre : value;
            }
            memset(&hint, 0xff, sizeof hint);
            check_rounding(&w, bits, &hint);
            for (size_t i = 0; i < N; i++) {
                w.c[i] = Q / 2 + model_pattern(&seed, 19, i, Q - 1);
            }
            seeded_fill(&seed, &hint, sizeof hint);
            check_rounding(&w, bits, &hint);
        }
    }
}

/* Algorithm 39: whether adding c * t0 changes the high part. Sums fall on both sides of +-gamma2.
 */
static void make_hint(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < 200; round++) {
        const unsigned bits = 4 + 2 * (round % 2);
        const int32_t gamma2 = gamma2_of(bits);
        const int32_t values = (Q - 1) / (2 * gamma2);
        wt_mldsa_poly r0;
        wt_mldsa_poly ct0;
        uint8_t *w1 = fenced(0, 32 * bits, round < 100 ? FENCE_BEFORE : FENCE_BEHIND);
        wt_mldsa_hint expected = {{0}};
        for (size_t i = 0; i < N; i++) {
            const int32_t high = (int32_t)model_mod(model_pattern(&seed, 19, i, 2), values);
            const int32_t side = model_pattern(&seed, 18, i, 1);
            const int32_t change = side * (100 + (int32_t)(seeded_next(&seed) % 90000));
            r0.c[i] = side * gamma2 + model_pattern(&seed, 19, i, 2) - change;
            ct0.c[i] = change + (int32_t)(seeded_next(&seed) % 2) * Q;
            model_set_field(w1, i, bits, (uint32_t)high);
            int32_t low = 0;
            model_set_field(expected.bits, i, 1,
                            model_high(&low, high * 2 * gamma2 + r0.c[i] + change, gamma2) != high);
        }
        wt_mldsa_hint hint;
        assert_int_equal(kernels()->make_hint(&hint, &r0, &ct0, w1, bits), 0);
        assert_memory_equal(&hint, &expected, sizeof hint);

        const int32_t side = model_pattern(&seed, 18, 0, 1);
        ct0.c[round] = side * (gamma2 - 1);
        assert_int_equal(kernels()->make_hint(&hint, &r0, &ct0, w1, bits), 0);
        ct0.c[round] += side;
        assert_int_not_equal(kernels()->make_hint(&hint, &r0, &ct0, w1, bits), 0);
    }
}

/* Algorithm 35. */
static void power2round(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int32_t centre = -1022 * 4096; centre <= 3068 * 4096; centre += 4096) {
        wt_mldsa_poly t;
        wt_mldsa_poly s;
        for (int32_t i = 0; i < N; i++) {
            s.c[i] = model_pattern(&seed, 19, 0, 4);
            t.c[i] = centre + i - N / 2 - s.c[i];
        }
        kernels()->power2round(&t, &s);
        for (int32_t i = 0; i < N; i++) {
            assert_true(t.c[i] % 8192 == 0 && s.c[i] > -4096 && s.c[i] <= 4096);
            assert_int_equal(t.c[i] + s.c[i], model_mod(centre + i - N / 2, Q));
        }
    }
}

static void packing(void **state) {
    (void)state;
    static const struct {
        unsigned bits;
        int32_t largest;
    } kinds[] = {{3, 2}, {4, 4}, {10, 0}, {13, 1 << 12}, {18, 1 << 17}, {20, 1 << 19}};
    uint64_t seed = 4;
    for (size_t round = 0; round < 10 * WT_COUNT(kinds); round++) {
        const unsigned bits = kinds[round / 10].bits;
        const fence_side side = round % 10 < 5 ? FENCE_BEFORE : FENCE_BEHIND;
        uint8_t *bytes = fenced(0, 32 * bits, side);
        uint8_t *again = fenced(1, 32 * bits, side);
        seeded_fill(&seed, bytes, 32 * bits);
        memset(bytes, round % 2 == 0 ? 0 : 0xff, round % 10 < 2 ? 32 * bits : 0);
        wt_mldsa_poly p;
        kernels()->unpack(&p, bytes, bits);
        for (size_t i = 0; i < N; i++) {
            const int32_t field = (int32_t)model_field(bytes, i, bits);
            assert_int_equal(p.c[i], bits == 10 ? field * 8192 : kinds[round / 10].largest - field);
        }
        kernels()->pack(again, &p, bits);
        assert_memory_equal(again, bytes, 32 * bits);
    }
}

static void the_range_check_of_s_sees_every_place(void **state) {
    (void)state;
    for (unsigned eta = 2; eta <= 4; eta += 2) {
        const unsigned bits = eta == 2 ? 3 : 4;
        uint8_t *bytes = memset(fenced(0, 32 * bits, FENCE_BEHIND), 0, 32 * bits);
        wt_mldsa_poly s;
        wt_mldsa_small small;
        for (size_t i = 0; i < N; i++) {
            for (uint32_t field = 1U << bits; field-- > 2 * eta;) {
                model_set_field(bytes, i, bits, field);
                kernels()->unpack(&s, bytes, bits);
                assert_int_equal(kernels()->check_norm(&s, (int32_t)eta + 1) != 0, field > 2 * eta);
            }
            /* The signer's form of -eta, at the edge of the range. */
            kernels()->unpack_small(&small, bytes, eta, true);
            assert_int_equal(small.c[N + i] & 15, 2 * eta);
        }
    }
}

/* Fills a block with candidates for the sampler of `eta` (zero for the matrix), and appends the
 * good ones' values. */
static size_t make_block(uint8_t *block, int32_t *values, int32_t eta, unsigned rejected,
                         uint64_t *seed) {
    const int32_t limit = eta == 0 ? Q : eta == 2 ? 15 : 9;
    size_t count = 0;
    for (size_t i = 0; i < (eta == 0 ? 56 : 272); i++) {
        const bool good = seeded_next(seed) % 100 >= rejected;
        const int32_t value =
            good ? limit - 1 - (int32_t)(seeded_next(seed) % (eta == 4 ? 9 : 15)) : limit;
        const uint32_t ignored = (uint32_t)(seeded_next(seed) & 0x800000);
        model_set_field(block, i, eta == 0 ? 24 : 4, (uint32_t)value | ignored);
        values[count] = eta == 0 ? value : eta - (eta == 2 ? value % 5 : value);
        count += good;
    }
    return count;
}

/* From no rejections to nearly nothing else. */
static void rejection_sampling(void **state) {
    (void)state;
    uint64_t seed = 5;
    wt_sampler *const samplers[] = {kernels()->sample_uniform, kernels()->sample_eta2,
                                    kernels()->sample_eta4};
    for (unsigned round = 0; round < 300; round++) {
        wt_mldsa_poly *p = fenced(0, sizeof *p, FENCE_BEHIND);
        uint8_t *block = fenced(1, WT_KECCAK_BYTES, round % 2 == 0 ? FENCE_BEFORE : FENCE_BEHIND);
        memset(p, 0x55, sizeof *p);
        int32_t expected[N + 272];
        size_t count = 0;
        for (size_t have = 0; have < N;) {
            memset(block, 0, WT_KECCAK_BYTES);
            count +=
                make_block(block, expected + count, 2 * (int32_t)(round % 3), round / 3, &seed);
            have = samplers[round % 3](p, have, block);
            assert_int_equal(wt_min(have, N), wt_min(count, N));
        }
        assert_memory_equal(p->c, expected, N * sizeof expected[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(decompose_and_use_hint),
                                       cmocka_unit_test(make_hint),
                                       cmocka_unit_test(power2round),
                                       cmocka_unit_test(packing),
                                       cmocka_unit_test(the_range_check_of_s_sees_every_place),
                                       cmocka_unit_test(rejection_sampling)};
    return run_on_each_variant(tests);
}
