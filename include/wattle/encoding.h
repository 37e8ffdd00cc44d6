/* Hex, base64 and PEM (RFC 7468) for secrets: the time taken depends on the text's layout, never on
 * the value of a digit. Text needs no terminating zero, and gets none. */
#ifndef WATTLE_ENCODING_H
#define WATTLE_ENCODING_H

#include <wattle/status.h>

/* Writes 2 * bytes_len lower-case digits. */
WATTLE_CHECKED wattle_status wattle_hex_encode(char *text, size_t text_size, const uint8_t *bytes,
                                               size_t bytes_len);

/* Takes either case, white space, and between bytes colons, commas and "0x". Anything else is
 * WATTLE_ERR_ENCODING. text_len bytes of output are always enough. */
WATTLE_CHECKED wattle_status wattle_hex_decode(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                               const char *text, size_t text_len);

/* The alphabet with - and _ (RFC 4648, section 5). */
#define WATTLE_BASE64_URL 0x1U
#define WATTLE_BASE64_UNPADDED 0x2U

/* Writes one line. 4 * ((bytes_len + 2) / 3) characters are always enough. */
WATTLE_CHECKED wattle_status wattle_base64_encode(char *text, size_t text_size, size_t *text_len,
                                                  const uint8_t *bytes, size_t bytes_len,
                                                  uint32_t flags);

/* Like wattle_hex_decode(), for both alphabets of RFC 4648, with white space anywhere, padded or
 * not. */
WATTLE_CHECKED wattle_status wattle_base64_decode(uint8_t *bytes, size_t bytes_size,
                                                  size_t *bytes_len, const char *text,
                                                  size_t text_len);

#define WATTLE_MAX_LABEL_SIZE 64

typedef struct wattle_pem_block {
    char label[WATTLE_MAX_LABEL_SIZE]; /* "PUBLIC KEY" */
    const char *base64;                /* points into the text */
    size_t base64_len;
    size_t end; /* the offset from which to look for another block */
} wattle_pem_block;

/* Finds the first block, however its lines are broken or indented. WATTLE_ERR_KEYFILE_NO_KEY if
 * there is none. WATTLE_ERR_ENCODING if it lacks its END line; `label` and `end` still hold. */
WATTLE_CHECKED wattle_status wattle_pem_find(wattle_pem_block *block, const char *text,
                                             size_t text_len);

#endif
