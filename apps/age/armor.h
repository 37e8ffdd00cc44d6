/* age's ASCII armour, in pieces of any size. */
#ifndef AGE_ARMOR_H
#define AGE_ARMOR_H

#include "age/base64.h"

enum { ARMOR_LINE_SIZE = 256, ARMOR_SLACK = 256 };

/* Each begins zeroed. */
typedef struct armor_writer {
    bool begun;
    uint8_t rest[AGE_LINE_BYTES];
    size_t rest_len;
} armor_writer;

typedef struct armor_reader {
    enum { ARMOR_BEFORE, ARMOR_INSIDE, ARMOR_AFTER_SHORT_LINE, ARMOR_AFTER } place;
    uint8_t rest[ARMOR_LINE_SIZE];
    size_t rest_len;
} armor_reader;

/* Returns the length of the text, which is at most 1.4 times that of the piece, and ARMOR_SLACK. */
size_t armor_write(uint8_t *text, armor_writer *writer, wattle_bytes piece, bool is_last);

/* Gives at most as many bytes as the piece has, and ARMOR_SLACK. Returns NULL, or what is wrong.
 * White space around a line, which editors and mail add, and a byte-order mark are passed over. */
const char *armor_read(uint8_t *bytes, size_t *len, armor_reader *reader, wattle_bytes piece,
                       bool is_last);

#endif
