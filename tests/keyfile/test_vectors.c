/* The RFCs' example keys and the vendors' records. Certificates are read by the command line, and
 * so are in tests/cli. */
#include "base/compiler.h"
#include "support/support.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { FILE_SIZE = 16384 };

static size_t read_example(uint8_t *file, const char *stem, const char *ending) {
    char name[128];
    (void)snprintf(name, sizeof name, "keys/%s/%s%s",
                   strstr(stem, "KEM") != NULL ? "lamps-ml-kem" : "rfc9881-ml-dsa", stem, ending);
    FILE *stream = fopen(vectors_path(name), "rb");
    assert_non_null(stream);
    const size_t len = fread(file, 1, FILE_SIZE, stream);
    assert_int_equal(fclose(stream), 0);
    return len;
}

static void assert_writes(const wattle_key *key, wattle_keyfile_form form,
                          wattle_keyfile_format format, const void *expected, size_t expected_len) {
    uint8_t file[FILE_SIZE];
    size_t len = 0;
    assert_ok(wattle_keyfile_write(file, sizeof file, &len, key, form, format));
    assert_int_equal(len, expected_len);
    assert_memory_equal(file, expected, len);
}

static void examples_are_read_and_written_byte_for_byte(void **state) {
    (void)state;
    static const char *const schemes[] = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024",
                                          "ML-DSA-44",  "ML-DSA-65",  "ML-DSA-87"};
    static const struct {
        const char *ending;
        wattle_keyfile_form form;
    } files[] = {{".pub.pem", WATTLE_FORM_PUBLIC},
                 {"-expanded.priv.pem", WATTLE_FORM_EXPANDED},
                 {"-seed.priv.pem", WATTLE_FORM_SEED},
                 {"-both.priv.pem", WATTLE_FORM_BOTH}};
    uint8_t file[FILE_SIZE];
    for (size_t s = 0; s < WT_COUNT(schemes); s++) {
        for (size_t from = 0; from < WT_COUNT(files); from++) {
            wattle_key *key = NULL;
            wattle_keyfile_info info;
            size_t len = read_example(file, schemes[s], files[from].ending);
            assert_ok(wattle_keyfile_read(&key, &info, file, len));
            assert_int_equal(info.form, files[from].form);
            const size_t derivable = from < 2 ? from + 1 : WT_COUNT(files);
            for (size_t to = 0; to < derivable; to++) {
                len = read_example(file, schemes[s], files[to].ending);
                assert_writes(key, files[to].form, WATTLE_FORMAT_PEM, file, len);
            }
            wattle_key_free(key);
        }
    }
}

static void each_bad_example_has_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *stem;
        wattle_status status;
    } cases[] = {
        {"bad-ML-DSA-44-1", WATTLE_ERR_KEY_SEED},  {"bad-ML-DSA-44-2", WATTLE_ERR_KEY_HASH},
        {"bad-ML-DSA-44-3", WATTLE_ERR_KEY_PAIR},  {"bad-ML-KEM-512-1", WATTLE_ERR_KEY_SEED},
        {"bad-ML-KEM-512-2", WATTLE_ERR_KEY_PAIR}, {"bad-ML-KEM-512-3", WATTLE_ERR_KEY_HASH},
        {"bad-ML-KEM-512-4", WATTLE_ERR_KEY_SEED}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        uint8_t file[FILE_SIZE];
        const size_t len = read_example(file, cases[i].stem, ".priv.pem");
        wattle_key *key = NULL;
        assert_int_equal(wattle_keyfile_read(&key, NULL, file, len), cases[i].status);
        assert_null(key);
    }
}

static bool lattice_round;
static size_t records_checked;
static size_t records_passed_over;

/* oqs-provider's Falcon records state the earlier OIDs, but their keys have the current ones. */
static const char *oid_of(const record *r) {
    if (record_is(r, "vendor", "oqs-provider") && record_is(r, "oid", "1.3.9999.3.6")) {
        return "1.3.9999.3.11";
    }
    if (record_is(r, "vendor", "oqs-provider") && record_is(r, "oid", "1.3.9999.3.9")) {
        return "1.3.9999.3.14";
    }
    return record_text(r, "oid");
}

static void check_vendor_key(record *r, const char *field) {
    const wattle_bytes der = record_bytes(r, field);
    const wattle_bytes spki = record_bytes(r, "spki");
    wattle_key *key = NULL;
    wattle_keyfile_info info;
    if (wattle_keyfile_read(&key, &info, der.data, der.len) != WATTLE_OK) {
        fail_msg("%s, %s, %s: %s", record_text(r, "vendor"), record_text(r, "scheme"), field,
                 info.detail);
    }
    assert_int_equal(info.scheme, record_scheme(r));
    assert_string_equal(info.oid, oid_of(r));
    assert_writes(key, WATTLE_FORM_PUBLIC, WATTLE_FORMAT_DER, spki.data, spki.len);
    if (record_has(r, "ct") && info.form != WATTLE_FORM_PUBLIC) {
        const wattle_bytes ciphertext = record_bytes(r, "ct");
        uint8_t secret[32];
        assert_ok(wattle_decap(secret, sizeof secret, key, ciphertext.data, ciphertext.len, NULL));
        assert_record_equal(r, "ss", secret, sizeof secret);
    }
    wattle_key_free(key);
}

static void check_vendor(record *r) {
    static const char *const fields[] = {"spki", "key", "key_seed", "key_expanded", "key_both"};
    const char *name = record_text(r, "scheme");
    wattle_scheme scheme = 0;
    if ((strncmp(name, "ML-", 3) == 0) != lattice_round) {
        return;
    }
    if (!lattice_round && wattle_scheme_find(&scheme, name) != WATTLE_OK) {
        records_passed_over++;
        return;
    }
    records_checked++;
    for (size_t i = 0; i < WT_COUNT(fields); i++) {
        if (record_has(r, fields[i])) {
            check_vendor_key(r, fields[i]);
        }
    }
}

static void vendors_keys_agree_with_their_public_keys(void **state) {
    (void)state;
    records_checked = records_passed_over = 0;
    glob_t found;
    assert_int_equal(glob(vectors_path("keys/vendors/*.txt"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char name[128];
        (void)snprintf(name, sizeof name, "keys/vendors%s", strrchr(found.gl_pathv[i], '/'));
        for_each_record(name, check_vendor);
    }
    globfree(&found);
    assert_true(records_checked > 0);
    print_message("%zu vendor records checked; %zu passed over, as this build lacks their scheme\n",
                  records_checked, records_passed_over);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_are_read_and_written_byte_for_byte),
        cmocka_unit_test(each_bad_example_has_its_cause),
        cmocka_unit_test(vendors_keys_agree_with_their_public_keys),
    };
    /* Importing an SLH-DSA key builds a tree, so the other families run on one back end. */
    const struct CMUnitTest other_families[] = {
        cmocka_unit_test(vendors_keys_agree_with_their_public_keys),
    };
    const int failed = cmocka_run_group_tests(other_families, NULL, NULL);
    lattice_round = true;
    return run_on_each_backend(tests) != 0 || failed != 0;
}
