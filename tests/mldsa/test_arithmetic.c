/* Each back end's products against FIPS 204's definitions, at the bounds that poly.h states. */
#include "mldsa/kernels.h"

static void fill(wt_mldsa_poly *p, uint64_t *seed, unsigned pattern, int32_t bound) {
    for (size_t i = 0; i < N; i++) {
        p->c[i] = model_pattern(seed, pattern, i, bound);
    }
}

static void assert_transform(const wt_mldsa_poly *transformed, int64_t scale,
                             const wt_mldsa_poly *p) {
    for (size_t i = 0; i < N; i++) {
        const int64_t point = model_ntt_point(1753, i, 8, Q);
        int64_t value = 0;
        for (size_t j = N; j-- > 0;) {
            value = (value * point + p->c[j]) % Q;
        }
        assert_int_equal(model_mod(transformed->c[i] * scale - value, Q), 0);
    }
}

static void assert_between(const wt_mldsa_poly *p, int32_t least, int32_t most) {
    for (size_t i = 0; i < N; i++) {
        assert_true(p->c[i] >= least && p->c[i] <= most);
    }
}

static void transforms(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned pattern = 0; pattern < MODEL_PATTERNS; pattern++) {
        wt_mldsa_poly input;
        fill(&input, &seed, pattern, Q - 1);
        wt_mldsa_poly output = input;
        kernels()->ntt(&output);
        assert_between(&output, -WT_MLDSA_NTT_BOUND, WT_MLDSA_NTT_BOUND);
        assert_transform(&output, 1, &input);
        output = input;
        kernels()->inverse_ntt(&output);
        assert_between(&output, -Q / 2, Q + Q / 2);
        assert_transform(&input, ((int64_t)1 << 32) % Q, &output);
    }
}

static void dot_products(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < 8 * MODEL_PATTERNS; round++) {
        const unsigned count = 1 + round % 8;
        wt_mldsa_poly row[8];
        wt_mldsa_poly vector[8];
        for (size_t j = 0; j < count; j++) {
            fill(&row[j], &seed, round / 8, j == 0 ? WT_MLDSA_NTT_BOUND : Q - 1);
            fill(&vector[j], &seed, round / 8 / 2 * 2, WT_MLDSA_NTT_BOUND - 1);
        }
        wt_mldsa_poly sum;
        kernels()->dot(&sum, row, vector, count);
        assert_between(&sum, 1 - Q, Q - 1);
        for (size_t i = 0; i < N; i++) {
            int64_t total = 0;
            for (size_t j = 0; j < count; j++) {
                total += (int64_t)row[j].c[i] * vector[j].c[i];
            }
            assert_int_equal(model_mod(sum.c[i] * ((int64_t)1 << 32) - total, Q), 0);
        }
    }
}

/* Algorithm 29 as written, from a given byte stream. */
static void model_challenge(int32_t *c, const uint8_t *stream, unsigned tau) {
    memset(c, 0, N * sizeof *c);
    const uint8_t *next = stream + 8;
    for (size_t i = N - tau; i < N; i++) {
        while (*next > i) {
            next++;
        }
        c[i] = c[*next];
        c[*next++] = model_field(stream, i + tau - N, 1) != 0 ? -1 : 1;
    }
}

static wt_mldsa_ball draw_ball(const uint8_t *stream, unsigned tau) {
    wt_mldsa_ball ball;
    const wt_output output = wt_mldsa_sample_in_ball(&ball, tau);
    for (size_t have = 0; have < output.want; stream += WT_SHAKE256_RATE) {
        have = output.sampler(output.data, have, stream);
    }
    return ball;
}

/* Runs of 0xff, which only the last step takes, push the draws into later blocks. */
static void challenges(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < 900; round++) {
        const unsigned tau = wt_mldsa_params_at(round % 3)->tau;
        uint8_t stream[6 * WT_SHAKE256_RATE];
        seeded_fill(&seed, stream, sizeof stream);
        memset(stream + 8 + round % 7, 0xff, round / 3);
        int32_t expected[N];
        model_challenge(expected, stream, tau);
        const wt_mldsa_ball ball = draw_ball(stream, tau);
        wt_mldsa_poly c;
        wt_mldsa_challenge_poly(&c, &ball, 1);
        assert_memory_equal(c.c, expected, sizeof expected);

        wt_mldsa_challenge terms;
        int32_t listed[N] = {0};
        wt_mldsa_challenge_terms(&terms, &ball);
        for (size_t term = 0; term < terms.tau; term++) {
            const int offset = terms.offsets[term];
            listed[(2 * N - offset) % N] += offset <= N ? 1 : -1;
        }
        assert_memory_equal(listed, expected, sizeof expected);
    }
}

static void check_sparse_product(const wt_mldsa_params *params, uint64_t *seed, unsigned pattern) {
    const int32_t eta = (int32_t)params->eta;
    const bool negate = seeded_next(seed) % 2 != 0;
    wt_mldsa_poly s;
    wt_mldsa_small small;
    uint8_t packed[32 * 4];
    fill(&s, seed, pattern, eta);
    kernels()->pack(packed, &s, wt_mldsa_s_bits(params));
    kernels()->unpack_small(&small, packed, params->eta, negate);

    /* With all signs alike, a constant s makes the product reach beta. */
    uint8_t stream[2 * WT_SHAKE256_RATE];
    seeded_fill(seed, stream, sizeof stream);
    memset(stream, 0, pattern < 18 ? 8 : 0);
    int32_t c[N];
    wt_mldsa_challenge challenge;
    model_challenge(c, stream, params->tau);
    const wt_mldsa_ball ball = draw_ball(stream, params->tau);
    wt_mldsa_challenge_terms(&challenge, &ball);

    wt_mldsa_poly start;
    fill(&start, seed, 19, 1000);
    wt_mldsa_poly expected = start;
    int32_t largest = 0;
    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < N; j++) {
            expected.c[i] += c[j] * s.c[(i - j) % N] * ((j > i) != negate ? -1 : 1);
        }
        largest = abs(expected.c[i]) > largest ? abs(expected.c[i]) : largest;
    }
    for (int32_t slack = 0; slack < 2; slack++) {
        wt_mldsa_poly p = start;
        const uint32_t failed =
            kernels()->add_product(&p, &small, &challenge, params->eta, largest + slack);
        assert_int_equal(failed == 0, slack);
        assert_memory_equal(p.c, expected.c, N * sizeof p.c[0]);
    }
}

static void sparse_products(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (unsigned round = 0; round < 3 * MODEL_PATTERNS; round++) {
        check_sparse_product(wt_mldsa_params_at(round % 3), &seed, round / 3);
    }
}

static void the_norm_check_sees_every_place(void **state) {
    (void)state;
    wt_mldsa_poly p = {{0}};
    for (size_t i = 0; i < N; i++) {
        for (int32_t sign = -1; sign <= 1; sign += 2) {
            p.c[i] = sign * 130994;
            assert_int_not_equal(kernels()->check_norm(&p, 130994), 0);
            p.c[i] -= sign;
            assert_int_equal(kernels()->check_norm(&p, 130994), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms), cmocka_unit_test(dot_products), cmocka_unit_test(challenges),
        cmocka_unit_test(sparse_products), cmocka_unit_test(the_norm_check_sees_every_place)};
    return run_on_each_variant(tests);
}
