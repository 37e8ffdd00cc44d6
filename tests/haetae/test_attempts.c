/* Turns of signing that no seed reaches: a challenge from several blocks, and giving up. */
#include "haetae/sets.h"
#include "support/model.h"

#include "schemes/haetae/haetae.h"

static wt_haetae_challenge challenge;

static wt_sampler *open_challenge(const wt_haetae_params *params) {
    static wt_lanes lanes;
    wt_lanes_begin(&lanes);
    wt_haetae_open_challenge(&lanes, &challenge, wt_haetae_all_even, params);
    return challenge.hash.output.sampler;
}

/* Most bytes are just too large, and many others are the largest that is usable. */
static void places_come_from_as_many_blocks_as_it_takes(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 20; round++) {
        const wt_haetae_params *params = wt_haetae_params_at(round % 2);
        wt_sampler *sampler = open_challenge(params);
        uint8_t expected[N] = {0};
        size_t last = N - params->tau;
        size_t blocks = 0;
        for (size_t have = 0; have < params->tau; blocks++) {
            uint8_t block[WT_KECCAK_BYTES] = {0};
            for (size_t at = 0; at < WT_SHAKE256_RATE && last < N; at++) {
                const uint64_t choice = seeded_next(&seed);
                block[at] = (uint8_t)(choice % 8 > 1    ? last + 1
                                      : choice % 8 == 1 ? last
                                                        : choice >> 8);
                if (block[at] <= last) {
                    expected[last++] = expected[block[at]];
                    expected[block[at]] = 1;
                }
            }
            have = sampler(&challenge, have, block);
            assert_int_equal(have, last - (N - params->tau));
        }
        assert_true(blocks > 1);
        for (size_t n = 0; n < N; n++) {
            assert_int_equal(model_field(challenge.bits, n, 1), expected[n]);
        }
    }
}

static void the_lighter_challenge_around_a_tie(void **state) {
    (void)state;
    for (size_t weight = N / 2 - 1; weight <= N / 2 + 1; weight++) {
        for (size_t first = 0; first < 2; first++) {
            uint8_t block[WT_KECCAK_BYTES] = {0};
            for (size_t n = first; n < first + weight; n++) {
                model_set_field(block, n, 1, 1);
            }
            const bool flips = weight > N / 2 || (weight == N / 2 && first == 0);
            wt_sampler *sampler = open_challenge(wt_haetae_params_of(WATTLE_HAETAE_5));
            assert_int_equal(sampler(&challenge, 0, block), N / 2);
            for (size_t i = 0; i < WT_HAETAE_BITMAP; i++) {
                assert_int_equal(challenge.bits[i], block[i] ^ (flips ? 0xff : 0));
            }
        }
    }
}

/* With ones throughout, c * s takes nearly every response out of the ball. */
static void a_key_that_cannot_sign_is_given_up(void **state) {
    (void)state;
    const wt_haetae_params *params = wt_haetae_params_of(WATTLE_HAETAE_5);
    wt_haetae_small s[WT_HAETAE_MAX_POLYS];
    uint8_t key[MAX_SECRET] = {0};
    uint8_t signature[MAX_SIGNATURE];
    size_t len = 0;
    memset(s, 1, sizeof s);
    wt_haetae_pack_secret(key, s, params);
    assert_true(wt_haetae_unpack_secret(s, key, params));
    /* With a public key beside it, the secret key counts as checked, and reaches the loop. */
    const wt_key checked = {.scheme = params->scheme, .public_key = key, .secret_key = key};
    assert_int_equal(wt_haetae_sign(signature, &len, &checked, &(wt_message){0},
                                    &(wt_randomness){.deterministic = true}),
                     WATTLE_ERR_KEY_RANGE);
    memset(signature, 0xa5, sizeof signature);
    assert_int_equal(wattle_sign_raw(signature, sizeof signature, &len, params->scheme, key,
                                     sizeof key, "m", 1, NULL),
                     WATTLE_ERR_KEY_PAIR);
    assert_true(len == 0 && all_zero(signature, sizeof signature));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_come_from_as_many_blocks_as_it_takes),
        cmocka_unit_test(the_lighter_challenge_around_a_tie),
        cmocka_unit_test(a_key_that_cannot_sign_is_given_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
