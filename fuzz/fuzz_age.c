/* The header and the armour of an age file. */
#include "age/armor.h"
#include "age/header.h"
#include "fuzz.h"

static void check_header(const uint8_t *data, size_t size) {
    static age_stanza stanzas[AGE_MOST_RECIPIENTS];
    age_header header = {.stanzas = stanzas};
    const age_verdict verdict = age_header_parse(&header, (wattle_bytes){data, size});
    must((verdict == AGE_DAMAGED || verdict == AGE_PAST_LIMIT) == (header.fault != NULL));
    if (verdict != AGE_SOUND) {
        return;
    }
    const size_t len = header.len;
    must(len <= size && memcmp(data + header.covered_len - 3, "--- ", 4) == 0);
    /* A header of our stanzas has one spelling. */
    if (header.other_type[0] == '\0') {
        buffer text;
        must(age_header_write(&text, stanzas, header.count, 0) && text.len == header.covered_len);
        age_header_finish(&text, header.mac);
        must(text.len == len && memcmp(text.data, data, len) == 0);
        buffer_free(&text);
    }
    must(age_header_parse(&header, (wattle_bytes){data, len - 1}) == AGE_INCOMPLETE);
}

/* False if it is refused. */
static bool unarmor(buffer *bytes, const uint8_t *text, size_t size, size_t split) {
    armor_reader reader = {0};
    size_t first = 0;
    size_t second = 0;
    must(buffer_make(bytes, size + ARMOR_SLACK));
    const bool ok =
        armor_read(bytes->data, &first, &reader, (wattle_bytes){text, split}, false) == NULL &&
        armor_read(bytes->data + first, &second, &reader,
                   (wattle_bytes){text + split, size - split}, true) == NULL;
    bytes->len = first + second;
    return ok;
}

static bool holds(const buffer *bytes, const uint8_t *data, size_t size) {
    return bytes->len == size && memcmp(bytes->data, data, size) == 0;
}

/* Where the pieces end makes no difference. */
static void check_armor(const uint8_t *data, size_t size, size_t split) {
    buffer whole;
    buffer pieces;
    const bool ok = unarmor(&whole, data, size, 0);
    must(unarmor(&pieces, data, size, split) == ok &&
         (!ok || holds(&pieces, whole.data, whole.len)));
    buffer_free(&pieces);
    buffer_free(&whole);

    buffer text;
    armor_writer writer = {0};
    must(buffer_make(&text, size * 7 / 5 + ARMOR_SLACK));
    text.len = armor_write(text.data, &writer, (wattle_bytes){data, split}, false);
    text.len += armor_write(text.data + text.len, &writer,
                            (wattle_bytes){data + split, size - split}, true);
    must(unarmor(&whole, text.data, text.len, split) && holds(&whole, data, size));
    buffer_free(&whole);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) {
        check_header(data, size);
        check_armor(data, size, data[size / 2] * size / 256);
    }
    return 0;
}
