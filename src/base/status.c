#include "base/system.h"

const char *(*wt_status_message_of_extension)(wattle_status status);

/* No default case, so that the compiler reports a status without a message. */
/* NOLINTNEXTLINE(readability-function-size): one case for each status */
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
    case WATTLE_ERR_MESSAGE_CHANGED:
        return "the message changed between its two readings";
    case WATTLE_ERR_BROKEN:
        return "the scheme is broken, and makes keys and signatures only if that is allowed";
    case WATTLE_ERR_WEAK_HASH:
        return "the pre-hash is weaker than the scheme, and signs only if that is allowed";
    case WATTLE_ERR_STREAM_COPY:
        return "the stream holds a leaf or a salt that must not sign twice, and cannot be copied";
    case WATTLE_ERR_EXCHANGE:
        return "the key exchange has ended, or its state was moved";
    case WATTLE_ERR_EXCHANGE_LENGTH:
        return "the message has the wrong length for the scheme and the protocol";
    case WATTLE_ERR_EXCHANGE_EPHEMERAL:
        return "the ephemeral key in the request is not a valid public key";
    case WATTLE_ERR_EXCHANGE_SCHEMES:
        return "the two sides' keys are of different schemes";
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
    case WATTLE_ERR_KEY_EQUATION:
        return "the secret key is damaged: its polynomials do not solve the NTRU equation";
    case WATTLE_ERR_KEY_NORM:
        return "the secret key's basis is outside the bounds within which signing is safe";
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
    case WATTLE_ERR_KEYFILE_AMBIGUOUS:
        return "the key's OID served two schemes, so the scheme must be named";
    case WATTLE_ERR_ENCODING:
        return "the text is not well-formed hex, base64 or PEM";
    case WATTLE_ERR_STATEFUL:
        return "a stateful key is made and used only through a store, and has no seed or raw "
               "secret";
    case WATTLE_ERR_EXHAUSTED:
        return "the key has too few signatures left";
    case WATTLE_ERR_STORE:
        return "the key's store failed";
    case WATTLE_ERR_STORE_RANGE:
        return "the key's store gave leaves that were already passed, or that the key does not "
               "have";
    case WATTLE_ERR_STATE_DAMAGED:
        return "the stored key is damaged";
    case WATTLE_ERR_STATE_VERSION:
        return "the stored key is in the format of a later release";
    case WATTLE_ERR_FAULT:
        return "two computations of a tree disagree, so the machine is faulty; nothing was signed";
    case WATTLE_ERR_CANCELLED:
        return "the work was cancelled";
    case WATTLE_ERR_FORKED:
        return "the stream or pool was made before a fork, and belongs to the parent process";
    case WATTLE_ERR_SCHEME_GENERIC:
        return "the scheme's name leaves parameters open, so it serves only for verifying";
    case WATTLE_ERR_CACHE_MISSING:
        return "the tree cache is missing, so the trees are built again";
    case WATTLE_ERR_CACHE_DAMAGED:
        return "the tree cache is damaged or not this key's, so the trees are built again";
    case WATTLE_ERR_CACHE_NOT_SAVED:
        return "the tree cache could not be saved, so the next use of the key may be slow";
    case WATTLE_ERR_KEY_PARAMETERS:
        return "the key states parameters that are unknown, or are not those of the scheme";
    case WATTLE_ERR_STORE_READ:
        return "the key file cannot be read";
    case WATTLE_ERR_STORE_WRITE:
        return "the key file cannot be written";
    case WATTLE_ERR_STORE_READ_ONLY:
        return "the key file or its directory is read-only, and each signature must be counted "
               "there";
    case WATTLE_ERR_STORE_EXISTS:
        return "the file exists already";
    case WATTLE_ERR_STORE_FOREIGN:
        return "this is not the file of a stateful key";
    case WATTLE_ERR_STORE_LINKED:
        return "the key file has a second hard link, which would be left with an old count";
    case WATTLE_ERR_STORE_REPLACED:
        return "the file now holds another key or share than the one that was opened";
    case WATTLE_ERR_STORE_BEHIND:
        return "the key file is an old copy, so it skips the leaves that were used or given away "
               "since";
    case WATTLE_ERR_STORE_BOUND:
        return "the key is bound to a shared counter, and its file has no leaves of its own";
    case WATTLE_ERR_RECORD_MISSING:
        return "there is no record of this key file here, so it may be a copy whose leaves are "
               "used, and must be adopted first";
    case WATTLE_ERR_RECORD_ACCESS:
        return "the record of used leaves cannot be read or written";
    case WATTLE_ERR_RECORD_DAMAGED:
        return "the record of used leaves is damaged";
    case WATTLE_ERR_RECORD_VERSION:
        return "the record of used leaves is in the format of a later release";
    case WATTLE_ERR_RECORD_FULL:
        return "the record of used leaves would hold more than 65,536 ranges";
    case WATTLE_ERR_LOG_NOT_SAVED:
        return "the log of signatures cannot be written, so it will lack some";
    case WATTLE_ERR_LOG_READ:
        return "the log of signatures cannot be read";
    case WATTLE_ERR_LOG_DAMAGED:
        return "part of the log of signatures is damaged, and is skipped";
    case WATTLE_ERR_LOG_VERSION:
        return "part of the log of signatures is in the format of a later release, and is skipped";
    case WATTLE_ERR_POOL_EMPTY:
        return "the pool has run out, and may not fall back on ordinary signing";
    case WATTLE_ERR_POOL_CAPACITY:
        return "a pool holds at most 1,048,576 entries, in at most half of the address space";
    case WATTLE_ERR_THREAD:
        return "the system could not start a thread";
    }
    const char *message =
        wt_status_message_of_extension != NULL ? wt_status_message_of_extension(status) : NULL;
    return message != NULL ? message : "unknown status";
}
