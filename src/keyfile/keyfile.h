/* Key files as other programs have them: their OIDs, where the raw keys lie, and reading them. */
#ifndef WT_KEYFILE_KEYFILE_H
#define WT_KEYFILE_KEYFILE_H

#include "base/secret.h"
#include "keyfile/der.h"

#include <wattle/keyfile.h>
#include <wattle/status.h>

/* The raw encodings that a file holds. */
typedef struct wt_key_parts {
    wt_der seed;
    wt_der secret;
    wt_der public_key;
    wt_der appended_public_key; /* some vendors put it behind the secret key */
    bool implies_prehash;       /* by its OID */
} wt_key_parts;

/* What is written. */
typedef enum wt_layout {
    /* The raw key (RFC 9909, section 7). */
    WT_LAYOUT_BARE,
    /* The CHOICE of seed, expanded key or both (RFC 9881, section 6). */
    WT_LAYOUT_CHOICE,
    /* An OCTET STRING of the secret key and then the public key, as oqs-provider has it. */
    WT_LAYOUT_PUBLIC_APPENDED,
    /* The secret key and the public key each in an OCTET STRING, as Bouncy Castle has it. */
    WT_LAYOUT_WRAPPED,
    /* RFC 9802 has no bare LMS, so such a public key is written as HSS of one level. */
    WT_LAYOUT_AS_HSS
} wt_layout;

wt_layout wt_layout_of(wattle_scheme scheme);

/* Takes every layout in use, whatever the scheme's standard says. Lengths are not checked. */
void wt_layout_split(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field);

/* Turns the parts into raw keys, which it may put together at `room_at`. A part in no known layout
 * stays as it is. The room is as long as the file, and apart from it. */
void wt_layout_join(wt_key_parts *parts, wattle_scheme id, const wattle_scheme_info *scheme,
                    uint8_t *room_at, size_t room_size);

typedef struct wt_oid_meaning {
    wattle_scheme scheme; /* zero if the key cannot be read */
    bool implies_prehash;
    bool is_of_draft;   /* the drafts of the standards derived other keys from a seed */
    const char *detail; /* why it cannot be read, if the OID is a known one; otherwise NULL */
} wt_oid_meaning;

/* `dotted` is the text of `oid`. `wanted`, or zero, decides where an OID served two schemes. */
wt_oid_meaning wt_oid_meaning_of(wt_der oid, const char *dotted, wattle_scheme wanted);

/* wattle_key_import_in(), or a call that ignores `memory` and takes the heap. */
typedef wattle_status wt_import_fn(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, wattle_key_part part, const uint8_t *bytes,
                                   size_t bytes_len);

/* Zero for too large a file. */
size_t wt_keyfile_scratch_size(size_t file_len);

/* The start of `memory` is scratch, and is wiped; the rest goes to `import`. */
wattle_status wt_keyfile_read(wattle_key **key, wattle_keyfile_info *info, void *memory,
                              size_t memory_size, wt_import_fn *import, wattle_scheme wanted,
                              const void *file, size_t file_len);

/* ---- Text that may spell a secret. Reading it is in <wattle/encoding.h>. ---- */

/* All ones if low <= c <= high, for values below 2^31. */
WT_INLINE uint32_t wt_within(uint32_t c, uint32_t low, uint32_t high) {
    return wt_opaque((((c - low) | (high - c)) >> 31) - 1);
}

/* For a `mark` that is no digit: the answer tells the layout, and nothing of a digit's value. */
WT_INLINE bool wt_is_mark(char c, char mark) {
    return wt_reveal(wt_within((uint8_t)c, (uint8_t)mark, (uint8_t)mark)) != 0;
}

WT_INLINE bool wt_is_space(char c) {
    /* Layout, as above. */
    return wt_reveal(wt_within((uint8_t)c, '\t', '\r')) != 0 || wt_is_mark(c, ' ');
}

/* wattle_base64_encode() without its checks. Returns the length of the text. */
size_t wt_base64_write(uint8_t *text, const uint8_t *bytes, size_t len, uint32_t flags);

size_t wt_pem_size(const char *label, size_t der_len);

/* In place: `file` has wt_pem_size() bytes, of which the DER is the last `der_len`. */
void wt_pem_wrap(uint8_t *file, const char *label, size_t der_len);

bool wt_pem_label_ends_in(const char *label, const char *ending);

#endif
