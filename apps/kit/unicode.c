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

static unicode_outcome decode(buffer *text, buffer *encoded, const char *encoding) {
    enum { MOST_GROWTH = 4 };
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        app_error("this system cannot decode text in '%s'; 'iconv -l' lists what it can", encoding);
        return UNICODE_FAILED;
    }
    buffer blank = {0};
    unicode_outcome outcome = UNICODE_FAILED;
    if (buffer_make(text, MOST_GROWTH * encoded->len + 1) && buffer_make(&blank, encoded->len + 1)) {
        outcome = convert(text, encoded, converter) ? UNICODE_DONE : UNICODE_DAMAGED;
        /* The text may be a secret key, and glibc frees its own working copy unwiped. As many
         * zeros overwrite that. */
        memset(encoded->data, 0, encoded->len);
        (void)convert(&blank, encoded, converter);
    }
    buffer_free(&blank);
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
    const unicode_outcome outcome = decode(text, &rest, found.encoding);
    buffer_free(&rest);
    return outcome;
}
