/* A challenge that needs a second block of SHAKE256 is too rare to find. So the linker gives this
 * test a permutation that spoils most of each challenge's first block, and a pool's signature
 * must then still pass the verifier, which draws through the lane scheduler. */
#include "mldsa/kernels.h"

enum { KEPT = 20, MAX_SIGNATURE = 4627, MAX_STORED = 10624 };

/* NOLINTBEGIN(bugprone-reserved-identifier) */
const wt_keccak_kernels *__real_wt_keccak_current(void);
const wt_keccak_kernels *__wrap_wt_keccak_current(void);

static size_t c_tilde_size;
static size_t spoilt;

static bool begins_challenge(const uint8_t *state) {
    return state[c_tilde_size] == 0x1f && state[WT_SHAKE256_RATE - 1] == 0x80 &&
           all_zero(state + c_tilde_size + 1, WT_SHAKE256_RATE - c_tilde_size - 2);
}

static void permute(uint8_t *const *states, unsigned count) {
    for (size_t i = 0; i < count; i++) {
        const bool spoils = begins_challenge(states[i]);
        __real_wt_keccak_current()->permute(states + i, 1);
        /* Only the last step takes a byte of 0xff. */
        memset(states[i] + KEPT, 0xff, spoils ? WT_SHAKE256_RATE - KEPT : 0);
        spoilt += spoils;
    }
}

const wt_keccak_kernels *__wrap_wt_keccak_current(void) {
    static wt_keccak_kernels changed;
    changed = *__real_wt_keccak_current();
    changed.permute = permute;
    return &changed;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void a_pool_draws_on_from_the_second_block(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        static WT_ALIGNED uint8_t prepared[128 * 1024];
        uint8_t public_key[2592];
        uint8_t secret_key[4896];
        const wt_mldsa_params *params = wt_mldsa_params_at(set);
        wt_key key = {.scheme = params->scheme, .public_key = public_key, .secret_key = secret_key};
        c_tilde_size = params->c_tilde_size;
        assert_ok(wt_mldsa_keygen(public_key, secret_key, key.scheme, (uint8_t[WT_MLDSA_SEED]){1}));
        wt_mldsa_family.prepare(prepared, &key);
        key.prepared = prepared;
        size_t accepted = 0;
        for (uint8_t number = 0; number < 30; number++) {
            const uint8_t mu[WT_MLDSA_HASH] = {number};
            const uint8_t seed[WT_MLDSA_HASH] = {number};
            WT_ALIGNED uint8_t stored[MAX_STORED];
            uint8_t signature[MAX_SIGNATURE];
            wt_mldsa_make_attempt(stored, key.scheme, ((wt_mldsa_prepared *)prepared)->matrix,
                                  seed);
            spoilt = 0;
            if (wt_mldsa_pooling.spend(signature, &(wt_wave){1, {stored}}, &key, mu) == 1) {
                assert_ok(wt_mldsa_verify(
                    &(wt_input){key,
                                signature,
                                wt_mldsa_signature_size(params),
                                {.body = mu, .body_len = sizeof mu, .is_mu = true}}));
                assert_int_equal(spoilt, 2);
                accepted++;
            }
        }
        assert_true(accepted > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pool_draws_on_from_the_second_block)};
    return run_on_each_backend(tests);
}
