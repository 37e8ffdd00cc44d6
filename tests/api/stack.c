/* What the lattice schemes do to the stack: how much they use, and that no secret stays on it. Each
 * call runs in a thread on a painted stack of the test's own. */
#include "support/support.h"

#include "api/pool/pool.h"
#include "base/secret.h"
#include "hash/aes.h"
#include "hash/sponge.h"
#include "ntru/solve.h"
#include "schemes/falcon/keygen.h"
#include "schemes/falcon/keys.h"
#include "schemes/falcon/point.h"
#include "schemes/haetae/hyperball.h"
#include "schemes/haetae/keying.h"
#include "schemes/haetae/secret.h"
#include "schemes/hawk/basis.h"
#include "schemes/hawk/keygen.h"
#include "schemes/mldsa/lean.h"
#include "schemes/mldsa/offline.h"
#include "schemes/mlkem/params.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { STACK = 256 * 1024, PAINT = 0xa5, KIB = 1024 };

static _Alignas(4096) uint8_t stack[STACK];

static struct {
    wattle_scheme scheme;
    wattle_scheme_info info;
    const wattle_key *key;
    wattle_pool *pool;
    uint8_t random[80];
    uint8_t public_key[2592];
    uint8_t secret_key[4896];
    uint8_t output[4627];
    uint8_t shared[32];
    wattle_status (*call)(const wattle_options *);
    wattle_status status;
    const uint8_t *top;
} job;

static wattle_status keygen(const wattle_options *options) {
    return wattle_keygen_raw(job.public_key, sizeof job.public_key, job.secret_key,
                             sizeof job.secret_key, job.scheme, options);
}

static wattle_status encap(const wattle_options *options) {
    return wattle_encap(job.output, sizeof job.output, job.shared, 32, job.key, options);
}

static wattle_status decap(const wattle_options *options) {
    (void)options;
    return wattle_decap(job.shared, 32, job.key, job.output, job.info.ciphertext_size, NULL);
}

static wattle_status sign(const wattle_options *options) {
    size_t len = 0;
    return wattle_sign(job.output, sizeof job.output, &len, job.key, "", 0, options);
}

static wattle_status verify(const wattle_options *options) {
    return wattle_verify(job.key, job.output, job.info.signature_size, "", 0, options);
}

static wattle_status import_secret(const wattle_options *options) {
    (void)options;
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_import(&key, job.scheme, WATTLE_KEY_SECRET,
                                                   job.secret_key, job.info.secret_key_size);
    wattle_key_free(key);
    return status;
}

static void *in_thread(void *unused) {
    wattle_bytes random = {job.random, sizeof job.random};
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = fixed_random, .random_state = &random};
    job.top = (const uint8_t *)&options;
    job.status = job.call(&options);
    return unused;
}

/* A wipe that stops short leaves the deepest kernel's spills, whatever secret they are part of.
 * Counts and addresses are below 2^48, and a few other words may be stack guards. */
static void assert_bottom_wiped(const uint8_t *lowest) {
    const uint8_t *bottom = stack + (lowest - stack) / 8 * 8;
    size_t large = 0;
    for (const uint8_t *at = bottom; at < bottom + 2 * KIB; at += 8) {
        int64_t word = 0;
        memcpy(&word, at, sizeof word);
        large += word >> 48 != 0 && word >> 48 != -1 && !(at[6] == PAINT && at[7] == PAINT);
    }
    assert_in_range(large, 0, 4);
}

/* Returns the bytes of stack that the call used. */
static size_t run(wattle_status (*call)(const wattle_options *)) {
    pthread_attr_t attributes;
    pthread_t thread;
    job.call = call;
    /* Once beforehand, so that the dynamic linker does not save registers on the painted stack. */
    in_thread(NULL);
    memset(stack, PAINT, STACK);
    assert_false(pthread_attr_init(&attributes) ||
                 pthread_attr_setstack(&attributes, stack, STACK) ||
                 pthread_create(&thread, &attributes, in_thread, NULL) ||
                 pthread_join(thread, NULL) || pthread_attr_destroy(&attributes));
    assert_ok(job.status);
    const uint8_t *lowest = stack;
    while (*lowest == PAINT) {
        lowest++;
    }
    return (size_t)(job.top - lowest);
}

/* `most` is the documented limit, which holds where the wipe is 4 KiB deep. */
static void run_secret(wattle_status (*call)(const wattle_options *), size_t most) {
    const size_t used = run(call);
    assert_in_range(used, KIB, most + WT_WIPED_STACK - 4 * KIB);
    assert_bottom_wiped(job.top - used);
}

static bool on_stack(const uint8_t *words, size_t len) {
    for (size_t at = 0; at < STACK; at += 8) {
        for (size_t i = 0; stack[at] != PAINT && i < len; i += 8) {
            if (memcmp(stack + at, words + i, 8) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Also as SHA-256 and SHA-512 hold them, in big-endian words. */
static bool on_stack_in_any_order(const uint8_t *bytes, size_t len) {
    static const size_t flips[] = {0, 3, 7};
    bool found = false;
    for (size_t order = 0; order < WT_COUNT(flips); order++) {
        uint8_t turned[64];
        for (size_t i = 0; i < len; i++) {
            turned[i] = bytes[i ^ flips[order]];
        }
        found |= on_stack(turned, len);
    }
    return found;
}

/* A word of small coefficients could be there by chance, so this looks for the last 32 bytes. */
static void assert_end_gone(const void *array, size_t size) {
    for (size_t at = 0; at < STACK; at += 32) {
        assert_false(stack[at] != PAINT &&
                     memcmp(stack + at, (const uint8_t *)array + size - 32, 32) == 0);
    }
}

/* The final state of a sponge gives away its output and, run backwards, its input. The first
 * `public_len` bytes of it are no secret. */
static void assert_sponge_gone(uint8_t *output, wt_sponge_kind kind, wattle_bytes first,
                               wattle_bytes second, size_t public_len) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, kind);
    wt_sponge_absorb(&sponge, first.data, first.len);
    wt_sponge_absorb(&sponge, second.data, second.len);
    wt_sponge_squeeze(&sponge, output, 64);
    assert_false(on_stack(sponge.state + public_len, sizeof sponge.state - public_len));
}

static void begin(wattle_key *keys[2], wattle_scheme scheme, size_t most) {
    uint64_t seed = scheme;
    job.scheme = scheme;
    job.info = scheme_info(scheme);
    seeded_fill(&seed, job.random, sizeof job.random);
    run_secret(keygen, most);
    assert_false(on_stack(job.random, sizeof job.random));
    assert_ok(wattle_key_import(&keys[0], scheme, WATTLE_KEY_SEED, job.random, job.info.seed_size));
    assert_ok(wattle_key_prepare(&keys[1], keys[0]));
}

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

static void ml_kem(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_ML_KEM_512, WATTLE_ML_KEM_768, WATTLE_ML_KEM_1024};
    for (uint8_t k = 2; k <= 4; k++) {
        wattle_key *keys[2];
        uint8_t derived[64];
        uint8_t unused[64];
        uint8_t seeds[64];
        begin(keys, schemes[k - 2], 32 * KIB);
        const wattle_bytes m = {job.random, 32};
        assert_sponge_gone(seeds, WT_SHA3_512, m, (wattle_bytes){&k, 1}, 32);
        assert_noise_gone(seeds + 32);
        const uint8_t *z = job.secret_key + job.info.secret_key_size - 32;
        for (size_t i = 0; i < 4; i++) {
            job.key = keys[i / 2];
            run_secret(i % 2 == 0 ? encap : decap, 32 * KIB);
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

static void kyber(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_KYBER_768, WATTLE_KYBER_512_90S, WATTLE_KYBER_1024_90S};
    for (size_t set = 0; set < WT_COUNT(schemes); set++) {
        const wattle_hash_id h = set == 0 ? WATTLE_SHA3_256 : WATTLE_SHA2_256;
        const wattle_hash_id g = set == 0 ? WATTLE_SHA3_512 : WATTLE_SHA2_512;
        wattle_key *keys[2];
        uint8_t input[64];
        uint8_t derived[64];
        begin(keys, schemes[set], 32 * KIB);
        assert_ok(wattle_hash(derived, 64, g, job.random, 32));
        assert_false(on_stack_in_any_order(derived + 32, 32));
        assert_aes_gone(derived + 32);
        assert_ok(wattle_hash(input, 32, h, job.random, 32));
        memcpy(input + 32, job.secret_key + job.info.secret_key_size - 64, 32);
        assert_ok(wattle_hash(derived, 64, g, input, 64));
        for (size_t i = 0; i < 4; i++) {
            job.key = keys[i / 2];
            run_secret(i % 2 == 0 ? encap : decap, 32 * KIB);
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

static void key_exchange(void **state) {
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
    assert_false(on_stack(input, 64));
    assert_sponge_gone(seed, WT_SHAKE256, (wattle_bytes){input, sizeof input}, (wattle_bytes){0},
                       0);
    for (; seed[64] < 28; seed[64]++) {
        uint8_t mask[640];
        wt_sponge_hash(mask, sizeof mask, WT_SHAKE256, seed, sizeof seed);
        assert_false(on_stack(mask + 544, 96));
    }
}

static void ml_dsa(void **state) {
    (void)state;
    const struct {
        wattle_scheme scheme;
        size_t keygen, sign[2], verify[2]; /* KiB: plain, then prepared */
    } sets[] = {{WATTLE_ML_DSA_44, 48, {96, 64}, {44, 24}},
                {WATTLE_ML_DSA_65, 68, {112, 64}, {64, 24}},
                {WATTLE_ML_DSA_87, 96, {144, 64}, {92, 24}}};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        begin(keys, sets[set].scheme, sets[set].keygen * KIB);
        assert_false(on_stack(job.secret_key + 32, 32));
        assert_ml_dsa_key_gone();
        run(import_secret);
        assert_ml_dsa_key_gone();
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, sets[set].sign[i] * KIB);
            assert_masks_gone();
            assert_ml_dsa_key_gone();
            assert_in_range(run(verify), KIB, sets[set].verify[i] * KIB);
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

static void ml_dsa_in_little_memory(void **state) {
    (void)state;
    wattle_status (*const calls[])(const wattle_options *) = {lean_keygen, lean_check_secret,
                                                              lean_sign};
    wattle_key *keys[2];
    begin(keys, WATTLE_ML_DSA_44, 48 * KIB);
    job.key = keys[0];
    for (size_t i = 0; i < WT_COUNT(calls); i++) {
        run(calls[i]);
        assert_masks_gone();
        assert_ml_dsa_key_gone();
    }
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

static void ml_dsa_pools(void **state) {
    (void)state;
    enum { CAPACITY = 64 };
    static uint8_t attempts[CAPACITY * 10624];
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        begin(keys, schemes[set], 96 * KIB);
        const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK,
                                             .lanes = 2,
                                             .capacity = CAPACITY,
                                             .random = same_random,
                                             .random_state = job.random + 32};
        assert_ok(wattle_pool_create(&job.pool, keys[0], &options));
        run_secret(fill_pool, 48 * KIB);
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
        run_secret(sign_online, 32 * KIB);
        wattle_pool_counters counters;
        wattle_pool_count(&counters, job.pool);
        /* The last wave. */
        assert_attempt_gone(attempts + (counters.spent - 1) * ring->entry_size);
        assert_attempt_gone(attempts + (counters.spent - 2) * ring->entry_size);
        wattle_pool_free(job.pool);
        wattle_key_free(keys[0]);
        wattle_key_free(keys[1]);
    }
}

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
    uint8_t input[64 + 48 + 1] = {[112] = 1};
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

static void falcon(void **state) {
    (void)state;
    const struct {
        wattle_scheme scheme;
        size_t sign[2]; /* KiB: plain, then prepared */
    } sets[] = {{WATTLE_FALCON_PADDED_512, {68, 36}}, {WATTLE_FALCON_PADDED_1024, {100, 36}}};
    for (unsigned set = 0; set < 2; set++) {
        wattle_key *keys[2];
        begin(keys, sets[set].scheme, 104 * KIB);
        assert_basis_gone(9 + set);
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, sets[set].sign[i] * KIB);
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
    const bool solved = wt_ntru_solve(ntru.big_f, ntru.big_g, ntru.f, ntru.g, 9, WT_FALCON_Q);
    return solved ? WATTLE_OK : WATTLE_ERR_KEY_EQUATION;
}

/* No search finds a single secret bit, such as the parity of f, so whole stacks are compared. */
static void the_ntru_solver_leaves_one_stack_for_all_keys(void **state) {
    (void)state;
    static uint8_t first[STACK];
    bool parities[2] = {false, false};
    for (uint8_t number = 0; !parities[0] || !parities[1]; number++) {
        const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES] = {number};
        wt_falcon_derive_basis(ntru.f, ntru.g, ntru.big_f, ntru.big_g, seed, 9);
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

static int compare_words(const void *a, const void *b) {
    return memcmp(a, b, 8);
}

/* As on_stack(), for many words: `sorted` has the stack's, from every even address. */
static void assert_none_among(const uint64_t *sorted, size_t count, const void *words, size_t len) {
    for (size_t at = 0; at < len; at += 8) {
        assert_null(bsearch((const uint8_t *)words + at, sorted, count, 8, compare_words));
    }
}

/* The streams, Gaussian samples and masks of more attempts than the signature took. */
static void assert_hyperball_gone(void) {
    static uint64_t sorted[STACK / 2];
    static wt_haetae_hyperball ball;
    size_t count = 0;
    for (size_t at = 0; at + 8 <= STACK; at += 2) {
        memcpy(&sorted[count], stack + at, 8);
        count += memcmp(stack + at, stack + at + 1, 7) != 0;
    }
    qsort(sorted, count, 8, compare_words);

    uint8_t input[128];
    uint8_t seed[66] = {0};
    memcpy(input, job.secret_key + job.info.secret_key_size - 32, 32);
    memcpy(input + 32, job.random, 32);
    assert_false(on_stack(input, 64));
    job.public_key[job.info.public_key_size] = 0; /* the context's length */
    wt_sponge_hash(input + 64, 64, WT_SHAKE256, job.public_key, job.info.public_key_size + 1);
    assert_sponge_gone(seed, WT_SHAKE256, (wattle_bytes){input, sizeof input}, (wattle_bytes){0},
                       0);
    wt_haetae_run masks;
    wt_haetae_begin(&masks, job.scheme);
    memcpy(ball.seed, seed, sizeof ball.seed);
    wt_haetae_hyperball_begin(&masks, &ball);
    const size_t polys = masks.params->l + masks.params->k;
    for (size_t attempt = 0; attempt < 20; attempt++) {
        wt_haetae_poly y[WT_HAETAE_MAX_POLYS];
        wt_haetae_hyperball_draw(&masks, &ball, y);
        for (size_t i = 0; i < polys; i++, seed[64]++) {
            uint8_t stream[52 * WT_SHAKE256_RATE];
            wt_sponge_hash(stream, sizeof stream, WT_SHAKE256, seed, sizeof seed);
            assert_none_among(sorted, count, stream, sizeof stream);
            assert_none_among(sorted, count,
                              ball.outputs[seed[64] % (polys + WT_HAETAE_STREAMS)].magnitudes,
                              8 * WT_HAETAE_N);
            assert_none_among(sorted, count, &y[i], sizeof y[i]);
        }
    }
}

static void assert_small_polys_gone(void) {
    const wt_haetae_params *params = wt_haetae_params_of(job.scheme);
    wt_haetae_small s[WT_HAETAE_MAX_POLYS];
    assert_true(wt_haetae_unpack_secret(s, job.secret_key, params));
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        for (size_t at = 0; at + 32 <= STACK; at += 32) {
            assert_false(memcmp(stack + at, s[i].c + WT_HAETAE_N - 32, 32) == 0);
        }
    }
}

/* The transform of s1, and the spectrum of the last polynomial. */
static void assert_key_transforms_gone(void) {
    const wt_haetae_params *params = wt_haetae_params_of(job.scheme);
    const wt_haetae_keying_kernels *kernels = wt_haetae_keying_current();
    wt_haetae_small s[WT_HAETAE_MAX_POLYS];
    wt_haetae_poly p;
    wt_haetae_spectrum spectrum;
    int32_t peaks[WT_HAETAE_PEAKS];
    assert_true(wt_haetae_unpack_secret(s, job.secret_key, params));
    kernels->widen(&p, &s[0]);
    wt_haetae_ring_current()->ntt(&p);
    kernels->peaks(peaks, &spectrum, s, wt_haetae_stored_polys(params));
    assert_false(on_stack((const uint8_t *)p.c, 64) ||
                 on_stack((const uint8_t *)spectrum.real, 64));
}

static void haetae(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_HAETAE_2, WATTLE_HAETAE_3, WATTLE_HAETAE_5};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        uint8_t seeds[64];
        begin(keys, schemes[set], 48 * KIB);
        assert_sponge_gone(seeds, WT_SHAKE256, (wattle_bytes){job.random, 32}, (wattle_bytes){0},
                           32);
        assert_small_polys_gone();
        assert_key_transforms_gone();
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, (i == 0 ? 112 : 88) * KIB);
            assert_hyperball_gone();
            assert_small_polys_gone();
            assert_in_range(run(verify), KIB, (i == 0 ? 48 : 32) * KIB);
            wattle_key_free(keys[i]);
        }
    }
}

/* The seed, F and G modulo 2, and the ends of (f, g), (F, G) and their forms for signing. */
static void assert_hawk_key_gone(const wt_hawk_params *params) {
    const size_t n = wt_hawk_degree(params);
    static wt_hawk_solution solution;
    static wt_hawk_basis basis;
    assert_true(wt_hawk_solve(&solution, params, job.secret_key, params->most_dual_norm));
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

static void hawk(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        const wt_hawk_params *params = wt_hawk_params_at(set);
        wattle_key *keys[2];
        begin(keys, params->scheme, 104 * KIB);
        assert_hawk_key_gone(params);
        run_secret(import_secret, 104 * KIB);
        assert_hawk_key_gone(params);
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, 48 * KIB);
            assert_hawk_key_gone(params);
            assert_hawk_streams_gone(params);
            assert_in_range(run(verify), KIB, (i == 0 ? 40 : 20) * KIB);
            wattle_key_free(keys[i]);
        }
    }
}

static wattle_hash_id hash;

static wattle_status hash_one(const wattle_options *options) {
    (void)options;
    return wattle_hash(job.output, wattle_hash_size(hash), hash, job.random, 48);
}

static wattle_status hash_two(const wattle_options *options) {
    (void)options;
    const wattle_bytes messages[] = {{job.random, 48}, {job.random, 48}};
    return wattle_hash_many(job.output, wattle_hash_size(hash), hash, messages, 2);
}

/* The copies of a message, and a sponge's state. SHA-2's spills are its caller's to wipe. */
static void hashes(void **state) {
    (void)state;
    const wattle_hash_id ids[] = {WATTLE_SHA2_256, WATTLE_SHA2_512, WATTLE_SHAKE_256};
    uint64_t seed = 1;
    seeded_fill(&seed, job.random, sizeof job.random);
    for (size_t i = 0; i < 2 * WT_COUNT(ids); i++) {
        uint8_t unused[64];
        hash = ids[i / 2];
        run(i % 2 == 0 ? hash_one : hash_two);
        for (size_t at = 0; at + 48 <= STACK; at += 8) {
            assert_true(stack[at] != job.random[0] || memcmp(stack + at, job.random, 48) != 0);
        }
        assert_sponge_gone(unused, WT_SHAKE256, (wattle_bytes){job.random, 48}, (wattle_bytes){0},
                           0);
    }
}

static wattle_status careless(const wattle_options *options) {
    volatile uint64_t copy[200];
    for (size_t i = 0; i < 200; i++) {
        uint64_t word = 0;
        memcpy(&word, job.random, sizeof word);
        copy[i] = word;
    }
    return copy[0] != 0 && options != NULL ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

static void the_search_finds_what_is_left(void **state) {
    (void)state;
    uint64_t seed = 1;
    seeded_fill(&seed, job.random, sizeof job.random);
    run(careless);
    assert_true(on_stack(job.random, sizeof job.random));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ml_kem),
        cmocka_unit_test(kyber),
        cmocka_unit_test(key_exchange),
        cmocka_unit_test(ml_dsa),
        cmocka_unit_test(ml_dsa_in_little_memory),
        cmocka_unit_test(ml_dsa_pools),
        cmocka_unit_test(falcon),
        cmocka_unit_test(the_ntru_solver_leaves_one_stack_for_all_keys),
        cmocka_unit_test(haetae),
        cmocka_unit_test(hawk),
        cmocka_unit_test(hashes),
        cmocka_unit_test(the_search_finds_what_is_left)};
    return run_on_each_backend(tests);
}
