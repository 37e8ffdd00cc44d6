/* The hyperball's kernels against wide integer arithmetic, at the edges of every decision. */
#include "haetae/sets.h"

#include "schemes/haetae/gaussian_table.h"
#include "schemes/haetae/haetae.h"

#include <fenv.h>
#include <math.h>

__extension__ typedef unsigned __int128 wide;
__extension__ typedef __int128 signed_wide;

#define ONES(count) (((wide)1 << (count)) - 1)
#define TAIL(k, low, middle, high) (wide)(high) << 62 | (wide)(middle) << 31 | (low),
static const wide tails[] = {WT_HAETAE_TAILS(TAIL)};

enum { STEPS = WT_COUNT(tails), LOAD = WT_HAETAE_CANDIDATES };

static const wt_haetae_signing_kernels *kernels(void) {
    const wattle_backend backend = wattle_backend_current();
    assert_int_equal(wt_haetae_signing_current()->backend,
                     backend == WATTLE_BACKEND_NEON ? WATTLE_BACKEND_PORTABLE : backend);
    return wt_haetae_signing_current();
}

typedef struct candidate {
    wide draw;     /* 88 bits, of which 83 count */
    uint64_t coin; /* 48 bits */
    wide fraction; /* 72 bits */
} candidate;

static wide any_bits(uint64_t *seed, unsigned count) {
    const wide high = seeded_next(seed);
    return (high << 64 | seeded_next(seed)) & ONES(count);
}

static unsigned model_step(candidate c) {
    unsigned x = 0;
    while (x < STEPS && ONES(83) - tails[x] < (c.draw & ONES(83))) {
        x++;
    }
    return x;
}

static wide model_y(candidate c) {
    return (wide)model_step(c) << 72 | c.fraction;
}

/* y^2 / 2^76, rounded down. */
static wide model_square(wide y) {
    const wide low = y & ONES(38);
    const wide high = y >> 38;
    return high * high + ((2 * high * low + (low * low >> 38)) >> 38);
}

static uint64_t model_chance(candidate c) {
    static const int64_t coefficients[] = {281474976710657, -281474976710650, 140737488354861,
                                           -46912496106200, 11728123872951,   -2345623661771,
                                           390932311155,    -55833338892,     6953427278,
                                           -743564434,      55868746};
    const wide x = model_step(c);
    const wide exponent = (model_square(model_y(c)) - (x * x << 68) + (1 << 28)) >> 29;
    signed_wide sum = 0;
    for (size_t i = WT_COUNT(coefficients); i-- > 0;) {
        sum = coefficients[i] - (-sum * (signed_wide)exponent >> 48);
    }
    assert_true(fabs(ldexp((double)sum, -48) - exp(-ldexp((double)exponent, -48))) < 1e-13);
    return (uint64_t)sum;
}

static uint8_t *put(uint8_t *bytes, wide value, size_t len) {
    for (size_t i = 0; i < len; i++) {
        *bytes++ = (uint8_t)(value >> 8 * i);
    }
    return bytes;
}

/* Returns the number that was accepted. */
static size_t check_load(const candidate load[LOAD], size_t count) {
    uint8_t bytes[LOAD * WT_HAETAE_CANDIDATE];
    uint64_t expected[LOAD];
    size_t accepted = 0;
    wide sum = 5 + ((wide)7 << 36);
    uint8_t *next = bytes;
    for (size_t i = 0; i < LOAD; i++) {
        const candidate c = load[i];
        next = put(put(put(next, c.draw, 11), c.coin, 6), c.fraction, 9);
        const uint64_t magnitude = (uint64_t)((model_y(c) + (1 << 15)) >> 16);
        if (i < count && c.coin / 2 * 2 < model_chance(c) && (magnitude != 0 || c.coin % 2 == 1)) {
            expected[accepted++] = magnitude;
            sum += model_square(model_y(c));
        }
    }
    uint64_t *magnitudes = test_malloc((accepted + 8) * sizeof *magnitudes);
    wt_haetae_squares squares = {5, 7};
    assert_int_equal(kernels()->sample(magnitudes, &squares, bytes, count), accepted);
    assert_memory_equal(magnitudes, expected, accepted * sizeof *magnitudes);
    assert_true(squares.low + ((wide)squares.high << 36) == sum);
    test_free(magnitudes);
    return accepted;
}

/* The vector kernel's estimate is in floating point, and must hold however that rounds. */
static void steps_around_every_tail(void **state) {
    (void)state;
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    uint64_t seed = 1;
    for (size_t round = 0; round < WT_COUNT(modes) * STEPS; round++) {
        const size_t k = round % STEPS;
        const wide edge = ONES(83) - tails[k];
        const wide gap = (k == 0 ? ONES(83) : tails[k - 1]) - tails[k];
        const wide chosen[] = {edge,
                               edge + 1,
                               edge - 1,
                               edge & ~ONES(31),
                               edge | ONES(31),
                               edge & ~ONES(62),
                               edge | ONES(62),
                               0,
                               ONES(83)};
        candidate load[LOAD];
        for (size_t i = 0; i < LOAD; i++) {
            const size_t kind = (i + round) % LOAD;
            const wide draw =
                kind < WT_COUNT(chosen) ? chosen[kind] : edge - any_bits(&seed, 100) % gap;
            load[i] = (candidate){draw | any_bits(&seed, 5) << 83, 1, any_bits(&seed, 72)};
        }
        assert_int_equal(fesetround(modes[round / STEPS]), 0);
        assert_int_equal(check_load(load, LOAD), LOAD);
    }
}

static void coins_around_the_chance(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < 4 * (STEPS + 1); round++) {
        const size_t k = round / 4;
        const wide fractions[] = {0, (1 << 15) - 1, 1 << 15, ONES(28), ONES(56), ONES(72)};
        candidate load[LOAD];
        for (size_t i = 0; i < LOAD; i++) {
            load[i] = (candidate){k < STEPS ? ONES(83) - tails[k] : ONES(83), 0,
                                  i < WT_COUNT(fractions) ? fractions[i] : any_bits(&seed, 72)};
            const uint64_t coin = model_chance(load[i]) - 2 + (round + i) % 4;
            load[i].coin = coin > ONES(48) ? (uint64_t)ONES(48) : coin;
        }
        assert_in_range(check_load(load, LOAD), 1, LOAD - 1);
    }
}

static void half_of_the_zeros_are_dropped(void **state) {
    (void)state;
    candidate load[LOAD];
    for (size_t i = 0; i < LOAD; i++) {
        load[i] = (candidate){0, i, i < LOAD / 2 ? (1 << 15) - 1 : 1 << 15};
    }
    assert_int_equal(check_load(load, LOAD), LOAD / 4 + LOAD / 2);
}

static void candidates_past_the_count_are_ignored(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 10 * LOAD; round++) {
        candidate load[LOAD];
        for (size_t i = 0; i < LOAD; i++) {
            load[i].draw = any_bits(&seed, 88);
            load[i].coin = (uint64_t)any_bits(&seed, 48);
            load[i].fraction = any_bits(&seed, 72);
        }
        check_load(load, 1 + round % LOAD);
    }
}

static wt_haetae_fixed fixed_of(wide value) {
    return (wt_haetae_fixed){{(uint32_t)value, (uint32_t)(value >> 32), (uint32_t)(value >> 64)}};
}

static int64_t model_scaled(uint64_t magnitude, wide factor) {
    const wide low = magnitude * (factor & ONES(48)) + ((wide)1 << 31) + ((wide)1 << 59);
    return (int64_t)((magnitude * (factor >> 48) + (low >> 48) + ((wide)1 << 74)) >> 75);
}

/* The least factor that rounds this magnitude up to `target`. */
static wide factor_at_edge(uint64_t magnitude, int64_t target) {
    wide below = 0;
    for (unsigned bit = 87; bit-- > 0;) {
        const wide tried = below | (wide)1 << bit;
        below = model_scaled(magnitude, tried) < target ? tried : below;
    }
    return below + 1;
}

static void scaling_rounds_exactly(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t round = 0; round < 2 * N; round++) {
        wt_haetae_gaussians from;
        seeded_fill(&seed, &from, sizeof from);
        from.magnitudes[(round / 2 + 1) % N] = round % 4 < 2 ? 0 : UINT64_MAX;
        /* Small magnitudes step finely enough to land between the three roundings. */
        const uint64_t chosen = (round / 2 + 3) << (round % 16 < 8 ? 35 : 55) | 1;
        from.magnitudes[round / 2] = chosen;
        const wide factor = factor_at_edge(chosen, (int64_t)(chosen >> 38) + 1) - round % 2;
        wt_haetae_poly y;
        uint64_t norm = kernels()->scale(&y, &from, fixed_of(factor));
        for (size_t n = 0; n < N; n++) {
            const int64_t size = model_scaled(from.magnitudes[n], factor);
            assert_int_equal(y.c[n], (from.signs[n / 8] >> n % 8 & 1) != 0 ? -size : size);
            norm -= (uint64_t)(size * size);
        }
        assert_int_equal(norm, 0);
    }
}

static void the_factor_reaches_the_radius(void **state) {
    (void)state;
    EACH_SET() {
        for (unsigned percent = 50; percent <= 150; percent++) {
            const double x = (256.0 * (params->l + params->k) + 2) * percent / 100;
            const uint64_t high = (uint64_t)ldexp(x, 40);
            const wt_haetae_fixed factor = wt_haetae_scale_factor(UINT64_C(9) << 36, high - 9,
                                                                  params->radius, &params->tangent);
            const double found = ldexp(factor.words[2], -12) + ldexp(factor.words[1], -44) +
                                 ldexp(factor.words[0], -76);
            assert_true(fabs(found * 8192 * sqrt(x) / params->radius - 1) < 1e-14);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_around_every_tail),
                                       cmocka_unit_test(coins_around_the_chance),
                                       cmocka_unit_test(half_of_the_zeros_are_dropped),
                                       cmocka_unit_test(candidates_past_the_count_are_ignored),
                                       cmocka_unit_test(scaling_rounds_exactly),
                                       cmocka_unit_test(the_factor_reaches_the_radius)};
    return run_on_each_backend(tests);
}
