/* The part of DER (X.690) that key files use: one-byte tags and definite, shortest lengths. */
#ifndef WT_KEYFILE_DER_H
#define WT_KEYFILE_DER_H

#include "base/compiler.h"

enum {
    WT_DER_INTEGER = 0x02,
    WT_DER_BITS = 0x03,
    WT_DER_OCTETS = 0x04,
    WT_DER_NULL = 0x05,
    WT_DER_OID = 0x06,
    WT_DER_SEQUENCE = 0x30,
    WT_DER_IMPLICIT = 0x80,   /* plus the field's number */
    WT_DER_CONSTRUCTED = 0xa0 /* likewise */
};

/* Bytes still to be read. `at` is NULL for a field that is absent. */
typedef struct wt_der {
    const uint8_t *at;
    size_t len;
} wt_der;

/* If a whole element with this tag comes next, gives its contents and moves past it. */
bool wt_der_take(wt_der *contents, wt_der *der, unsigned tag);

/* The same for a BIT STRING of whole bytes, under any tag. */
bool wt_der_take_bits(wt_der *contents, wt_der *der, unsigned tag);

/* Whether `der` is one whole element with this tag. Only then does it set `contents`. */
bool wt_der_is_only(wt_der *contents, wt_der der, unsigned tag);

/* A byte that is structure. Base64 mixes it with its neighbours, so it is declassified here. */
unsigned wt_der_byte(const uint8_t *at);

/* Dotted and zero-terminated. False if it is malformed or does not fit. */
bool wt_der_oid_text(char *text, size_t text_size, wt_der oid);

/* Of a whole element. */
size_t wt_der_size(size_t contents_len);

/* Returns where the contents go. */
uint8_t *wt_der_put_header(uint8_t *at, unsigned tag, size_t contents_len);

#endif
