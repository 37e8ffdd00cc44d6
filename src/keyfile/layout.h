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

/* Whether the field is the CHOICE of seed, expanded key or both (RFC 9881, section 6). Otherwise it
 * is the bare secret key (RFC 9909, section 7). */
bool wt_layout_has_choice(const wattle_scheme_info *scheme);

/* Whether the field is an OCTET STRING of the secret key and then the public key, as oqs-provider
 * has it. */
bool wt_layout_appends_public(const wattle_scheme_info *scheme);

/* Whether the secret key and the public key each have an OCTET STRING of their own around them, as
 * Bouncy Castle has it. */
bool wt_layout_wraps_keys(const wattle_scheme_info *scheme);

/* Takes every layout in use, whatever the scheme's standard says. Lengths are not checked. */
void wt_layout_split(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field);

#endif
