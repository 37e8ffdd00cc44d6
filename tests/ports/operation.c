/* For counting instructions under an emulator.
 *
 *     operation SCHEME FILE                        saves keys, and a signature or ciphertext
 *     operation SCHEME FILE BACKEND OPERATION      loads them; "none" does no more
 */
#include "support/stateful.h"

static struct {
    uint8_t public_key[2592];
    uint8_t secret_key[4896];
    uint8_t output[20000];
    size_t output_len;
} saved;

static uint64_t seed;
static const wattle_options seeded = {.random = seeded_random, .random_state = &seed};

static void run(const char *operation, wattle_scheme scheme) {
    const wattle_scheme_info info = scheme_info(scheme);
    uint8_t secret[32];
    if (strcmp(operation, "keygen") == 0) {
        assert_ok(wattle_key_generate_raw(saved.public_key, sizeof saved.public_key,
                                          saved.secret_key, sizeof saved.secret_key, scheme,
                                          &seeded));
    } else if (strcmp(operation, "sign") == 0) {
        assert_ok(wattle_sign_raw(saved.output, sizeof saved.output, &saved.output_len, scheme,
                                  saved.secret_key, info.secret_key_size, NOTE, sizeof NOTE,
                                  &seeded));
    } else if (strcmp(operation, "verify") == 0) {
        assert_ok(wattle_verify_raw(scheme, saved.public_key, info.public_key_size, saved.output,
                                    saved.output_len, NOTE, sizeof NOTE, NULL));
    } else if (strcmp(operation, "encap") == 0) {
        assert_ok(wattle_encap_raw(saved.output, sizeof saved.output, secret, sizeof secret, scheme,
                                   saved.public_key, info.public_key_size, &seeded));
    } else if (strcmp(operation, "decap") == 0) {
        assert_ok(wattle_decap_raw(secret, sizeof secret, scheme, saved.secret_key,
                                   info.secret_key_size, saved.output, info.ciphertext_size, NULL));
    } else {
        assert_string_equal(operation, "none");
    }
}

static void make_sample(const char *name) {
    const wattle_scheme scheme = scheme_named(name);
    const uint32_t abilities = scheme_info(scheme).abilities;
    if ((abilities & WATTLE_IS_STATEFUL) == 0) {
        run("keygen", scheme);
        run((abilities & WATTLE_CAN_SIGN) != 0 ? "sign" : "encap", scheme);
        return;
    }
    static memory_store store;
    static signed_note signature;
    wattle_key *key = new_key(&store, name);
    size_t len = 0;
    sign_note(&signature, key);
    assert_ok(
        wattle_key_export(saved.public_key, sizeof saved.public_key, &len, key, WATTLE_KEY_PUBLIC));
    assert_true(signature.len <= sizeof saved.output);
    memcpy(saved.output, signature.bytes, saved.output_len = signature.len);
    discard_key(key, &store);
}

int main(int argc, char **argv) {
    assert_true(argc == 3 || argc == 5);
    FILE *file = fopen(argv[2], argc == 3 ? "wb" : "rb");
    assert_non_null(file);
    if (argc == 3) {
        make_sample(argv[1]);
        assert_int_equal(fwrite(&saved, sizeof saved, 1, file), 1);
    } else {
        wattle_backend backend = WATTLE_BACKEND_AUTO;
        assert_int_equal(fread(&saved, sizeof saved, 1, file), 1);
        assert_ok(wattle_backend_find(&backend, argv[3]));
        assert_ok(wattle_backend_select(backend));
        run(argv[4], scheme_named(argv[1]));
    }
    return fclose(file);
}
