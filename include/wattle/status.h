/* What a call reports. The numbers are stable; later releases may add more. */
#ifndef WATTLE_STATUS_H
#define WATTLE_STATUS_H

#include <wattle/export.h>

typedef enum wattle_status {
    WATTLE_OK = 0,
    /* The one verdict on a signature: wrong, malformed or of the wrong length. Every other
     * failure of a verifying call means that no verdict was reached. */
    WATTLE_ERR_SIGNATURE = 1,

    WATTLE_ERR_ARGUMENT = 2,
    WATTLE_ERR_BUFFER = 3,
    WATTLE_ERR_MEMORY = 4,
    WATTLE_ERR_RANDOM = 5,
    WATTLE_ERR_BACKEND = 6,
    WATTLE_ERR_SCHEME = 7,
    WATTLE_ERR_OPERATION = 8,
    WATTLE_ERR_OPTION = 9,
    WATTLE_ERR_HASH = 10,
    WATTLE_ERR_STREAM = 11,
    WATTLE_ERR_CONTEXT_LENGTH = 12,
    WATTLE_ERR_MESSAGE_LENGTH = 13,
    WATTLE_ERR_CIPHERTEXT_LENGTH = 14,

    WATTLE_ERR_KEY_LENGTH = 32,
    WATTLE_ERR_KEY_RANGE = 33,
    WATTLE_ERR_KEY_HASH = 34,
    WATTLE_ERR_KEY_PAIR = 35,
    WATTLE_ERR_KEY_SEED = 36,
    WATTLE_ERR_NO_SECRET = 37,
    WATTLE_ERR_NO_SEED = 38,
    WATTLE_ERR_KEY_PARAMETERS = 48,

    WATTLE_ERR_KEYFILE_MALFORMED = 64,
    WATTLE_ERR_KEYFILE_NO_KEY = 65,
    WATTLE_ERR_KEYFILE_OID = 66,
    WATTLE_ERR_KEYFILE_ENCRYPTED = 67,
    WATTLE_ERR_KEYFILE_TOO_LARGE = 68,
    WATTLE_ERR_ENCODING = 69,

    WATTLE_ERR_STATEFUL = 96,
    WATTLE_ERR_EXHAUSTED = 97,
    WATTLE_ERR_STORE = 98,
    WATTLE_ERR_STORE_RANGE = 99,
    WATTLE_ERR_STATE_DAMAGED = 100,
    WATTLE_ERR_STATE_VERSION = 101,
    WATTLE_ERR_FAULT = 102,
    WATTLE_ERR_CANCELLED = 103,
    WATTLE_ERR_FORKED = 104,
    WATTLE_ERR_SCHEME_GENERIC = 105,
    WATTLE_ERR_CACHE_MISSING = 106,
    WATTLE_ERR_CACHE_DAMAGED = 107,
    WATTLE_ERR_CACHE_NOT_SAVED = 108
} wattle_status;

/* A short English sentence fragment, never NULL. */
WATTLE_API const char *wattle_status_message(wattle_status status);

#endif
