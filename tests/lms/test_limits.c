/* The edges of what LMS and HSS accept, where no published signature lies. */
#include "support/stateful.h"

#include "base/bytes.h"
#include "schemes/lms/lms.h"

#include <string.h>

static signed_note note;
static uint8_t public_key[60];

static wattle_bytes public_bytes(const wattle_key *key) {
    size_t len = 0;
    assert_ok(wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC));
    return (wattle_bytes){public_key, len};
}

/* RFC 8554, Algorithm 6a, step 2i. A changed q fails later anyway, so this asks the parser. */
static void q_ends_at_the_last_leaf(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "LMS-SHA256-H5-W2");
    sign_note(&note, key);
    const uint32_t leaves[] = {0, 31, 32, 33, UINT32_C(1) << 31, UINT32_MAX};
    for (size_t i = 0; i < WT_COUNT(leaves); i++) {
        wt_hss_signature hss;
        wt_store_be32(note.bytes, leaves[i]);
        assert_int_equal(wt_hss_parse(&hss, wattle_key_scheme(key), public_bytes(key).data,
                                      note.bytes, note.len),
                         leaves[i] < 32);
    }
    discard_key(key, &store);
}

static void a_public_key_has_one_to_eight_levels(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256-H5-W2");
    const wattle_bytes bytes = public_bytes(key);
    discard_key(key, &store);
    for (uint32_t levels = 0; levels <= 17; levels++) {
        const bool valid = levels >= 1 && levels <= 8;
        wt_store_be32(public_key, levels);
        assert_int_equal(wattle_key_import(&key, WATTLE_HSS, WATTLE_KEY_PUBLIC, public_key, 60),
                         valid ? WATTLE_OK : WATTLE_ERR_KEY_PARAMETERS);
        wattle_key_free(key);
        assert_int_equal(boot_verdict(wattle_boot_begin_lms, WATTLE_HSS, bytes,
                                      (wattle_bytes){"", 1}, (wattle_bytes){0}, NULL),
                         valid ? WATTLE_ERR_SIGNATURE : WATTLE_ERR_KEY_PARAMETERS);
    }
}

/* Wattle makes no such key, so this one is two bare keys, of which one signs the other. */
static void a_lower_level_of_another_hash_verifies_only_if_unnamed(void **state) {
    (void)state;
    static signed_note whole;
    memory_store stores[2];
    wattle_key *upper = new_key(&stores[0], "HSS-SHA256-H5-W2");
    wattle_key *lower = new_key(&stores[1], "LMS-SHAKE256-H5-W2");
    const wattle_bytes child = public_bytes(lower);
    assert_ok(wattle_sign(whole.bytes, sizeof whole.bytes, &whole.len, upper, child.data, child.len,
                          NULL));
    sign_note(&note, lower);
    wt_store_be32(whole.bytes, 1);
    memcpy(whole.bytes + whole.len, child.data, child.len);
    memcpy(whole.bytes + whole.len + child.len, note.bytes, note.len);
    const wattle_bytes signature = {whole.bytes, whole.len + child.len + note.len};
    const wattle_bytes top = public_bytes(upper);
    const wattle_bytes message = {NOTE, sizeof NOTE};
    wt_store_be32(public_key, 2);
    assert_verdict(WATTLE_OK, WATTLE_HSS, top, signature, message);
    assert_verdict(WATTLE_ERR_SIGNATURE, scheme_named("HSS-SHA256-H5-W2/H5-W2"), top, signature,
                   message);
    discard_key(upper, &stores[0]);
    discard_key(lower, &stores[1]);
}

static void every_byte_of_c_is_fresh(void **state) {
    (void)state;
    static signed_note hedged;
    uint8_t fresh[32];
    memset(fresh, 0xa7, sizeof fresh);
    wattle_bytes source = {fresh, sizeof fresh};
    memory_store store;
    wattle_key *key = new_key(&store, "LMS-SHA256-H5-W2");
    sign_note(&note, key);
    wattle_key_free(key);
    store.next = wattle_count_of(0);
    key = open_key(&store);
    assert_ok(wattle_sign(hedged.bytes, sizeof hedged.bytes, &hedged.len, key, NOTE, sizeof NOTE,
                          &(wattle_options){.random = fixed_random, .random_state = &source}));
    for (size_t i = WT_LMS_C_AT; i < WT_LMS_C_AT + sizeof fresh; i++) {
        assert_int_equal(hedged.bytes[i] ^ note.bytes[i], 0xa7);
    }
    discard_key(key, &store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(q_ends_at_the_last_leaf),
        cmocka_unit_test(a_public_key_has_one_to_eight_levels),
        cmocka_unit_test(a_lower_level_of_another_hash_verifies_only_if_unnamed),
        cmocka_unit_test(every_byte_of_c_is_fresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
