/* Known answers that need no conformance data. The digests are what liboqs 0.16.0 gives. */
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_keys_and_signatures)};
    return run_on_each_backend(tests);
}
