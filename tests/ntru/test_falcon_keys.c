/* Falcon's keys from seeds: the derivation, the distribution, the bounds, and pinned results. */
#include "model.h"
#include "ntru/room.h"
#include "support/support.h"

#include "base/bytes.h"
#include "hash/sponge.h"
#include "schemes/falcon/falcon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { Q = 12289, SEED_BYTES = WT_FALCON_KEYGEN_SEED_BYTES, BOUND = 16822, LARGEST = 31 };

static void numbered_seed(uint8_t seed[SEED_BYTES], unsigned number) {
    for (unsigned i = 0; i < SEED_BYTES; i++) {
        seed[i] = (uint8_t)(i + number);
    }
}

static void derive(ntru_basis *key, const uint8_t *seed, unsigned logn) {
    *key = (ntru_basis){.logn = logn, .q = Q};
    wt_falcon_derive_basis(key->f, key->g, key->big_f, key->big_g, seed, logn, ntru_room);
}

/* The chance of each size, for `stretch` times the specification's deviation. */
static void chances_of_sizes(double chances[LARGEST + 1], unsigned logn, double stretch) {
    const double deviation = stretch * 1.17 * sqrt(Q / ldexp(2, (int)logn));
    double total = 0;
    for (int x = 0; x <= LARGEST; x++) {
        const double values = x == 0 ? 1 : x <= (logn == 9 ? 31 : 15) ? 2 : 0;
        chances[x] = values * exp(-x * x / (2 * deviation * deviation));
        total += chances[x];
    }
    for (int x = 0; x <= LARGEST; x++) {
        chances[x] /= total;
    }
}

/* As the manual describes it. */
static void model_candidate(ntru_basis *pair, const uint8_t *seed, unsigned logn, uint32_t number) {
    const size_t n = (size_t)1 << logn;
    uint8_t random[8 * WT_NTRU_MAX_N];
    for (uint8_t stream = 0; stream < 8; stream++) {
        const uint8_t tail[] = {(uint8_t)logn,           (uint8_t)number,
                                (uint8_t)(number >> 8),  (uint8_t)(number >> 16),
                                (uint8_t)(number >> 24), stream};
        wt_sponge sponge;
        wt_sponge_begin(&sponge, WT_SHAKE256);
        wt_sponge_absorb(&sponge, seed, SEED_BYTES);
        wt_sponge_absorb(&sponge, "Falcon keys", 11);
        wt_sponge_absorb(&sponge, tail, sizeof tail);
        wt_sponge_squeeze(&sponge, random + stream * n, n);
    }
    double chances[LARGEST + 1];
    chances_of_sizes(chances, logn, 1);
    *pair = (ntru_basis){.logn = logn, .q = Q};
    for (size_t i = 0; i < 2 * n; i++) {
        const uint8_t *bytes = random + 4 * i;
        const uint32_t rest =
            bytes[0] / 2U + 128U * (bytes[1] + 256U * (bytes[2] + 256U * bytes[3]));
        int size = 0;
        double beyond = 1 - chances[0];
        while (rest < round(ldexp(beyond, 31))) {
            beyond -= chances[++size];
        }
        (i < n ? pair->f : pair->g)[i % n] = (int8_t)(bytes[0] % 2 == 0 ? size : -size);
    }
}

static void candidates_follow_the_derivation(void **state) {
    (void)state;
    for (unsigned round = 0; round < 20; round++) {
        const unsigned logn = 9 + round % 2;
        const uint32_t number = round / 2 * 0x01030507;
        uint8_t seed[SEED_BYTES];
        numbered_seed(seed, round);
        ntru_basis expected;
        ntru_basis drawn = {0};
        model_candidate(&expected, seed, logn, number);
        wt_falcon_draw_candidate(drawn.f, drawn.g, seed, logn, number);
        assert_memory_equal(drawn.f, expected.f, sizeof drawn.f);
        assert_memory_equal(drawn.g, expected.g, sizeof drawn.g);
    }
}

static bool model_accepts(const ntru_basis *pair) {
    return ntru_squared_norm(pair) <= BOUND && ntru_dual_norm(pair) * Q * Q <= BOUND &&
           !ntru_divides_resultant(Q, pair->f, pair->logn) &&
           !(ntru_divides_resultant(2, pair->f, pair->logn) &&
             ntru_divides_resultant(2, pair->g, pair->logn));
}

static void the_key_is_the_first_good_candidate(void **state) {
    (void)state;
    for (unsigned round = 0; round < 6; round++) {
        const unsigned logn = round < 4 ? 9 : 10;
        uint8_t seed[SEED_BYTES];
        numbered_seed(seed, round);
        ntru_basis key;
        derive(&key, seed, logn);
        ntru_basis expected;
        uint32_t number = 0;
        do {
            model_candidate(&expected, seed, logn, number++);
        } while (!model_accepts(&expected));
        assert_memory_equal(key.f, expected.f, sizeof key.f);
        assert_memory_equal(key.g, expected.g, sizeof key.g);
        assert_reduced_solution(&key);
    }
}

/* Pearson's statistic over the values up to `reach` in size, and one class for all others. */
static double misfit(const double counts[2 * LARGEST + 1], double total, unsigned logn, int reach,
                     double stretch) {
    double chances[LARGEST + 1];
    chances_of_sizes(chances, logn, stretch);
    double sum = 0;
    double others = total;
    double expected_others = total;
    for (int x = -reach; x <= reach; x++) {
        const double expected = total * chances[abs(x)] / (x == 0 ? 1 : 2);
        sum += pow(counts[LARGEST + x] - expected, 2) / expected;
        others -= counts[LARGEST + x];
        expected_others -= expected;
    }
    return sum + pow(others - expected_others, 2) / expected_others;
}

static void coefficients_are_gaussian_and_uncorrelated(void **state) {
    (void)state;
    enum { TOTAL = 1 << 21 };
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        const uint8_t seed[SEED_BYTES] = {0};
        double counts[2 * LARGEST + 1] = {0};
        /* With the neighbour, the same place in the next stream, and that in g. */
        int64_t products[3] = {0};
        for (uint32_t number = 0; number < TOTAL / (2 * n); number++) {
            int8_t both[2 * WT_NTRU_MAX_N];
            wt_falcon_draw_candidate(both, both + n, seed, logn, number);
            for (size_t i = 0; i < 2 * n; i++) {
                counts[LARGEST + both[i]]++;
            }
            for (size_t i = 0; i < n; i++) {
                products[0] += (int64_t)both[i] * both[i + 1];
                products[1] += (int64_t)both[i] * both[i + n / 4];
                products[2] += (int64_t)both[i] * both[i + n];
            }
        }
        /* 33 and 23 degrees of freedom pass these limits once in 10,000 tries. A deviation that is
         * off by 0.6% must not stay below them. */
        const int reach = logn == 9 ? 16 : 11;
        const double limit = logn == 9 ? 72 : 57;
        assert_true(misfit(counts, TOTAL, logn, reach, 1) < limit);
        assert_true(misfit(counts, TOTAL, logn, reach, 1.006) > limit);
        assert_true(misfit(counts, TOTAL, logn, reach, 0.994) > limit);
        for (size_t i = 0; i < WT_COUNT(products); i++) {
            const double variance = BOUND / (2.0 * (double)n);
            assert_true(fabs((double)products[i]) < 4.5 * variance * sqrt(TOTAL / 2.0));
        }
    }
}

/* Stored seeds depend on these for good. */
static void seeds_give_the_pinned_keys(void **state) {
    (void)state;
    const char *const digests[] = {
        "9049e0abb682f61c4f2b56fc1c08523b37521797aabfbd9817c7828722d6c6cd",
        "7a25c22e7bc020709b189f27b37f1208e7f4c95687e8023969942759302c7507"};
    for (unsigned logn = 9; logn <= 10; logn++) {
        wt_sponge sponge;
        wt_sponge_begin(&sponge, WT_SHA3_256);
        for (unsigned number = 0; number < 40; number++) {
            uint8_t seed[SEED_BYTES];
            numbered_seed(seed, number);
            ntru_basis key;
            derive(&key, seed, logn);
            const int8_t *const polys[] = {key.f, key.g, key.big_f, key.big_g};
            for (size_t i = 0; i < WT_COUNT(polys); i++) {
                wt_sponge_absorb(&sponge, polys[i], (size_t)1 << logn);
            }
        }
        uint8_t digest[32];
        wt_sponge_squeeze(&sponge, digest, sizeof digest);
        assert_hex_equal(digest, sizeof digest, digests[logn - 9]);
    }
}

typedef enum fate { KEPT, TOO_LONG, DUAL_TOO_LONG, SINGULAR, COMMON_FACTOR, TOO_LARGE } fate;

/* Fails if more than one condition is broken. */
static fate only_fault_of(ntru_basis *pair) {
    const wt_ntru_outcome outcome = ntru_attempt(pair);
    const bool faults[] = {[TOO_LONG] = ntru_squared_norm(pair) > BOUND,
                           [DUAL_TOO_LONG] = ntru_dual_norm(pair) * Q * Q > BOUND,
                           [SINGULAR] = ntru_divides_resultant(Q, pair->f, pair->logn),
                           [COMMON_FACTOR] = outcome == WT_NTRU_COMMON_FACTOR,
                           [TOO_LARGE] = outcome == WT_NTRU_TOO_LARGE};
    fate found = KEPT;
    for (fate each = TOO_LONG; each <= TOO_LARGE; each++) {
        assert_false(faults[each] && found != KEPT);
        found = faults[each] ? each : found;
    }
    return found;
}

/* The first candidate of each of these seeds is decided by one condition, and by a hair if that is
 * a bound. With a common factor, one resultant is odd, so that only the solver can tell. */
static void each_condition_decides_alone(void **state) {
    (void)state;
    const struct {
        unsigned logn;
        uint32_t seed;
        fate expected;
        int32_t norm;
        double dual_norm;
    } cases[] = {{9, 5201, KEPT, BOUND, 14916.9},
                 {9, 242, TOO_LONG, BOUND + 1, 16371.9},
                 {9, 72863, KEPT, 16623, BOUND - 0.2},
                 {9, 20083, DUAL_TOO_LONG, 16491, BOUND + 0.1},
                 {9, 563, SINGULAR, 16701, 16200.3},
                 {9, 214, COMMON_FACTOR, 16334, 15191.7},
                 {9, 29862, TOO_LARGE, 16251, 16529.3},
                 {10, 4104, KEPT, BOUND, 16405.4},
                 {10, 1016, TOO_LONG, BOUND + 1, 16441.4},
                 {10, 96577, KEPT, 16180, BOUND - 0.1},
                 {10, 98180, DUAL_TOO_LONG, 16026, BOUND + 0.1},
                 {10, 205, SINGULAR, 16686, 16788.0},
                 {10, 5590, COMMON_FACTOR, 16671, 15492.9},
                 {10, 6263, TOO_LARGE, 16238, 16192.4}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        const unsigned logn = cases[i].logn;
        uint8_t seed[SEED_BYTES] = {0};
        wt_store_le(seed, cases[i].seed, 4);
        ntru_basis first;
        ntru_basis key;
        model_candidate(&first, seed, logn, 0);
        assert_int_equal(ntru_squared_norm(&first), cases[i].norm);
        assert_true(fabs(ntru_dual_norm(&first) * Q * Q - cases[i].dual_norm) < 0.05);
        assert_false(ntru_divides_resultant(2, first.f, logn) &&
                     ntru_divides_resultant(2, first.g, logn));
        assert_int_equal(only_fault_of(&first), cases[i].expected);
        derive(&key, seed, logn);
        assert_int_equal(memcmp(key.f, first.f, sizeof key.f) == 0, cases[i].expected == KEPT);
        assert_int_equal(only_fault_of(&key), KEPT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(candidates_follow_the_derivation),
                                       cmocka_unit_test(the_key_is_the_first_good_candidate),
                                       cmocka_unit_test(coefficients_are_gaussian_and_uncorrelated),
                                       cmocka_unit_test(seeds_give_the_pinned_keys),
                                       cmocka_unit_test(each_condition_decides_alone)};
    return run_on_each_backend(tests);
}
