/* TLS groups and signature algorithms. libssl may ignore the default provider's declaration of an
 * algorithm that another provider is preferred for, so these are all declared again. */
#include "algorithms.h"
#include "operations.h"

#include <openssl/prov_ssl.h>
#include <strings.h>

typedef struct code_point {
    wattle_scheme scheme;
    const char *name;
    unsigned number;
} code_point;

/* IANA's. The hybrids carry their own. */
static const code_point groups[] = {{WATTLE_ML_KEM_512, "MLKEM512", 0x0200},
                                    {WATTLE_ML_KEM_768, "MLKEM768", 0x0201},
                                    {WATTLE_ML_KEM_1024, "MLKEM1024", 0x0202}};
static const code_point signatures[] = {{WATTLE_ML_DSA_44, "mldsa44", 0x0904},
                                        {WATTLE_ML_DSA_65, "mldsa65", 0x0905},
                                        {WATTLE_ML_DSA_87, "mldsa87", 0x0906}};

enum { NO_LIMIT = 0, UNSUPPORTED = -1 };

static code_point look_up(const code_point *table, size_t count, const algorithm *of) {
    for (size_t i = 0; i < count; i++) {
        if (table[i].scheme == of->scheme) {
            return table[i];
        }
    }
    return (code_point){0};
}

static OSSL_PARAM text(const char *name, const char *value) {
    return OSSL_PARAM_construct_utf8_string(name, only_read(value), 0);
}

static int declare_group(const algorithm *of, OSSL_CALLBACK *callback, void *argument) {
    code_point point = of->hybrid != NULL ? (code_point){0, of->name, of->hybrid->tls_group}
                                          : look_up(groups, COUNT(groups), of);
    if (point.number == 0) {
        return 1;
    }
    unsigned bits = (unsigned)security_bits(of->info.level);
    unsigned is_kem = 1;
    int tls[] = {TLS1_3_VERSION, NO_LIMIT};
    int dtls = UNSUPPORTED;
    const OSSL_PARAM group[] = {text(OSSL_CAPABILITY_TLS_GROUP_NAME, point.name),
                                text(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, of->name),
                                text(OSSL_CAPABILITY_TLS_GROUP_ALG, of->name),
                                OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &point.number),
                                OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &bits),
                                OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &is_kem),
                                OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &tls[0]),
                                OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &tls[1]),
                                OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &dtls),
                                OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &dtls),
                                OSSL_PARAM_END};
    return callback(group, argument);
}

/* The names are spelt out because OpenSSL 3.0's headers lack them. */
static int declare_signature(const algorithm *of, OSSL_CALLBACK *callback, void *argument) {
    code_point point = look_up(signatures, COUNT(signatures), of);
    if (point.number == 0) {
        return 1;
    }
    unsigned bits = (unsigned)security_bits(of->info.level);
    int tls[] = {TLS1_3_VERSION, NO_LIMIT};
    int dtls = UNSUPPORTED;
    const OSSL_PARAM signature[] = {text("tls-sigalg-iana-name", point.name),
                                    text("tls-sigalg-name", of->name),
                                    text("tls-sigalg-oid", of->oid_text),
                                    OSSL_PARAM_uint("tls-sigalg-code-point", &point.number),
                                    OSSL_PARAM_uint("tls-sigalg-sec-bits", &bits),
                                    OSSL_PARAM_int("tls-min-tls", &tls[0]),
                                    OSSL_PARAM_int("tls-max-tls", &tls[1]),
                                    OSSL_PARAM_int("tls-min-dtls", &dtls),
                                    OSSL_PARAM_int("tls-max-dtls", &dtls),
                                    OSSL_PARAM_END};
    return callback(signature, argument);
}

int tls_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg) {
    const provider *owner = provctx;
    const bool of_groups = strcasecmp(capability, "TLS-GROUP") == 0;
    bool ok = of_groups || strcasecmp(capability, "TLS-SIGALG") == 0;
    for (size_t i = 0; ok && i < owner->algorithm_count; i++) {
        ok = (of_groups ? declare_group : declare_signature)(&owner->algorithms[i], cb, arg);
    }
    return ok;
}
