/* Known answers that need no conformance data: keys from seeds, and signatures from fixed
 * randomness. Both derivations are Wattle's own. The keys may never change, and the signatures only
 * with WT_FALCON_SAMPLER_VERSION. */
#include "falcon/fixtures.h"

#include "hash/sponge.h"

static void two_keys_and_their_signatures(void **state) {
    (void)state;
    static const char *const digests[SETS][2] = {
        {"1cf8db93c531a1c4061fab0b53c2317b", "7e6d33c14549e97a2ebd6ade9ad9da71"},
        {"284157534a47a61208c4bb33316fbaff", "0dbb3c86ee5157d98d120b1acd299d2f"},
        {"1cf8db93c531a1c4061fab0b53c2317b", "5f697afd3f9a366791db2f3cbed5ec33"},
        {"284157534a47a61208c4bb33316fbaff", "60112f8f50a0b89405d356ea8a03e3de"}};
    for (size_t set = 0; set < SETS; set++) {
        wt_sponge sponges[2];
        wt_sponge_begin(&sponges[0], WT_SHAKE128);
        wt_sponge_begin(&sponges[1], WT_SHAKE128);
        for (uint8_t round = 0; round < 2; round++) {
            pair made;
            make_pair(&made, set, round);
            const signature sig = sign_seeded(made.key, (wattle_bytes){&round, 1}, round);
            assert_ok(wattle_verify(made.key, sig.bytes, sig.len, &round, 1, NULL));
            wt_sponge_absorb(&sponges[0], made.public_key, made.info.public_key_size);
            wt_sponge_absorb(&sponges[0], made.secret_key, made.info.secret_key_size);
            wt_sponge_absorb(&sponges[1], sig.bytes, sig.len);
            free_pair(&made);
        }
        for (size_t i = 0; i < 2; i++) {
            uint8_t digest[16];
            wt_sponge_squeeze(&sponges[i], digest, sizeof digest);
            assert_hex_equal(digest, sizeof digest, digests[set][i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_keys_and_their_signatures)};
    return run_on_each_backend(tests);
}
