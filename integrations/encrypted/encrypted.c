#include "encrypted/encrypted.h"

#include <inttypes.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509.h>
#include <stdarg.h>

enum {
    WRITTEN_ROUNDS = 600000, /* OWASP's figure for PBKDF2-HMAC-SHA256 */
    SALT_SIZE = 16,
    MAX_ROUNDS = 10000000,
    SCRYPT_UNIT = 128, /* a block has 128 * r bytes, and the table has N of them */
    SCRYPT_MAX_TABLE = 32 << 20,
    SCRYPT_MAX_MEMORY = SCRYPT_MAX_TABLE + (1 << 20), /* with the p + 2 working blocks */
    SCRYPT_MAX_WORK = 1 << 22,                        /* N * r * p */
    OID_TEXT_SIZE = 128
};

#define UNPACK(type, algorithm)                                                                    \
    ((type *)ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(type), (algorithm)->parameter))

/* A parsed file. The last three are NULL unless it uses them. */
typedef struct envelope {
    X509_SIG *whole;
    const X509_ALGOR *algorithm;
    const ASN1_OCTET_STRING *sealed;
    PBE2PARAM *pbes2;
    EVP_CIPHER *cipher;
    SCRYPT_PARAMS *scrypt;
} envelope;

__attribute__((format(printf, 2, 3))) static bool refuse(encrypted_job *job, const char *format,
                                                         ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->reason, sizeof job->reason, format, arguments);
    va_end(arguments);
    encrypted_end(job);
    return false;
}

static bool unsupported(encrypted_job *job, const X509_ALGOR *algorithm) {
    char oid[OID_TEXT_SIZE] = "";
    OBJ_obj2txt(oid, sizeof oid, algorithm->algorithm, 0);
    return refuse(job,
                  "the key is encrypted with %s, which is unknown, withdrawn or has damaged "
                  "parameters; expected PBES2 with PBKDF2 or scrypt",
                  oid);
}

static bool wrong_passphrase(encrypted_job *job) {
    return refuse(job, "wrong passphrase, or the encrypted key is damaged");
}

/* Anything unreadable counts as too much. */
static uint64_t cost_of(const ASN1_INTEGER *number) {
    uint64_t value = 0;
    return ASN1_INTEGER_get_uint64(&value, number) == 1 ? value : UINT64_MAX;
}

static bool check_rounds(encrypted_job *job, const ASN1_INTEGER *number) {
    const uint64_t rounds = cost_of(number);
    return (rounds > 0 && rounds <= MAX_ROUNDS) ||
           refuse(job, "the key asks for %" PRIu64 " rounds of key derivation; the limit is %d",
                  rounds, MAX_ROUNDS);
}

/* Without a key to fill, this only checks the parameters. */
static bool run_scrypt(uint8_t *key, size_t key_len, const encrypted_job *job,
                       const SCRYPT_PARAMS *scrypt, wattle_bytes passphrase) {
    return EVP_PBE_scrypt_ex(passphrase.data, passphrase.len, ASN1_STRING_get0_data(scrypt->salt),
                             (size_t)ASN1_STRING_length(scrypt->salt),
                             cost_of(scrypt->costParameter), cost_of(scrypt->blockSize),
                             cost_of(scrypt->parallelizationParameter), SCRYPT_MAX_MEMORY, key,
                             key_len, job->library, NULL) == 1;
}

static bool check_scrypt(encrypted_job *job, const SCRYPT_PARAMS *scrypt) {
    const uint64_t n = cost_of(scrypt->costParameter);
    const uint64_t r = cost_of(scrypt->blockSize);
    const uint64_t p = cost_of(scrypt->parallelizationParameter);
    const double units = (double)n * (double)r;
    return (units * SCRYPT_UNIT <= SCRYPT_MAX_TABLE && units * (double)p <= SCRYPT_MAX_WORK &&
            run_scrypt(NULL, 0, job, scrypt, (wattle_bytes){0})) ||
           refuse(job,
                  "the key asks for scrypt with N=%" PRIu64 ", r=%" PRIu64 ", p=%" PRIu64
                  "; the limit is 32 MiB of memory (128*N*r) and N*r*p = %d",
                  n, r, p, SCRYPT_MAX_WORK);
}

static bool read_derivation(envelope *file, encrypted_job *job) {
    const X509_ALGOR *kdf = file->pbes2->keyfunc;
    const int nid = OBJ_obj2nid(kdf->algorithm);
    if (nid == NID_id_scrypt) {
        file->scrypt = UNPACK(SCRYPT_PARAMS, kdf);
        return file->scrypt != NULL ? check_scrypt(job, file->scrypt) : unsupported(job, kdf);
    }
    PBKDF2PARAM *pbkdf2 = nid == NID_id_pbkdf2 ? UNPACK(PBKDF2PARAM, kdf) : NULL;
    const bool ok = pbkdf2 != NULL ? check_rounds(job, pbkdf2->iter) : unsupported(job, kdf);
    PBKDF2PARAM_free(pbkdf2);
    return ok;
}

static bool read_cipher(envelope *file, encrypted_job *job) {
    const X509_ALGOR *algorithm = file->pbes2->encryption;
    file->cipher =
        EVP_CIPHER_fetch(job->library, OBJ_nid2sn(OBJ_obj2nid(algorithm->algorithm)), NULL);
    return file->cipher != NULL || unsupported(job, algorithm);
}

/* Free `file` even after a failure. */
static bool envelope_read(envelope *file, encrypted_job *job, wattle_bytes der) {
    const uint8_t *at = der.data;
    *file = (envelope){.whole = d2i_X509_SIG(NULL, &at, (long)der.len)};
    if (file->whole == NULL) {
        return refuse(job, "the encrypted key is damaged");
    }
    X509_SIG_get0(file->whole, &file->algorithm, &file->sealed);
    const int nid = OBJ_obj2nid(file->algorithm->algorithm);
    if (nid == NID_pbes2) {
        file->pbes2 = UNPACK(PBE2PARAM, file->algorithm);
        return file->pbes2 != NULL ? read_derivation(file, job) && read_cipher(file, job)
                                   : unsupported(job, file->algorithm);
    }
    /* PKCS#12's scheme, which older Java and Windows tools write. */
    PBEPARAM *pbe =
        nid == NID_pbe_WithSHA1And3_Key_TripleDES_CBC ? UNPACK(PBEPARAM, file->algorithm) : NULL;
    const bool ok = pbe != NULL ? check_rounds(job, pbe->iter) : unsupported(job, file->algorithm);
    PBEPARAM_free(pbe);
    return ok;
}

static void envelope_free(envelope *file) {
    SCRYPT_PARAMS_free(file->scrypt);
    EVP_CIPHER_free(file->cipher);
    PBE2PARAM_free(file->pbes2);
    X509_SIG_free(file->whole);
}

bool encrypted_check(encrypted_job *job, wattle_bytes der) {
    envelope file;
    const bool ok = envelope_read(&file, job, der);
    envelope_free(&file);
    return ok;
}

static bool set_scrypt_key(EVP_CIPHER_CTX *context, const encrypted_job *job,
                           const SCRYPT_PARAMS *scrypt, wattle_bytes passphrase) {
    const int len = EVP_CIPHER_CTX_get_key_length(context);
    uint8_t key[EVP_MAX_KEY_LENGTH];
    const bool ok = len > 0 && len <= EVP_MAX_KEY_LENGTH &&
                    (scrypt->keyLength == NULL || cost_of(scrypt->keyLength) == (uint64_t)len) &&
                    run_scrypt(key, (size_t)len, job, scrypt, passphrase) &&
                    EVP_DecryptInit_ex(context, NULL, NULL, key, NULL) == 1;
    OPENSSL_cleanse(key, sizeof key);
    return ok;
}

/* libcrypto's own PBES2 counts scrypt's working blocks against its 32 MiB, and so refuses a table
 * of exactly that size. */
static bool decrypt_with_scrypt(encrypted_job *job, const envelope *file, wattle_bytes passphrase) {
    const int sealed_len = ASN1_STRING_length(file->sealed);
    job->result_len = (size_t)sealed_len + EVP_MAX_BLOCK_LENGTH;
    job->result = OPENSSL_malloc(job->result_len);
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    int len = 0;
    int last_len = 0;
    const bool ok = job->result != NULL && context != NULL &&
                    EVP_DecryptInit_ex(context, file->cipher, NULL, NULL, NULL) == 1 &&
                    EVP_CIPHER_asn1_to_param(context, file->pbes2->encryption->parameter) > 0 &&
                    set_scrypt_key(context, job, file->scrypt, passphrase) &&
                    EVP_DecryptUpdate(context, job->result, &len,
                                      ASN1_STRING_get0_data(file->sealed), sealed_len) == 1 &&
                    EVP_DecryptFinal_ex(context, job->result + len, &last_len) == 1;
    if (ok) {
        job->result_len = (size_t)len + (size_t)last_len;
    }
    EVP_CIPHER_CTX_free(context);
    return ok;
}

static bool decrypt_by_libcrypto(encrypted_job *job, const envelope *file,
                                 wattle_bytes passphrase) {
    uint8_t *plain = NULL;
    int len = 0;
    job->result = PKCS12_pbe_crypt_ex(
        file->algorithm, passphrase.data, (int)passphrase.len, ASN1_STRING_get0_data(file->sealed),
        ASN1_STRING_length(file->sealed), &plain, &len, 0, job->library, NULL);
    job->result_len = (size_t)len;
    return job->result != NULL;
}

bool encrypted_decrypt(encrypted_job *job, wattle_bytes der, wattle_bytes passphrase) {
    envelope file;
    const bool ok = envelope_read(&file, job, der) &&
                    ((file.scrypt != NULL ? decrypt_with_scrypt(job, &file, passphrase)
                                          : decrypt_by_libcrypto(job, &file, passphrase)) ||
                     wrong_passphrase(job));
    envelope_free(&file);
    return ok;
}

static bool is_one_sequence(const uint8_t *der, long len) {
    const uint8_t *at = der;
    long contents_len = 0;
    int tag = 0;
    int tag_class = 0;
    return ASN1_get_object(&at, &contents_len, &tag, &tag_class, len) == V_ASN1_CONSTRUCTED &&
           tag == V_ASN1_SEQUENCE && at + contents_len == der + len;
}

bool encrypted_decrypt_key(encrypted_job *job, wattle_bytes der, wattle_bytes passphrase) {
    /* One wrong passphrase in 256 gives good padding, so the result's own length is checked too. */
    return encrypted_decrypt(job, der, passphrase) &&
           (is_one_sequence(job->result, (long)job->result_len) || wrong_passphrase(job));
}

static bool seal(X509_SIG *whole, const encrypted_job *job, wattle_bytes plain,
                 wattle_bytes passphrase, const EVP_CIPHER *cipher) {
    X509_ALGOR *algorithm = NULL;
    ASN1_OCTET_STRING *sealed = NULL;
    X509_SIG_getm(whole, &algorithm, &sealed);
    X509_ALGOR *pbes2 = PKCS5_pbe2_set_iv_ex(cipher, WRITTEN_ROUNDS, NULL, SALT_SIZE, NULL,
                                             NID_hmacWithSHA256, job->library);
    uint8_t *bytes = NULL;
    int len = 0;
    const bool ok =
        pbes2 != NULL && X509_ALGOR_copy(algorithm, pbes2) == 1 &&
        PKCS12_pbe_crypt_ex(pbes2, passphrase.data, (int)passphrase.len, plain.data, (int)plain.len,
                            &bytes, &len, 1, job->library, NULL) != NULL;
    if (ok) {
        ASN1_STRING_set0(sealed, bytes, len);
    }
    X509_ALGOR_free(pbes2);
    return ok;
}

bool encrypted_encrypt(encrypted_job *job, wattle_bytes plain, wattle_bytes passphrase,
                       const EVP_CIPHER *cipher, bool as_pem) {
    X509_SIG *whole = X509_SIG_new();
    BIO *memory = BIO_new(BIO_s_mem());
    if (whole != NULL && memory != NULL &&
        seal(whole, job, plain, passphrase, cipher != NULL ? cipher : EVP_aes_256_cbc()) &&
        (as_pem ? PEM_write_bio_PKCS8(memory, whole) : i2d_PKCS8_bio(memory, whole)) > 0) {
        char *bytes = NULL;
        job->result_len = (size_t)BIO_get_mem_data(memory, &bytes);
        job->result = OPENSSL_memdup(bytes, job->result_len);
    }
    BIO_free(memory);
    X509_SIG_free(whole);
    if (job->result == NULL) {
        char cause[OID_TEXT_SIZE];
        ERR_error_string_n(ERR_peek_last_error(), cause, sizeof cause);
        return refuse(job, "libcrypto could not encrypt the key: %s", cause);
    }
    return true;
}

void encrypted_end(encrypted_job *job) {
    OPENSSL_clear_free(job->result, job->result_len);
    job->result = NULL;
    job->result_len = 0;
}
