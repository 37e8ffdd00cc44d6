/* The drafts' own vectors, and what must not pass beside them. */
#include "hybrid/hpke.h"
#include "hybrid/schemes.h"
#include "support/support.h"

#include <jansson.h>
#include <string.h>
#include <wattle/encoding.h>

typedef struct blob {
    uint8_t data[9000];
    size_t len;
} blob;

static blob field(const json_t *object, const char *name, bool is_hex) {
    const char *text = json_string_value(json_object_get(object, name));
    blob bytes;
    assert_non_null(text);
    assert_ok((is_hex ? wattle_hex_decode : wattle_base64_decode)(bytes.data, sizeof bytes.data,
                                                                  &bytes.len, text, strlen(text)));
    return bytes;
}

static void assert_part(const wattle_key *key, wattle_key_part part, const blob *expected) {
    blob bytes;
    assert_ok(wattle_key_export(bytes.data, sizeof bytes.data, &bytes.len, key, part));
    assert_int_equal(bytes.len, expected->len);
    assert_memory_equal(bytes.data, expected->data, bytes.len);
}

typedef struct composite_case {
    wattle_scheme scheme;
    const json_t *vector;
    blob message, context;
    wattle_key *secret, *public_key;
} composite_case;

static void for_each_composite(void (*check)(const composite_case *)) {
    json_t *file = json_load_file(vectors_path("composite/signatures.json"), 0, NULL);
    const json_t *tests = json_object_get(file, "tests");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        composite_case c = {.vector = json_array_get(tests, i),
                            .message = field(file, "m", false),
                            .context = field(file, "ctx", false)};
        const char *id = json_string_value(json_object_get(c.vector, "tcId"));
        assert_ok(wattle_scheme_find(&c.scheme, id + strlen("id-")));
        if (WATTLE_FAMILY_OF(c.scheme) == HYBRID_COMPOSITE_FAMILY) {
            const blob pkcs8 = field(c.vector, "sk_pkcs8", false);
            const blob pk = field(c.vector, "pk", false);
            assert_string_equal(scheme_info(c.scheme).name, id + strlen("id-"));
            assert_ok(wattle_keyfile_read(&c.secret, NULL, pkcs8.data, pkcs8.len));
            assert_ok(
                wattle_key_import(&c.public_key, c.scheme, WATTLE_KEY_PUBLIC, pk.data, pk.len));
            check(&c);
            wattle_key_free(c.secret);
            wattle_key_free(c.public_key);
            count++;
        }
    }
    assert_int_equal(count, 18);
    json_decref(file);
}

static wattle_status verdict(const composite_case *c, const blob *signature, bool with_context) {
    const wattle_options options = {.context = c->context.data,
                                    .context_len = with_context ? c->context.len : 0};
    return wattle_verify(c->public_key, signature->data, signature->len, c->message.data,
                         c->message.len, &options);
}

static void check_keys(const composite_case *c) {
    const blob sk = field(c->vector, "sk", false);
    const blob pk = field(c->vector, "pk", false);
    const blob pkcs8 = field(c->vector, "sk_pkcs8", false);
    assert_int_equal(wattle_key_scheme(c->secret), c->scheme);
    assert_part(c->secret, WATTLE_KEY_SECRET, &sk);
    assert_part(c->secret, WATTLE_KEY_PUBLIC, &pk);
    assert_true(wattle_key_equal(c->secret, c->public_key, WATTLE_KEY_PUBLIC));
    blob file;
    assert_ok(wattle_keyfile_write(file.data, sizeof file.data, &file.len, c->secret,
                                   WATTLE_FORM_SECRET, WATTLE_FORMAT_DER));
    assert_int_equal(file.len, pkcs8.len);
    assert_memory_equal(file.data, pkcs8.data, file.len);

    /* Every byte of the classical secret counts: a change is refused, or makes another key. */
    blob damaged = sk;
    for (size_t i = 32; i<sk.len; i += sk.len> 200 ? 37 : 5) {
        wattle_key *key = NULL;
        damaged.data[i] ^= 4;
        if (wattle_key_import(&key, c->scheme, WATTLE_KEY_SECRET, damaged.data, sk.len) ==
            WATTLE_OK) {
            assert_null(strstr(scheme_info(c->scheme).name, "RSA"));
            assert_false(wattle_key_equal(key, c->public_key, WATTLE_KEY_PUBLIC));
        }
        wattle_key_free(key);
        damaged.data[i] ^= 4;
    }
}

static void composite_keys_are_the_published_ones(void **state) {
    (void)state;
    for_each_composite(check_keys);
}

static void check_signatures(const composite_case *c) {
    const blob plain = field(c->vector, "s", false);
    const blob bound = field(c->vector, "sWithContext", false);
    assert_ok(verdict(c, &plain, false));
    assert_ok(verdict(c, &bound, true));
    assert_int_equal(verdict(c, &plain, true), WATTLE_ERR_SIGNATURE);
    assert_int_equal(verdict(c, &bound, false), WATTLE_ERR_SIGNATURE);

    blob made;
    wattle_key *prepared = NULL;
    assert_ok(wattle_key_prepare(&prepared, c->secret));
    for (size_t i = 0; i < 3; i++) {
        assert_ok(wattle_sign(made.data, scheme_info(c->scheme).signature_size, &made.len,
                              i == 0 ? c->secret : prepared, c->message.data, c->message.len,
                              NULL));
        assert_ok(verdict(c, &made, false));
        assert_ok(
            wattle_verify(prepared, made.data, made.len, c->message.data, c->message.len, NULL));
    }
    wattle_key_free(prepared);
}

static void composite_signatures_verify(void **state) {
    (void)state;
    for_each_composite(check_signatures);
}

static void check_halves(const composite_case *c) {
    char name[] = "ML-DSA-00";
    wattle_scheme mldsa = 0;
    memcpy(name + strlen("ML-DSA-"), scheme_info(c->scheme).name + strlen("MLDSA"), 2);
    assert_ok(wattle_scheme_find(&mldsa, name));
    const size_t half = scheme_info(mldsa).signature_size;
    const blob right = field(c->vector, "s", false);
    const blob other = field(c->vector, "sWithContext", false);

    /* One sound half beside one that signs something else. */
    blob mixed = other;
    memcpy(mixed.data, right.data, half);
    assert_int_equal(verdict(c, &mixed, false), WATTLE_ERR_SIGNATURE);
    assert_int_equal(verdict(c, &mixed, true), WATTLE_ERR_SIGNATURE);

    const size_t lengths[] = {0, half - 1, half, half + 1, right.len - 1, right.len + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        blob cut = right;
        cut.data[right.len] = 0;
        cut.len = lengths[i];
        assert_int_equal(verdict(c, &cut, false), WATTLE_ERR_SIGNATURE);
    }
    const blob pk = field(c->vector, "pk", false);
    assert_int_equal(wattle_verify_raw(mldsa, pk.data, scheme_info(mldsa).public_key_size,
                                       right.data, half, c->message.data, c->message.len, NULL),
                     WATTLE_ERR_SIGNATURE);
}

static void neither_half_is_enough(void **state) {
    (void)state;
    for_each_composite(check_halves);
}

/* The names of a vector's seed, public key, randomness, ciphertext and secret. */
static void check_x_wing(const json_t *vector, const char *const names[5]) {
    const blob seed = field(vector, names[0], true);
    const blob pk = field(vector, names[1], true);
    const blob eseed = field(vector, names[2], true);
    const blob ct = field(vector, names[3], true);
    const blob ss = field(vector, names[4], true);
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, HYBRID_X_WING, WATTLE_KEY_SEED, seed.data, seed.len));
    assert_part(key, WATTLE_KEY_PUBLIC, &pk);
    uint8_t ciphertext[1120];
    uint8_t secret[32];
    wattle_bytes source = {eseed.data, eseed.len};
    assert_ok(wattle_encap_raw(ciphertext, sizeof ciphertext, secret, sizeof secret, HYBRID_X_WING,
                               pk.data, pk.len,
                               &(wattle_options){.random = fixed_random, .random_state = &source}));
    assert_memory_equal(ciphertext, ct.data, sizeof ciphertext);
    assert_memory_equal(secret, ss.data, sizeof secret);
    memset(secret, 0, sizeof secret);
    assert_ok(wattle_decap(secret, sizeof secret, key, ct.data, ct.len, NULL));
    assert_memory_equal(secret, ss.data, sizeof secret);
    wattle_key_free(key);
}

static void check_hpke(const json_t *vector) {
    const json_t *first = json_array_get(json_object_get(vector, "encryptions"), 0);
    const blob seed = field(vector, "skRm", true);
    const blob eseed = field(vector, "ikmE", true);
    const blob info = field(vector, "info", true);
    const blob aad = field(first, "aad", true);
    const blob pt = field(first, "pt", true);
    const blob ct = field(first, "ct", true);
    const hpke_context context = {{info.data, info.len}, {aad.data, aad.len}};
    wattle_bytes source = {eseed.data, eseed.len};
    wattle_key *key = NULL;
    uint8_t enc[HPKE_ENC_SIZE];
    blob made;
    assert_ok(wattle_key_import(&key, HYBRID_X_WING, WATTLE_KEY_SEED, seed.data, seed.len));
    assert_ok(hpke_seal(enc, made.data, key, &context, (wattle_bytes){pt.data, pt.len},
                        &(wattle_options){.random = fixed_random, .random_state = &source}));
    assert_memory_equal(made.data, ct.data, ct.len);
    assert_ok(hpke_open(made.data, key, &context, enc, (wattle_bytes){ct.data, ct.len}));
    assert_memory_equal(made.data, pt.data, pt.len);
    assert_int_equal(hpke_open(made.data, key, &context, enc, (wattle_bytes){ct.data, ct.len - 1}),
                     HYBRID_ERR_TAG);
    assert_true(all_zero(made.data, pt.len - 1));
    wattle_key_free(key);
}

static void x_wing_gives_the_published_secrets(void **state) {
    static const char *const own[] = {"seed", "pk", "eseed", "ct", "ss"};
    static const char *const hpke[] = {"skRm", "pkRm", "ikmE", "enc", "shared_secret"};
    (void)state;
    size_t count = 0;
    json_t *file = json_load_file(vectors_path("hpke/x-wing.json"), 0, NULL);
    for (size_t i = 0; i < json_array_size(file); i++, count++) {
        check_x_wing(json_array_get(file, i), own);
    }
    json_decref(file);
    file = json_load_file(vectors_path("hpke/hpke-pq.json"), 0, NULL);
    for (size_t i = 0; i < json_array_size(file); i++) {
        const json_t *vector = json_array_get(file, i);
        if (json_integer_value(json_object_get(vector, "kem_id")) != 0x647a) {
            continue;
        }
        check_x_wing(vector, hpke);
        count++;
        if (json_integer_value(json_object_get(vector, "kdf_id")) == 1) {
            check_hpke(vector);
            count++;
        }
    }
    json_decref(file);
    assert_int_equal(count, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(composite_keys_are_the_published_ones),
                                       cmocka_unit_test(composite_signatures_verify),
                                       cmocka_unit_test(neither_half_is_enough),
                                       cmocka_unit_test(x_wing_gives_the_published_secrets)};
    require_vectors();
    hybrid_register();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
