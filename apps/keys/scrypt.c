#include "keys/scrypt.h"

#include "kit/report.h"

#include <inttypes.h>
#include <openssl/evp.h>

enum {
    BLOCK_UNIT = 128, /* a block has 128 * r bytes, and the table has N of them */
    MAX_TABLE = 32 << 20,
    MAX_MEMORY = MAX_TABLE + (1 << 20), /* with the p + 2 working blocks */
    MAX_WORK = 1 << 22                  /* N * r * p */
};

typedef struct costs {
    uint64_t n;
    uint64_t r;
    uint64_t p;
} costs;

/* Anything unreadable counts as too much. */
static uint64_t value_of(const ASN1_INTEGER *number) {
    uint64_t value = 0;
    return ASN1_INTEGER_get_uint64(&value, number) == 1 ? value : UINT64_MAX;
}

static costs costs_of(const SCRYPT_PARAMS *scrypt) {
    return (costs){value_of(scrypt->costParameter), value_of(scrypt->blockSize),
                   value_of(scrypt->parallelizationParameter)};
}

bool scrypt_check(const SCRYPT_PARAMS *scrypt, const char *name) {
    const costs c = costs_of(scrypt);
    const double units = (double)c.n * (double)c.r;
    /* Without an output, EVP_PBE_scrypt() only checks the parameters. */
    return (units * BLOCK_UNIT <= MAX_TABLE && units * (double)c.p <= MAX_WORK &&
            EVP_PBE_scrypt(NULL, 0, NULL, 0, c.n, c.r, c.p, MAX_MEMORY, NULL, 0) == 1) ||
           app_fail("%s: the key asks for scrypt with N=%" PRIu64 ", r=%" PRIu64 ", p=%" PRIu64
                    "; the limit is 32 MiB of memory (128*N*r) and N*r*p = %d",
                    name, c.n, c.r, c.p, MAX_WORK);
}

static bool set_key(EVP_CIPHER_CTX *context, const SCRYPT_PARAMS *scrypt, const buffer *phrase) {
    const costs c = costs_of(scrypt);
    const int len = EVP_CIPHER_CTX_get_key_length(context);
    uint8_t key[EVP_MAX_KEY_LENGTH];
    const bool ok =
        len > 0 && len <= EVP_MAX_KEY_LENGTH &&
        (scrypt->keyLength == NULL || value_of(scrypt->keyLength) == (uint64_t)len) &&
        EVP_PBE_scrypt((const char *)phrase->data, phrase->len, ASN1_STRING_get0_data(scrypt->salt),
                       (size_t)ASN1_STRING_length(scrypt->salt), c.n, c.r, c.p, MAX_MEMORY, key,
                       (size_t)len) == 1 &&
        EVP_DecryptInit_ex(context, NULL, NULL, key, NULL) == 1;
    OPENSSL_cleanse(key, sizeof key);
    return ok;
}

bool scrypt_decrypt(buffer *plain, const PBE2PARAM *pbes2, const ASN1_OCTET_STRING *sealed,
                    const buffer *phrase) {
    SCRYPT_PARAMS *scrypt =
        ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(SCRYPT_PARAMS), pbes2->keyfunc->parameter);
    EVP_CIPHER *cipher =
        EVP_CIPHER_fetch(NULL, OBJ_nid2sn(OBJ_obj2nid(pbes2->encryption->algorithm)), NULL);
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    int len = 0;
    int last_len = 0;
    const bool ok = scrypt != NULL && cipher != NULL && context != NULL &&
                    EVP_DecryptInit_ex(context, cipher, NULL, NULL, NULL) == 1 &&
                    EVP_CIPHER_asn1_to_param(context, pbes2->encryption->parameter) > 0 &&
                    set_key(context, scrypt, phrase) &&
                    EVP_DecryptUpdate(context, plain->data, &len, ASN1_STRING_get0_data(sealed),
                                      ASN1_STRING_length(sealed)) == 1 &&
                    EVP_DecryptFinal_ex(context, plain->data + len, &last_len) == 1;
    plain->len = ok ? (size_t)len + (size_t)last_len : 0;
    EVP_CIPHER_CTX_free(context);
    EVP_CIPHER_free(cipher);
    SCRYPT_PARAMS_free(scrypt);
    return ok;
}
