/* Text as editors, shells, mail and JSON leave it. The branches here are on layout characters and
 * go the same way for every hex or base64 digit. */
#ifndef KIT_TEXT_H
#define KIT_TEXT_H

#include "kit/buffer.h"

/* A copy in which UTF-16 is decoded and escapes are undone, and in which byte-order marks,
 * invisible characters, quotes and the marks of quoted mail are spaces. */
bool text_tidy(buffer *tidy, const buffer *contents);

typedef enum text_kind {
    TEXT_OTHER,
    TEXT_BLANK,
    TEXT_HEX,
    TEXT_ODD_HEX,
    TEXT_HEX_OR_DECIMAL,
    TEXT_BASE64
} text_kind;

#define TEXT_DOUBTFUL_NUMBERS "numbers that may be hex or decimal (write hex without separators)"

/* `bytes` is to be freed whatever the kind, and means something for TEXT_HEX and TEXT_BASE64. */
bool text_decode(buffer *bytes, text_kind *kind, const buffer *tidy);

/* For the value of an option. */
bool text_parse_hex(buffer *bytes, const char *option, const char *text);

/* A signature or ciphertext, raw or pasted as text; `raw_len` bytes are always taken as raw.
 * `written_as` is "", " as hex" or " as base64". */
bool text_unwrap(buffer *contents, const char **written_as, size_t raw_len);

/* For messages: what is wrong with text that text_unwrap() left as it was. NULL if it is no text.
 */
const char *text_fault(const buffer *contents);

/* Lower-case, with a newline. */
bool text_make_hex(buffer *text, const buffer *bytes);

#endif
