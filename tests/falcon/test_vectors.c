/* The submitters' keys and signatures. */
#include "falcon/fixtures.h"

static void check_record(record *r) {
    const wattle_scheme scheme = record_scheme(r);
    const wattle_bytes public_key = record_bytes(r, "pk");
    const wattle_bytes published = record_bytes(r, "sig");
    const wattle_bytes message = record_bytes(r, "msg");
    assert_ok(verdict_of(scheme, public_key, published, message));
    assert_int_equal(
        verdict_of(scheme, public_key, published, (wattle_bytes){message.data, message.len - 1}),
        WATTLE_ERR_SIGNATURE);

    wattle_key *key = record_key(r, "sk", WATTLE_KEY_SECRET);
    assert_record_key(r, "pk", key, WATTLE_KEY_PUBLIC);
    assert_record_key(r, "sk", key, WATTLE_KEY_SECRET);
    const signature ours = sign_seeded(key, message, 1);
    assert_ok(verdict_of(scheme, public_key, (wattle_bytes){ours.bytes, ours.len}, message));
    wattle_key_free(key);
}

static void every_key_imports_and_every_signature_verifies(void **state) {
    (void)state;
    assert_int_equal(for_each_record("falcon/kat.txt", check_record), 40);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_imports_and_every_signature_verifies)};
    return run_on_each_backend(tests);
}
