/* What a call of the hybrid schemes reports. */
#ifndef HYBRID_STATUS_H
#define HYBRID_STATUS_H

#include <wattle/extension.h>

/* One of the library's, or one of those below. */
typedef wattle_status hybrid_status;

#define HYBRID_STATUS(n) ((wattle_status)(WATTLE_FIRST_EXTENSION_STATUS + (n)))
#define HYBRID_ERR_LIBCRYPTO HYBRID_STATUS(0) /* its error queue has the cause */
#define HYBRID_ERR_POINT HYBRID_STATUS(1)
#define HYBRID_ERR_SMALL_ORDER HYBRID_STATUS(2)
#define HYBRID_ERR_SCALAR HYBRID_STATUS(3)
#define HYBRID_ERR_DER HYBRID_STATUS(4)
#define HYBRID_ERR_CURVE HYBRID_STATUS(5)
#define HYBRID_ERR_RSA HYBRID_STATUS(6)
#define HYBRID_ERR_TAG HYBRID_STATUS(7)

/* NULL for any other. After hybrid_register(), wattle_status_message() knows these too. */
static inline const char *hybrid_own_message(hybrid_status status) {
    static const char *const messages[] = {
        "libcrypto could not do the classical half",
        "the classical half is not an uncompressed point on its curve",
        "the classical half is a point of small order",
        "the classical secret is zero, or not below the order of its curve",
        "the classical half is not the DER that its scheme requires",
        "the classical half names another curve than its scheme",
        "the RSA half has another size than its scheme, or another exponent than 65537",
        "the message was altered, or is for another key"};
    const unsigned index = (unsigned)status - WATTLE_FIRST_EXTENSION_STATUS;
    return index < sizeof messages / sizeof *messages ? messages[index] : NULL;
}

static inline const char *hybrid_status_message(hybrid_status status) {
    const char *own = hybrid_own_message(status);
    return own != NULL ? own : wattle_status_message(status);
}

#endif
