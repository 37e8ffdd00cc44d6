/* X.509 certificates and requests as carriers of a public key, by libcrypto. Nothing else in them
 * is checked: neither their signature, nor their dates, nor their key usage. */
#ifndef KEYS_CERTIFICATE_H
#define KEYS_CERTIFICATE_H

#include "kit/buffer.h"
#include "kit/clock.h"

/* Both are empty unless the key came from a certificate. */
typedef struct certificate_dates {
    date_text not_before;
    date_text not_after;
} certificate_dates;

/* The SubjectPublicKeyInfo. False, silently, if `der` is neither a certificate nor a request. */
bool certificate_public_key(buffer *spki, certificate_dates *dates, const buffer *der);

/* Whether `subject` names `issuer` as its issuer, and not itself. */
bool certificate_issued(const buffer *issuer, const buffer *subject);

#endif
