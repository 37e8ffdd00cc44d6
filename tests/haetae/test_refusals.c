/* Keys, signatures and options that must be refused, and the nearest ones that must not. */
#include "haetae/sets.h"
#include "support/model.h"

#include "schemes/family.h"
#include "schemes/haetae/haetae.h"

typedef struct sample {
    wattle_scheme scheme;
    wattle_scheme_info info;
    uint8_t sk[MAX_SECRET]; /* which begins with the public key */
    uint8_t signature[MAX_SIGNATURE + 1];
} sample;

static wattle_status sign_raw(sample *s, const wattle_options *options) {
    size_t len = 0;
    return wattle_sign_raw(s->signature, MAX_SIGNATURE, &len, s->scheme, s->sk,
                           s->info.secret_key_size, "m", 1, options);
}

static sample sample_of(const wt_haetae_params *params, uint64_t seed) {
    sample s = {params->scheme, scheme_info(params->scheme), {0}, {0}};
    const wattle_options options = {.random = seeded_random, .random_state = &seed};
    uint8_t pk[MAX_PUBLIC];
    assert_ok(wattle_key_generate_raw(pk, sizeof pk, s.sk, sizeof s.sk, s.scheme, &options));
    assert_ok(sign_raw(&s, &options));
    return s;
}

static wattle_status verify_raw(const sample *s, size_t len, const wattle_options *options) {
    return wattle_verify_raw(s->scheme, s->sk, s->info.public_key_size, s->signature, len, "m", 1,
                             options);
}

static wattle_status import(const sample *s, wattle_key_part part) {
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_import(
        &key, s->scheme, part, s->sk,
        part == WATTLE_KEY_PUBLIC ? s->info.public_key_size : s->info.secret_key_size);
    wattle_key_free(key);
    return status;
}

static wattle_key *prepared_public(const sample *s) {
    wattle_key *plain = NULL;
    wattle_key *prepared = NULL;
    assert_ok(
        wattle_key_import(&plain, s->scheme, WATTLE_KEY_PUBLIC, s->sk, s->info.public_key_size));
    assert_ok(wattle_key_prepare(&prepared, plain));
    wattle_key_free(plain);
    return prepared;
}

static void every_byte_of_a_signature_counts(void **state) {
    (void)state;
    EACH_SET() {
        sample s = sample_of(params, 1);
        const size_t size = s.info.signature_size;
        wattle_key *key = prepared_public(&s);
        for (size_t at = 0; at < size; at++) {
            s.signature[at] ^= (uint8_t)(1 << at % 8);
            assert_int_equal(wattle_verify(key, s.signature, size, "m", 1, NULL),
                             WATTLE_ERR_SIGNATURE);
            s.signature[at] ^= (uint8_t)(1 << at % 8);
        }
        assert_ok(wattle_verify(key, s.signature, size, "m", 1, NULL));
        wattle_key_free(key);
        assert_int_equal(verify_raw(&s, 0, NULL), WATTLE_ERR_SIGNATURE);
        assert_int_equal(verify_raw(&s, size - 1, NULL), WATTLE_ERR_SIGNATURE);
        assert_int_equal(verify_raw(&s, size + 1, NULL), WATTLE_ERR_SIGNATURE);
        assert_ok(verify_raw(&s, size, NULL));
    }
}

static void public_coefficients_at_their_edge(void **state) {
    (void)state;
    EACH_SET() {
        const sample genuine = sample_of(params, 2);
        const uint32_t largest = params->level == 5 ? 64512 : 32256;
        for (size_t n = 0; n < params->k * N; n += n % N < 16 || n % N == N - 1 ? 1 : N - 17) {
            sample s = genuine;
            model_set_field(s.sk + 32, n, params->public_bits, largest);
            assert_ok(import(&s, WATTLE_KEY_PUBLIC));
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_PAIR);
            assert_int_equal(verify_raw(&s, s.info.signature_size, NULL), WATTLE_ERR_SIGNATURE);
            assert_int_equal(sign_raw(&s, NULL), WATTLE_ERR_KEY_PAIR);
            model_set_field(s.sk + 32, n, params->public_bits, largest + 1);
            assert_int_equal(import(&s, WATTLE_KEY_PUBLIC), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(verify_raw(&s, s.info.signature_size, NULL), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(verify_raw(&s, 0, NULL), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(sign_raw(&s, NULL), WATTLE_ERR_KEY_RANGE);
        }
    }
}

static void check_secret_field(const sample *genuine, size_t offset, size_t n, unsigned bits) {
    for (uint32_t field = 0; field < 1U << bits; field++) {
        sample s = *genuine;
        model_set_field(s.sk + offset, n, bits, field);
        if (field == model_field(genuine->sk + offset, n, bits)) {
            assert_ok(import(&s, WATTLE_KEY_SECRET));
        } else if (field <= 2 * (bits - 1)) {
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_PAIR);
            assert_int_equal(sign_raw(&s, NULL), WATTLE_ERR_KEY_PAIR);
            /* It would answer the masks of the genuine key. */
            assert_int_equal(sign_raw(&s, &(wattle_options){.flags = WATTLE_DETERMINISTIC}),
                             WATTLE_ERR_KEY_PAIR);
            assert_int_equal(sign_raw(&s, &(wattle_options){.random = seeded_random,
                                                            .random_state = &(uint64_t){1}}),
                             WATTLE_ERR_KEY_PAIR);
            assert_true(all_zero(s.signature, MAX_SIGNATURE));
        } else {
            assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_RANGE);
            assert_int_equal(sign_raw(&s, NULL), WATTLE_ERR_KEY_RANGE);
            assert_true(all_zero(s.signature, MAX_SIGNATURE));
        }
    }
}

static void secret_coefficients_at_their_edge(void **state) {
    (void)state;
    EACH_SET() {
        sample s = sample_of(params, 3);
        size_t offset = s.info.public_key_size;
        for (size_t i = 0; i < params->l - 1 + params->k; i++) {
            const unsigned bits = i < params->l - 1 || params->level == 5 ? 2 : 3;
            check_secret_field(&s, offset, i, bits);
            check_secret_field(&s, offset, N - 1 - i, bits);
            offset += 32 * bits;
        }
        s.sk[0] ^= 1;
        assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_PAIR);
    }
}

/* With s1 = 0 and s2 = (1 + x + ... + x^(ones - 1), 0, 0, 0), the public key is -2 * NTT(s2). */
static sample key_of_ones(size_t ones) {
    const wt_haetae_params *params = wt_haetae_params_of(WATTLE_HAETAE_5);
    sample s = {params->scheme, scheme_info(params->scheme), {0}, {0}};
    wt_haetae_small secret[WT_HAETAE_MAX_POLYS] = {0};
    wt_haetae_poly b = {0};
    for (size_t n = 0; n < ones; n++) {
        b.c[n] = 1;
        secret[params->l - 1].c[n] = 1;
    }
    wt_haetae_ring_current()->ntt(&b);
    for (size_t n = 0; n < N; n++) {
        model_set_field(s.sk + 32, n, 16, (uint32_t)model_mod(-2 * b.c[n], Q));
    }
    wt_haetae_pack_secret(s.sk, secret, params);
    return s;
}

/* The peak of m ones is sin(m * pi / 512)^2 / sin(pi / 512)^2: 3015 for 56 and 3119 for 57,
 * against gamma^2 - 1 = 3038. */
static void a_consistent_key_must_also_be_short(void **state) {
    (void)state;
    sample s = key_of_ones(56);
    assert_ok(import(&s, WATTLE_KEY_SECRET));
    s = key_of_ones(57);
    assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_RANGE);
    s = key_of_ones(N);
    assert_int_equal(import(&s, WATTLE_KEY_SECRET), WATTLE_ERR_KEY_RANGE);
}

/* Under a public key of zeros, a z1 that is c modulo 2 in its first polynomial and zero elsewhere
 * gives w = 0. The hint is then w1, and z2 is 128 times the hint. */
static bool craft_signature(sample *s, int64_t norm, size_t place) {
    const int16_t hint = 3;
    const wt_haetae_params *params = wt_haetae_params_of(s->scheme);
    uint8_t input[MAX_PUBLIC + 2] = {[MAX_PUBLIC + 1] = 'm'};
    uint8_t transcript[4 * WT_HAETAE_HIGH_BYTES + 64] = {0};
    model_set_field(transcript, place, 9, hint);
    uint8_t *c = s->signature;
    assert_ok(wattle_hash(transcript + sizeof transcript - 32, 32, WATTLE_SHAKE_256, input,
                          sizeof input));
    assert_ok(wattle_hash(c, 32, WATTLE_SHAKE_256, transcript, sizeof transcript));
    int64_t weight = 0;
    for (size_t n = 0; n < N; n++) {
        weight += model_field(c, n, 1);
    }
    norm -= (128 * hint) * (128 * hint) + weight;
    if (weight >= N / 2 || norm % 4 != 0) {
        return false;
    }
    wt_haetae_coded coded = {0};
    coded.hint[place] = hint;
    memset(s->signature + 32, 0, params->l * N);
    for (size_t n = 0; n < N; n++) {
        const int64_t odd = model_field(c, n, 1);
        int64_t z = 2430 + odd;
        while (z * z - odd > norm) {
            z -= 2;
        }
        norm -= z * z - odd;
        coded.high[n] = (int16_t)((z + 128) / 256);
        s->signature[32 + n] = (uint8_t)z;
    }
    return norm == 0 && wt_haetae_encode_var(s->signature, &coded, params);
}

static void the_norm_is_checked_at_its_bound(void **state) {
    (void)state;
    const uint32_t bounds[SETS] = {163265017, 479901314, 597386433};
    for (size_t set = 0; set < SETS; set++) {
        assert_int_equal(wt_haetae_params_at(set)->verify_bound, bounds[set]);
    }
    for (int64_t excess = 0; excess < 2; excess++) {
        sample s = key_of_ones(0);
        size_t place = 0;
        while (!craft_signature(&s, bounds[2] + excess, place)) {
            assert_true(++place < N);
        }
        assert_int_equal(verify_raw(&s, s.info.signature_size, NULL),
                         excess == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
    }
}

/* A bit of c that changes together with the parity of its coefficient of z1 leaves the hash as it
 * was, so only the comparison can refuse it. */
static void every_bit_of_the_challenge_is_compared(void **state) {
    (void)state;
    sample genuine = key_of_ones(0);
    size_t place = 0;
    while (!craft_signature(&genuine, 597000000, place)) {
        assert_true(++place < N);
    }
    for (size_t n = 0; n < N; n++) {
        sample s = genuine;
        s.signature[32 + n] ^= 2;
        assert_ok(verify_raw(&s, s.info.signature_size, NULL));
        s.signature[32 + n] ^= 1;
        s.signature[n / 8] ^= (uint8_t)(1 << n % 8);
        assert_int_equal(verify_raw(&s, s.info.signature_size, NULL), WATTLE_ERR_SIGNATURE);
    }
}

static void options(void **state) {
    (void)state;
    static const uint8_t context[WATTLE_MAX_CONTEXT_SIZE + 1] = {0};
    EACH_SET() {
        sample s = sample_of(params, 4);
        const size_t size = s.info.signature_size;
        wattle_options longest = {.context = context, .context_len = WATTLE_MAX_CONTEXT_SIZE};
        assert_int_equal(verify_raw(&s, size, &longest), WATTLE_ERR_SIGNATURE);
        assert_ok(sign_raw(&s, &longest));
        assert_ok(verify_raw(&s, size, &longest));
        assert_int_equal(verify_raw(&s, size, NULL), WATTLE_ERR_SIGNATURE);
        longest.context_len++;
        assert_int_equal(sign_raw(&s, &longest), WATTLE_ERR_CONTEXT_LENGTH);
        assert_int_equal(sign_raw(&s, &(wattle_options){.prehash = WATTLE_SHA2_512}),
                         WATTLE_ERR_OPTION);
        assert_int_equal(sign_raw(&s, &(wattle_options){.flags = WATTLE_MESSAGE_IS_MU}),
                         WATTLE_ERR_OPTION);

        /* Deterministic is hedged with zeros. */
        wattle_bytes random = {context, 32};
        const wattle_options zeros = {.random = fixed_random, .random_state = &random};
        assert_ok(sign_raw(&s, &zeros));
        const sample hedged = s;
        assert_int_equal(sign_raw(&s, &zeros), WATTLE_ERR_RANDOM);
        assert_ok(sign_raw(&s, &(wattle_options){.flags = WATTLE_DETERMINISTIC}));
        assert_memory_equal(s.signature, hedged.signature, size);
    }
}

/* Every kind of key beside every kind of fault, in groups that are full and not. */
static void batches_give_each_its_own_verdict(void **state) {
    (void)state;
    enum { ITEMS = 21, FAULTS = 7 };
    static sample samples[ITEMS];
    EACH_SET() {
        wattle_batch_item items[ITEMS];
        wattle_key *keys[ITEMS] = {NULL};
        wattle_status expected[ITEMS];
        wattle_status verdicts[ITEMS];
        for (size_t i = 0; i < ITEMS; i++) {
            sample *s = &samples[i];
            *s = sample_of(params, i);
            items[i] = (wattle_batch_item){NULL,         s->scheme,
                                           s->sk,        s->info.public_key_size,
                                           s->signature, s->info.signature_size,
                                           "m",          1,
                                           NULL};
            const size_t fault = i % FAULTS;
            expected[i] = fault % 2 == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
            items[i].signature_len -= fault == 1;
            s->signature[wt_haetae_lengths_offset(params) + 5] |= fault == 3 ? 0x80 : 0;
            s->signature[40] ^= fault == 5 ? 2 : 0;
            if (i % 3 == 1) {
                keys[i] = prepared_public(s);
                items[i].key = keys[i];
                items[i].public_key = NULL;
                items[i].public_key_len = 0;
            } else if (fault == 4) {
                s->sk[32] = s->sk[33] = 0xff;
                expected[i] = WATTLE_ERR_KEY_RANGE;
            }
        }
        for (size_t first = 0; first < WT_BATCH_GROUP; first++) {
            assert_int_not_equal(wattle_verify_batch(verdicts, items + first, ITEMS - first),
                                 WATTLE_OK);
            assert_memory_equal(verdicts, expected + first, (ITEMS - first) * sizeof verdicts[0]);
        }
        for (size_t i = 0; i < ITEMS; i++) {
            wattle_key_free(keys[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_byte_of_a_signature_counts),
                                       cmocka_unit_test(public_coefficients_at_their_edge),
                                       cmocka_unit_test(secret_coefficients_at_their_edge),
                                       cmocka_unit_test(a_consistent_key_must_also_be_short),
                                       cmocka_unit_test(the_norm_is_checked_at_its_bound),
                                       cmocka_unit_test(every_bit_of_the_challenge_is_compared),
                                       cmocka_unit_test(options),
                                       cmocka_unit_test(batches_give_each_its_own_verdict)};
    return run_on_each_backend(tests);
}
