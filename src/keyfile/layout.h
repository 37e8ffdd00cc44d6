/* How a scheme's raw keys lie inside PKCS#8's privateKey field. */
#ifndef WT_KEYFILE_LAYOUT_H
#define WT_KEYFILE_LAYOUT_H

#include "keyfile/der.h"

#include <wattle/keyfile.h>

/* The raw encodings that a file holds. */
typedef struct wt_key_parts {
    wt_der seed;
    wt_der secret;
    wt_der public_key;
    wt_der appended_public_key; /* some vendors put it behind the secret key */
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

/* Makes raw keys of round-3 keys that a vendor wrote as a SEQUENCE of their fields, and leaves any
 * others alone. The parts lie in the DER that begins at `der`; `scratch` is as long as that, and
 * may be the same memory. */
void wt_layout_join_fields(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
                           const uint8_t *der);

#endif
