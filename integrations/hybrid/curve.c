#include "hybrid/curve.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/param_build.h>
#include <stdbool.h>

const curve curve_x25519 = {"X25519", NULL, 32, 32};
const curve curve_p256 = {"EC", "P-256", 65, 32};
const curve curve_p384 = {"EC", "P-384", 97, 48};
const curve curve_p521 = {"EC", "P-521", 133, 66};
const curve curve_brainpool256 = {"EC", "brainpoolP256r1", 65, 32};
const curve curve_brainpool384 = {"EC", "brainpoolP384r1", 97, 48};
const curve curve_ed25519 = {"ED25519", NULL, 32, 32};
const curve curve_ed448 = {"ED448", NULL, 57, 57};

int curve_number(const curve *on) {
    const int number = EC_curve_nist2nid(on->group);
    return number != NID_undef ? number : OBJ_sn2nid(on->group);
}

static hybrid_status status_of(bool ok) {
    return ok ? WATTLE_OK : HYBRID_ERR_LIBCRYPTO;
}

hybrid_status curve_generate(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, on->key_type, NULL);
    *key = NULL;
    const bool ok = context != NULL && EVP_PKEY_keygen_init(context) == 1 &&
                    (on->group == NULL || EVP_PKEY_CTX_set_group_name(context, on->group) == 1) &&
                    EVP_PKEY_generate(context, key) == 1;
    EVP_PKEY_CTX_free(context);
    return status_of(ok);
}

/* For the curves with a group. `scalar` may be NULL. libcrypto checks that the point is on the
 * curve, and these have no cofactor, so a point needs no other check. */
static hybrid_status import_in_group(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on,
                                     const uint8_t *point, const BIGNUM *scalar) {
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    OSSL_PARAM *params = NULL;
    if (builder != NULL &&
        OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, on->group, 0) &&
        OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point, on->point_size) &&
        (scalar == NULL || OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, scalar))) {
        params = OSSL_PARAM_BLD_to_param(builder);
    }
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, on->key_type, NULL);
    hybrid_status status =
        status_of(params != NULL && context != NULL && EVP_PKEY_fromdata_init(context) == 1);
    if (status == WATTLE_OK && EVP_PKEY_fromdata(context, key, EVP_PKEY_KEYPAIR, params) != 1) {
        status = HYBRID_ERR_POINT;
    }
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    return status;
}

hybrid_status curve_import_point(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on,
                                 const uint8_t *point) {
    *key = NULL;
    if (on->group == NULL) {
        *key = EVP_PKEY_new_raw_public_key_ex(library, on->key_type, NULL, point, on->point_size);
        return status_of(*key != NULL);
    }
    /* libcrypto would also take the "hybrid" form of SEC 1, which has the same length. */
    return point[0] == POINT_CONVERSION_UNCOMPRESSED
               ? import_in_group(key, library, on, point, NULL)
               : HYBRID_ERR_POINT;
}

/* libcrypto does not work out the point of an imported scalar by itself. */
static hybrid_status multiply_base(uint8_t *point, OSSL_LIB_CTX *library, const curve *on,
                                   const BIGNUM *scalar) {
    EC_GROUP *group = EC_GROUP_new_by_curve_name_ex(library, NULL, curve_number(on));
    EC_POINT *product = group != NULL ? EC_POINT_new(group) : NULL;
    hybrid_status status = HYBRID_ERR_LIBCRYPTO;
    if (product != NULL &&
        (BN_is_zero(scalar) || BN_cmp(scalar, EC_GROUP_get0_order(group)) >= 0)) {
        status = HYBRID_ERR_SCALAR;
    } else if (product != NULL) {
        status = status_of(EC_POINT_mul(group, product, scalar, NULL, NULL, NULL) == 1 &&
                           EC_POINT_point2oct(group, product, POINT_CONVERSION_UNCOMPRESSED, point,
                                              on->point_size, NULL) == on->point_size);
    }
    EC_POINT_free(product);
    EC_GROUP_free(group);
    return status;
}

hybrid_status curve_import_scalar(EVP_PKEY **key, OSSL_LIB_CTX *library, const curve *on,
                                  const uint8_t *scalar) {
    *key = NULL;
    if (on->group == NULL) {
        *key =
            EVP_PKEY_new_raw_private_key_ex(library, on->key_type, NULL, scalar, on->scalar_size);
        return status_of(*key != NULL);
    }
    uint8_t point[CURVE_MAX_POINT_SIZE];
    BIGNUM *number = BN_secure_new();
    hybrid_status status =
        status_of(number != NULL && BN_bin2bn(scalar, (int)on->scalar_size, number) != NULL);
    if (status == WATTLE_OK) {
        BN_set_flags(number, BN_FLG_CONSTTIME);
        status = multiply_base(point, library, on, number);
    }
    if (status == WATTLE_OK) {
        status = import_in_group(key, library, on, point, number);
    }
    BN_clear_free(number);
    return status;
}

static hybrid_status export_bytes(uint8_t *bytes, size_t size, const EVP_PKEY *key,
                                  const char *name) {
    size_t len = 0;
    return status_of(EVP_PKEY_get_octet_string_param(key, name, bytes, size, &len) == 1 &&
                     len == size);
}

hybrid_status curve_export_point(uint8_t *point, const curve *on, const EVP_PKEY *key) {
    return export_bytes(point, on->point_size, key,
                        on->group != NULL ? OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY
                                          : OSSL_PKEY_PARAM_PUB_KEY);
}

hybrid_status curve_export_scalar(uint8_t *scalar, const curve *on, const EVP_PKEY *key) {
    if (on->group == NULL) {
        return export_bytes(scalar, on->scalar_size, key, OSSL_PKEY_PARAM_PRIV_KEY);
    }
    BIGNUM *number = NULL;
    const bool ok = EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &number) == 1 &&
                    BN_bn2binpad(number, scalar, (int)on->scalar_size) > 0;
    BN_clear_free(number);
    return status_of(ok);
}

hybrid_status curve_agree(uint8_t *secret, OSSL_LIB_CTX *library, const curve *on, EVP_PKEY *own,
                          EVP_PKEY *peer) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, own, NULL);
    size_t len = on->scalar_size;
    /* The peer's point was checked when it was imported. */
    hybrid_status status = status_of(context != NULL && EVP_PKEY_derive_init(context) == 1 &&
                                     EVP_PKEY_derive_set_peer_ex(context, peer, 0) == 1);
    if (status == WATTLE_OK &&
        (EVP_PKEY_derive(context, secret, &len) != 1 || len != on->scalar_size)) {
        /* X25519 fails only for a secret of all zeros. */
        status = on->group == NULL ? HYBRID_ERR_SMALL_ORDER : HYBRID_ERR_LIBCRYPTO;
    }
    EVP_PKEY_CTX_free(context);
    return status;
}
