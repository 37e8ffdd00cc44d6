/* The tables of algorithms that OpenSSL asks a provider for, one for each kind of operation. */
#ifndef OPENSSL_WATTLE_OFFERS_H
#define OPENSSL_WATTLE_OFFERS_H

#include "instance.h"

/* For OPENSSL_free(). */
offers *offers_make(const provider *owner);

/* NULL for an operation that the provider lacks. */
const OSSL_ALGORITHM *offers_for(const offers *all, int operation);

#endif
