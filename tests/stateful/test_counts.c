/* Counts of leaves, and what every stateful scheme says of itself. */
#include "support/stateful.h"

#include "api/stateful/signer.h"

#include <stdio.h>
#include <string.h>
#include <wattle/parts.h>

#define LARGEST "115792089237316195423570985008687907853269984665640564039457584007913129639935"
#define TALLEST "HSS-SHA256-H25-W1/H25-W1/H25-W1/H25-W1/H25-W1/H25-W1/H25-W1/H25-W1"

static void assert_decimal(const wattle_count *count, const char *expected) {
    char text[WATTLE_COUNT_TEXT_SIZE];
    assert_ok(wattle_count_print(text, sizeof text, count));
    assert_string_equal(text, expected);
    assert_int_equal(wattle_count_print(text, strlen(expected), count), WATTLE_ERR_BUFFER);
    wattle_count parsed;
    assert_ok(wattle_count_parse(&parsed, expected));
    assert_memory_equal(&parsed, count, sizeof parsed);
}

static void small_counts_agree_with_integers(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < 500; i++) {
        const uint64_t a = seeded_next(&seed) >> (1 + i % 63);
        const uint64_t b = seeded_next(&seed) >> (1 + i % 61);
        const wattle_count x = wattle_count_of(a);
        const wattle_count y = wattle_count_of(b);
        wattle_count result;
        assert_ok(wattle_count_add(&result, &x, &y));
        assert_int_equal(wattle_count_clamp(&result), a + b);
        assert_int_equal(wattle_count_subtract(&result, &x, &y),
                         a >= b ? WATTLE_OK : WATTLE_ERR_ARGUMENT);
        assert_int_equal(wattle_count_clamp(&result), a >= b ? a - b : a + b);
        assert_int_equal(wattle_count_compare(&x, &y) < 0, a < b);
        char text[32];
        (void)snprintf(text, sizeof text, "%llu", (unsigned long long)a);
        assert_decimal(&x, text);
    }
}

static void large_counts_carry_and_overflow(void **state) {
    (void)state;
    const wattle_count one = wattle_count_of(1);
    wattle_count count;
    assert_ok(wattle_scheme_leaves(&count, scheme_named(TALLEST)));
    assert_decimal(&count, "1606938044258990275541962092341162602522202993782792835301376");
    assert_int_equal(wattle_count_clamp(&count), UINT64_MAX);
    assert_ok(wattle_count_subtract(&count, &count, &one));
    assert_decimal(&count, "1606938044258990275541962092341162602522202993782792835301375");
    memset(&count, 0xff, sizeof count);
    assert_decimal(&count, LARGEST);
    assert_int_equal(wattle_count_add(&count, &count, &one), WATTLE_ERR_ARGUMENT);
    static const char *const refused[] = {"", "-1", "+1", " 1", "1 ", "0x10", (LARGEST "0")};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_int_equal(wattle_count_parse(&count, refused[i]), WATTLE_ERR_ARGUMENT);
    }
}

static void listed_sets_are_consistent(void **state) {
    (void)state;
    size_t sets = 0;
    size_t common = 0;
    wattle_scheme scheme = 0;
    for (size_t i = 0; (scheme = wattle_scheme_at(i)) != 0; i++) {
        wattle_scheme_info info;
        assert_ok(wattle_scheme_describe(&info, scheme));
        if ((info.abilities & WATTLE_IS_STATEFUL) != 0) {
            wt_hypertree plan;
            assert_ok(wt_stateful_plan(&plan, scheme));
            assert_int_equal(scheme_named(info.name), scheme);
            assert_int_equal(info.signature_size, plan.signature_size);
            assert_int_equal(info.public_key_size, plan.public_size);
            assert_int_equal(info.seed_size + info.secret_key_size, 0);
            assert_in_range(wattle_key_stateful_memory_size(scheme), 1, 16 << 20);
            sets++;
            common += (info.abilities & WATTLE_IS_UNCOMMON) == 0 ? 1 : 0;
        }
    }
    assert_int_equal(sets, 80 + 4 + 21 + 56);
    assert_int_equal(common, 5);
    assert_in_range(wattle_key_stateful_memory_size(scheme_named(TALLEST)), 1, 16 << 20);
}

static void generic_names_allow_for_their_largest_sets(void **state) {
    (void)state;
    static const char *const pairs[][2] = {{"HSS", TALLEST},
                                           {"LMS", TALLEST},
                                           {"XMSS", "XMSS-SHA2_20_512"},
                                           {"XMSSMT", "XMSSMT-SHAKE_60/12_512"}};
    for (size_t i = 0; i < 4; i++) {
        wattle_scheme_info generic;
        wattle_scheme_info largest;
        assert_ok(wattle_scheme_describe(&generic, scheme_named(pairs[i][0])));
        assert_ok(wattle_scheme_describe(&largest, scheme_named(pairs[i][1])));
        assert_true((generic.abilities & WATTLE_IS_GENERIC) != 0);
        assert_int_equal(generic.signature_size, largest.signature_size);
        assert_int_equal(generic.public_key_size, largest.public_key_size);
        assert_hex_equal(generic.oid, generic.oid_len,
                         i < 2    ? "2a864886f70d0109100311"
                         : i == 2 ? "2b06010505070622"
                                  : "2b06010505070623");
        wattle_count leaves;
        assert_int_equal(wattle_scheme_leaves(&leaves, scheme_named(pairs[i][0])),
                         WATTLE_ERR_SCHEME_GENERIC);
        assert_null(wattle_part_name(scheme_named(pairs[i][0]), 0));
    }
}

static void full_sets_have_parts(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {scheme_named("HSS-SHA256-H5-W2/H5-W4"),
                                     scheme_named("XMSSMT-SHAKE256_20/4_192")};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(wattle_part_run(schemes[i], 0, 1));
        assert_ok(wattle_part_run_hashing(schemes[i], "keygen", 1));
        assert_ok(wattle_part_run_hashing(schemes[i], "sign", 1));
        assert_ok(wattle_part_run_hashing(schemes[i], "verify", 1));
        assert_int_equal(wattle_part_run_hashing(schemes[i], "encap", 1), WATTLE_ERR_OPERATION);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_counts_agree_with_integers),
        cmocka_unit_test(large_counts_carry_and_overflow),
        cmocka_unit_test(listed_sets_are_consistent),
        cmocka_unit_test(generic_names_allow_for_their_largest_sets),
        cmocka_unit_test(full_sets_have_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
