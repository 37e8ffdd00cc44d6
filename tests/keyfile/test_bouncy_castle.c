/* The files of HAETAE and Hawk, whose OIDs and layout are Bouncy Castle's: each key lies in an
 * OCTET STRING of its own. The headers here are put together from what its key factories encode. */
#include "support/support.h"

#include <string.h>

enum { FILE_SIZE = 4096 };

static const struct set {
    wattle_scheme scheme;
    const char *arcs; /* behind 1.3.6.1.4.1.22554.2 */
} sets[] = {{WATTLE_HAETAE_2, "\x12\x01"},
            {WATTLE_HAETAE_3, "\x12\x02"},
            {WATTLE_HAETAE_5, "\x12\x03"},
            {WATTLE_HAWK_512, "\x0f\x02"},
            {WATTLE_HAWK_1024, "\x0f\x03"}};

typedef struct file {
    uint8_t bytes[FILE_SIZE];
    size_t len;
} file;

static void prepend(file *f, const void *bytes, size_t len) {
    memmove(f->bytes + len, f->bytes, f->len);
    memcpy(f->bytes, bytes, len);
    f->len += len;
}

/* All keys are longer than 127 bytes. */
static void wrap(file *f, uint8_t tag) {
    if (f->len < 256) {
        prepend(f, (uint8_t[]){tag, 0x81, (uint8_t)f->len}, 3);
    } else {
        prepend(f, (uint8_t[]){tag, 0x82, (uint8_t)(f->len >> 8), (uint8_t)f->len}, 4);
    }
}

static file frame(file f, const struct set *set, wattle_key_part part, bool wrapped) {
    if (wrapped) {
        wrap(&f, 0x04);
    }
    if (part == WATTLE_KEY_PUBLIC) {
        prepend(&f, "", 1);
    }
    wrap(&f, part == WATTLE_KEY_PUBLIC ? 0x03 : 0x04);
    prepend(&f, set->arcs, 2);
    prepend(&f, "\x30\x0d\x06\x0b\x2b\x06\x01\x04\x01\x81\xb0\x1a\x02", 13);
    if (part == WATTLE_KEY_SECRET) {
        prepend(&f, "\x02\x01", 3);
    }
    wrap(&f, 0x30);
    return f;
}

static file raw_part(const wattle_key *key, wattle_key_part part) {
    file raw;
    assert_ok(wattle_key_export(raw.bytes, FILE_SIZE, &raw.len, key, part));
    return raw;
}

static void assert_reads_as(file f, file raw, wattle_key_part part) {
    wattle_key *key = NULL;
    assert_ok(wattle_keyfile_read(&key, NULL, f.bytes, f.len));
    assert_memory_equal(raw_part(key, part).bytes, raw.bytes, raw.len);
    wattle_key_free(key);
}

static void check_part(const struct set *set, const wattle_key *key, wattle_key_part part) {
    file raw = raw_part(key, part);
    const file expected = frame(raw, set, part, true);
    file written;
    assert_ok(wattle_keyfile_write(
        written.bytes, FILE_SIZE, &written.len, key,
        part == WATTLE_KEY_PUBLIC ? WATTLE_FORM_PUBLIC : WATTLE_FORM_SECRET, WATTLE_FORMAT_DER));
    assert_int_equal(written.len, expected.len);
    assert_memory_equal(written.bytes, expected.bytes, expected.len);
    assert_reads_as(expected, raw, part);
    assert_reads_as(frame(raw, set, part, false), raw, part);

    raw.len--;
    const file cut = frame(raw, set, part, true);
    wattle_key *none = NULL;
    wattle_keyfile_info info;
    assert_int_equal(wattle_keyfile_read(&none, &info, cut.bytes, cut.len), WATTLE_ERR_KEY_LENGTH);
    assert_int_equal(info.key_len, raw.len);
}

static void keys_are_written_wrapped_and_read_either_way(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        const wattle_scheme_info info = scheme_info(sets[i].scheme);
        const uint8_t seed[64] = {1};
        wattle_key *key = NULL;
        assert_ok(wattle_key_import(&key, sets[i].scheme, WATTLE_KEY_SEED, seed, info.seed_size));
        check_part(&sets[i], key, WATTLE_KEY_PUBLIC);
        check_part(&sets[i], key, WATTLE_KEY_SECRET);
        wattle_key_free(key);
    }
}

static void a_bare_key_may_look_wrapped(void **state) {
    (void)state;
    file raw = {.len = scheme_info(WATTLE_HAETAE_2).public_key_size - 4};
    wrap(&raw, 0x04);
    assert_reads_as(frame(raw, &sets[0], WATTLE_KEY_PUBLIC, false), raw, WATTLE_KEY_PUBLIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_written_wrapped_and_read_either_way),
        cmocka_unit_test(a_bare_key_may_look_wrapped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
