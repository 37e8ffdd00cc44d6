#include "hybrid/der_keys.h"

#include <openssl/asn1t.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>
#include <string.h>

enum { N, E, D, P, Q, D_P, D_Q, Q_INVERSE, RSA_COUNT, RSA_PUBLIC_COUNT = D };

static const char *const rsa_names[RSA_COUNT] = {
    OSSL_PKEY_PARAM_RSA_N,         OSSL_PKEY_PARAM_RSA_E,           OSSL_PKEY_PARAM_RSA_D,
    OSSL_PKEY_PARAM_RSA_FACTOR1,   OSSL_PKEY_PARAM_RSA_FACTOR2,     OSSL_PKEY_PARAM_RSA_EXPONENT1,
    OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1};

typedef struct rsa_fields {
    int32_t version;
    BIGNUM *number[RSA_COUNT];
} rsa_fields;

typedef struct ec_fields {
    int32_t version;
    ASN1_OCTET_STRING *scalar;
    ASN1_OBJECT *curve_name;
    ASN1_BIT_STRING *point;
} ec_fields;

/* clang-format off */
ASN1_SEQUENCE(rsa_public_key) = {
    ASN1_SIMPLE(rsa_fields, number[N], BIGNUM),
    ASN1_SIMPLE(rsa_fields, number[E], BIGNUM),
} static_ASN1_SEQUENCE_END_name(rsa_fields, rsa_public_key)

/* A CBIGNUM is computed on in constant time, and wiped when freed. */
ASN1_SEQUENCE(rsa_private_key) = {
    ASN1_EMBED(rsa_fields, version, INT32),
    ASN1_SIMPLE(rsa_fields, number[N], BIGNUM),
    ASN1_SIMPLE(rsa_fields, number[E], BIGNUM),
    ASN1_SIMPLE(rsa_fields, number[D], CBIGNUM),
    ASN1_SIMPLE(rsa_fields, number[P], CBIGNUM),
    ASN1_SIMPLE(rsa_fields, number[Q], CBIGNUM),
    ASN1_SIMPLE(rsa_fields, number[D_P], CBIGNUM),
    ASN1_SIMPLE(rsa_fields, number[D_Q], CBIGNUM),
    ASN1_SIMPLE(rsa_fields, number[Q_INVERSE], CBIGNUM),
} static_ASN1_SEQUENCE_END_name(rsa_fields, rsa_private_key)

ASN1_SEQUENCE(ec_private_key) = {
    ASN1_EMBED(ec_fields, version, INT32),
    ASN1_SIMPLE(ec_fields, scalar, ASN1_OCTET_STRING),
    ASN1_EXP_OPT(ec_fields, curve_name, ASN1_OBJECT, 0),
    ASN1_EXP_OPT(ec_fields, point, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END_name(ec_fields, ec_private_key)

/* NULL unless the DER is all of the bytes, or is padded with zeros to `padded_len`. */
static void *decode(const ASN1_ITEM *type, wattle_bytes der, size_t padded_len) {
    /* clang-format on */
    const uint8_t *at = der.data;
    const uint8_t *end = at + der.len;
    ERR_set_mark();
    ASN1_VALUE *fields = ASN1_item_d2i(NULL, &at, (long)der.len, type);
    ERR_pop_to_mark();
    while (der.len == padded_len && at < end && *at == 0) {
        at++;
    }
    if (at != end) {
        ASN1_item_free(fields, type);
        return NULL;
    }
    return fields;
}

/* The length, or zero if it does not fit. */
static size_t encode(uint8_t *der, size_t size, const ASN1_ITEM *type, const void *fields) {
    const int len = ASN1_item_i2d(fields, NULL, type);
    return len > 0 && (size_t)len <= size && ASN1_item_i2d(fields, &der, type) == len ? (size_t)len
                                                                                      : 0;
}

static hybrid_status rsa_import(classical_key *key, const classical_scheme *scheme,
                                const rsa_fields *fields, size_t count) {
    if ((size_t)BN_num_bits(fields->number[N]) != 8 * scheme->signature_size ||
        !BN_is_odd(fields->number[N]) || !BN_is_word(fields->number[E], RSA_F4)) {
        return HYBRID_ERR_RSA;
    }
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    bool ok = builder != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = OSSL_PARAM_BLD_push_BN(builder, rsa_names[i], fields->number[i]) == 1;
    }
    OSSL_PARAM *params = ok ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(key->library, "RSA", NULL);
    ok = params != NULL && context != NULL && EVP_PKEY_fromdata_init(context) == 1 &&
         EVP_PKEY_fromdata(context, &key->key, EVP_PKEY_KEYPAIR, params) == 1;
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    return ok ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status rsa_key_read_public(classical_key *key, const classical_scheme *scheme,
                                  const uint8_t *der) {
    enum { LONGEST = 526 };
    const ASN1_ITEM *type = ASN1_ITEM_rptr(rsa_public_key);
    const size_t len = scheme->public_size;
    rsa_fields *fields = decode(type, (wattle_bytes){der, len}, 0);
    /* libcrypto reads BER, which would give one key several fingerprints. */
    uint8_t again[LONGEST];
    const bool is_der = fields != NULL && encode(again, sizeof again, type, fields) == len &&
                        memcmp(again, der, len) == 0;
    const hybrid_status status =
        is_der ? rsa_import(key, scheme, fields, RSA_PUBLIC_COUNT) : HYBRID_ERR_DER;
    ASN1_item_free((ASN1_VALUE *)fields, type);
    return status;
}

/* Whether a * b = 1 modulo `modulus`. */
static bool are_inverses(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus, BN_CTX *room) {
    BIGNUM *product = BN_CTX_get(room);
    return product != NULL && BN_mod_mul(product, a, b, modulus, room) == 1 && BN_is_one(product);
}

static bool suits_prime(BIGNUM *const *number, int prime, int exponent, BN_CTX *room) {
    BIGNUM *order = BN_CTX_get(room);
    if (order == NULL) {
        return false;
    }
    BN_set_flags(order, BN_FLG_CONSTTIME);
    return BN_sub(order, number[prime], BN_value_one()) == 1 &&
           are_inverses(number[E], number[D], order, room) &&
           are_inverses(number[E], number[exponent], order, room);
}

/* libcrypto's own check also tests the primes, which takes as long as fifty signatures. */
static hybrid_status rsa_check_parts(BIGNUM *const *number, OSSL_LIB_CTX *library) {
    BN_CTX *room = BN_CTX_secure_new_ex(library);
    if (room == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    BN_CTX_start(room);
    BIGNUM *product = BN_CTX_get(room);
    const bool agree = product != NULL && BN_mul(product, number[P], number[Q], room) == 1 &&
                       BN_cmp(product, number[N]) == 0 && suits_prime(number, P, D_P, room) &&
                       suits_prime(number, Q, D_Q, room) &&
                       are_inverses(number[Q], number[Q_INVERSE], number[P], room);
    BN_CTX_end(room);
    BN_CTX_free(room);
    return agree ? WATTLE_OK : WATTLE_ERR_KEY_PAIR;
}

hybrid_status rsa_key_read(classical_key *key, const classical_scheme *scheme, wattle_bytes der) {
    const ASN1_ITEM *type = ASN1_ITEM_rptr(rsa_private_key);
    if (der.len > scheme->secret_size) {
        return HYBRID_ERR_RSA;
    }
    rsa_fields *fields = decode(type, der, scheme->secret_size);
    hybrid_status status = fields != NULL && fields->version == 0
                               ? rsa_import(key, scheme, fields, RSA_COUNT)
                               : HYBRID_ERR_DER;
    if (status == WATTLE_OK) {
        status = rsa_check_parts(fields->number, key->library);
    }
    ASN1_item_free((ASN1_VALUE *)fields, type);
    return status;
}

hybrid_status rsa_key_write(uint8_t *public_key, uint8_t *secret_key, size_t *secret_len,
                            const classical_key *key, const classical_scheme *scheme) {
    rsa_fields fields = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < RSA_COUNT; i++) {
        ok = EVP_PKEY_get_bn_param(key->key, rsa_names[i], &fields.number[i]) == 1;
    }
    ok = ok && encode(public_key, scheme->public_size, ASN1_ITEM_rptr(rsa_public_key), &fields) ==
                   scheme->public_size;
    *secret_len =
        ok ? encode(secret_key, scheme->secret_size, ASN1_ITEM_rptr(rsa_private_key), &fields) : 0;
    for (size_t i = 0; i < RSA_COUNT; i++) {
        BN_clear_free(fields.number[i]);
    }
    return *secret_len > 0 ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

/* Freeing the fields would not wipe it. */
static void clear_scalar(ec_fields *fields) {
    ASN1_STRING_clear_free(fields->scalar);
    fields->scalar = NULL;
}

static hybrid_status ec_import(classical_key *key, const curve *on, const ec_fields *fields) {
    if (fields->curve_name != NULL && OBJ_obj2nid(fields->curve_name) != curve_number(on)) {
        return HYBRID_ERR_CURVE;
    }
    if (fields->version != 1 || (size_t)ASN1_STRING_length(fields->scalar) != on->scalar_size) {
        return HYBRID_ERR_DER;
    }
    const hybrid_status status =
        curve_import_scalar(&key->key, key->library, on, ASN1_STRING_get0_data(fields->scalar));
    if (status != WATTLE_OK || fields->point == NULL) {
        return status;
    }
    uint8_t point[CURVE_MAX_POINT_SIZE];
    const bool agree = curve_export_point(point, on, key->key) == WATTLE_OK &&
                       (size_t)ASN1_STRING_length(fields->point) == on->point_size &&
                       memcmp(point, ASN1_STRING_get0_data(fields->point), on->point_size) == 0;
    return agree ? WATTLE_OK : WATTLE_ERR_KEY_PAIR;
}

hybrid_status ec_key_read(classical_key *key, const classical_scheme *scheme, wattle_bytes der) {
    const ASN1_ITEM *type = ASN1_ITEM_rptr(ec_private_key);
    ec_fields *fields = decode(type, der, 0);
    if (fields == NULL) {
        return HYBRID_ERR_DER;
    }
    const hybrid_status status = ec_import(key, scheme->on, fields);
    clear_scalar(fields);
    ASN1_item_free((ASN1_VALUE *)fields, type);
    return status;
}

hybrid_status ec_key_write(uint8_t *der, const classical_key *key, const classical_scheme *scheme) {
    uint8_t scalar[CURVE_MAX_SCALAR_SIZE];
    ec_fields fields = {.version = 1,
                        .scalar = ASN1_OCTET_STRING_new(),
                        .curve_name = OBJ_nid2obj(curve_number(scheme->on))};
    const bool ok =
        fields.scalar != NULL && curve_export_scalar(scalar, scheme->on, key->key) == WATTLE_OK &&
        ASN1_OCTET_STRING_set(fields.scalar, scalar, (int)scheme->on->scalar_size) == 1 &&
        encode(der, scheme->secret_size, ASN1_ITEM_rptr(ec_private_key), &fields) ==
            scheme->secret_size;
    wattle_wipe(scalar, sizeof scalar);
    clear_scalar(&fields);
    return ok ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}
