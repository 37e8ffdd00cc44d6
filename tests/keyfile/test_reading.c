/* The interface of <wattle/keyfile.h>, on keys of our own. */
#include "base/compiler.h"
#include "support/fence.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_SIZE = 16384 };

static wattle_key *key_from(wattle_scheme scheme, uint64_t number) {
    wattle_scheme_info info;
    assert_ok(wattle_scheme_describe(&info, scheme));
    uint8_t seed[128];
    seeded_fill(&number, seed, info.seed_size);
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SEED, seed, info.seed_size));
    return key;
}

static void check_round_trip(const wattle_key *key, wattle_keyfile_form form,
                             wattle_keyfile_format format) {
    const size_t size = wattle_keyfile_write_size(key, form, format);
    uint8_t *file = test_malloc(size);
    size_t len = 0;
    assert_int_equal(wattle_keyfile_write(file, size - 1, &len, key, form, format),
                     WATTLE_ERR_BUFFER);
    assert_ok(wattle_keyfile_write(file, size, &len, key, form, format));
    assert_int_equal(len, size);

    const size_t memory_size = wattle_keyfile_read_memory_size(wattle_key_scheme(key), len);
    assert_in_range(memory_size, 1, wattle_keyfile_read_memory_size(0, len));
    uint8_t *memory = test_malloc(memory_size + 1);
    wattle_key *again = NULL;
    wattle_keyfile_info info;
    assert_int_equal(wattle_keyfile_read_in(&again, NULL, memory, 2 * len, file, len),
                     WATTLE_ERR_BUFFER);
    assert_ok(wattle_keyfile_read_in(&again, &info, memory + 1, memory_size, file, len));
    assert_int_equal(info.scheme, wattle_key_scheme(key));
    assert_int_equal(info.format, format);
    assert_true(form == WATTLE_FORM_SECRET || info.form == form);
    uint8_t rewritten[FILE_SIZE];
    assert_ok(wattle_keyfile_write(rewritten, sizeof rewritten, &len, again, form, format));
    assert_int_equal(len, size);
    assert_memory_equal(rewritten, file, size);
    wattle_key_free(again);

    /* Only PEM's last newline may go missing. */
    uint8_t *area = fenced_area();
    for (size_t cut = 0; cut < size - (format == WATTLE_FORMAT_PEM);
         cut += cut < 32 ? 1 : 1 + (size - cut) / 16) {
        const uint8_t *part = memcpy(fenced_end(area, cut), file, cut);
        assert_int_not_equal(wattle_keyfile_read(&again, NULL, part, cut), WATTLE_OK);
        assert_null(again);
    }
    fenced_free(area);
    test_free(memory);
    test_free(file);
}

static void every_form_of_every_scheme_comes_back(void **state) {
    (void)state;
    wattle_scheme_info info;
    for (size_t i = 0; wattle_scheme_describe(&info, wattle_scheme_at(i)) == WATTLE_OK; i++) {
        /* SLH-DSA's slow ("s") sets have the same files as its fast ones. */
        if ((info.abilities & (WATTLE_IS_STATEFUL | WATTLE_IS_UNCOMMON)) ||
            info.name[strlen(info.name) - 1] == 's') {
            continue;
        }
        wattle_key *key = key_from(wattle_scheme_at(i), i);
        const bool has_seed_forms =
            wattle_keyfile_write_size(key, WATTLE_FORM_SEED, WATTLE_FORMAT_DER) > 0;
        for (wattle_keyfile_form form = WATTLE_FORM_PUBLIC; form <= WATTLE_FORM_BOTH; form++) {
            if (has_seed_forms || (form != WATTLE_FORM_SEED && form != WATTLE_FORM_BOTH)) {
                check_round_trip(key, form, WATTLE_FORMAT_PEM);
                check_round_trip(key, form, WATTLE_FORMAT_DER);
            }
        }
        wattle_key_free(key);
    }
}

/* DER from a sketch of an ML-KEM-512 key: hex bytes, with "(...)" for a length and its contents, A
 * for the algorithm's OID, S the seed, E the expanded key, P the public key and Q another's. */
static size_t draw(uint8_t *der, const char **sketch, wattle_key *const keys[2]) {
    static const char parts[] = "PES";
    size_t len = 0;
    for (char c = *(*sketch)++; c != '\0' && c != ')'; c = *(*sketch)++) {
        size_t added = 0;
        if (c == '(') {
            added = draw(der + len + 3, sketch, keys);
            const size_t header = added < 128 ? 1 : added < 256 ? 2 : 3;
            memmove(der + len + header, der + len + 3, added);
            der[len + 1] = header == 3 ? (uint8_t)(added >> 8) : der[len + 1];
            der[len] = (uint8_t)(0x7f + header);
            der[len + header - 1] = (uint8_t)added;
            added += header;
        } else if (c == 'A') {
            added = draw(der + len, &(const char *){"06(608648016503040401)"}, keys);
        } else if (c >= 'E' && c <= 'S') {
            const wattle_key_part part =
                (wattle_key_part)(c == 'Q' ? 1 : strchr(parts, c) - parts + 1);
            assert_ok(wattle_key_export(der + len, 2048, &added, keys[c == 'Q'], part));
        } else if (c != ' ') {
            der[len] = (uint8_t)strtoul((char[]){c, *(*sketch)++, '\0'}, NULL, 16);
            added = 1;
        }
        len += added;
    }
    return len;
}

static void layouts_are_read_or_refused_with_their_cause(void **state) {
    (void)state;
    static const struct {
        const char *sketch;
        wattle_status status;
    } cases[] = {
        {"30(020100 30(A) 04(80(S)))", WATTLE_OK},
        {"30(020100 30(A) 04(S))", WATTLE_OK},
        {"30(020100 30(A) 04(04(S)))", WATTLE_OK},
        {"30(020100 30(A) 04(E))", WATTLE_OK},
        {"30(020100 30(A 0500) 04(04(E P)))", WATTLE_OK},
        {"30(020101 30(A) 04(80(S)) a0(3000) 81(00 P))", WATTLE_OK},
        {"30(30(A) 03(00 P))", WATTLE_OK},
        {"30(020101 30(A) 04(80(S)) 81(00 Q))", WATTLE_ERR_KEY_PAIR},
        {"30(020101 30(A) 04(80(S)) 81(00 P 00))", WATTLE_ERR_KEY_PAIR},
        {"30(020100 30(A) 04(04(E Q)))", WATTLE_ERR_KEY_PAIR},
        {"30(020100 30(A) 04(30(04(S) 04())))", WATTLE_ERR_KEY_SEED},
        {"30(020100 30(A) 04(80(S 00)))", WATTLE_ERR_KEY_LENGTH},
        {"30(020100 30(A) 04(80(S) 00))", WATTLE_ERR_KEY_LENGTH},
        {"30(020100 30(A) 04(04(E) 00))", WATTLE_ERR_KEY_LENGTH},
        {"30(020100 30(A) 04(30(04(S) 04(E) 0500)))", WATTLE_ERR_KEY_LENGTH},
        {"30(020100 30(A) 04())", WATTLE_ERR_KEY_LENGTH},
        {"30(30(A) 03(00 P 00))", WATTLE_ERR_KEY_LENGTH},
        {"30(30(A) 03(01 P))", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(A 020100) 03(00 P))", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(A 05(00)) 03(00 P))", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(A) 03(00 P) 0500)", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(A) 03())", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(02020001 30(A) 04(80(S)))", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(A) 03(00 P)) 00", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(020102 30(A) 04(80(S)))", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(020100 30(A) 04(80(S)) 0500)", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(020100 30(A) 048140 S)", WATTLE_ERR_KEYFILE_MALFORMED},
        {"3080 020100 30(A) 04(80(S)) 0000", WATTLE_ERR_KEYFILE_MALFORMED},
        {"30(30(06(2b6570)) 03(00 S))", WATTLE_ERR_KEYFILE_OID},
        {"30(30(06(2a864886f70d01050d)) 04(S))", WATTLE_ERR_KEYFILE_ENCRYPTED},
        {"30(020100 020101)", WATTLE_ERR_KEYFILE_NO_KEY},
        {"41 42", WATTLE_ERR_KEYFILE_NO_KEY},
    };
    wattle_key *const keys[] = {key_from(WATTLE_ML_KEM_512, 1), key_from(WATTLE_ML_KEM_512, 2)};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        uint8_t der[FILE_SIZE] = {0};
        const size_t len = draw(der, &(const char *){cases[i].sketch}, keys);
        wattle_key *key = NULL;
        wattle_keyfile_info info;
        if (wattle_keyfile_read(&key, &info, der, len) != cases[i].status) {
            fail_msg("%s: %s", cases[i].sketch, info.detail);
        }
        assert_int_equal(key != NULL, cases[i].status == WATTLE_OK);
        if (cases[i].status == WATTLE_ERR_KEYFILE_OID) {
            assert_string_equal(info.oid, "1.3.101.112");
        }
        if (key != NULL) {
            wattle_key *const read[] = {key, NULL};
            assert_int_equal(draw(der, &(const char *){"P"}, read), 800);
            assert_int_equal(draw(der + 800, &(const char *){"P"}, keys), 800);
            assert_memory_equal(der, der + 800, 800);
        }
        wattle_key_free(key);
    }
    wattle_key_free(keys[0]);
    wattle_key_free(keys[1]);
}

static void the_callers_memory_is_left_clean(void **state) {
    (void)state;
    wattle_key *const keys[] = {key_from(WATTLE_ML_KEM_512, 1), key_from(WATTLE_ML_KEM_512, 2)};
    const char *const sketches[] = {"30(020100 30(A) 04(30(04(S) 04(E))))",
                                    "30(020101 30(A) 04(30(04(S) 04(E))) 81(00 Q))"};
    for (size_t i = 0; i < WT_COUNT(sketches); i++) {
        uint8_t der[FILE_SIZE] = {0};
        const size_t len = draw(der, &(const char *){sketches[i]}, keys);
        const size_t size = wattle_keyfile_read_memory_size(WATTLE_ML_KEM_512, len);
        uint8_t *memory = test_calloc(1, size);
        wattle_key *key = NULL;
        assert_int_equal(wattle_keyfile_read_in(&key, NULL, memory, size, der, len),
                         i == 0 ? WATTLE_OK : WATTLE_ERR_KEY_PAIR);
        wattle_key_free(key);
        assert_true(all_zero(memory, size));
        test_free(memory);
    }
    wattle_key_free(keys[0]);
    wattle_key_free(keys[1]);
}

static void blocks_before_the_key_are_skipped(void **state) {
    (void)state;
    char file[FILE_SIZE] = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n"
                           "-----BEGIN KEY PARAMETERS-----\nMAA=\n";
    const size_t start = strlen(file);
    wattle_key *key = key_from(WATTLE_ML_KEM_512, 1);
    size_t len = 0;
    assert_ok(wattle_keyfile_write(file + start, sizeof file - start, &len, key, WATTLE_FORM_SEED,
                                   WATTLE_FORMAT_PEM));
    wattle_key_free(key);
    assert_int_equal(wattle_keyfile_read(&key, NULL, file, start), WATTLE_ERR_KEYFILE_NO_KEY);
    assert_ok(wattle_keyfile_read(&key, NULL, file, start + len));
    assert_true(wattle_key_has(key, WATTLE_KEY_SEED));
    wattle_key_free(key);
}

static void a_part_that_the_key_lacks_is_not_written(void **state) {
    (void)state;
    wattle_key *key = key_from(WATTLE_ML_KEM_768, 3);
    static const wattle_keyfile_form steps[] = {WATTLE_FORM_EXPANDED, WATTLE_FORM_PUBLIC};
    static const wattle_status lacks[] = {WATTLE_ERR_NO_SEED, WATTLE_ERR_NO_SECRET};
    for (size_t i = 0; i < 2; i++) {
        uint8_t file[FILE_SIZE];
        size_t len = 0;
        assert_ok(wattle_keyfile_write(file, sizeof file, &len, key, steps[i], WATTLE_FORMAT_PEM));
        wattle_key_free(key);
        assert_ok(wattle_keyfile_read(&key, NULL, file, len));
        assert_int_equal(wattle_keyfile_write_size(key, WATTLE_FORM_BOTH, WATTLE_FORMAT_PEM), 0);
        assert_int_equal(
            wattle_keyfile_write(file, sizeof file, &len, key, WATTLE_FORM_SEED, WATTLE_FORMAT_DER),
            lacks[i]);
    }
    wattle_key_free(key);
}

static void too_large_a_file_is_refused_unread(void **state) {
    (void)state;
    wattle_key *key = NULL;
    assert_int_equal(wattle_keyfile_read(&key, NULL, "", WATTLE_MAX_KEYFILE_SIZE + 1),
                     WATTLE_ERR_KEYFILE_TOO_LARGE);
    assert_int_equal(wattle_keyfile_read_memory_size(0, WATTLE_MAX_KEYFILE_SIZE + 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_every_scheme_comes_back),
        cmocka_unit_test(layouts_are_read_or_refused_with_their_cause),
        cmocka_unit_test(the_callers_memory_is_left_clean),
        cmocka_unit_test(blocks_before_the_key_are_skipped),
        cmocka_unit_test(a_part_that_the_key_lacks_is_not_written),
        cmocka_unit_test(too_large_a_file_is_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
