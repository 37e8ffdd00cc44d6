#include "schemes/mlkem/mlkem.h"
#include "hash/aes.h"

#include "api/stack/painted.h"

/* s or y, in each form that it takes. */
static void assert_noise_gone(const uint8_t *seed) {
    const wt_mlkem_params *params = wt_mlkem_params_of(job.scheme);
    const wt_mlkem_kernels *kernels = wt_mlkem_current();
    uint8_t input[33] = {0};
    for (memcpy(input, seed, 32); input[32] < params->k; input[32]++) {
        uint8_t bytes[WT_MLKEM_POLY_BYTES];
        wt_mlkem_poly p;
        wt_mlkem_factor factor;
        wt_sponge_hash(bytes, sizeof bytes, WT_SHAKE256, input, sizeof input);
        assert_end_gone(bytes, (size_t)64 * params->eta1);
        kernels->sample_noise(&p, bytes, params->eta1);
        kernels->ntt(&p);
        kernels->make_factor(&factor, &p);
        assert_end_gone(&factor, sizeof factor);
        kernels->encode(bytes, &p, 12);
        kernels->decode(&p, bytes, 12);
        assert_end_gone(p.c, WT_MLKEM_N * sizeof p.c[0]);
    }
}

static wattle_status refuse_secret(const wattle_options *options) {
    return import_secret(options) == WATTLE_ERR_KEY_RANGE ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

void ml_kem(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_ML_KEM_512, WATTLE_ML_KEM_768, WATTLE_ML_KEM_1024};
    for (uint8_t k = 2; k <= 4; k++) {
        wattle_key *keys[2];
        uint8_t derived[64];
        uint8_t unused[64];
        uint8_t seeds[64];
        begin(keys, schemes[k - 2], 36 * KIB);
        const wattle_bytes m = {job.random, 32};
        assert_sponge_gone(seeds, WT_SHA3_512, m, (wattle_bytes){&k, 1}, 32);
        assert_noise_gone(seeds + 32);
        const uint8_t *z = job.secret_key + job.info.secret_key_size - 32;
        for (size_t i = 0; i < 4; i++) {
            job.key = keys[i / 2];
            run_secret(i % 2 == 0 ? encap : decap, 36 * KIB);
            assert_false(on_stack(job.random, sizeof job.random));
            assert_sponge_gone(derived, WT_SHA3_512, m, (wattle_bytes){z - 32, 32}, 0);
            assert_memory_equal(derived, job.shared, 32);
            assert_noise_gone(seeds + 32);
            assert_noise_gone(derived + 32);
            for (uint8_t n = 0; n <= 2 * k; n++) {
                assert_sponge_gone(unused, WT_SHAKE256, (wattle_bytes){derived + 32, 32},
                                   (wattle_bytes){&n, 1}, 0);
            }
            assert_sponge_gone(unused, WT_SHAKE256, (wattle_bytes){z, 32},
                               (wattle_bytes){job.output, job.info.ciphertext_size}, 0);
        }
        memset(job.secret_key, 0xff, 2);
        run(refuse_secret);
        assert_noise_gone(seeds + 32);
        wattle_key_free(keys[0]);
        wattle_key_free(keys[1]);
    }
}

/* The last round key, and the noise. */
static void assert_aes_gone(const uint8_t *seed) {
    const wt_aes_kernels *aes = wt_aes_current();
    wt_aes_key key;
    aes->expand(&key, seed);
    assert_false(on_stack(aes == &wt_aes_portable ? (uint8_t *)key.planes[WT_AES_ROUNDS]
                                                  : key.bytes[WT_AES_ROUNDS],
                          WT_AES_BLOCK));
    for (uint32_t n = 0; n <= 8; n++) {
        uint8_t noise[3 * WT_AES_GROUP];
        aes->stream(noise, 3, &key, n, 0);
        assert_false(on_stack(noise, sizeof noise));
    }
}

void kyber(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_KYBER_768, WATTLE_KYBER_512_90S, WATTLE_KYBER_1024_90S};
    for (size_t set = 0; set < WT_COUNT(schemes); set++) {
        const wattle_hash_id h = set == 0 ? WATTLE_SHA3_256 : WATTLE_SHA2_256;
        const wattle_hash_id g = set == 0 ? WATTLE_SHA3_512 : WATTLE_SHA2_512;
        wattle_key *keys[2];
        uint8_t input[64];
        uint8_t derived[64];
        begin(keys, schemes[set], 36 * KIB);
        assert_ok(wattle_hash(derived, 64, g, job.random, 32));
        assert_false(on_stack_in_any_order(derived + 32, 32));
        assert_aes_gone(derived + 32);
        assert_ok(wattle_hash(input, 32, h, job.random, 32));
        memcpy(input + 32, job.secret_key + job.info.secret_key_size - 64, 32);
        assert_ok(wattle_hash(derived, 64, g, input, 64));
        for (size_t i = 0; i < 4; i++) {
            job.key = keys[i / 2];
            run_secret(i % 2 == 0 ? encap : decap, 36 * KIB);
            assert_false(on_stack_in_any_order(job.random, 64) ||
                         on_stack_in_any_order(input, 32) || on_stack_in_any_order(derived, 64) ||
                         on_stack_in_any_order(job.shared, 32));
            assert_aes_gone(derived + 32);
        }
        wattle_key_free(keys[0]);
        wattle_key_free(keys[1]);
    }
}

/* AKE between a key and itself. */
static struct {
    uint8_t memory[8192];
    uint8_t request[800 + 768];
    uint8_t reply[2 * 768];
    wattle_exchange *state;
} ake;

static wattle_status begin_and_respond(const wattle_options *unused) {
    (void)unused;
    uint64_t seed = 1;
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    const wattle_status status =
        wattle_exchange_begin_in(&ake.state, ake.memory, sizeof ake.memory, ake.request,
                                 sizeof ake.request, WATTLE_AKE, job.key, job.key, &options);
    return status != WATTLE_OK ? status
                               : wattle_exchange_respond(ake.reply, sizeof ake.reply, job.shared,
                                                         32, WATTLE_AKE, job.key, job.key,
                                                         ake.request, sizeof ake.request, &options);
}

static wattle_status whole_exchange(const wattle_options *options) {
    const wattle_status status = begin_and_respond(options);
    return status != WATTLE_OK
               ? status
               : wattle_exchange_finish(ake.state, job.shared, 32, ake.reply, sizeof ake.reply);
}

void key_exchange(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_ML_KEM_512, WATTLE_KYBER_512, WATTLE_KYBER_512_90S};
    for (size_t i = 0; i < 2 * WT_COUNT(schemes); i++) {
        wattle_key *key = seeded_key(schemes[i / 2], 2);
        uint8_t secrets[64];
        job.key = key;
        run(i % 2 == 0 ? begin_and_respond : whole_exchange);
        assert_ok(wattle_decap(secrets, 32, key, ake.request + 800, 768, NULL));
        assert_ok(wattle_decap(secrets + 32, 32, key, ake.reply + 768, 768, NULL));
        assert_false(on_stack_in_any_order(secrets, sizeof secrets));
        assert_false(on_stack_in_any_order(job.shared, 32));
        wattle_key_free(key);
    }
}
