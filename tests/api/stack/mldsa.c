#include "schemes/mldsa/mldsa.h"
#include "api/pool/pool.h"

#include "api/stack/painted.h"

#include <stdlib.h>

/* s1, s2 and t0, in each form that they take. */
static void assert_ml_dsa_key_gone(void) {
    const wt_mldsa_params *params = wt_mldsa_params_of(job.scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    const size_t count = params->l + params->k;
    for (size_t i = 0; i < count + params->k; i++) {
        const uint8_t *packed =
            job.secret_key +
            (i < count ? wt_mldsa_s_offset(params, i) : wt_mldsa_t0_offset(params, i - count));
        wt_mldsa_poly p;
        kernels->unpack(&p, packed, i < count ? wt_mldsa_s_bits(params) : WT_MLDSA_D);
        if (i < count) {
            wt_mldsa_small s;
            kernels->unpack_small(&s, packed, params->eta, false);
            assert_end_gone(&s, sizeof s);
            assert_end_gone(&s, sizeof s - WT_MLDSA_N);
        } else {
            assert_end_gone(packed, WT_MLDSA_T0_BYTES);
        }
        assert_end_gone(p.c, WT_MLDSA_N * sizeof p.c[0]);
        kernels->ntt(&p);
        assert_end_gone(p.c, WT_MLDSA_N * sizeof p.c[0]);
    }
}

static void assert_masks_gone(void) {
    uint8_t input[128];
    uint8_t seed[66] = {0};
    memcpy(input, job.secret_key + 32, 32);
    memcpy(input + 32, job.random, 32);
    assert_ok(wattle_compute_mu(input + 64, 64, job.key, "", 0, NULL));
    assert_false(on_stack(input, sizeof input));
    assert_sponge_gone(seed, WT_SHAKE256, (wattle_bytes){input, sizeof input}, (wattle_bytes){0},
                       0);
    for (; seed[64] < 28; seed[64]++) {
        uint8_t mask[640];
        wt_sponge_hash(mask, sizeof mask, WT_SHAKE256, seed, sizeof seed);
        assert_false(on_stack(mask + 544, 96));
    }
}

/* What verifying derives from the signature in job.output, and from the empty message. */
static void assert_verification_gone(void) {
    const wt_mldsa_params *params = wt_mldsa_params_of(job.scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    uint8_t mu[WATTLE_MU_SIZE];
    assert_sponge_gone(mu, WT_SHAKE256, (wattle_bytes){job.output, params->c_tilde_size},
                       (wattle_bytes){0}, 0);
    assert_ok(wattle_compute_mu(mu, sizeof mu, job.key, "", 0, NULL));
    assert_false(on_stack(mu, sizeof mu));
    assert_false(on_stack(job.output, params->c_tilde_size));
    wt_mldsa_ball ball;
    wt_mldsa_lean_challenge(&ball, params, job.output);
    assert_false(on_stack(ball.j, 32));
    for (size_t j = 0; j <= params->l; j++) {
        wt_mldsa_poly p;
        if (j < params->l) {
            kernels->unpack(&p, job.output + wt_mldsa_z_offset(params, j), params->z_bits);
        } else {
            wt_mldsa_challenge_poly(&p, &ball, -1);
        }
        kernels->ntt(&p);
        assert_end_gone(p.c, WT_MLDSA_N * sizeof p.c[0]);
    }
}

static wattle_status sign_raw(const wattle_options *options) {
    size_t len = 0;
    return wattle_sign_raw(job.output, sizeof job.output, &len, job.scheme, job.secret_key,
                           job.info.secret_key_size, "", 0, options);
}

static wattle_status sign_stream(const wattle_options *options) {
    wattle_stream *stream = NULL;
    size_t len = 0;
    wattle_status status = wattle_sign_begin(&stream, job.key, options);
    if (status == WATTLE_OK) {
        status = wattle_sign_finish(stream, job.output, sizeof job.output, &len);
    }
    wattle_stream_free(stream);
    return status;
}

static wattle_status verify_stream(const wattle_options *options) {
    wattle_stream *stream = NULL;
    wattle_status status =
        wattle_verify_begin(&stream, job.key, job.output, job.info.signature_size, options);
    if (status == WATTLE_OK) {
        status = wattle_verify_finish(stream);
    }
    wattle_stream_free(stream);
    return status;
}

static wattle_status verify_batch(const wattle_options *options) {
    static wattle_batch_item items[WT_BATCH_GROUP];
    wattle_status verdicts[WT_BATCH_GROUP];
    (void)options;
    for (size_t i = 0; i < WT_BATCH_GROUP; i++) {
        items[i] = (wattle_batch_item){
            .key = job.key, .signature = job.output, .signature_len = job.info.signature_size};
    }
    return wattle_verify_batch(verdicts, items, WT_BATCH_GROUP);
}

void ml_dsa(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    wattle_status (*const signers[])(const wattle_options *) = {sign, sign_raw, sign_stream};
    wattle_status (*const verifiers[])(const wattle_options *) = {verify, verify_batch,
                                                                  verify_stream};
    static uint8_t memory[8192 + 4096];
    for (size_t set = 0; set < WT_COUNT(schemes); set++) {
        wattle_key *keys[3]; /* plain, prepared, and without the heap */
        begin(keys, schemes[set], 50 * KIB);
        assert_false(on_stack(job.secret_key + 32, 32));
        assert_ml_dsa_key_gone();
        run_secret(import_secret, 50 * KIB);
        assert_ml_dsa_key_gone();
        assert_ok(wattle_key_import_in(&keys[2], memory, sizeof memory, job.scheme, WATTLE_KEY_SEED,
                                       job.random, 32));
        for (size_t i = 0; i < WT_COUNT(keys); i++) {
            job.key = keys[i];
            for (size_t n = 0; n < WT_COUNT(signers); n++) {
                run_secret(signers[n], 55 * KIB);
                assert_masks_gone();
                assert_ml_dsa_key_gone();
                run_secret(verifiers[n], 55 * KIB);
                assert_verification_gone();
            }
            wattle_key_free(keys[i]);
        }
    }
}

static wattle_status lean_keygen(const wattle_options *options) {
    (void)options;
    return wt_mldsa_lean_keygen(job.public_key, job.secret_key, job.scheme, job.random);
}

static wattle_status lean_check_secret(const wattle_options *options) {
    (void)options;
    return wt_mldsa_lean_check_secret(job.public_key, job.scheme, job.secret_key);
}

static wattle_status lean_sign(const wattle_options *options) {
    size_t len = 0;
    return wt_mldsa_lean_sign(job.output, &len, &job.key->view, &(wt_message){0},
                              &(wt_randomness){false, options->random, options->random_state});
}

static wattle_status lean_sign_raw(const wattle_options *options) {
    size_t len = 0;
    return wt_mldsa_lean_sign(
        job.output, &len, &(wt_key){.scheme = job.scheme, .secret_key = job.secret_key},
        &(wt_message){0}, &(wt_randomness){false, options->random, options->random_state});
}

static wattle_status lean_verify(const wattle_options *options) {
    (void)options;
    return wt_mldsa_lean_verify(&(wt_input){
        .key = job.key->view, .signature = job.output, .signature_len = job.info.signature_size});
}

static wattle_status boot_verify(const wattle_options *options) {
    wattle_boot boot;
    (void)options;
    const wattle_status status =
        wattle_boot_begin_mldsa(&boot, job.scheme, job.public_key, job.info.public_key_size,
                                job.output, job.info.signature_size, NULL);
    return status == WATTLE_OK ? wattle_boot_finish(&boot) : status;
}

void ml_dsa_in_little_memory(void **state) {
    (void)state;
    wattle_status (*const calls[])(const wattle_options *) = {lean_keygen, lean_check_secret,
                                                              lean_sign, lean_sign_raw};
    wattle_key *keys[2];
    begin(keys, WATTLE_ML_DSA_44, 50 * KIB);
    job.key = keys[0];
    for (size_t i = 0; i < WT_COUNT(calls); i++) {
        run(calls[i]);
        assert_masks_gone();
        assert_ml_dsa_key_gone();
    }
    run(lean_verify);
    assert_verification_gone();
    run(boot_verify);
    assert_verification_gone();
    wattle_key_free(keys[0]);
    wattle_key_free(keys[1]);
}

static wattle_status fill_pool(const wattle_options *options) {
    (void)options;
    return wattle_pool_fill(job.pool, 2);
}

static wattle_status sign_online(const wattle_options *options) {
    size_t len = 0;
    return wattle_pool_sign(job.output, sizeof job.output, &len, job.pool, "", 0, options);
}

static int same_random(void *state, uint8_t *output, size_t len) {
    memcpy(output, state, len);
    return 0;
}

/* Looks for the start of each polynomial of w0 and y: packed, and with or without c * s added. */
static void assert_attempt_gone(const uint8_t *stored) {
    const wt_mldsa_params *params = wt_mldsa_params_of(job.scheme);
    for (size_t i = 0; i < params->k + params->l; i++) {
        const uint8_t *packed = stored + wt_mldsa_stored_w0_offset(params, i);
        wt_mldsa_poly p;
        wt_mldsa_current()->unpack(&p, packed, params->z_bits);
        assert_false(on_stack(packed, 64));
        size_t found = 0;
        for (size_t at = 0; at < STACK; at += 32) {
            int32_t words[8];
            size_t close = 0;
            memcpy(words, stack + at, sizeof words);
            while (close < 8 && llabs((long long)words[close] - p.c[close]) < 200) {
                close++;
            }
            found += close == 8;
        }
        assert_int_equal(found, 0);
    }
}

void ml_dsa_pools(void **state) {
    (void)state;
    enum { CAPACITY = 64 };
    static uint8_t attempts[CAPACITY * 10624];
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        begin(keys, schemes[set], 50 * KIB);
        const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK,
                                             .lanes = 2,
                                             .capacity = CAPACITY,
                                             .random = same_random,
                                             .random_state = job.random + 32};
        assert_ok(wattle_pool_create(&job.pool, keys[0], &options));
        run_secret(fill_pool, 33 * KIB);
        assert_false(on_stack(job.random + 32, 32) || on_stack(job.secret_key + 32, 32));
        uint8_t input[93] = "Wattle ML-DSA pool v1";
        uint8_t seed[64];
        memcpy(input + 21, job.secret_key + 32, 32);
        memcpy(input + 53, job.random + 32, 32);
        input[85] = 3;
        assert_sponge_gone(seed, WT_SHAKE256, (wattle_bytes){input, 93}, (wattle_bytes){0}, 0);
        assert_attempt_gone(wt_ring_entry(&job.pool->ring, 3));

        const wt_ring *ring = &job.pool->ring;
        assert_ok(wattle_pool_fill(job.pool, WATTLE_POOL_ALL));
        memcpy(attempts, ring->entries, CAPACITY * ring->entry_size);
        run_secret(sign_online, 33 * KIB);
        wattle_pool_info info;
        wattle_pool_describe(&info, job.pool);
        /* The last wave. */
        assert_attempt_gone(attempts + (info.spent - 1) * ring->entry_size);
        assert_attempt_gone(attempts + (info.spent - 2) * ring->entry_size);
        wattle_pool_free(job.pool);
        wattle_key_free(keys[0]);
        wattle_key_free(keys[1]);
    }
}
