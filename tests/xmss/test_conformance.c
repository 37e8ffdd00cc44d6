/* The public XMSS and XMSS^MT records. */
#include "support/stateful.h"

#include <string.h>

static void verify_record(record *r) {
    const bool multiple = strncmp(record_text(r, "scheme"), "XMSSMT", 6) == 0;
    const wattle_scheme generic = multiple ? WATTLE_XMSSMT : WATTLE_XMSS;
    assert_record_verdict(r, generic);
    const wattle_bytes public_key = record_bytes(r, "pk");
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, generic, WATTLE_KEY_PUBLIC, public_key.data, public_key.len));
    assert_int_equal(wattle_key_scheme(key), record_scheme(r));
    wattle_key_free(key);
}

static void every_signature_gets_its_verdict(void **state) {
    (void)state;
    assert_int_equal(for_each_record("xmss/sigver.txt", verify_record), 48);
    assert_int_equal(for_each_record("xmss/sign.txt", verify_record), 46);
}

static size_t too_tall;
static size_t too_deep;

static void regenerate_if_short(record *r) {
    const wattle_scheme scheme = record_scheme(r);
    if (top_height(scheme) > 10) {
        too_tall++;
        return;
    }
    const bool deep = has_many_trees_of_height_10(scheme);
    too_deep += deep ? 1 : 0;
    regenerate_xmss(r, !deep);
}

static void keys_and_signatures_up_to_height_10_are_reproduced(void **state) {
    (void)state;
    too_tall = too_deep = 0;
    const size_t records = for_each_record("xmss/sign.txt", regenerate_if_short);
    print_message(
        "Of %zu records, %zu with trees of height 16 or 20 are only verified, and %zu with "
        "4 or 6 layers of height 10 are not signed again: they take too long here. "
        "See ./dev long tall_trees.\n",
        records, too_tall, too_deep);
    assert_int_equal(too_tall, 12);
    assert_int_equal(too_deep, 3);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_signature_gets_its_verdict),
        cmocka_unit_test(keys_and_signatures_up_to_height_10_are_reproduced),
    };
    return run_on_each_backend(tests);
}
