/* Every rejection test and hint at its exact edge. The challenge depends on mu and w1 alone, so y
 * and w0 can be set to land anywhere. */
#include "../driver/registers.h"
#include "support/support.h"
#include "twin.h"

#include <string.h>

enum { N = 256, ALL = 4 * N, TAU = 39, BETA = 78, OMEGA = 80, GAMMA1 = 1 << 17, GAMMA2 = 95232 };
enum { W1_SIZE = 768, W0_AT = W1_SIZE, Y_AT = W0_AT + 2304, S1_AT = 128, S2_AT = 512, T0_AT = 896 };

static twin t;
static const uint8_t mu[WATTLE_MU_SIZE] = {1};

/* An attempt with y = w0 = 0, which passes, and what its challenge makes of the key. */
static struct {
    uint8_t bytes[WATTLE_ENGINE_ATTEMPT_SIZE];
    int c[N];
    int cs1[ALL];
    int cs2[ALL];
    int ct0[ALL];
} blank;

static int field(const uint8_t *packed, size_t i, size_t bits) {
    int value = 0;
    for (size_t at = i * bits + bits; at-- > i * bits;) {
        value = 2 * value + (packed[at / 8] >> at % 8 & 1);
    }
    return value;
}

static void set_field(uint8_t *packed, size_t i, size_t bits, int value) {
    assert_in_range(value, 0, (1 << bits) - 1);
    for (size_t at = i * bits; at < i * bits + bits; at++, value /= 2) {
        packed[at / 8] = (uint8_t)((packed[at / 8] & ~(1 << at % 8)) | (value & 1) << at % 8);
    }
}

static void set_z(uint8_t *attempt, size_t i, int z) {
    set_field(attempt + Y_AT, i, 18, GAMMA1 - (z - blank.cs1[i]));
}

static void set_r0(uint8_t *attempt, size_t i, int r0) {
    set_field(attempt + W0_AT, i, 18, GAMMA1 - (r0 + blank.cs2[i]));
}

static void sample_challenge(void) {
    uint8_t input[WATTLE_MU_SIZE + W1_SIZE];
    uint8_t commitment[32];
    uint8_t stream[136];
    memcpy(input, mu, sizeof mu);
    memcpy(input + sizeof mu, blank.bytes, W1_SIZE);
    assert_ok(wattle_hash(commitment, sizeof commitment, WATTLE_SHAKE_256, input, sizeof input));
    assert_ok(wattle_hash(stream, sizeof stream, WATTLE_SHAKE_256, commitment, sizeof commitment));
    memset(blank.c, 0, sizeof blank.c);
    for (size_t i = N - TAU, at = 8; i < N; at++) {
        if (stream[at] <= i) {
            blank.c[i] = blank.c[stream[at]];
            blank.c[stream[at]] = 1 - 2 * field(stream, i++ - (N - TAU), 1);
        }
    }
}

/* What coefficient j of a polynomial is multiplied by, on its way into coefficient k. */
static int weight(size_t k, size_t j) {
    return j <= k ? blank.c[k - j] : -blank.c[N + k - j];
}

static void multiply(int *product, size_t offset, size_t bits, int bias) {
    for (size_t i = 0; i < ALL; i++) {
        product[i] = 0;
        for (size_t j = 0; j < N; j++) {
            const int by = weight(i % N, j);
            product[i] +=
                by == 0 ? 0 : by * (bias - field(t.secret_key + offset, i / N * N + j, bits));
        }
    }
}

static int start(void **state) {
    (void)state;
    twin_start(&t, 2);
    twin_make_attempt(&t, blank.bytes);
    for (size_t i = 0; i < ALL; i++) {
        set_field(blank.bytes + Y_AT, i, 18, GAMMA1);
        set_field(blank.bytes + W0_AT, i, 18, GAMMA1);
    }
    sample_challenge();
    multiply(blank.cs1, S1_AT, 3, 2);
    multiply(blank.cs2, S2_AT, 3, 2);
    multiply(blank.ct0, T0_AT, 13, 4096);
    return 0;
}

/* Puts the attempt to a wave of copies of itself, and returns the request's cycles. */
static uint32_t expect(const uint8_t *attempt, bool passes) {
    for (size_t i = 0; i < t.engine.lanes; i++) {
        twin_load(&t, attempt);
    }
    twin_sign_mu(&t, mu);
    assert_int_equal(t.place, passes);
    return t.engine.bus.read(NULL, ENGINE_CYCLES);
}

typedef void setter(uint8_t *attempt, size_t i, int value);

/* A coefficient of y far beyond its bound that c * s1 pulls back in. The screen then looks there.
 */
static void add_decoy(uint8_t *attempt) {
    size_t best = 8;
    for (size_t i = 8; i < ALL; i++) {
        best = i % N >= 8 && i % N < N - 8 && blank.cs1[i] < blank.cs1[best] ? i : best;
    }
    set_z(attempt, best, GAMMA1 - BETA - 1);
}

static void check_bound(setter *set, int bound) {
    /* The first and last rows, and each polynomial. */
    static const size_t places[] = {0, 2 * N - 1, 2 * N + 2, 4 * N - 3};
    for (size_t n = 0; n < sizeof places / sizeof *places; n++) {
        const int sign = n % 2 == 0 ? 1 : -1;
        uint8_t attempt[sizeof blank.bytes];
        memcpy(attempt, blank.bytes, sizeof attempt);
        set(attempt, places[n], sign * (bound - 1));
        const uint32_t tested = expect(attempt, true);
        set(attempt, places[n], sign * bound);
        assert_true(expect(attempt, false) < tested);
        add_decoy(attempt);
        assert_true(expect(attempt, false) > tested);
    }
}

static void z_at_its_bound(void **state) {
    (void)state;
    check_bound(set_z, GAMMA1 - BETA);
}

static void r0_at_its_bound(void **state) {
    (void)state;
    check_bound(set_r0, GAMMA2 - BETA);
}

static size_t hints_given(void) {
    return t.signature[sizeof t.signature - 1];
}

static void omega_hints_and_one_more(void **state) {
    (void)state;
    uint8_t attempt[sizeof blank.bytes];
    memcpy(attempt, blank.bytes, sizeof attempt);
    /* From the end, so that the last row's hints count. */
    for (size_t i = ALL - 1, count = 0; count <= OMEGA; i--) {
        const int sign = blank.ct0[i] > 0 ? 1 : -1;
        if (sign * blank.ct0[i] > BETA + 1) {
            set_r0(attempt, i, sign * (GAMMA2 - BETA - 1));
            if (++count >= OMEGA) {
                (void)expect(attempt, count == OMEGA);
                assert_int_equal(hints_given(), count == OMEGA ? OMEGA : 0);
            }
        }
    }
}

static void hints_at_their_edges(void **state) {
    (void)state;
    static const struct {
        int sum;
        bool w1_is_zero;
        size_t hints;
    } edges[] = {{GAMMA2, false, 0},  {GAMMA2 + 1, false, 1}, {-GAMMA2 + 1, false, 0},
                 {-GAMMA2, false, 1}, {-GAMMA2, true, 0},     {-GAMMA2 - 1, true, 1}};
    for (size_t n = 0; n < sizeof edges / sizeof *edges; n++) {
        size_t i = 0;
        while ((field(blank.bytes, i, 6) == 0) != edges[n].w1_is_zero ||
               (edges[n].sum > 0 ? blank.ct0[i] : -blank.ct0[i]) <= BETA + 1) {
            assert_true(++i < ALL);
        }
        uint8_t attempt[sizeof blank.bytes];
        memcpy(attempt, blank.bytes, sizeof attempt);
        set_r0(attempt, i, edges[n].sum - blank.ct0[i]);
        (void)expect(attempt, true);
        assert_int_equal(hints_given(), edges[n].hints);
    }
}

static void the_first_that_passes_is_taken(void **state) {
    (void)state;
    /* Two waves. Each attempt's z[5] tells it apart; the early ones fail the screen or the test. */
    for (size_t passing = 0; passing <= t.engine.lanes; passing++) {
        for (size_t i = 0; i < (passing / t.engine.lanes + 1) * t.engine.lanes; i++) {
            uint8_t attempt[sizeof blank.bytes];
            memcpy(attempt, blank.bytes, sizeof attempt);
            set_z(attempt, 5, i < passing ? GAMMA1 - BETA : (int)i);
            if (i % 2 == 0) {
                add_decoy(attempt);
            }
            twin_load(&t, attempt);
        }
        twin_sign_mu(&t, mu);
        assert_int_equal(t.place, passing + 1);
    }
}

/* Last, since it spoils the key. */
static void c_t0_at_its_bound(void **state) {
    (void)state;
    static const int targets[] = {GAMMA2 - 1, GAMMA2, -GAMMA2 + 1, -GAMMA2};
    for (size_t n = 0; n < sizeof targets / sizeof *targets; n++) {
        enum { COLUMN = 77, MOST = 4095 };
        int left = targets[n];
        for (size_t i = 0; i < ALL; i++) {
            const int by = i / N == n ? weight(COLUMN, i % N) : 0;
            const int share = left > MOST ? MOST : left < -MOST ? -MOST : left;
            set_field(t.secret_key + T0_AT, i, 13, 4096 - by * share);
            left -= by * by * share;
        }
        assert_int_equal(left, 0);
        twin_load_key(&t);
        (void)expect(blank.bytes, n % 2 == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z_at_its_bound),
        cmocka_unit_test(r0_at_its_bound),
        cmocka_unit_test(omega_hints_and_one_more),
        cmocka_unit_test(hints_at_their_edges),
        cmocka_unit_test(the_first_that_passes_is_taken),
        cmocka_unit_test(c_t0_at_its_bound),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
