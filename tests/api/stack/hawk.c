#include "schemes/hawk/hawk.h"
#include "ntru/room.h"

#include "api/stack/painted.h"

/* The seed, F and G modulo 2, and the ends of (f, g), (F, G) and their forms for signing. */
static void assert_hawk_key_gone(const wt_hawk_params *params) {
    const size_t n = wt_hawk_degree(params);
    static wt_hawk_solution solution;
    static wt_hawk_basis basis;
    assert_true(
        wt_hawk_solve(&solution, params, job.secret_key, params->most_dual_norm, ntru_room));
    wt_hawk_expand_basis(&basis, params, job.secret_key);
    assert_false(on_stack(job.secret_key, wt_hawk_key_hash_offset(params)));
    assert_false(on_stack((const uint8_t *)solution.fg + 2 * n - 64, 64));
    assert_false(on_stack((const uint8_t *)solution.big_fg + 2 * n - 64, 64));
    assert_false(on_stack((const uint8_t *)(basis.joined + n - 16), 64));
    assert_false(on_stack(basis.parities, n / 4));
}

/* The ends of the streams that the first attempt sampled from. */
static void assert_hawk_streams_gone(const wt_hawk_params *params) {
    static uint8_t streams[WT_HAWK_STREAMS * 5 * WT_HAWK_MAX_N];
    const size_t stream_size = 5 * wt_hawk_degree(params);
    const size_t seed_size = params->seed_size;
    uint8_t input[64 + WT_HAWK_MAX_SEED + 4 + 40] = {0};
    wt_sponge_hash(input, 64, WT_SHAKE256, job.secret_key + wt_hawk_key_hash_offset(params),
                   params->key_hash_size);
    memcpy(input + 64, job.secret_key, seed_size);
    input[64 + seed_size] = 1;
    memcpy(input + 68 + seed_size, job.random + seed_size, 40);
    wt_hawk_hash_streams(streams, stream_size, input, 108 + seed_size);
    for (size_t i = 1; i <= WT_HAWK_STREAMS; i++) {
        assert_false(on_stack(streams + i * stream_size - 80, 80));
    }
    assert_false(on_stack(job.random, sizeof job.random));
}

void hawk(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        const wt_hawk_params *params = wt_hawk_params_at(set);
        wattle_key *keys[2];
        begin(keys, params->scheme, 44 * KIB);
        assert_hawk_key_gone(params);
        run_secret(import_secret, 44 * KIB);
        assert_hawk_key_gone(params);
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, 44 * KIB);
            assert_hawk_key_gone(params);
            assert_hawk_streams_gone(params);
            assert_in_range(run(verify), KIB, (i == 0 ? 40 : 20) * KIB);
            wattle_key_free(keys[i]);
        }
    }
}
