/* SLH-DSA (FIPS 205), for use with <wattle/key.h>, <wattle/sign.h> and <wattle/stream.h>.
 *
 * The "s" sets have small signatures and the "f" sets sign fast. A seed is SK.seed, SK.prf and
 * PK.seed; a secret key is its seed and then PK.root. Importing a secret key computes that root
 * again, which takes as long as generating it, and signing with a wrong one is WATTLE_ERR_KEY_PAIR.
 * A prepared secret key keeps the top of the hypertree; a prepared public key gains nothing. */
#ifndef WATTLE_SLHDSA_H
#define WATTLE_SLHDSA_H

#include <wattle/scheme.h>

#define WATTLE_SLH_DSA_SHA2_128S UINT64_C(0x0103)
#define WATTLE_SLH_DSA_SHA2_128F UINT64_C(0x0203)
#define WATTLE_SLH_DSA_SHA2_192S UINT64_C(0x0303)
#define WATTLE_SLH_DSA_SHA2_192F UINT64_C(0x0403)
#define WATTLE_SLH_DSA_SHA2_256S UINT64_C(0x0503)
#define WATTLE_SLH_DSA_SHA2_256F UINT64_C(0x0603)
#define WATTLE_SLH_DSA_SHAKE_128S UINT64_C(0x0703)
#define WATTLE_SLH_DSA_SHAKE_128F UINT64_C(0x0803)
#define WATTLE_SLH_DSA_SHAKE_192S UINT64_C(0x0903)
#define WATTLE_SLH_DSA_SHAKE_192F UINT64_C(0x0a03)
#define WATTLE_SLH_DSA_SHAKE_256S UINT64_C(0x0b03)
#define WATTLE_SLH_DSA_SHAKE_256F UINT64_C(0x0c03)

#endif
