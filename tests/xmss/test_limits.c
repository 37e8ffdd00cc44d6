/* The edges of what XMSS and XMSS^MT accept, where no published signature lies. */
#include "support/stateful.h"

#include "api/key.h"
#include "api/stateful/signer.h"
#include "base/bytes.h"
#include "schemes/xmss/xmss.h"

#define SMALL "XMSSMT-SHA2_20/4_192"

static signed_note note;
static const wattle_bytes message = {NOTE, sizeof NOTE};

/* The root is also hashed with the message, so merely changing it would not show how much of it is
 * compared. Here the signer hashes the changed root too. */
static void every_byte_of_the_root_is_compared(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    wt_hypertree *signer = &key->signer->trees.key;
    const wattle_bytes public_key = {signer->public_key, signer->public_size};
    sign_note_at(key, 0);
    for (size_t i = 0; i <= signer->n; i++) {
        const uint8_t change = i < signer->n;
        signer->public_key[signer->root_at + i] ^= change;
        assert_ok(try_to_sign_note(&note, key));
        assert_verdict(change ? WATTLE_ERR_SIGNATURE : WATTLE_OK, WATTLE_XMSSMT, public_key,
                       (wattle_bytes){note.bytes, note.len}, message);
        signer->public_key[signer->root_at + i] ^= change;
    }
    discard_key(key, &store);
}

/* A changed index or length fails later anyway, so this asks the parser. */
static void each_set_has_one_length_and_a_last_index(void **state) {
    (void)state;
    for (size_t i = 0; i < WT_XMSS_SETS + WT_XMSSMT_SETS; i++) {
        const wt_xmss_set set = wt_xmss_set_var(wt_xmss_family.scheme_at(i));
        const unsigned height = set.d * set.tree_height;
        const uint64_t last = (UINT64_C(1) << height) - 1;
        const uint8_t *signature = note.bytes + 8 - set.index_size;
        uint64_t index = 0;
        wt_store_be64(note.bytes, last);
        assert_true(wt_xmss_read_idx_sig(&index, &set, signature, set.signature_size));
        assert_int_equal(index, last);
        assert_false(wt_xmss_read_idx_sig(&index, &set, signature, set.signature_size - 1));
        assert_false(wt_xmss_read_idx_sig(&index, &set, signature, set.signature_size + 1));
        for (unsigned bit = height; bit < 8 * set.index_size; bit++) {
            wt_store_be64(note.bytes, UINT64_C(1) << bit);
            assert_false(wt_xmss_read_idx_sig(&index, &set, signature, set.signature_size));
        }
    }
}

static wattle_status import_numbered(wattle_scheme scheme, uint32_t number) {
    uint8_t public_key[4 + 2 * 24] = {0};
    wattle_key *key = NULL;
    wt_store_be32(public_key, number);
    const wattle_status status =
        wattle_key_import(&key, scheme, WATTLE_KEY_PUBLIC, public_key, sizeof public_key);
    wattle_key_free(key);
    return status;
}

/* SP 800-208 ends with the numbers 0x15 and 0x38. */
static void a_public_key_has_a_known_number_and_that_of_its_scheme(void **state) {
    (void)state;
    assert_ok(import_numbered(WATTLE_XMSS, 0x15));
    assert_ok(import_numbered(WATTLE_XMSSMT, 0x38));
    assert_int_equal(import_numbered(WATTLE_XMSS, 0), WATTLE_ERR_KEY_PARAMETERS);
    assert_int_equal(import_numbered(WATTLE_XMSS, 0x16), WATTLE_ERR_KEY_PARAMETERS);
    assert_int_equal(import_numbered(WATTLE_XMSSMT, 0x39), WATTLE_ERR_KEY_PARAMETERS);
    assert_ok(import_numbered(scheme_named(SMALL), 0x22));
    assert_int_equal(import_numbered(scheme_named(SMALL), 0x21), WATTLE_ERR_KEY_PARAMETERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_of_the_root_is_compared),
        cmocka_unit_test(each_set_has_one_length_and_a_last_index),
        cmocka_unit_test(a_public_key_has_a_known_number_and_that_of_its_scheme),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
