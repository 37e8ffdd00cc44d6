/* On AArch64: the kernels that run are those of the extensions in $EXTENSIONS, and agree with the
 * portable ones. */
#include "base/cpu.h"
#include "hash/many.h"
#include "hash/sponge.h"
#include "merkle/batch.h"
#include "support/stateful.h"

#include <sys/auxv.h>
#include <wattle/pool.h>

static bool expects(const char *extension) {
    const char *all = getenv("EXTENSIONS");
    assert_non_null(all);
    return strstr(all, extension) != NULL;
}

static void the_reported_extensions_are_used(void **state) {
    (void)state;
    const bool sha2 = expects("sha2");
    const bool sha3 = expects("sha3");
    const uint8_t seed[32] = {0};
    wt_merkle_key key;
    assert_int_equal(wattle_backend_current(), WATTLE_BACKEND_NEON);
    assert_int_equal(wattle_backend_select(WATTLE_BACKEND_AVX2), WATTLE_ERR_BACKEND);
    assert_ptr_equal(wt_sha256.kernels(), sha2 ? &wt_sha256_armsha2 : &wt_sha256_portable);
    assert_ptr_equal(wt_keccak_current(), sha3 ? &wt_keccak_armsha3 : &wt_keccak_neon);
    wt_merkle_key_slh(&key, WT_MERKLE_SHA2, 16, seed, NULL);
    assert_ptr_equal(wt_merkle_widest(key.chain_engines),
                     sha2 ? &wt_slh_sha256_armsha2 : &wt_slh_sha256_neon);
    wt_merkle_key_slh(&key, WT_MERKLE_SHAKE256, 16, seed, NULL);
    assert_ptr_equal(wt_merkle_widest(key.chain_engines),
                     sha3 ? &wt_slh_keccak_armsha3 : &wt_slh_keccak_neon);
}

static void lanes_agree_with_the_portable_code(void **state) {
    (void)state;
    uint64_t seed = 1;
    uint8_t data[4][WT_KECCAK_BYTES];
    seeded_fill(&seed, data, sizeof data);
    const wt_sha2_lanes *sha2 = wt_sha2_lanes_for(&wt_sha256);
    for (unsigned count = 1; count <= sha2->lanes; count++) {
        wt_sha2_state states[4];
        wt_sha2_state expected[4];
        seeded_fill(&seed, states, sizeof states);
        memcpy(expected, states, sizeof states);
        if (count == 1) {
            wt_sha256.kernels()->one(states, data[0] + 1, 3);
        } else {
            sha2->many(states,
                       (const uint8_t *[]){data[0] + 1, data[1] + 1, data[2] + 1, data[3] + 1},
                       count, 3);
        }
        for (unsigned i = 0; i < count; i++) {
            wt_sha256_portable.one(&expected[i], data[i] + 1, 3);
        }
        for (size_t i = 0; i < WT_COUNT(states); i++) {
            assert_memory_equal(states[i].narrow, expected[i].narrow, sizeof states[i].narrow);
        }
    }
    memcpy(data[2], data[0], 2 * sizeof data[0]);
    wt_keccak_current()->permute((uint8_t *[]){data[0], data[1]}, 2);
    wt_keccak_portable.permute((uint8_t *[]){data[2], data[3]}, 2);
    assert_memory_equal(data[0], data[2], 2 * sizeof data[0]);
}

enum { DIT = 1 << 24 }; /* in the register, and in AT_HWCAP */

static bool dit_is_set(void) {
    uint64_t value = 0;
    if (wt_cpu_has(WT_CPU_DIT)) {
        __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(value));
    }
    return (value & DIT) != 0;
}

static int watching_random(void *state, uint8_t *output, size_t len) {
    assert_int_equal(dit_is_set(), wt_cpu_has(WT_CPU_DIT));
    return zero_random(state, output, len);
}

static void dit_is_set_during_work_on_secrets_where_there_is_one(void **state) {
    (void)state;
    static signed_note signature;
    memory_store store = {0};
    const wattle_store calls = memory_store_calls(&store);
    const wattle_options options = {.random = watching_random};
    wattle_key *keys[2] = {seeded_key(WATTLE_ML_DSA_44, 1)};
    assert_int_equal(wt_cpu_has(WT_CPU_DIT), (getauxval(AT_HWCAP) & DIT) != 0);
    assert_ok(wattle_key_create(&keys[1], scheme_named("LMS-SHA256_192-H5-W1"), &calls,
                                &(wattle_state_options){.random = watching_random}));
    for (size_t i = 0; i < 2; i++) {
        wattle_pool *pool = NULL;
        assert_ok(wattle_pool_create(
            &pool, keys[i], &(wattle_pool_options){.capacity = 1, .random = watching_random}));
        assert_ok(wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool,
                                   "m", 1, &options));
        assert_ok(wattle_pool_fill(pool, 1));
        assert_ok(wattle_sign(signature.bytes, sizeof signature.bytes, &signature.len, keys[i], "m",
                              1, &options));
        assert_false(dit_is_set());
        wattle_pool_free(pool);
    }
    wattle_key_free(keys[0]);
    discard_key(keys[1], &store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reported_extensions_are_used),
        cmocka_unit_test(dit_is_set_during_work_on_secrets_where_there_is_one),
        cmocka_unit_test(lanes_agree_with_the_portable_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
