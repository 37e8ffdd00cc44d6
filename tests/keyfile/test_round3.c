/* The layouts in which vendors wrote Dilithium and Kyber keys, rebuilt around keys of our own. */
#include "keyfile/der.h"
#include "keyfile/keyfile.h"
#include "support/support.h"

#include <string.h>

enum { FILE_SIZE = 16384 };

typedef struct blob {
    uint8_t bytes[FILE_SIZE];
    size_t len;
} blob;

static void add(blob *to, const void *bytes, size_t len) {
    memcpy(to->bytes + to->len, bytes, len);
    to->len += len;
}

/* A BIT STRING, also under the tag of PKCS#8's public key, gets its count of unused bits. */
static void add_element(blob *to, unsigned tag, const void *contents, size_t len) {
    const size_t unused = tag == WT_DER_BITS || tag == WT_DER_IMPLICIT + 1;
    to->len = (size_t)(wt_der_put_header(to->bytes + to->len, tag, unused + len) - to->bytes);
    add(to, "", unused);
    add(to, contents, len);
}

static blob wrapped(unsigned tag, blob contents) {
    blob made = {0};
    add_element(&made, tag, contents.bytes, contents.len);
    return made;
}

static blob exported(const wattle_key *key, wattle_key_part part) {
    blob made = {0};
    assert_ok(wattle_key_export(made.bytes, FILE_SIZE, &made.len, key, part));
    return made;
}

/* PKCS#8 if `secret` is given, and otherwise SubjectPublicKeyInfo. */
static blob file_under(wattle_bytes oid, const blob *secret, const blob *public_key) {
    blob algorithm = {0};
    add_element(&algorithm, WT_DER_OID, oid.data, oid.len);
    blob body = {0};
    if (secret != NULL) {
        add_element(&body, WT_DER_INTEGER, &(uint8_t){public_key != NULL}, 1);
    }
    add_element(&body, WT_DER_SEQUENCE, algorithm.bytes, algorithm.len);
    if (secret != NULL) {
        add_element(&body, WT_DER_OCTETS, secret->bytes, secret->len);
    }
    if (public_key != NULL) {
        add_element(&body, secret != NULL ? WT_DER_IMPLICIT + 1 : WT_DER_BITS, public_key->bytes,
                    public_key->len);
    }
    return wrapped(WT_DER_SEQUENCE, body);
}

static blob file_of(wattle_scheme scheme, const blob *secret, const blob *public_key) {
    const wattle_scheme_info info = scheme_info(scheme);
    return file_under((wattle_bytes){info.oid, info.oid_len}, secret, public_key);
}

/* As DER and as PEM. */
static void assert_reads(blob der, wattle_status expected, const wattle_key *key,
                         wattle_key_part part) {
    blob pem = {.len = wt_pem_size("KEY", der.len)};
    memcpy(pem.bytes + pem.len - der.len, der.bytes, der.len);
    wt_pem_wrap(pem.bytes, "KEY", der.len);
    const blob *const files[] = {&der, &pem};
    for (size_t i = 0; i < 2; i++) {
        wattle_key *read = NULL;
        assert_int_equal(wattle_keyfile_read(&read, NULL, files[i]->bytes, files[i]->len),
                         expected);
        if (expected == WATTLE_OK) {
            const blob found = exported(read, part);
            const blob original = exported(key, part);
            assert_int_equal(wattle_key_scheme(read), wattle_key_scheme(key));
            assert_memory_equal(found.bytes, original.bytes, original.len);
        }
        wattle_key_free(read);
    }
}

/* Bouncy Castle's: rho and t1; and a version, rho, K, tr, s1, s2 and t0. */
static blob public_fields(const wattle_key *key) {
    const blob raw = exported(key, WATTLE_KEY_PUBLIC);
    blob fields = {0};
    add_element(&fields, WT_DER_OCTETS, raw.bytes, 32);
    add_element(&fields, WT_DER_OCTETS, raw.bytes + 32, raw.len - 32);
    return wrapped(WT_DER_SEQUENCE, fields);
}

static blob secret_fields(const wattle_key *key, size_t t0_len) {
    const blob raw = exported(key, WATTLE_KEY_SECRET);
    const size_t lengths[] = {32, 32, 32, 384, 384, t0_len};
    blob fields = {0};
    add_element(&fields, WT_DER_INTEGER, "", 1);
    for (size_t i = 0, at = 0; i < 6; at += lengths[i++]) {
        add_element(&fields, WT_DER_BITS, raw.bytes + at, lengths[i]);
    }
    return wrapped(WT_DER_SEQUENCE, fields);
}

/* CryptoNext's: a version, the secret key, and the public key under a tag. */
static blob pair_of(const wattle_key *secret_key, const wattle_key *public_key, unsigned tag) {
    const blob raw = exported(secret_key, WATTLE_KEY_SECRET);
    const blob bits = wrapped(WT_DER_BITS, exported(public_key, WATTLE_KEY_PUBLIC));
    blob fields = {0};
    add_element(&fields, WT_DER_INTEGER, "\1", 1);
    add_element(&fields, WT_DER_OCTETS, raw.bytes, raw.len);
    add_element(&fields, tag, bits.bytes, bits.len);
    return wrapped(WT_DER_SEQUENCE, fields);
}

static void sequences_of_fields(void **state) {
    (void)state;
    const wattle_scheme scheme = WATTLE_DILITHIUM_2;
    wattle_key *key = seeded_key(scheme, 1);
    wattle_key *other = seeded_key(scheme, 2);
    const blob own_public = public_fields(key);
    const blob other_public = public_fields(other);
    assert_reads(file_of(scheme, NULL, &own_public), WATTLE_OK, key, WATTLE_KEY_PUBLIC);
    assert_reads(file_of(WATTLE_DILITHIUM_3, NULL, &own_public), WATTLE_ERR_KEY_LENGTH, NULL, 0);
    blob secret = secret_fields(key, 1664);
    assert_reads(file_of(scheme, &secret, &own_public), WATTLE_OK, key, WATTLE_KEY_SECRET);
    assert_reads(file_of(scheme, &secret, &other_public), WATTLE_ERR_KEY_PAIR, NULL, 0);
    for (size_t t0_len = 1663; t0_len <= 1665; t0_len += 2) {
        secret = secret_fields(key, t0_len);
        assert_reads(file_of(scheme, &secret, NULL), WATTLE_ERR_KEY_LENGTH, NULL, 0);
    }
    secret = pair_of(key, key, WT_DER_CONSTRUCTED + 1);
    assert_reads(file_of(scheme, &secret, NULL), WATTLE_OK, key, WATTLE_KEY_SECRET);
    secret = pair_of(key, other, WT_DER_CONSTRUCTED + 1);
    assert_reads(file_of(scheme, &secret, NULL), WATTLE_ERR_KEY_PAIR, NULL, 0);
    secret = pair_of(key, key, WT_DER_CONSTRUCTED + 2);
    assert_reads(file_of(scheme, &secret, NULL), WATTLE_ERR_KEY_LENGTH, NULL, 0);
    wattle_key_free(key);
    wattle_key_free(other);
}

/* We write Botan's layout, the bare key. oqs-provider's has the public key behind it. */
static void raw_keys_under_their_oids(void **state) {
    (void)state;
    static const struct {
        wattle_scheme scheme;
        const char *oid;
    } sets[] = {{WATTLE_DILITHIUM_3, "1.3.6.1.4.1.2.267.7.6.5"},
                {WATTLE_KYBER_512, "1.3.6.1.4.1.25258.1.7.1"},
                {WATTLE_KYBER_768, "1.3.6.1.4.1.25258.1.7.2"},
                {WATTLE_KYBER_1024, "1.3.6.1.4.1.25258.1.7.3"},
                {WATTLE_KYBER_512_90S, "1.3.6.1.4.1.25258.1.11.1"},
                {WATTLE_KYBER_768_90S, "1.3.6.1.4.1.25258.1.11.2"},
                {WATTLE_KYBER_1024_90S, "1.3.6.1.4.1.25258.1.11.3"}};
    for (size_t i = 0; i < WT_COUNT(sets); i++) {
        wattle_key *key = seeded_key(sets[i].scheme, 1);
        blob secret = exported(key, WATTLE_KEY_SECRET);
        const blob expected = file_of(sets[i].scheme, &secret, NULL);
        blob written = {0};
        assert_ok(wattle_keyfile_write(written.bytes, FILE_SIZE, &written.len, key,
                                       WATTLE_FORM_SECRET, WATTLE_FORMAT_DER));
        assert_int_equal(written.len, expected.len);
        assert_memory_equal(written.bytes, expected.bytes, expected.len);
        wattle_key *read = NULL;
        wattle_keyfile_info info;
        assert_ok(wattle_keyfile_read(&read, &info, written.bytes, written.len));
        assert_string_equal(info.oid, sets[i].oid);

        const blob public_key = exported(key, WATTLE_KEY_PUBLIC);
        add(&secret, public_key.bytes, public_key.len);
        secret = wrapped(WT_DER_OCTETS, secret);
        assert_reads(file_of(sets[i].scheme, &secret, NULL), WATTLE_OK, key, WATTLE_KEY_SECRET);
        wattle_key_free(read);
        wattle_key_free(key);
    }
}

/* Bouncy Castle's: a version, s, H(pk), z, and t and rho either nested or in PKCS#8's own field. */
static void kyber_as_fields(void **state) {
    (void)state;
    enum { VECTOR = 768, HASH_AT = 2 * VECTOR + 32 };
    wattle_key *keys[] = {seeded_key(WATTLE_KYBER_512, 1), seeded_key(WATTLE_KYBER_512, 2)};
    const blob raw = exported(keys[0], WATTLE_KEY_SECRET);
    blob fields = {0};
    add_element(&fields, WT_DER_INTEGER, "", 1);
    add_element(&fields, WT_DER_OCTETS, raw.bytes, VECTOR);
    add_element(&fields, WT_DER_OCTETS, raw.bytes + HASH_AT, 32);
    add_element(&fields, WT_DER_OCTETS, raw.bytes + HASH_AT + 32, 32);
    const blob alone = wrapped(WT_DER_SEQUENCE, fields);
    assert_reads(file_of(WATTLE_KYBER_512, &alone, NULL), WATTLE_ERR_KEY_LENGTH, NULL, 0);
    for (size_t i = 0; i < 2; i++) {
        const blob raw_public = exported(keys[i], WATTLE_KEY_PUBLIC);
        blob public_key = {0};
        add_element(&public_key, WT_DER_OCTETS, raw_public.bytes, VECTOR);
        add_element(&public_key, WT_DER_OCTETS, raw_public.bytes + VECTOR, 32);
        public_key = wrapped(WT_DER_SEQUENCE, public_key);
        assert_reads(file_of(WATTLE_KYBER_512, NULL, &public_key), WATTLE_OK, keys[i],
                     WATTLE_KEY_PUBLIC);
        blob nested = fields;
        add(&nested, public_key.bytes, public_key.len);
        nested = wrapped(WT_DER_SEQUENCE, nested);
        const wattle_status verdict = i == 0 ? WATTLE_OK : WATTLE_ERR_KEY_HASH;
        assert_reads(file_of(WATTLE_KYBER_512, &nested, NULL), verdict, keys[0], WATTLE_KEY_SECRET);
        assert_reads(file_of(WATTLE_KYBER_512, &alone, &public_key), verdict, keys[0],
                     WATTLE_KEY_SECRET);
    }
    wattle_key_free(keys[0]);
    wattle_key_free(keys[1]);
}

#define OID(bytes) ((wattle_bytes){bytes, sizeof(bytes) - 1})
#define IBM "\x2b\x06\x01\x04\x01\x02\x82\x0b"
#define BOTAN "\x2b\x06\x01\x04\x01\x81\xc5\x2a\x01"
#define BOUNCY_CASTLE "\x2b\x06\x01\x04\x01\x81\xb0\x1a"

static void oids_of_other_libraries(void **state) {
    (void)state;
    const struct {
        wattle_bytes oid;
        wattle_scheme scheme;
    } known[] = {{OID(IBM "\x08\x02\x02"), WATTLE_KYBER_512},
                 {OID(IBM "\x08\x03\x03"), WATTLE_KYBER_768},
                 {OID(IBM "\x08\x04\x04"), WATTLE_KYBER_1024},
                 {OID(BOUNCY_CASTLE "\x05\x06\x04"), WATTLE_KYBER_512_90S},
                 {OID(BOUNCY_CASTLE "\x05\x06\x05"), WATTLE_KYBER_768_90S},
                 {OID(BOUNCY_CASTLE "\x05\x06\x06"), WATTLE_KYBER_1024_90S},
                 {OID(BOUNCY_CASTLE "\x05\x06\x08"), WATTLE_KYBER_768},
                 {OID(BOTAN "\x09\x01"), WATTLE_DILITHIUM_2},
                 {OID(BOTAN "\x09\x02"), WATTLE_DILITHIUM_3},
                 {OID(BOTAN "\x09\x03"), WATTLE_DILITHIUM_5}};
    for (size_t i = 0; i < WT_COUNT(known); i++) {
        wattle_key *key = seeded_key(known[i].scheme, 1);
        const blob raw = exported(key, WATTLE_KEY_PUBLIC);
        assert_reads(file_under(known[i].oid, NULL, &raw), WATTLE_OK, key, WATTLE_KEY_PUBLIC);
        assert_reads(file_under(OID(BOTAN "\x0a\x01"), NULL, &raw), WATTLE_ERR_KEYFILE_OID, NULL,
                     0);
        wattle_key_free(key);
    }
}

static void the_caller_settles_an_oid_of_two_schemes(void **state) {
    (void)state;
    const struct {
        wattle_bytes oid;
        wattle_scheme scheme;
    } both[] = {{OID(BOUNCY_CASTLE "\x05\x06\x02"), WATTLE_KYBER_768},
                {OID(BOUNCY_CASTLE "\x05\x06\x02"), WATTLE_ML_KEM_768},
                {OID(IBM "\x0c\x04\x04"), WATTLE_DILITHIUM_2},
                {OID(IBM "\x0c\x04\x04"), WATTLE_ML_DSA_44}};
    for (size_t i = 0; i < WT_COUNT(both); i++) {
        wattle_key *key = seeded_key(both[i].scheme, 1);
        wattle_key *read = NULL;
        blob raw = exported(key, WATTLE_KEY_SECRET);
        blob file = file_under(both[i].oid, &raw, NULL);
        assert_reads(file, WATTLE_ERR_KEYFILE_AMBIGUOUS, NULL, 0);
        assert_int_equal(
            wattle_keyfile_read_as(&read, NULL, WATTLE_KYBER_512, file.bytes, file.len),
            WATTLE_ERR_KEYFILE_AMBIGUOUS);
        assert_ok(wattle_keyfile_read_as(&read, NULL, both[i].scheme, file.bytes, file.len));
        assert_true(wattle_key_equal(read, key, WATTLE_KEY_SECRET));
        wattle_key_free(read);
        /* A draft made another key from the same seed. */
        raw = exported(key, WATTLE_KEY_SEED);
        file = file_under(both[i].oid, &raw, NULL);
        assert_int_equal(wattle_keyfile_read_as(&read, NULL, both[i].scheme, file.bytes, file.len),
                         WATTLE_ERR_KEY_SEED);
        wattle_key_free(key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sequences_of_fields),
                                       cmocka_unit_test(kyber_as_fields),
                                       cmocka_unit_test(oids_of_other_libraries),
                                       cmocka_unit_test(the_caller_settles_an_oid_of_two_schemes),
                                       cmocka_unit_test(raw_keys_under_their_oids)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
