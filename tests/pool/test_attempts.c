/* ML-DSA's stored attempts: their seeds, their layout, their order and their end. */
#include "pool/recover.h"
#include "pool/statistics.h"

#include "api/pool/pool.h"
#include "schemes/mldsa/mldsa.h"

enum { MOST_STORED = 10624, CAPACITY = 96 };

static const uint8_t *entry(const wattle_pool *pool, size_t slot) {
    return wt_ring_entry(&pool->ring, slot);
}

static void derive_seed(uint8_t *seed, const wattle_key *key, const uint8_t *fresh,
                        uint64_t number) {
    uint8_t input[21 + 32 + 32 + 8] = "Wattle ML-DSA pool v1";
    memcpy(input + 21, key->view.secret_key + 32, 32);
    uint8_t with_the_systems[64] = {0};
    memcpy(with_the_systems, fresh, 32);
    wt_sponge_hash(input + 53, 32, WT_SHAKE256, with_the_systems, sizeof with_the_systems);
    for (size_t i = 0; i < 8; i++) {
        input[85 + i] = (uint8_t)(number >> 8 * i);
    }
    wt_sponge_hash(seed, 64, WT_SHAKE256, input, sizeof input);
}

static int64_t field(const uint8_t *bytes, size_t index, unsigned bits) {
    int64_t value = 0;
    for (size_t bit = 0, at = index * bits; bit < bits; bit++, at++) {
        value |= (int64_t)(bytes[at / 8] >> at % 8 & 1) << bit;
    }
    return value;
}

/* Reads the attempt bit by bit, as mldsa/pool.c describes it: w1 * 2 * gamma2 + w0 must be A * y.
 */
static void assert_layout(const uint8_t *stored, const wattle_key *key, uint8_t seed[66]) {
    const wt_mldsa_params *params = wt_mldsa_params_of(key->view.scheme);
    const wt_mldsa_prepared *prepared = key->view.prepared;
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    const size_t poly_size = (size_t)32 * params->z_bits;
    const int64_t gamma1 = INT64_C(1) << (params->z_bits - 1);
    const int64_t gamma2 = (WT_MLDSA_Q - 1) / (params->k == 4 ? 88 : 32);
    const uint8_t *w0 = stored + (params->k == 8 ? 1024 : 768);
    const uint8_t *y = w0 + params->k * poly_size;
    wt_mldsa_poly vector[WT_MLDSA_MAX_L];
    for (uint8_t j = 0; j < params->l; j++) {
        uint8_t expanded[640];
        seed[64] = j;
        seed[65] = 0;
        wt_sponge_hash(expanded, poly_size, WT_SHAKE256, seed, 66);
        assert_memory_equal(y + j * poly_size, expanded, poly_size);
        for (size_t n = 0; n < 256; n++) {
            vector[j].c[n] = (int32_t)(gamma1 - field(expanded, n, params->z_bits));
        }
        kernels->ntt(&vector[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly w;
        kernels->dot(&w, prepared->matrix + wt_mldsa_row_offset(params, i), vector, params->l);
        kernels->inverse_ntt(&w);
        for (size_t n = 0; n < 256; n++) {
            const int64_t low = gamma1 - field(w0, 256 * i + n, params->z_bits);
            const int64_t high = field(stored, 256 * i + n, params->w1_bits);
            assert_true(low >= -gamma2 && low <= gamma2);
            assert_int_equal((high * 2 * gamma2 + low - w.c[n]) % WT_MLDSA_Q, 0);
        }
    }
}

static void each_attempt_comes_from_its_own_seed(void **state) {
    (void)state;
    const size_t sizes[] = {5376, 7808, 10624};
    /* The second fill crosses 2^32. */
    const uint64_t first = UINT64_C(0xfffffff8);
    for (size_t set = 0; set < 3; set++) {
        uint8_t fresh[64];
        uint64_t seed = set;
        seeded_fill(&seed, fresh, sizeof fresh);
        wattle_bytes source = {fresh, sizeof fresh};
        wattle_key *key = prepared_key(mldsa_set(set));
        wattle_pool *pool = strict_pool(
            key,
            (wattle_pool_options){.capacity = 14, .random = fixed_random, .random_state = &source});
        assert_int_equal(pool->next_number, 0);
        pool->next_number = first;
        assert_ok(wattle_pool_fill(pool, 3));
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_int_equal(source.len, 0);
        assert_int_equal(pool_info(pool).entry_size, sizes[set]);
        for (size_t n = 0; n < 14; n++) {
            uint8_t attempt_seed[66];
            uint8_t alone[MOST_STORED];
            derive_seed(attempt_seed, key, fresh + (n < 3 ? 0 : 32), first + n);
            wt_mldsa_make_attempt(alone, mldsa_set(set),
                                  ((const wt_mldsa_prepared *)key->view.prepared)->matrix,
                                  attempt_seed);
            assert_memory_equal(entry(pool, n), alone, sizes[set]);
            assert_layout(alone, key, attempt_seed);
        }
        wattle_pool_free(pool);
        wattle_key_free(key);
    }
}

/* Whatever the lanes, the signature is that of the first attempt that passes; w1 tells which one it
 * was. Exactly the waves up to it are then gone. */
static void attempts_are_judged_in_order_and_destroyed(void **state) {
    (void)state;
    static uint8_t before[CAPACITY * 5376];
    static signed_note one_by_one;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    uint64_t latest = 0;
    for (uint64_t round = 0; round < 12; round++) {
        const uint32_t widths[] = {1, 3, 8};
        for (size_t i = 0; i < WT_COUNT(widths); i++) {
            uint64_t seed = round;
            wattle_pool *pool = strict_pool(key, (wattle_pool_options){.lanes = widths[i],
                                                                       .capacity = CAPACITY,
                                                                       .random = seeded_random,
                                                                       .random_state = &seed});
            assert_ok(wattle_pool_fill(pool, 48));
            memcpy(before, entry(pool, 0), sizeof before);
            const signed_note *signature = online_note(pool, key);
            one_by_one = i == 0 ? *signature : one_by_one;
            assert_memory_equal(signature->bytes, one_by_one.bytes, signature->len);

            const wattle_pool_info info = pool_info(pool);
            uint8_t w1[WT_MLDSA_MAX_W1];
            const size_t len = recover_w1(w1, key, signature->bytes);
            assert_memory_equal(w1, before + (info.judged - 1) * 5376, len);
            assert_int_equal(info.spent, (info.judged + widths[i] - 1) / widths[i] * widths[i]);
            assert_int_equal(info.level, 48 - info.spent);
            const size_t gone = info.spent * 5376;
            assert_true(all_zero(entry(pool, 0), gone));
            assert_memory_equal(entry(pool, 0) + gone, before + gone, sizeof before - gone);
            latest = info.judged > latest ? info.judged : latest;
            wattle_pool_free(pool);
        }
    }
    assert_true(latest > 8);
    wattle_key_free(key);
}

/* With FIPS 204's own seed, attempt 0 is the standard's first. So a pool accepts it exactly when
 * ordinary signing does, and gives the same bytes. */
static void a_stored_attempt_is_judged_like_an_ordinary_one(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        wattle_key *key = prepared_key(mldsa_set(set));
        const wt_mldsa_prepared *prepared = key->view.prepared;
        size_t accepted = 0;
        for (uint64_t number = 0; number < 40; number++) {
            uint8_t input[128] = {0};
            uint8_t seed[64];
            uint8_t ordinary[MOST_MLDSA_SIGNATURE];
            uint8_t online[MOST_MLDSA_SIGNATURE] = {0};
            uint8_t w1[WT_MLDSA_MAX_W1];
            WT_ALIGNED uint8_t stored[MOST_STORED];
            size_t len = 0;
            assert_ok(wattle_sign(ordinary, sizeof ordinary, &len, key, &number, sizeof number,
                                  &(wattle_options){.flags = WATTLE_DETERMINISTIC}));
            memcpy(input, key->view.secret_key + 32, 32);
            assert_ok(wattle_compute_mu(input + 64, 64, key, &number, sizeof number, NULL));
            wt_sponge_hash(seed, sizeof seed, WT_SHAKE256, input, sizeof input);
            wt_mldsa_make_attempt(stored, mldsa_set(set), prepared->matrix, seed);
            const bool expected = memcmp(w1, stored, recover_w1(w1, key, ordinary)) == 0;
            assert_int_equal(
                wt_mldsa_pooling.spend(online, &(wt_wave){1, {stored}}, &key->view, input + 64),
                expected);
            assert_true(expected ? memcmp(online, ordinary, len) == 0 : all_zero(online, len));
            accepted += expected;
        }
        assert_in_range(accepted, 2, 20);
        wattle_key_free(key);
    }
}

static void the_mean_number_of_attempts_is_the_standards(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        const consumption mean = consume(mldsa_set(set), 4, 2500);
        assert_within(mean.judged, standard_repetitions(set), 6);
        assert_within(mean.spent, expected_spent(standard_repetitions(set), 4), 5);
    }
}

int main(void) {
    const struct CMUnitTest once[] = {
        cmocka_unit_test(the_mean_number_of_attempts_is_the_standards)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_attempt_comes_from_its_own_seed),
        cmocka_unit_test(attempts_are_judged_in_order_and_destroyed),
        cmocka_unit_test(a_stored_attempt_is_judged_like_an_ordinary_one)};
    const int failed = cmocka_run_group_tests(once, NULL, NULL);
    return failed + run_on_each_backend(tests);
}
