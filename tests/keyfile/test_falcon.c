/* Falcon's key files: what is written, and each layout and OID that is read. */
#include "support/support.h"

#include <string.h>

typedef struct der {
    uint8_t bytes[6000];
    size_t len;
} der;

static der bytes_of(const uint8_t *bytes, size_t len) {
    der made = {{0}, len};
    memcpy(made.bytes, bytes, len);
    return made;
}

static der both(der first, der second) {
    memcpy(first.bytes + first.len, second.bytes, second.len);
    first.len += second.len;
    return first;
}

static der element(uint8_t tag, der contents) {
    const uint8_t low = (uint8_t)contents.len;
    if (contents.len < 128) {
        return both(bytes_of((uint8_t[]){tag, low}, 2), contents);
    }
    assert_true(contents.len >= 256);
    return both(bytes_of((uint8_t[]){tag, 0x82, (uint8_t)(contents.len >> 8), low}, 4), contents);
}

static const der version = {{2, 1, 0}, 3};

static der algorithm(uint8_t arc) {
    return element(0x30, element(6, bytes_of((uint8_t[]){0x2b, 0xce, 0x0f, 3, arc}, 5)));
}

static der pkcs8(uint8_t arc, der field) {
    return element(0x30, both(both(version, algorithm(arc)), element(4, field)));
}

static der spki(uint8_t arc, der field) {
    return element(0x30, both(algorithm(arc), element(3, both((der){{0}, 1}, field))));
}

static der part_of(const wattle_key *key, wattle_key_part part) {
    der made;
    assert_ok(wattle_key_export(made.bytes, sizeof made.bytes, &made.len, key, part));
    return made;
}

static der file_of(const wattle_key *key, wattle_keyfile_form form) {
    der made;
    assert_ok(wattle_keyfile_write(made.bytes, sizeof made.bytes, &made.len, key, form,
                                   WATTLE_FORMAT_DER));
    return made;
}

static void assert_same(der a, der b) {
    assert_int_equal(a.len, b.len);
    assert_memory_equal(a.bytes, b.bytes, a.len);
}

/* As DER and as PEM. */
static void assert_read(der file, const wattle_key *expected, wattle_key_part part,
                        wattle_status status) {
    char pem[9000] = "-----BEGIN KEY-----\n";
    size_t len = strlen(pem);
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(file.bytes + file.len, 0, 2);
    for (size_t bit = 0; bit < 8 * file.len || bit % 24 != 0; bit += 6) {
        const unsigned window = (unsigned)file.bytes[bit / 8] << 8 | file.bytes[bit / 8 + 1];
        pem[len++] = (char)(bit < 8 * file.len ? digits[window >> (10 - bit % 8) & 63] : '=');
    }
    memcpy(pem + len, "\n-----END KEY-----\n", 20);
    for (int as_pem = 0; as_pem < 2; as_pem++) {
        wattle_key *key = NULL;
        assert_int_equal(as_pem ? wattle_keyfile_read(&key, NULL, pem, strlen(pem))
                                : wattle_keyfile_read(&key, NULL, file.bytes, file.len),
                         status);
        if (status == WATTLE_OK) {
            assert_int_equal(wattle_key_scheme(key), wattle_key_scheme(expected));
            assert_same(part_of(key, part), part_of(expected, part));
        }
        wattle_key_free(key);
    }
}

static const struct {
    wattle_scheme scheme;
    uint8_t arcs[3]; /* the current one first */
} sets[] = {{WATTLE_FALCON_512, {11, 6, 1}},
            {WATTLE_FALCON_1024, {14, 9, 4}},
            {WATTLE_FALCON_PADDED_512, {16, 16, 16}},
            {WATTLE_FALCON_PADDED_1024, {19, 19, 19}}};

static void files_are_those_of_oqs_provider_under_any_of_its_oids(void **state) {
    (void)state;
    for (size_t set = 0; set < 4; set++) {
        wattle_key *key = seeded_key(sets[set].scheme, 1);
        const der public_key = part_of(key, WATTLE_KEY_PUBLIC);
        const der field = element(4, both(part_of(key, WATTLE_KEY_SECRET), public_key));
        assert_same(file_of(key, WATTLE_FORM_SECRET), pkcs8(sets[set].arcs[0], field));
        assert_same(file_of(key, WATTLE_FORM_PUBLIC), spki(sets[set].arcs[0], public_key));
        for (size_t i = 0; i < 3; i++) {
            assert_read(pkcs8(sets[set].arcs[i], field), key, WATTLE_KEY_SECRET, WATTLE_OK);
            assert_read(spki(sets[set].arcs[i], public_key), key, WATTLE_KEY_PUBLIC, WATTLE_OK);
        }
        /* A hybrid with an elliptic curve. */
        assert_read(spki(12, public_key), key, WATTLE_KEY_PUBLIC, WATTLE_ERR_KEYFILE_OID);
        wattle_key_free(key);
    }
}

static void other_layouts_are_read_or_refused_with_their_cause(void **state) {
    (void)state;
    for (size_t set = 0; set < 2; set++) {
        wattle_key *key = seeded_key(sets[set].scheme, 2);
        const uint8_t arc = sets[set].arcs[0];
        const der secret = part_of(key, WATTLE_KEY_SECRET);
        const der public_key = part_of(key, WATTLE_KEY_PUBLIC);
        const size_t small = set == 0 ? 384 : 640;
        const der f_and_g = both(both(version, element(4, bytes_of(secret.bytes + 1, small))),
                                 element(4, bytes_of(secret.bytes + 1 + small, small)));
        const der fields =
            both(f_and_g,
                 element(4, bytes_of(secret.bytes + 1 + 2 * small, secret.len - 1 - 2 * small)));
        const der h = element(0x30, element(4, bytes_of(public_key.bytes + 1, public_key.len - 1)));
        der other_h = h;
        other_h.bytes[100] ^= 1;
        const wattle_key_part part = WATTLE_KEY_SECRET;
        assert_read(pkcs8(arc, secret), key, part, WATTLE_OK);
        assert_read(pkcs8(arc, element(4, secret)), key, part, WATTLE_OK);
        assert_read(pkcs8(arc, both(secret, public_key)), key, part, WATTLE_OK);
        assert_read(pkcs8(arc, element(0x30, fields)), key, part, WATTLE_OK);
        assert_read(pkcs8(arc, element(0x30, both(fields, h))), key, part, WATTLE_OK);
        assert_read(pkcs8(arc, element(0x30, both(fields, other_h))), key, part,
                    WATTLE_ERR_KEY_PAIR);
        assert_read(pkcs8(arc, element(0x30, both(fields, version))), key, part,
                    WATTLE_ERR_KEY_LENGTH);
        assert_read(pkcs8(arc, element(0x30, f_and_g)), key, part, WATTLE_ERR_KEY_LENGTH);
        assert_read(pkcs8(arc, part_of(key, WATTLE_KEY_SEED)), key, part, WATTLE_ERR_KEY_LENGTH);
        /* PKCS#8 v2, with h alone as the public key. */
        const der bare_h = both((der){{0}, 1}, bytes_of(public_key.bytes + 1, public_key.len - 1));
        const der v2 = both(both((der){{2, 1, 1}, 3}, algorithm(arc)),
                            both(element(4, element(0x30, fields)), element(0x81, bare_h)));
        assert_read(element(0x30, v2), key, part, WATTLE_OK);
        /* CryptoNext's: both raw keys. */
        const der tagged = element(0xa1, element(3, both((der){{0}, 1}, public_key)));
        assert_read(pkcs8(arc, element(0x30, both(both(version, element(4, secret)), tagged))), key,
                    part, WATTLE_OK);
        assert_read(spki(arc, h), key, WATTLE_KEY_PUBLIC, WATTLE_OK);
        assert_read(spki(arc, element(4, public_key)), key, WATTLE_KEY_PUBLIC, WATTLE_OK);
        assert_read(spki(arc, both(h, version)), key, WATTLE_KEY_PUBLIC, WATTLE_ERR_KEY_LENGTH);
        wattle_key_free(key);
    }
}

static void an_oid_near_an_old_one_is_unknown(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_FALCON_512, 1);
    const der bits = element(3, both((der){{0}, 1}, part_of(key, WATTLE_KEY_PUBLIC)));
    const der oids[] = {{{0x2b, 0xce, 0x0f, 3, 1}, 5},
                        {{0x2b, 0xce, 0x0f, 3, 1, 1}, 6},
                        {{0x2b, 0xce, 0x0f, 2, 1}, 5},
                        {{0x2b, 0xce, 0x0f, 3}, 4}};
    for (size_t i = 0; i < sizeof oids / sizeof *oids; i++) {
        assert_read(element(0x30, both(element(0x30, element(6, oids[i])), bits)), key,
                    WATTLE_KEY_PUBLIC, i == 0 ? WATTLE_OK : WATTLE_ERR_KEYFILE_OID);
    }
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_those_of_oqs_provider_under_any_of_its_oids),
        cmocka_unit_test(other_layouts_are_read_or_refused_with_their_cause),
        cmocka_unit_test(an_oid_near_an_old_one_is_unknown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
