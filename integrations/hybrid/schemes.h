/* X-Wing and composite ML-DSA, as schemes of the library. */
#ifndef HYBRID_SCHEMES_H
#define HYBRID_SCHEMES_H

#include <wattle/scheme.h>

#define HYBRID_X_WING UINT64_C(0x0180)

/* A composite's number is the last arc of its OID, above this family. */
#define HYBRID_COMPOSITE_FAMILY 0x81U

/* From now on every call of the library takes these schemes too. Call it before other threads use
 * the library; calling it again does nothing. It does not start libcrypto. */
void hybrid_register(void);

/* Keys that this thread makes from now on use this OSSL_LIB_CTX, which must outlive them and their
 * copies. NULL, as at first, is libcrypto's default. */
struct ossl_lib_ctx_st;
void hybrid_use_library(struct ossl_lib_ctx_st *library);

#endif
