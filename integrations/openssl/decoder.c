/* Reading SubjectPublicKeyInfo and PKCS#8 from DER. OpenSSL undoes PEM and encryption before, and
 * offers each file to many decoders: for one that is not its own, a decoder succeeds in silence. */
#include "algorithms.h"
#include "hybrid/schemes.h"
#include "operations.h"
#include "report.h"

#include <openssl/asn1.h>
#include <openssl/err.h>

/* Steps over the header at *at if it has that tag, and gives the length of its contents, or -1. */
static long enter(const uint8_t **at, const uint8_t *end, int expected) {
    long len = 0;
    int tag = 0;
    int tag_class = 0;
    const int form = ASN1_get_object(at, &len, &tag, &tag_class, end - *at);
    return (form & ~V_ASN1_CONSTRUCTED) == 0 && tag_class == V_ASN1_UNIVERSAL && tag == expected
               ? len
               : -1;
}

/* Looks only as far as the OID, since importing a key can take as long as generating it. */
static bool is_for(const algorithm *of, bool secret, wattle_bytes der) {
    const uint8_t *at = der.data;
    const uint8_t *end = at + der.len;
    if (enter(&at, end, V_ASN1_SEQUENCE) < 0) {
        return false;
    }
    const long version_len = secret ? enter(&at, end, V_ASN1_INTEGER) : 0;
    if (version_len < 0) {
        return false;
    }
    at += version_len;
    const long len = enter(&at, end, V_ASN1_SEQUENCE) >= 0 ? enter(&at, end, V_ASN1_OBJECT) : -1;
    return len > 0 && algorithm_has_oid(of, (wattle_bytes){at, (size_t)len});
}

/* Reads one value and no more, as the caller may go on from there. NULL for all but a SEQUENCE. */
static ASN1_STRING *read_sequence(const provider *owner, OSSL_CORE_BIO *in) {
    BIO *source = BIO_new_from_core_bio(owner->library, in);
    ASN1_TYPE *any =
        source != NULL ? ASN1_item_d2i_bio(ASN1_ITEM_rptr(ASN1_ANY), source, NULL) : NULL;
    ASN1_STRING *sequence = NULL;
    if (any != NULL && any->type == V_ASN1_SEQUENCE) {
        sequence = any->value.sequence;
        any->value.sequence = NULL;
    }
    ASN1_TYPE_free(any);
    BIO_free(source);
    return sequence;
}

static int import(const algorithm *of, wattle_bytes der, OSSL_CALLBACK *callback, void *argument) {
    wattle_key *plain = NULL;
    wattle_keyfile_info info;
    hybrid_use_library(of->owner->library);
    const wattle_status status = wattle_keyfile_read(&plain, &info, der.data, der.len);
    key *found = NULL;
    if (status == WATTLE_OK) {
        found = key_adopt(of, plain, info.form);
    } else {
        (void)fail(of->owner, status, "%s key: %s", of->info.name, info.detail);
    }
    /* OpenSSL forgets why a decoder failed, but not why a key would not load, as an empty one. */
    found = found != NULL ? found : key_new(of);
    const int result = found != NULL && key_announce(found, callback, argument);
    key_free(found);
    return result;
}

static int decode(const algorithm *of, bool secret, OSSL_CORE_BIO *in, OSSL_CALLBACK *callback,
                  void *argument) {
    ERR_set_mark();
    ASN1_STRING *sequence = read_sequence(of->owner, in);
    const wattle_bytes der = sequence != NULL ? (wattle_bytes){ASN1_STRING_get0_data(sequence),
                                                               (size_t)ASN1_STRING_length(sequence)}
                                              : (wattle_bytes){0};
    const bool is_ours = sequence != NULL && is_for(of, secret, der);
    ERR_pop_to_mark();
    const int result = !is_ours || import(of, der, callback, argument);
    ASN1_STRING_clear_free(sequence);
    return result;
}

static int decode_public(void *of, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *callback,
                         void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    (void)selection;
    (void)ask;
    (void)ask_argument;
    return decode(of, false, in, callback, argument);
}

static int decode_secret(void *of, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *callback,
                         void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    (void)selection;
    (void)ask;
    (void)ask_argument;
    return decode(of, true, in, callback, argument);
}

static void free_context(void *of) {
    (void)of;
}

#define DECODER_CALLS(selects, decode)                                                             \
    {                                                                                              \
        CALL(OSSL_FUNC_DECODER_FREECTX, free_context),                                             \
            CALL(OSSL_FUNC_DECODER_DOES_SELECTION, selects),                                       \
            CALL(OSSL_FUNC_DECODER_DECODE, decode),                                                \
            CALL(OSSL_FUNC_DECODER_EXPORT_OBJECT, keymgmt_export_reference), NO_MORE_CALLS         \
    }

const OSSL_DISPATCH public_decoder_calls[] = DECODER_CALLS(selects_public_file, decode_public);
const OSSL_DISPATCH secret_decoder_calls[] = DECODER_CALLS(selects_secret_file, decode_secret);
