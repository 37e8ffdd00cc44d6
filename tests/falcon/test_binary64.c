/* The integer emulation of binary64 against the processor's own arithmetic. */
#include "support/support.h"

#include "schemes/falcon/kernels/signing.h"

#include <float.h>
#include <string.h>

enum { ROUNDS = 1000000 };

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double value_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Runs of ones and zeros in the fraction bring ties, carries and cancellations. */
static uint64_t operand(uint64_t *seed, unsigned exponent, unsigned spread) {
    const uint64_t kind = seeded_next(seed);
    const uint64_t sign = kind & WT_BINARY64_SIGN;
    uint64_t fraction = kind % 4 == 0 ? seeded_next(seed) : 0;
    for (uint64_t runs = kind / 4 % 5; runs > 0; runs--) {
        fraction ^= UINT64_MAX >> (12 + seeded_next(seed) % 52);
    }
    const uint64_t field = exponent + seeded_next(seed) % (2 * spread + 1) - spread;
    return kind / 20 % 32 == 0 ? sign : sign | field << 52 | (fraction & WT_BINARY64_FRACTION);
}

static void sums_are_exactly_rounded(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < ROUNDS; i++) {
        const unsigned spread = (const unsigned[]){0, 1, 35, 900}[i % 4];
        const uint64_t a = operand(&seed, 1023, spread);
        const uint64_t b = operand(&seed, 1023, spread);
        assert_int_equal(wt_binary64_add(a, b), bits_of(value_of(a) + value_of(b)));
    }
}

static void products_are_exactly_rounded(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < ROUNDS; i++) {
        const uint64_t a = operand(&seed, 1023, 510);
        const uint64_t b = operand(&seed, 1023, 510);
        assert_int_equal(wt_binary64_multiply(a, b), bits_of(value_of(a) * value_of(b)));
    }
}

static void inverses_are_exactly_rounded(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t i = 0; i < ROUNDS / 10; i++) {
        const uint64_t a = operand(&seed, 1023, 1000);
        if (value_of(a) != 0) {
            assert_int_equal(wt_binary64_invert(a), bits_of(1 / value_of(a)));
        }
    }
}

static void integers_are_exact(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t i = 0; i < ROUNDS / 10; i++) {
        const int32_t value = (int32_t)seeded_next(&seed) >> i % 32;
        assert_int_equal(wt_binary64_from_int(value), bits_of(value));
    }
    assert_int_equal(wt_binary64_from_int(INT32_MIN), bits_of(-0x1p31));
    assert_int_equal(wt_binary64_from_int(INT32_MAX), bits_of(0x1p31 - 1));
}

static void results_below_the_normal_range_become_zero(void **state) {
    (void)state;
    assert_int_equal(wt_binary64_multiply(bits_of(2 * DBL_MIN), bits_of(0.5)), bits_of(DBL_MIN));
    assert_int_equal(wt_binary64_multiply(bits_of(DBL_MIN), bits_of(-0.75)), WT_BINARY64_SIGN);
    assert_int_equal(wt_binary64_multiply(bits_of(DBL_MIN), bits_of(DBL_MIN)), 0);
    assert_int_equal(wt_binary64_add(bits_of(1.5 * DBL_MIN), bits_of(-DBL_MIN)), 0);
}

int main(void) {
    if (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 1) {
        print_message("skipped: this processor's doubles have excess precision\n");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exactly_rounded),
        cmocka_unit_test(products_are_exactly_rounded),
        cmocka_unit_test(inverses_are_exactly_rounded),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(results_below_the_normal_range_become_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
