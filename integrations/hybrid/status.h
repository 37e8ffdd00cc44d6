/* What a call of the hybrid schemes reports. */
#ifndef HYBRID_STATUS_H
#define HYBRID_STATUS_H

#include <wattle/status.h>

/* A wattle_status, or one of those below. */
typedef unsigned hybrid_status;

enum {
    HYBRID_ERR_LIBCRYPTO = 0x1000, /* its error queue has the cause */
    HYBRID_ERR_POINT,
    HYBRID_ERR_SMALL_ORDER,
    HYBRID_ERR_SCALAR
};

/* Like wattle_status_message(), for both kinds. */
static inline const char *hybrid_status_message(hybrid_status status) {
    switch (status) {
    case HYBRID_ERR_LIBCRYPTO:
        return "libcrypto could not do the classical half";
    case HYBRID_ERR_POINT:
        return "the classical half is not an uncompressed point on its curve";
    case HYBRID_ERR_SMALL_ORDER:
        return "the classical half is a point of small order";
    case HYBRID_ERR_SCALAR:
        return "the classical secret is zero, or not below the order of its curve";
    default:
        return wattle_status_message((wattle_status)status);
    }
}

#endif
