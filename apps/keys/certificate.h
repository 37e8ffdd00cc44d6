/* X.509 certificates and requests as carriers of a public key, by libcrypto. Nothing else in them
 * is checked: neither their signature, nor their dates, nor their key usage. */
#ifndef KEYS_CERTIFICATE_H
#define KEYS_CERTIFICATE_H

#include "kit/buffer.h"

/* The SubjectPublicKeyInfo. False, silently, if `der` is neither a certificate nor a request. */
bool certificate_public_key(buffer *spki, const buffer *der);

/* Whether `subject` names `issuer` as its issuer, and not itself. */
bool certificate_issued(const buffer *issuer, const buffer *subject);

#endif
