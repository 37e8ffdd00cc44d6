/* Known answers that need no conformance data. The digests are what liboqs 0.16.0 gives, and for
 * Dilithium the designers' v3.1. */
#include "mldsa/accumulated.h"

static void ten_keys_and_signatures(void **state) {
    (void)state;
    uint8_t digest[32];
    accumulate_mldsa(digest, WATTLE_ML_DSA_44, 10);
    assert_hex_equal(digest, sizeof digest,
                     "d19584e024776014f52a5b4c9ee30693567885bee04c686216f663de1bd993cf");
    accumulate_mldsa(digest, WATTLE_ML_DSA_65, 10);
    assert_hex_equal(digest, sizeof digest,
                     "398351aef50dce93182a9f9e17eec3924581136dd1ce988a483cba48f9b2d116");
    accumulate_mldsa(digest, WATTLE_ML_DSA_87, 10);
    assert_hex_equal(digest, sizeof digest,
                     "648f7336b336480f77cd5694fe6a3eac73a12dc6f83d7e819af0a83f9c11886f");
}

static void the_same_in_round_3(void **state) {
    (void)state;
    uint8_t digest[32];
    accumulate_mldsa(digest, WATTLE_DILITHIUM_2, 10);
    assert_hex_equal(digest, sizeof digest,
                     "06086b11d71d34e9fd144bd1d044b15a49bc4fa7d10d6351ad0b38507e59c54d");
    accumulate_mldsa(digest, WATTLE_DILITHIUM_3, 10);
    assert_hex_equal(digest, sizeof digest,
                     "f45aab26a82f6723d9b84b1840cada3412b9a919f990ffc30a9ac8efd7dc28a9");
    accumulate_mldsa(digest, WATTLE_DILITHIUM_5, 10);
    assert_hex_equal(digest, sizeof digest,
                     "c0400eb2255f9d5e77a50a49d15196d7d0f1a917785a5b2af1c84d7e2025fd59");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_keys_and_signatures),
                                       cmocka_unit_test(the_same_in_round_3)};
    return run_on_each_variant(tests);
}
