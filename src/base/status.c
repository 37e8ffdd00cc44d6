#include <wattle/status.h>

/* No default case, so that the compiler reports a status without a message. */
const char *wattle_status_message(wattle_status status) {
    switch (status) {
    case WATTLE_OK:
        return "success";
    case WATTLE_ERR_SIGNATURE:
        return "the signature is not valid";
    case WATTLE_ERR_ARGUMENT:
        return "an argument is NULL or out of range";
    case WATTLE_ERR_BUFFER:
        return "an output buffer is too small";
    case WATTLE_ERR_MEMORY:
        return "out of memory";
    case WATTLE_ERR_RANDOM:
        return "the source of randomness failed";
    case WATTLE_ERR_BACKEND:
        return "this build or this CPU lacks that back end";
    case WATTLE_ERR_SCHEME:
        return "this build has no such scheme";
    case WATTLE_ERR_OPERATION:
        return "the scheme does not have this operation";
    case WATTLE_ERR_OPTION:
        return "an option does not apply to this scheme or operation, or contradicts another";
    case WATTLE_ERR_HASH:
        return "no such hash, or not a digest length that it has";
    case WATTLE_ERR_STREAM:
        return "the stream has finished, failed or been moved, or is of the other kind";
    case WATTLE_ERR_CONTEXT_LENGTH:
        return "the context is longer than 255 bytes";
    case WATTLE_ERR_MESSAGE_LENGTH:
        return "the digest or mu has the wrong length";
    case WATTLE_ERR_CIPHERTEXT_LENGTH:
        return "the ciphertext has the wrong length for the scheme";
    case WATTLE_ERR_KEY_LENGTH:
        return "the key has the wrong length for the scheme";
    case WATTLE_ERR_KEY_RANGE:
        return "the key holds a value that is out of range";
    case WATTLE_ERR_KEY_HASH:
        return "the hash stored in the secret key is not that of its public key";
    case WATTLE_ERR_KEY_PAIR:
        return "the secret and the public values in the key do not belong together";
    case WATTLE_ERR_KEY_SEED:
        return "the seed and the expanded key disagree";
    case WATTLE_ERR_NO_SECRET:
        return "a secret key is needed, and this is a public key";
    case WATTLE_ERR_NO_SEED:
        return "the key's seed is not known, and cannot be recovered from the key";
    case WATTLE_ERR_KEYFILE_MALFORMED:
        return "the key file is damaged";
    case WATTLE_ERR_KEYFILE_NO_KEY:
        return "the file holds no key";
    case WATTLE_ERR_KEYFILE_OID:
        return "the key is of an algorithm that this build does not have";
    case WATTLE_ERR_KEYFILE_ENCRYPTED:
        return "the key is encrypted";
    case WATTLE_ERR_KEYFILE_TOO_LARGE:
        return "the key file is larger than 1 MiB";
    }
    return "unknown status";
}
