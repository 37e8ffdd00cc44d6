/* The library's registry and the hybrids, under OpenSSL's names and OIDs. */
#ifndef OPENSSL_WATTLE_ALGORITHMS_H
#define OPENSSL_WATTLE_ALGORITHMS_H

#include "instance.h"

/* Fills the provider's list, and teaches OpenSSL the OIDs that it lacks. */
bool algorithms_begin(provider *owner);
void algorithms_end(provider *owner);

/* `oid` is the contents of a DER OBJECT IDENTIFIER. */
bool algorithm_has_oid(const algorithm *of, wattle_bytes oid);

/* The key type for a scheme's keys with that implied hash, or none. NULL, with an error, if it is
 * not offered. */
const algorithm *algorithm_for(const provider *owner, wattle_scheme scheme, wattle_hash_id prehash);

/* As OpenSSL counts them, for a NIST security category. */
int security_bits(uint32_t level);

#endif
