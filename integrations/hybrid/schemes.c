/* The table of sets, and their keys as an extension of the library. */
#include "hybrid/schemes.h"

#include "hybrid/pair.h"

#include <openssl/crypto.h>
#include <pthread.h>
#include <string.h>

#define COMPOSITE(arc, name, level, classical, hash, is_common, label)                             \
    {                                                                                              \
        name, (arc) << 8 | HYBRID_COMPOSITE_FAMILY, WATTLE_ML_DSA_##level, &classical_##classical, \
            WATTLE_##hash, is_common, label                                                        \
    }

static const hybrid_set sets[] = {
    {"MLKEM768-X25519", HYBRID_X_WING, WATTLE_ML_KEM_768, NULL, WATTLE_HASH_NONE, true, NULL},
    COMPOSITE(37, "MLDSA44-RSA2048-PSS-SHA256", 44, rsa2048_pss, SHA2_256, false, NULL),
    COMPOSITE(38, "MLDSA44-RSA2048-PKCS15-SHA256", 44, rsa2048_pkcs1, SHA2_256, false, NULL),
    COMPOSITE(39, "MLDSA44-Ed25519-SHA512", 44, ed25519, SHA2_512, false, NULL),
    COMPOSITE(40, "MLDSA44-ECDSA-P256-SHA256", 44, p256, SHA2_256, true, NULL),
    COMPOSITE(41, "MLDSA65-RSA3072-PSS-SHA512", 65, rsa3072_pss, SHA2_512, false, NULL),
    COMPOSITE(42, "MLDSA65-RSA3072-PKCS15-SHA512", 65, rsa3072_pkcs1, SHA2_512, false, NULL),
    COMPOSITE(43, "MLDSA65-RSA4096-PSS-SHA512", 65, rsa4096_pss, SHA2_512, false, NULL),
    COMPOSITE(44, "MLDSA65-RSA4096-PKCS15-SHA512", 65, rsa4096_pkcs1, SHA2_512, false, NULL),
    COMPOSITE(45, "MLDSA65-ECDSA-P256-SHA512", 65, p256, SHA2_512, true, NULL),
    COMPOSITE(46, "MLDSA65-ECDSA-P384-SHA512", 65, p384, SHA2_512, false, NULL),
    COMPOSITE(47, "MLDSA65-ECDSA-brainpoolP256r1-SHA512", 65, brainpool256, SHA2_512, false,
              "MLDSA65-ECDSA-BP256-SHA512"),
    COMPOSITE(48, "MLDSA65-Ed25519-SHA512", 65, ed25519, SHA2_512, true, NULL),
    COMPOSITE(49, "MLDSA87-ECDSA-P384-SHA512", 87, p384, SHA2_512, true, NULL),
    COMPOSITE(50, "MLDSA87-ECDSA-brainpoolP384r1-SHA512", 87, brainpool384, SHA2_512, false,
              "MLDSA87-ECDSA-BP384-SHA512"),
    COMPOSITE(51, "MLDSA87-Ed448-SHAKE256", 87, ed448, SHAKE_256, false, NULL),
    COMPOSITE(52, "MLDSA87-RSA3072-PSS-SHA512", 87, rsa3072_pss, SHA2_512, false, NULL),
    COMPOSITE(53, "MLDSA87-RSA4096-PSS-SHA512", 87, rsa4096_pss, SHA2_512, false, NULL),
    COMPOSITE(54, "MLDSA87-ECDSA-P521-SHA512", 87, p521, SHA2_512, false, NULL),
};

enum { SET_COUNT = sizeof sets / sizeof *sets };

/* Those whose post-quantum half this build of the library has. */
static const hybrid_set *offered[SET_COUNT + 1];

static _Thread_local OSSL_LIB_CTX *chosen_library;

void hybrid_use_library(OSSL_LIB_CTX *library) {
    chosen_library = library;
}

static wattle_scheme scheme_at(size_t index) {
    return index < SET_COUNT && offered[index] != NULL ? offered[index]->scheme : 0;
}

static const hybrid_set *set_of(wattle_scheme scheme) {
    const hybrid_set *const *set = offered;
    while (*set != NULL && (*set)->scheme != scheme) {
        set++;
    }
    return *set;
}

static wattle_status describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const hybrid_set *set = set_of(scheme);
    if (set == NULL || wattle_scheme_describe(info, set->post_quantum) != WATTLE_OK) {
        return WATTLE_ERR_SCHEME;
    }
    memset(info->name, 0, sizeof info->name);
    memset(info->oid, 0, sizeof info->oid);
    memcpy(info->name, set->name, strlen(set->name));
    info->standing = WATTLE_PRE_STANDARD;
    if (set->classical != NULL) {
        composite_describe(info, set);
    } else {
        xwing_describe(info);
    }
    return WATTLE_OK;
}

static void release(void *pair) {
    hybrid_pair *key = pair;
    if (key != NULL) {
        wattle_key_free(key->post_quantum);
        classical_key_clear(&key->classical);
        OPENSSL_clear_free(key, key->size);
    }
}

static hybrid_status begin(hybrid_pair **key, wattle_scheme scheme, OSSL_LIB_CTX *library) {
    wattle_scheme_info info;
    if (describe(&info, scheme) != WATTLE_OK) {
        return WATTLE_ERR_SCHEME;
    }
    const size_t size = sizeof **key + info.public_key_size + info.secret_key_size;
    *key = OPENSSL_zalloc(size);
    if (*key == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    uint8_t *encodings = (uint8_t *)(*key + 1);
    **key = (hybrid_pair){.set = set_of(scheme),
                          .classical = {.library = library},
                          .public_key = encodings,
                          .secret_key = encodings + info.public_key_size,
                          .public_len = info.public_key_size,
                          .size = size};
    return wattle_scheme_describe(&(*key)->half, (*key)->set->post_quantum);
}

/* Both kinds of public key begin with the post-quantum half. */
static hybrid_status finish(void **made, hybrid_pair *key, hybrid_status status) {
    size_t len = 0;
    if (status == WATTLE_OK) {
        status = wattle_key_export(key->public_key, key->public_len, &len, key->post_quantum,
                                   WATTLE_KEY_PUBLIC);
    }
    if (status != WATTLE_OK) {
        release(key);
    }
    *made = status == WATTLE_OK ? key : NULL;
    return status;
}

static wattle_status generate(void **made, wattle_scheme scheme) {
    hybrid_pair *key = NULL;
    const hybrid_status status = begin(&key, scheme, chosen_library);
    return finish(made, key, status == WATTLE_OK ? composite_generate(key) : status);
}

static hybrid_status import_public(hybrid_pair *key, const uint8_t *bytes, size_t len) {
    const size_t half_len = key->half.public_key_size;
    if (len != key->public_len) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    const hybrid_status status = wattle_key_import(&key->post_quantum, key->set->post_quantum,
                                                   WATTLE_KEY_PUBLIC, bytes, half_len);
    if (status != WATTLE_OK) {
        return status;
    }
    memcpy(key->public_key, bytes, len);
    return (key->set->classical != NULL ? composite_import_public
                                        : xwing_import_public)(key, bytes + half_len);
}

static wattle_status import(void **made, wattle_scheme scheme, int secret, wattle_bytes bytes) {
    hybrid_pair *key = NULL;
    hybrid_status status = begin(&key, scheme, chosen_library);
    if (status == WATTLE_OK && !secret) {
        status = import_public(key, bytes.data, bytes.len);
    } else if (status == WATTLE_OK) {
        status = (key->set->classical != NULL ? composite_import_secret
                                              : xwing_import_secret)(key, bytes);
    }
    return finish(made, key, status);
}

static hybrid_status share_halves(hybrid_pair *copy, const hybrid_pair *key, bool prepared) {
    memcpy(copy->public_key, key->public_key, key->public_len);
    memcpy(copy->secret_key, key->secret_key, key->secret_len);
    copy->secret_len = key->secret_len;
    const hybrid_status status =
        prepared ? wattle_key_prepare(&copy->post_quantum, key->post_quantum)
                 : wattle_key_copy(&copy->post_quantum, key->post_quantum, WATTLE_KEY_SEED);
    return status == WATTLE_OK ? classical_key_share(&copy->classical, &key->classical) : status;
}

static wattle_status copy_of(void **made, const void *pair, int secret, int prepared) {
    const hybrid_pair *key = pair;
    hybrid_pair *copy = NULL;
    hybrid_status status = begin(&copy, key->set->scheme, key->classical.library);
    if (status == WATTLE_OK) {
        status = secret || prepared ? share_halves(copy, key, prepared)
                                    : import_public(copy, key->public_key, key->public_len);
    }
    if (status == WATTLE_OK && prepared && key->set->classical != NULL) {
        status = classical_key_prepare(&copy->classical, key->set->classical, secret);
    }
    return finish(made, copy, status);
}

static wattle_bytes encoding(const void *pair, int secret) {
    const hybrid_pair *key = pair;
    return secret ? (wattle_bytes){key->secret_len > 0 ? key->secret_key : NULL, key->secret_len}
                  : (wattle_bytes){key->public_key, key->public_len};
}

static wattle_hash_id message_hash(wattle_scheme scheme) {
    return set_of(scheme)->message_hash;
}

static void extend(void) {
    static const wattle_extension extension = {.scheme_at = scheme_at,
                                               .describe = describe,
                                               .status_message = hybrid_own_message,
                                               .generate = generate,
                                               .import = import,
                                               .copy = copy_of,
                                               .release = release,
                                               .encoding = encoding,
                                               .message_hash = message_hash,
                                               .sign = composite_sign,
                                               .verify = composite_verify,
                                               .encap = xwing_encap,
                                               .decap = xwing_decap};
    for (size_t i = 0, count = 0; i < SET_COUNT; i++) {
        if (wattle_key_memory_size(sets[i].post_quantum, WATTLE_KEY_PUBLIC) > 0) {
            offered[count++] = &sets[i];
        }
    }
    if (wattle_extend(&extension) != WATTLE_OK) {
        offered[0] = NULL; /* the process has another extension */
    }
}

void hybrid_register(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, extend);
}
