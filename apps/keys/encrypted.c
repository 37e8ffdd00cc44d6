#include "keys/encrypted.h"

#include "keys/scrypt.h"
#include "kit/report.h"

#include <inttypes.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509.h>

enum {
    WRITTEN_ROUNDS = 600000, /* OWASP's figure for PBKDF2-HMAC-SHA256 */
    SALT_SIZE = 16,
    MAX_ROUNDS = 10000000,
    OID_TEXT_SIZE = 128
};

/* Anything unreadable counts as too much. */
static uint64_t cost_of(const ASN1_INTEGER *number) {
    uint64_t value = 0;
    return ASN1_INTEGER_get_uint64(&value, number) == 1 ? value : UINT64_MAX;
}

static bool unsupported(const X509_ALGOR *algorithm, const char *name) {
    char oid[OID_TEXT_SIZE] = "";
    OBJ_obj2txt(oid, sizeof oid, algorithm->algorithm, 0);
    return app_fail("%s: the key is encrypted with %s, which is unknown, withdrawn or has damaged "
                    "parameters; expected PBES2 with PBKDF2 or scrypt",
                    name, oid);
}

static bool check_rounds(const ASN1_INTEGER *number, const char *name) {
    const uint64_t rounds = cost_of(number);
    return (rounds > 0 && rounds <= MAX_ROUNDS) ||
           app_fail("%s: the key asks for %" PRIu64 " rounds of key derivation; the limit is %d",
                    name, rounds, MAX_ROUNDS);
}

static bool check_derivation(const X509_ALGOR *kdf, const char *name) {
    const int nid = OBJ_obj2nid(kdf->algorithm);
    bool ok = false;
    if (nid == NID_id_scrypt) {
        SCRYPT_PARAMS *scrypt =
            ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(SCRYPT_PARAMS), kdf->parameter);
        ok = scrypt != NULL ? scrypt_check(scrypt, name) : unsupported(kdf, name);
        SCRYPT_PARAMS_free(scrypt);
    } else if (nid == NID_id_pbkdf2) {
        PBKDF2PARAM *pbkdf2 =
            ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBKDF2PARAM), kdf->parameter);
        ok = pbkdf2 != NULL ? check_rounds(pbkdf2->iter, name) : unsupported(kdf, name);
        PBKDF2PARAM_free(pbkdf2);
    } else {
        ok = unsupported(kdf, name);
    }
    return ok;
}

static bool check_cipher(const X509_ALGOR *algorithm, const char *name) {
    EVP_CIPHER *cipher =
        EVP_CIPHER_fetch(NULL, OBJ_nid2sn(OBJ_obj2nid(algorithm->algorithm)), NULL);
    const bool known = cipher != NULL;
    EVP_CIPHER_free(cipher);
    return known || unsupported(algorithm, name);
}

static bool check_cost(const X509_ALGOR *algorithm, const char *name) {
    const int nid = OBJ_obj2nid(algorithm->algorithm);
    bool ok = false;
    if (nid == NID_pbes2) {
        PBE2PARAM *pbes2 =
            ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBE2PARAM), algorithm->parameter);
        ok = pbes2 != NULL
                 ? check_derivation(pbes2->keyfunc, name) && check_cipher(pbes2->encryption, name)
                 : unsupported(algorithm, name);
        PBE2PARAM_free(pbes2);
    } else if (nid == NID_pbe_WithSHA1And3_Key_TripleDES_CBC) {
        /* PKCS#12's scheme, which older Java and Windows tools write. */
        PBEPARAM *pbe = ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBEPARAM), algorithm->parameter);
        ok = pbe != NULL ? check_rounds(pbe->iter, name) : unsupported(algorithm, name);
        PBEPARAM_free(pbe);
    } else {
        ok = unsupported(algorithm, name);
    }
    return ok;
}

/* One wrong passphrase in 256 gives good padding, so the result's own length is checked too. */
static bool is_one_sequence(const uint8_t *der, long len) {
    const uint8_t *at = der;
    long contents_len = 0;
    int tag = 0;
    int tag_class = 0;
    return ASN1_get_object(&at, &contents_len, &tag, &tag_class, len) == V_ASN1_CONSTRUCTED &&
           tag == V_ASN1_SEQUENCE && at + contents_len == der + len;
}

static bool wrong_passphrase(const char *name) {
    return app_fail("%s: wrong passphrase, or the encrypted key is damaged", name);
}

static bool decrypt_by_libcrypto(buffer *plain, const X509_ALGOR *algorithm,
                                 const ASN1_OCTET_STRING *sealed, const buffer *phrase,
                                 const char *name) {
    uint8_t *der = NULL;
    int len = 0;
    if (PKCS12_pbe_crypt(algorithm, (const char *)phrase->data, (int)phrase->len,
                         ASN1_STRING_get0_data(sealed), ASN1_STRING_length(sealed), &der, &len,
                         0) == NULL) {
        der = NULL;
    }
    const bool ok = der != NULL ? buffer_copy(plain, der, (size_t)len) : wrong_passphrase(name);
    OPENSSL_clear_free(der, (size_t)len);
    return ok;
}

static bool decrypt(buffer *plain, const X509_ALGOR *algorithm, const ASN1_OCTET_STRING *sealed,
                    const buffer *phrase, const char *name) {
    PBE2PARAM *pbes2 =
        OBJ_obj2nid(algorithm->algorithm) == NID_pbes2
            ? ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBE2PARAM), algorithm->parameter)
            : NULL;
    bool ok = false;
    if (pbes2 == NULL || OBJ_obj2nid(pbes2->keyfunc->algorithm) != NID_id_scrypt) {
        ok = decrypt_by_libcrypto(plain, algorithm, sealed, phrase, name);
    } else if (buffer_make(plain, (size_t)ASN1_STRING_length(sealed) + EVP_MAX_BLOCK_LENGTH)) {
        ok = scrypt_decrypt(plain, pbes2, sealed, phrase) || wrong_passphrase(name);
        if (!ok) {
            buffer_free(plain);
        }
    }
    PBE2PARAM_free(pbes2);
    return ok;
}

bool encrypted_open_bytes(buffer *plain, const buffer *der, passphrase *phrase, const char *name) {
    const uint8_t *at = der->data;
    X509_SIG *encrypted = d2i_X509_SIG(NULL, &at, (long)der->len);
    if (encrypted == NULL) {
        return app_fail("%s: the encrypted key is damaged", name);
    }
    const X509_ALGOR *algorithm = NULL;
    const ASN1_OCTET_STRING *sealed = NULL;
    X509_SIG_get0(encrypted, &algorithm, &sealed);
    const bool ok = check_cost(algorithm, name) && passphrase_get(phrase, name, false) &&
                    decrypt(plain, algorithm, sealed, &phrase->text, name);
    X509_SIG_free(encrypted);
    return ok;
}

bool encrypted_open(buffer *plain, const buffer *der, passphrase *phrase, const char *name) {
    if (!encrypted_open_bytes(plain, der, phrase, name)) {
        return false;
    }
    if (is_one_sequence(plain->data, (long)plain->len)) {
        return true;
    }
    buffer_free(plain);
    return wrong_passphrase(name);
}

static bool seal(X509_SIG *encrypted, const buffer *plain, const buffer *phrase) {
    X509_ALGOR *algorithm = NULL;
    ASN1_OCTET_STRING *sealed = NULL;
    X509_SIG_getm(encrypted, &algorithm, &sealed);
    X509_ALGOR *pbes2 = PKCS5_pbe2_set_iv(EVP_aes_256_cbc(), WRITTEN_ROUNDS, NULL, SALT_SIZE, NULL,
                                          NID_hmacWithSHA256);
    uint8_t *bytes = NULL;
    int len = 0;
    const bool ok = pbes2 != NULL && X509_ALGOR_copy(algorithm, pbes2) == 1 &&
                    PKCS12_pbe_crypt(pbes2, (const char *)phrase->data, (int)phrase->len,
                                     plain->data, (int)plain->len, &bytes, &len, 1) != NULL;
    if (ok) {
        ASN1_STRING_set0(sealed, bytes, len);
    }
    X509_ALGOR_free(pbes2);
    return ok;
}

bool encrypted_make(buffer *file, const buffer *plain, const buffer *phrase, bool as_pem) {
    X509_SIG *encrypted = X509_SIG_new();
    BIO *memory = BIO_new(BIO_s_mem());
    bool ok =
        encrypted != NULL && memory != NULL && seal(encrypted, plain, phrase) &&
        (as_pem ? PEM_write_bio_PKCS8(memory, encrypted) : i2d_PKCS8_bio(memory, encrypted)) > 0;
    if (ok) {
        char *bytes = NULL;
        const long len = BIO_get_mem_data(memory, &bytes);
        ok = buffer_copy(file, bytes, (size_t)len);
    } else {
        app_error("libcrypto could not encrypt the key: %s",
                  ERR_error_string(ERR_get_error(), NULL));
    }
    BIO_free(memory);
    X509_SIG_free(encrypted);
    return ok;
}
