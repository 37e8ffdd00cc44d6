/* One loaded instance of the provider, and the algorithms that it offers. */
#ifndef OPENSSL_WATTLE_INSTANCE_H
#define OPENSSL_WATTLE_INSTANCE_H

#include "hybrid/kem.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <wattle.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A row of an OSSL_DISPATCH table, and its last row. */
#define CALL(number, function)                                                                     \
    { number, (void (*)(void))(function) }
#define NO_MORE_CALLS                                                                              \
    { 0, NULL }

enum {
    MAX_ALGORITHMS = 96,
    MAX_OIDS = 3,
    MAX_NAMES_SIZE = 512,
    MAX_REASONS = 256,
    OID_TEXT_SIZE = 64
};

typedef struct provider provider;

/* One of OpenSSL's key types: a parameter set, its pre-hash form, a hybrid group of TLS, or all the
 * sets of a stateful family. */
typedef struct algorithm {
    provider *owner;
    wattle_scheme scheme;   /* zero for a hybrid group */
    wattle_hash_id prehash; /* which the keys under one of NIST's pre-hash OIDs imply */
    const hybrid_kem *hybrid;
    wattle_scheme_info info;
    char name[WATTLE_MAX_NAME_SIZE];         /* "ML-DSA-44" */
    char compact_name[WATTLE_MAX_NAME_SIZE]; /* "MLDSA44" */
    char names[MAX_NAMES_SIZE];              /* all of them, between colons */
    /* The first is written; the others are older ones that are still read. */
    ASN1_OBJECT *oids[MAX_OIDS];
    char oid_text[OID_TEXT_SIZE]; /* of the first */
} algorithm;

/* Whether it is a set of the same standard as `example`, which leaves out Kyber and Dilithium. */
static inline bool shares_standard(const algorithm *of, wattle_scheme example) {
    return WATTLE_FAMILY_OF(of->scheme) == WATTLE_FAMILY_OF(example) &&
           of->info.standing == WATTLE_STANDARD;
}

typedef struct offers offers;

struct provider {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_get_params_fn *get_params;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    OSSL_FUNC_core_obj_create_fn *obj_create;
    OSSL_FUNC_core_obj_add_sigid_fn *obj_add_sigid;

    OSSL_LIB_CTX *library; /* mirrors the program's, for the classical halves and ciphers */
    int log;               /* a file descriptor, or -1 */
    offers *offers;
    OSSL_ITEM reasons[MAX_REASONS];
    size_t algorithm_count;
    algorithm algorithms[MAX_ALGORITHMS];
};

/* OpenSSL's structures lack a const in some places where it only reads. */
static inline void *only_read(const void *data) {
    return (void *)(uintptr_t)data; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
