/* The shipped Gaussian sampler against the specification's, given the same random values. */
#include "samplerz.h"
#include "signing_kernels.h"

static double uniform(uint64_t *seed) {
    return (double)(seeded_next(seed) >> 11) * 0x1p-53;
}

typedef struct leaf {
    double sigma_min;
    double sigma;
    double width;
    double offset;
} leaf;

/* One in eight is at an end of the range. */
static leaf random_leaf(uint64_t *seed) {
    static double least[2];
    if (least[0] == 0) {
        least[0] = sigma_min_of(9);
        least[1] = sigma_min_of(10);
    }
    const uint64_t kind = seeded_next(seed);
    const double sigma_min = least[kind % 2];
    const double place = kind / 2 % 8 == 0 ? (double)(kind >> 63) : uniform(seed);
    const double sigma = sigma_min + place * (SIGMA_MAX - sigma_min);
    return (leaf){sigma_min, sigma, 2 * sigma * sigma, log(sigma_min / sigma)};
}

/* One in eight is an integer, a half or a neighbour of one, where the floor jumps. */
static double random_center(uint64_t *seed) {
    const uint64_t kind = seeded_next(seed);
    const double center = ldexp(2 * uniform(seed) - 1, (int)(kind % 23) - 3);
    if (kind / 23 % 8 != 0) {
        return center;
    }
    const double edge = round(2 * center) / 2;
    return edge + (double)((int)(kind / 184 % 3) - 1) * fmax(fabs(edge), 0x1p-20) * 0x1p-52;
}

static void a_million_samples_agree(void **state) {
    (void)state;
    /* The emulation is slow, and gives the native bits in every other test. */
    const size_t leaves = INSTRUMENTED || (WT_NATIVE_FLOAT && is_emulated()) ? 25000 : 500000;
    const uint8_t sampler_seed[48] = {7};
    uint64_t seed = 1;
    wt_falcon_sampler sampler;
    shipped_bits bits;
    wt_falcon_sampler_begin(&sampler, sampler_seed, sizeof sampler_seed);
    shipped_bits_begin(&bits, sampler_seed, sizeof sampler_seed);
    /* So that the block counter passes 2^32. */
    sampler.block = bits.input[8] = UINT32_MAX - 1023;
    for (size_t i = 0; i < leaves; i++) {
        const leaf at = random_leaf(&seed);
        const double mu[2] = {random_center(&seed), random_center(&seed)};
        double distances[2] = {mu[0], mu[1]};
        kernels->sample_leaf(&sampler, distances, &at.width, &at.offset);
        for (size_t part = 0; part < 2; part++) {
            const int z = sampler_z(&bits.source, mu[part], at.sigma, at.sigma_min);
            if (fabs(mu[part] - z - distances[part]) > 0x1p-48) {
                fail_msg("leaf %zu, center %a: %f is not %d", i, mu[part],
                         mu[part] - distances[part], z);
            }
        }
    }
}

/* RFC 8439, appendix A.1, test vector 1: the model that the test above relies on. */
static void the_model_is_chacha20(void **state) {
    (void)state;
    uint32_t words[16];
    uint8_t bytes[16];
    chacha20_block(words, (const uint32_t[12]){0});
    for (size_t i = 0; i < 4; i++) {
        wt_store_le(bytes + 4 * i, words[i], 4);
    }
    assert_hex_equal(bytes, sizeof bytes, "76b8e0ada0f13d90405d6ae55386bd28");
}

static uint72 predecessor(uint72 a) {
    return (uint72){(uint8_t)(a.high - (a.low == 0)), a.low - 1};
}

/* Random bits never reach the far tail or a tie between limbs, so these are chosen: each entry of
 * the table, its predecessor, and both with any one bit flipped. */
static void base_samples_are_right_at_every_edge(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t edge = 0; edge < 19 * 2 * 73; edge++) {
        const size_t bit = edge / 38;
        uint72 u = edge % 2 == 0 ? rcdt(edge / 2 % 19) : predecessor(rcdt(edge / 2 % 19));
        u.low ^= bit < 64 ? (uint64_t)1 << bit : 0;
        u.high ^= (uint8_t)(bit < 64 ? 0 : 1 << (bit - 64));
        const trial chosen = {u, seeded_next(&seed) & 1, seeded_next(&seed)};
        const size_t place = seeded_next(&seed) % WT_FALCON_BATCH;
        wt_falcon_bits bits;
        wt_falcon_sampler sampler;
        seeded_fill(&seed, &bits, sizeof bits);
        set_trial(&bits, place, chosen);
        kernels->make_trials(&sampler, &bits);
        const int z0 = base_sampler(u);
        assert_true(sampler.candidates[WT_FALCON_WINDOW + place] == (chosen.sign ? z0 + 1 : -z0));
    }
}

static void limits_are_accurate_for_every_size_of_u(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 1000; round++) {
        wt_falcon_bits bits = {0};
        wt_falcon_sampler sampler;
        for (size_t i = 0; i < WT_FALCON_BATCH; i++) {
            const uint64_t small = round < 2 ? i : seeded_next(&seed) >> seeded_next(&seed) % 64;
            const uint72 base = rcdt(round % 4 < 2 ? 0 : seeded_next(&seed) % 19);
            set_trial(&bits, i, (trial){base, 0, round % 2 == 0 ? small : ~small});
        }
        kernels->make_trials(&sampler, &bits);
        for (size_t i = 0; i < WT_FALCON_BATCH; i++) {
            const trial given = get_trial(&bits, i);
            const int z0 = base_sampler(given.base);
            const long double exact =
                z0 * z0 / (2 * 1.8205L * 1.8205L) - logl((given.bernoulli + 1.0L) * 0x1p-64L);
            assert_true(fabsl(sampler.limits[WT_FALCON_WINDOW + i] - exact) <
                        0x1p-51L * fmaxl(1, exact));
        }
    }
}

/* Whether a first trial with these values is accepted. The trials behind it always are. */
static bool accepts(trial first, double r, const leaf *at) {
    wt_falcon_bits bits = {0};
    wt_falcon_sampler sampler = {.next = WT_FALCON_WINDOW};
    for (size_t i = 0; i < WT_FALCON_WINDOW; i++) {
        set_trial(&bits, i, i == 0 ? first : (trial){rcdt(0), 0, 0});
    }
    kernels->make_trials(&sampler, &bits);
    double centers[2] = {r, r};
    kernels->sample_leaf(&sampler, centers, &at->width, &at->offset);
    return sampler.next == WT_FALCON_WINDOW + 2;
}

/* A million random inputs would miss an error of 2^-25 in the chance of acceptance. */
static void acceptance_ends_where_the_specification_ends_it(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t round = 0; round < (is_emulated() ? 380 : 19000); round++) {
        const int z0 = (int)(round % 19);
        const unsigned sign = round / 19 % 2;
        const leaf at = random_leaf(&seed);
        const double r = uniform(&seed);
        const uint64_t chance = acceptance(z0, sign ? z0 + 1 : -z0, r, at.sigma, at.sigma_min);
        const uint64_t margin = (chance >> 44) + 2;
        if (chance >= margin) {
            assert_true(accepts((trial){rcdt((size_t)z0), sign, chance - margin}, r, &at));
        }
        if (chance <= UINT64_MAX - margin) {
            assert_false(accepts((trial){rcdt((size_t)z0), sign, chance + margin}, r, &at));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_is_chacha20),
        cmocka_unit_test(a_million_samples_agree),
        cmocka_unit_test(base_samples_are_right_at_every_edge),
        cmocka_unit_test(limits_are_accurate_for_every_size_of_u),
        cmocka_unit_test(acceptance_ends_where_the_specification_ends_it),
    };
    return run_on_each_kernel_table(tests);
}
