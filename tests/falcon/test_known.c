/* Known answers that need no conformance data: keys from seeds, and signatures from fixed
 * randomness. Both derivations are Wattle's own. The keys may never change, and the signatures only
 * with WT_FALCON_SAMPLER_VERSION. */
#include "falcon/fixtures.h"

#include "hash/sponge.h"

static void two_keys_and_their_signatures(void **state) {
    (void)state;
    static const char *const digests[SETS][2] = {
        {"1cf8db93c531a1c4061fab0b53c2317b", "019f3cee8f4983d741981320784d46a8"},
        {"284157534a47a61208c4bb33316fbaff", "fd3590642516a427e1c9d7b709d9cce1"},
        {"1cf8db93c531a1c4061fab0b53c2317b", "3b58ebade9ce31a222bdb4c9eb2305a5"},
        {"284157534a47a61208c4bb33316fbaff", "bd6fb0b6c3cdad43a3f4b2f4b47527a2"}};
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
