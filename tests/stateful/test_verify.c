/* Refusing signatures and public keys that were changed. */
#include "schemes/lms/lms.h"
#include "schemes/xmss/xmss.h"
#include "support/stateful.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"LMS-SHA256-H5-W2", "HSS-SHA256_192-H5-W1",
                                    "HSS-SHAKE256_192-H5-W2/H5-W1/H5-W2", "XMSSMT-SHA2_20/4_192"};
enum { SCHEMES = sizeof names / sizeof *names };
static const uint64_t indices[SCHEMES] = {21, 21, 21 << 10 | 3 << 5 | 30, 21 << 15 | 777};

static struct sample {
    wattle_scheme generic;
    uint8_t public_key[160];
    size_t public_key_len;
    signed_note signature;
} samples[SCHEMES];

static int make_samples(void **state) {
    (void)state;
    for (size_t i = 0; i < SCHEMES; i++) {
        struct sample *sample = &samples[i];
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        store.next = wattle_count_of(indices[i]);
        sign_note(&sample->signature, key);
        assert_ok(wattle_key_export(sample->public_key, sizeof sample->public_key,
                                    &sample->public_key_len, key, WATTLE_KEY_PUBLIC));
        sample->generic = names[i][0] == 'X'   ? WATTLE_XMSSMT
                          : names[i][0] == 'H' ? WATTLE_HSS
                                               : WATTLE_LMS;
        discard_key(key, &store);
    }
    return 0;
}

/* From a copy of exactly that length, so that a sanitizer sees any read past its end. */
static wattle_status verify(const struct sample *sample, size_t key_len, size_t signature_len) {
    uint8_t *copy = malloc(signature_len + 1);
    assert_non_null(copy);
    memcpy(copy + 1, sample->signature.bytes, signature_len);
    const wattle_status verdict =
        wattle_verify_raw(sample->generic, sample->public_key, key_len, copy + 1, signature_len,
                          NOTE, sizeof NOTE, NULL);
    free(copy);
    return verdict;
}

/* A step of 3 meets every field, the shortest being XMSS^MT's index. */
static void a_change_in_any_field_of_a_signature_is_refused(void **state) {
    (void)state;
    for (struct sample *sample = samples; sample < samples + SCHEMES; sample++) {
        signed_note *signature = &sample->signature;
        for (size_t i = 0; i < signature->len;
             i += sample->generic != WATTLE_XMSSMT || i < 32 ? 3 : 23) {
            signature->bytes[i] ^= (uint8_t)(1U << i % 8);
            assert_int_equal(verify(sample, sample->public_key_len, signature->len),
                             WATTLE_ERR_SIGNATURE);
            signature->bytes[i] ^= (uint8_t)(1U << i % 8);
        }
        assert_ok(verify(sample, sample->public_key_len, signature->len));
    }
}

static void an_index_past_the_last_leaf_is_refused(void **state) {
    (void)state;
    /* These add 2^h, which would name the same leaf if high bits were dropped. */
    static const uint8_t changes[SCHEMES][2] = {{3, 0x20}, {7, 0x20}, {7, 0x20}, {0, 0x10}};
    for (size_t i = 0; i < SCHEMES; i++) {
        struct sample *sample = &samples[i];
        sample->signature.bytes[changes[i][0]] ^= changes[i][1];
        assert_int_equal(verify(sample, sample->public_key_len, sample->signature.len),
                         WATTLE_ERR_SIGNATURE);
        sample->signature.bytes[changes[i][0]] ^= changes[i][1];
    }
}

static void every_other_length_is_refused(void **state) {
    (void)state;
    for (struct sample *sample = samples; sample < samples + SCHEMES; sample++) {
        for (size_t len = 0; len < sample->signature.len + 70; len++) {
            assert_int_equal(verify(sample, sample->public_key_len, len),
                             len == sample->signature.len ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
        }
        const wattle_bytes misfits[] = {{NULL, 0},
                                        {sample->signature.bytes, sample->signature.len + 1}};
        for (size_t i = 0; i < 2; i++) {
            assert_verdict(WATTLE_ERR_SIGNATURE, sample->generic,
                           (wattle_bytes){sample->public_key, sample->public_key_len}, misfits[i],
                           (wattle_bytes){NOTE, sizeof NOTE});
        }
        for (size_t len = 0; len < sizeof sample->public_key; len++) {
            const wattle_status status = verify(sample, len, sample->signature.len);
            assert_true(len == sample->public_key_len ? status == WATTLE_OK
                                                      : status == WATTLE_ERR_KEY_LENGTH ||
                                                            status == WATTLE_ERR_KEY_PARAMETERS);
        }
    }
}

static void a_signature_states_its_index(void **state) {
    (void)state;
    for (size_t i = 0; i < SCHEMES; i++) {
        const struct sample *sample = &samples[i];
        const uint8_t *bytes = sample->signature.bytes;
        const size_t whole = sample->signature.len;
        const bool is_lms = sample->generic != WATTLE_XMSSMT;
        const wt_hypertree_calls *calls = is_lms ? &wt_lms_hypertree : &wt_xmss_hypertree;
        const wattle_scheme scheme = is_lms ? sample->generic : scheme_named(names[i]);
        const wattle_count expected = wattle_count_of(indices[i]);
        wattle_count index;
        assert_true(calls->read_index(&index, scheme, bytes, whole));
        assert_memory_equal(&index, &expected, sizeof index);
        assert_true(calls->read_index(&index, scheme_named(names[i]), bytes, whole));
        assert_memory_equal(&index, &expected, sizeof index);
        for (size_t len = 0; len < whole; len++) {
            uint8_t *copy = malloc(len + 1);
            assert_non_null(copy);
            memcpy(copy + 1, bytes, len);
            assert_false(calls->read_index(&index, scheme, copy + 1, len));
            free(copy);
        }
        const wattle_scheme other = is_lms ? scheme ^ WATTLE_LMS ^ WATTLE_HSS : WATTLE_XMSSMT;
        assert_false(calls->read_index(&index, other, bytes, whole));
    }
}

static void a_changed_public_key_verifies_nothing(void **state) {
    (void)state;
    for (struct sample *sample = samples; sample < samples + SCHEMES; sample++) {
        for (size_t bit = 0; bit < 8 * sample->public_key_len; bit += bit < 96 ? 1 : 7) {
            sample->public_key[bit / 8] ^= (uint8_t)(1U << bit % 8);
            const wattle_status status =
                verify(sample, sample->public_key_len, sample->signature.len);
            assert_int_not_equal(status, WATTLE_OK);
            if (bit < 24) {
                assert_int_equal(status, WATTLE_ERR_KEY_PARAMETERS);
            }
            sample->public_key[bit / 8] ^= (uint8_t)(1U << bit % 8);
        }
    }
}

static void a_batch_mixes_sets_and_verdicts(void **state) {
    (void)state;
    enum { COUNT = 70 };
    wattle_batch_item items[COUNT];
    wattle_status expected[COUNT];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT; i++) {
        const struct sample *sample = &samples[seeded_next(&seed) % SCHEMES];
        const uint64_t flaw = seeded_next(&seed) % 6;
        items[i] = (wattle_batch_item){.scheme = sample->generic,
                                       .public_key = sample->public_key,
                                       .public_key_len = sample->public_key_len - (flaw == 0),
                                       .signature = sample->signature.bytes,
                                       .signature_len = sample->signature.len - (flaw == 1),
                                       .message = NOTE,
                                       .message_len = sizeof NOTE - (flaw == 2)};
        expected[i] = flaw == 0  ? WATTLE_ERR_KEY_LENGTH
                      : flaw < 3 ? WATTLE_ERR_SIGNATURE
                                 : WATTLE_OK;
    }
    wattle_status verdicts[COUNT];
    assert_int_not_equal(wattle_verify_batch(verdicts, items, COUNT), WATTLE_OK);
    assert_memory_equal(verdicts, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_in_any_field_of_a_signature_is_refused),
        cmocka_unit_test(an_index_past_the_last_leaf_is_refused),
        cmocka_unit_test(every_other_length_is_refused),
        cmocka_unit_test(a_signature_states_its_index),
        cmocka_unit_test(a_changed_public_key_verifies_nothing),
        cmocka_unit_test(a_batch_mixes_sets_and_verdicts),
    };
    return cmocka_run_group_tests(tests, make_samples, NULL);
}
