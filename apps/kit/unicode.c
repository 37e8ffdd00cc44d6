#include "kit/unicode.h"

#include "kit/report.h"

#include <iconv.h>
#include <string.h>

typedef struct byte_order_mark {
    const char *bytes;
    size_t len;
    const char *encoding;
} byte_order_mark;

/* UTF-32's comes first, since it begins with UTF-16's. */
static const byte_order_mark marks[] = {{"\xff\xfe\0\0", 4, "UTF-32LE"},
                                        {"\0\0\xfe\xff", 4, "UTF-32BE"},
                                        {"\xff\xfe", 2, "UTF-16LE"},
                                        {"\xfe\xff", 2, "UTF-16BE"},
                                        {"\xef\xbb\xbf", 3, NULL}};

static bool convert(buffer *to, const buffer *from, iconv_t converter) {
    char *in = (char *)from->data;
    char *out = (char *)to->data;
    size_t left = from->len;
    size_t room = to->size - 1;
    const bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    to->len = to->size - 1 - room;
    return whole;
}

/* The text may be a secret key, and glibc frees its own working copy unwiped. Converting zeros
 * overwrites that copy, which holds 8,160 characters. */
static void wipe_converter(iconv_t converter, size_t len) {
    enum { ENOUGH = 64 * 1024 };
    static uint8_t zeros[ENOUGH];
    static uint8_t converted[ENOUGH];
    (void)convert(&(buffer){.data = converted, .size = sizeof converted},
                  &(buffer){.data = zeros, .len = len < ENOUGH ? len : ENOUGH}, converter);
}

/* `most_len` bounds the result. */
static unicode_outcome decode(buffer *text, const buffer *encoded, const char *encoding,
                              size_t most_len) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        app_error("this system cannot decode text in '%s'; 'iconv -l' lists what it can", encoding);
        return UNICODE_FAILED;
    }
    unicode_outcome outcome = UNICODE_FAILED;
    if (buffer_make(text, most_len + 1)) {
        outcome = convert(text, encoded, converter) ? UNICODE_DONE : UNICODE_DAMAGED;
        wipe_converter(converter, encoded->len);
    }
    (void)iconv_close(converter);
    return outcome;
}

unicode_outcome unicode_to_utf8(buffer *text, const void *bytes, size_t len, const char *unmarked) {
    byte_order_mark found = {"", 0, unmarked};
    for (size_t i = 0; found.len == 0 && i < sizeof marks / sizeof *marks; i++) {
        if (len >= marks[i].len && memcmp(bytes, marks[i].bytes, marks[i].len) == 0) {
            found = marks[i];
        }
    }
    buffer rest;
    *text = (buffer){0};
    if (!buffer_copy(&rest, len > 0 ? (const char *)bytes + found.len : "", len - found.len)) {
        return UNICODE_FAILED;
    }
    if (found.encoding == NULL) {
        *text = rest;
        return UNICODE_DONE;
    }
    /* Two bytes of UTF-16 give three at most, and one of a code page as many. */
    const size_t most_len = found.len > 0 ? rest.len + rest.len / 2 : 3 * rest.len;
    const unicode_outcome outcome = decode(text, &rest, found.encoding, most_len);
    buffer_free(&rest);
    return outcome;
}
