/* Known answers that need no conformance data: what the designers' code gives for the same seeds,
 * and zeros for randomness. Each digest is SHAKE256 of both keys and the signature. */
#include "hawk/fixtures.h"

#include "base/bytes.h"
#include "hash/sponge.h"

static int counted_zeros(void *draws, uint8_t *output, size_t len) {
    memset(output, 0, len);
    ++*(unsigned *)draws;
    return 0;
}

static void check(size_t set, const uint8_t *seed, uint32_t number, unsigned attempts,
                  const char *expected) {
    const wt_hawk_params *params = wt_hawk_params_at(set);
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, params->scheme, WATTLE_KEY_SEED, seed, params->seed_size));
    uint8_t bytes[MAX_PUBLIC + MAX_SECRET + MAX_SIGNATURE];
    size_t used = 0;
    size_t len = 0;
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SECRET; part++, used += len) {
        assert_ok(wattle_key_export(bytes + used, sizeof bytes - used, &len, key, part));
    }
    uint8_t message[4];
    wt_store_le(message, number, sizeof message);
    unsigned draws = 0;
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = counted_zeros, .random_state = &draws};
    assert_ok(wattle_sign(bytes + used, MAX_SIGNATURE, &len, key, message, 4, &options));
    assert_int_equal(draws, 2 * attempts);
    assert_ok(wattle_verify(key, bytes + used, len, message, 4, NULL));
    uint8_t digest[32];
    wt_sponge_hash(digest, sizeof digest, WT_SHAKE256, bytes, used + len);
    assert_hex_equal(digest, sizeof digest, expected);
    wattle_key_free(key);
}

static void the_seed_of_zeros(void **state) {
    (void)state;
    const uint8_t seed[WT_HAWK_MAX_SEED] = {0};
    check(0, seed, 0, 1, "ccf6a42e1a0c8fab644567b11b378d0e426dd8f8603fd5483715f7965de59824");
    check(1, seed, 0, 1, "49ff62647650bc971274c4a90ba7f671da617be2b3d7adc54cf3ecd280789c80");
}

/* The key's f and g are unusually long. */
static void a_first_signature_that_does_not_fit(void **state) {
    (void)state;
    const uint8_t seed[WT_HAWK_MAX_SEED] = {0x02, 0x54, 0x01};
    check(0, seed, 513, 2, "98aed0c80556f7bff3a4b2bbdeedec38461995e99fabc92ec034fd4bb860b98a");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_seed_of_zeros),
                                       cmocka_unit_test(a_first_signature_that_does_not_fit)};
    return run_on_each_backend(tests);
}
