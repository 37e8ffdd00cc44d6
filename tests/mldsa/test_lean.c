/* The code for little memory gives the bytes of the fast code, in a build that has both. */
#include "schemes/mldsa/mldsa.h"
#include "support/support.h"

static void keys_and_signatures_are_the_same(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44,   WATTLE_ML_DSA_65,   WATTLE_ML_DSA_87,
                                     WATTLE_DILITHIUM_2, WATTLE_DILITHIUM_3, WATTLE_DILITHIUM_5};
    uint64_t data = 1;
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        const wattle_scheme_info info = scheme_info(schemes[i]);
        struct {
            uint8_t public_key[2592], secret_key[4896], signature[4627];
            size_t len;
        } fast = {0}, lean = {0};
        uint8_t seed[32];
        seeded_fill(&data, seed, sizeof seed);
        const wattle_options options = {.random = fixed_random,
                                        .random_state = &(wattle_bytes){seed, sizeof seed}};
        assert_ok(wattle_key_generate_raw(fast.public_key, info.public_key_size, fast.secret_key,
                                          info.secret_key_size, schemes[i], &options));
        assert_ok(wattle_sign_raw(fast.signature, info.signature_size, &fast.len, schemes[i],
                                  fast.secret_key, info.secret_key_size, seed, sizeof seed,
                                  &(wattle_options){.flags = WATTLE_DETERMINISTIC}));

        assert_ok(wt_mldsa_lean_keygen(lean.public_key, lean.secret_key, schemes[i], seed));
        assert_ok(wt_mldsa_lean_sign(lean.signature, &lean.len,
                                     &(wt_key){.scheme = schemes[i], .secret_key = lean.secret_key},
                                     &(wt_message){.body = seed, .body_len = sizeof seed},
                                     &(wt_randomness){.deterministic = true}));
        assert_memory_equal(lean.public_key, fast.public_key, info.public_key_size);
        assert_memory_equal(lean.secret_key, fast.secret_key, info.secret_key_size);
        assert_int_equal(lean.len, fast.len);
        assert_memory_equal(lean.signature, fast.signature, fast.len);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_and_signatures_are_the_same)};
    return run_on_each_backend(tests);
}
