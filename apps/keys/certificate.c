#include "keys/certificate.h"

#include <openssl/x509.h>

static X509 *parse_certificate(const buffer *der) {
    const uint8_t *at = der->data;
    /* OpenSSL's trust settings may follow it, and nothing else. */
    X509 *certificate = d2i_X509_AUX(NULL, &at, (long)der->len);
    if (at != der->data + der->len) {
        X509_free(certificate);
        return NULL;
    }
    return certificate;
}

static date_text date_of(const ASN1_TIME *time) {
    struct tm utc;
    return ASN1_TIME_to_tm(time, &utc) == 1 ? app_date_of(&utc) : (date_text){""};
}

bool certificate_public_key(buffer *spki, certificate_dates *dates, const buffer *der) {
    const uint8_t *at = der->data;
    X509 *certificate = parse_certificate(der);
    X509_REQ *request = certificate == NULL ? d2i_X509_REQ(NULL, &at, (long)der->len) : NULL;
    uint8_t *encoded = NULL;
    int len = 0;
    if (certificate != NULL) {
        *dates = (certificate_dates){date_of(X509_get0_notBefore(certificate)),
                                     date_of(X509_get0_notAfter(certificate))};
        len = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &encoded);
    } else if (request != NULL && at == der->data + der->len) {
        len = i2d_X509_PUBKEY(X509_REQ_get_X509_PUBKEY(request), &encoded);
    }
    const bool ok = len > 0 && buffer_copy(spki, encoded, (size_t)len);
    OPENSSL_free(encoded);
    X509_REQ_free(request);
    X509_free(certificate);
    return ok;
}

bool certificate_issued(const buffer *issuer, const buffer *subject) {
    X509 *parent = parse_certificate(issuer);
    X509 *child = parse_certificate(subject);
    const bool issued =
        parent != NULL && child != NULL &&
        X509_NAME_cmp(X509_get_issuer_name(child), X509_get_subject_name(parent)) == 0 &&
        X509_NAME_cmp(X509_get_issuer_name(child), X509_get_subject_name(child)) != 0;
    X509_free(parent);
    X509_free(child);
    return issued;
}
