#include "schemes/falcon/falcon.h"
#include "ntru/room.h"

#include "api/stack/painted.h"

/* A run of 16 small coefficients is too long to be there by chance. */
static void assert_basis_gone(unsigned logn) {
    wt_falcon_secret secret;
    assert_ok(wt_falcon_load_secret(&secret, job.secret_key, logn));
    const int8_t *const polys[] = {secret.f, secret.g, secret.big_f, secret.big_g};
    for (size_t at = 0; at < STACK - 16; at += 8) {
        for (size_t i = 0; stack[at] != PAINT && !all_zero(stack + at, 16) && i < 4; i++) {
            for (size_t first = 0; first < (size_t)1 << logn; first += 16) {
                assert_true(memcmp(stack + at, polys[i] + first, 16) != 0);
            }
        }
    }
}

/* The key's digest, the signature's secret, and the sampler's key. */
static void assert_sampler_gone(unsigned logn) {
    uint8_t input[64 + 48 + 2] = {[112] = 1, WT_FALCON_SAMPLER_VERSION};
    uint8_t derived[40 + 48 + 80];
    const wattle_bytes none = {0};
    assert_sponge_gone(input, WT_SHAKE256, (wattle_bytes){job.secret_key, job.info.secret_key_size},
                       none, 0);
    memcpy(input + 64, job.random, 48);
    assert_false(on_stack(input, 112));
    assert_sponge_gone(derived, WT_SHAKE256, (wattle_bytes){input, sizeof input}, none, 40);
    wt_sponge_hash(derived, 88, WT_SHAKE256, input, sizeof input);
    assert_memory_equal(derived, job.output + 1, 40);
    wt_sponge sponge;
    wt_falcon_point point;
    wt_falcon_point_begin(&sponge, derived);
    wt_falcon_point_finish(point.c, &sponge, logn);
    for (size_t i = 0; i < 80; i++) {
        derived[88 + i] = (uint8_t)(point.c[i / 2] >> i % 2 * 8);
    }
    assert_sponge_gone(input, WT_SHAKE256, (wattle_bytes){derived + 40, 128}, none, 0);
}

void falcon(void **state) {
    (void)state;
    const wattle_scheme sets[] = {WATTLE_FALCON_PADDED_512, WATTLE_FALCON_PADDED_1024};
    for (unsigned set = 0; set < 2; set++) {
        wattle_key *keys[2];
        begin(keys, sets[set], 36 * KIB);
        assert_basis_gone(9 + set);
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, 36 * KIB);
            assert_basis_gone(9 + set);
            assert_sampler_gone(9 + set);
            assert_in_range(run(verify), KIB, 20 * KIB);
            wattle_key_free(keys[i]);
        }
    }
}

static wt_falcon_secret ntru;

static wattle_status solve_ntru(const wattle_options *options) {
    (void)options;
    const bool solved =
        wt_ntru_solve(ntru.big_f, ntru.big_g, ntru.f, ntru.g, 9, WT_FALCON_Q, ntru_room);
    return solved ? WATTLE_OK : WATTLE_ERR_KEY_EQUATION;
}

/* No search finds a single secret bit, such as the parity of f, so whole stacks are compared. */
void the_ntru_solver_leaves_one_stack_for_all_keys(void **state) {
    (void)state;
    static uint8_t first[STACK];
    bool parities[2] = {false, false};
    for (uint8_t number = 0; !parities[0] || !parities[1]; number++) {
        const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES] = {number};
        wt_falcon_derive_basis(ntru.f, ntru.g, ntru.big_f, ntru.big_g, seed, 9, ntru_room);
        unsigned sum = 0;
        for (size_t i = 0; i < 512; i++) {
            sum += (uint8_t)ntru.f[i];
        }
        parities[sum % 2] = true;
        const size_t used = run(solve_ntru);
        if (number == 0) {
            memcpy(first, stack, STACK);
        }
        assert_memory_equal(job.top - used, first + (job.top - used - stack), used);
    }
}
