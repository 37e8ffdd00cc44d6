/* Hex, base64, PEM framing and OIDs, against RFC 4648's examples and their definitions. */
#include "keyfile/der.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <wattle/encoding.h>

typedef wattle_status decoder(uint8_t *, size_t, size_t *, const char *, size_t);

/* `expected` is NULL for text that must be refused. */
static void check(decoder *decode, const char *text, const char *expected) {
    uint8_t bytes[64];
    size_t len = 99;
    const wattle_status status = decode(bytes, sizeof bytes, &len, text, strlen(text));
    assert_int_equal(status, expected != NULL ? WATTLE_OK : WATTLE_ERR_ENCODING);
    assert_int_equal(len, expected != NULL ? strlen(expected) : 0);
    assert_memory_equal(bytes, expected != NULL ? expected : "", len);
}

static void base64_takes_what_people_paste(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},           {"Zg==", "f"},          {"Zm8=", "fo"},       {"Zm9vYmFy", "foobar"},
        {"Zm9vYg", "foob"}, {" Zm\r\n9v\t", "foo"}, {"-_8=", "\xfb\xff"}, {"+/8=", "\xfb\xff"},
        {"Z", NULL},        {"Zg=", NULL},          {"Zh==", NULL},       {"Zg==Zg==", NULL},
        {"Zm9v=", NULL},    {"Zm*v", NULL}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        check(wattle_base64_decode, cases[i][0], cases[i][1]);
    }
}

static void hex_takes_what_people_paste(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"6a6B", "jk"}, {"0x6a, 0X6b", "jk"}, {"6a:6b\r\n", "jk"}, {"6a6\nb", "jk"},
        {"6a6", NULL},  {"6:a", NULL},        {"6g", NULL},        {"60xa", NULL}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        check(wattle_hex_decode, cases[i][0], cases[i][1]);
    }
}

static void every_character_has_its_value(void **state) {
    (void)state;
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int c = 1; c < 256; c++) {
        uint8_t bytes[4];
        size_t len = 0;
        const char group[] = {(char)c, (char)c, (char)c, (char)c};
        const char *digit = strchr(alphabet, c == '-' ? '+' : c == '_' ? '/' : c);
        (void)!wattle_base64_decode(bytes, sizeof bytes, &len, group, 4);
        assert_int_equal(len, digit != NULL ? 3 : 0);
        if (digit != NULL) {
            char text[4];
            assert_ok(wattle_base64_encode(text, sizeof text, &len, bytes, 3, 0));
            assert_int_equal(bytes[0] >> 2, digit - alphabet);
            assert_int_equal(text[3], *digit);
        }
        (void)!wattle_hex_decode(bytes, sizeof bytes, &len, group, 2);
        assert_int_equal(len, strchr("0123456789abcdefABCDEF", c) != NULL);

        char hex[2];
        char expected[3];
        (void)snprintf(expected, sizeof expected, "%02x", c);
        assert_ok(wattle_hex_encode(hex, 2, &(uint8_t){(uint8_t)c}, 1));
        assert_memory_equal(hex, expected, 2);
        assert_ok(wattle_hex_decode(bytes, 1, &len, hex, 2));
        assert_int_equal(bytes[0], c);
    }
}

static void short_buffers_are_refused_and_wiped(void **state) {
    (void)state;
    uint8_t bytes[3] = {0, 0, 7};
    size_t len = 0;
    assert_int_equal(wattle_base64_decode(bytes, 2, &len, "Zm9v", 4), WATTLE_ERR_BUFFER);
    assert_hex_equal(bytes, 3, "000007");
    assert_int_equal(wattle_hex_encode((char[5]){0}, 5, bytes, 3), WATTLE_ERR_BUFFER);
}

static void pem_blocks_are_found_one_after_another(void **state) {
    (void)state;
    static const char text[] = "------ notes\n  -----BEGIN A\n B----- Zg== -----END A B-----"
                               "-----BEGIN CUT-----Zg-----BEGIN C-----Zm8=-----END D-----";
    wattle_pem_block block;
    assert_ok(wattle_pem_find(&block, text, sizeof text - 1));
    assert_string_equal(block.label, "A B");
    assert_int_equal(block.base64_len, 6);
    assert_memory_equal(block.base64, " Zg== ", 6);
    const char *rest = text + block.end;
    static const char *const unfinished[] = {"CUT", "C"};
    for (size_t i = 0; i < WT_COUNT(unfinished); i++, rest += block.end) {
        assert_int_equal(wattle_pem_find(&block, rest, strlen(rest)), WATTLE_ERR_ENCODING);
        assert_string_equal(block.label, unfinished[i]);
    }
    assert_int_equal(wattle_pem_find(&block, rest, strlen(rest)), WATTLE_ERR_KEYFILE_NO_KEY);
}

static void oids_are_printed_at_any_size(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"2a864886f70d010101", "1.2.840.113549.1.1.1"},
                                           {"04007f000f01010d00", "0.4.0.127.0.15.1.1.13.0"},
                                           {"27", "0.39"},
                                           {"28", "1.0"},
                                           {"50", "2.0"},
                                           {"64", "2.20"},
                                           {"883703", "2.999.3"},
                                           {"6983ffffffffffffffffffffffffffffffffff7f",
                                            "2.25.340282366920938463463374607431768211455"},
                                           {"", NULL},
                                           {"2a86", NULL},
                                           {"2a8001", NULL}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        uint8_t oid[32];
        size_t len = 0;
        char text[WATTLE_MAX_OID_TEXT_SIZE];
        assert_ok(wattle_hex_decode(oid, sizeof oid, &len, cases[i][0], strlen(cases[i][0])));
        assert_int_equal(wt_der_oid_text(text, sizeof text, (wt_der){oid, len}),
                         cases[i][1] != NULL);
        if (cases[i][1] != NULL) {
            assert_string_equal(text, cases[i][1]);
            assert_false(wt_der_oid_text(text, strlen(cases[i][1]), (wt_der){oid, len}));
        }
    }
}

static void assert_base64(const char *bytes, uint32_t flags, const char *expected) {
    char text[12];
    size_t len = 0;
    const size_t size = strlen(expected);
    assert_ok(wattle_base64_encode(text, size, &len, (const uint8_t *)bytes, strlen(bytes), flags));
    assert_int_equal(len, size);
    assert_memory_equal(text, expected, size);
    if (size > 0) {
        assert_int_equal(wattle_base64_encode(text, size - 1, &len, (const uint8_t *)bytes,
                                              strlen(bytes), flags),
                         WATTLE_ERR_BUFFER);
    }
}

/* The first four are from RFC 4648, section 10. */
static void base64_is_written_in_each_style(void **state) {
    (void)state;
    assert_base64("", 0, "");
    assert_base64("foob", 0, "Zm9vYg==");
    assert_base64("fooba", 0, "Zm9vYmE=");
    assert_base64("foobar", 0, "Zm9vYmFy");
    assert_base64("foob", WATTLE_BASE64_UNPADDED, "Zm9vYg");
    assert_base64("\xfb\xff", 0, "+/8=");
    assert_base64("\xfb\xff", WATTLE_BASE64_URL | WATTLE_BASE64_UNPADDED, "-_8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_is_written_in_each_style),
        cmocka_unit_test(base64_takes_what_people_paste),
        cmocka_unit_test(hex_takes_what_people_paste),
        cmocka_unit_test(every_character_has_its_value),
        cmocka_unit_test(short_buffers_are_refused_and_wiped),
        cmocka_unit_test(pem_blocks_are_found_one_after_another),
        cmocka_unit_test(oids_are_printed_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
