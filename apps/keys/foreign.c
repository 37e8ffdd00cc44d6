#include "keys/foreign.h"

#include "kit/names.h"

#include <openssl/asn1.h>
#include <openssl/err.h>
#include <stdio.h>
#include <string.h>

static bool begins_with(const buffer *contents, const char *start) {
    return contents->len >= strlen(start) && memcmp(contents->data, start, strlen(start)) == 0;
}

/* A CBOR map that has kty 7 (AKP) and a negative alg among its first members. */
static bool is_cose_key(const buffer *contents) {
    enum { HEAD = 48, FIRST_MAP = 0xa3, LAST_MAP = 0xa7 };
    return contents->len > HEAD && contents->data[0] >= FIRST_MAP &&
           contents->data[0] <= LAST_MAP &&
           memmem(contents->data, HEAD, "\x01\x07\x03\x38", 4) != NULL;
}

const char *foreign_key(const buffer *contents) {
    if (begins_with(contents, "untrusted comment:")) {
        return "a key of minisign or signify";
    }
    if (begins_with(contents, "ssh-ed25519 ") || begins_with(contents, "ssh-rsa ") ||
        begins_with(contents, "ecdsa-sha2-")) {
        return "an OpenSSH key";
    }
    return is_cose_key(contents) ? "a COSE key" : NULL;
}

/* A binary OpenPGP signature is one packet of type 2, with an old or a new header (RFC 9580). */
static bool is_openpgp(const buffer *signature) {
    const uint8_t *c = signature->data;
    const size_t len = signature->len;
    return len > 3 &&
           ((c[0] == 0x88 && len == 2U + c[1]) ||
            (c[0] == 0x89 && len == 3U + 256U * c[1] + c[2]) ||
            (c[0] == 0xc2 && len == (c[1] < 192 ? 2U + c[1] : 195U + 256U * (c[1] - 192U) + c[2])));
}

static const char *of_another_program(const buffer *signature) {
    if (begins_with(signature, "untrusted comment:")) {
        return "is a signature of minisign or signify";
    }
    if (begins_with(signature, "SSHSIG")) {
        return "is a signature of OpenSSH";
    }
    if (begins_with(signature, "-----BEGIN PGP") || is_openpgp(signature)) {
        return "is an OpenPGP signature";
    }
    return begins_with(signature, "eyJ") && memchr(signature->data, '.', signature->len) != NULL
               ? "is a JSON Web Signature; its last part is the signature, in base64, of the text "
                 "before the last dot"
               : NULL;
}

/* Section 3.11 of Falcon's specification. The low half of each header byte is log2 n. */
static const char *of_falcon(const buffer *signature, const wattle_scheme_info *info) {
    enum { SALT = 40, BODY = 0x20, COMPRESSED = 0x30, FIXED_WIDTH = 0x50, PUBLIC_SIZE_512 = 897 };
    const unsigned logn = info->public_key_size == PUBLIC_SIZE_512 ? 9 : 10;
    const size_t fewest = (9U << logn) / 8; /* nine bits for each coefficient */
    const uint8_t *c = signature->data;
    const size_t len = signature->len;
    if (len <= SALT + fewest) {
        return NULL;
    }
    const size_t stated = 256U * c[0] + c[1];
    if (stated > fewest && stated <= len - 2 - SALT && c[len - stated] == BODY + logn) {
        return "is in NIST's signed-message layout (length, salt, message, header, s2); Wattle "
               "takes a detached signature (header, salt, s2)";
    }
    if (c[0] == FIXED_WIDTH + logn && len == 1 + SALT + (12U << logn) / 8) {
        return "is in Falcon's fixed-width (CT) layout; Wattle takes the compressed one";
    }
    if (c[0] == BODY + logn) {
        return "begins with the header of NIST's signed-message layout; Wattle takes a detached "
               "signature (header, salt, s2)";
    }
    return NULL;
}

/* One sound signature in 256 has that byte there, so it proves nothing by itself. */
static const char *of_bouncy_castle(const buffer *signature) {
    enum { AFTER_SALT = 41, HEADERS_APART = 0x10 };
    const uint8_t *c = signature->data;
    if (signature->len <= AFTER_SALT || (c[0] != 0x39 && c[0] != 0x3a) ||
        c[AFTER_SALT] != c[0] - HEADERS_APART) {
        return NULL;
    }
    /* The compressed s2 follows: for each coefficient a byte, then zeros up to a one. */
    size_t bit = (size_t)8 * (AFTER_SALT + 1);
    size_t left = (size_t)1 << (c[0] & 15);
    for (; left > 0 && bit < 8 * signature->len; left--, bit++) {
        bit += 8;
        while (bit < 8 * signature->len && (c[bit / 8] << bit % 8 & 0x80) == 0) {
            bit++;
        }
    }
    return left == 0 && (bit + 7) / 8 == signature->len
               ? "looks like the layout of Bouncy Castle 1.72, with a second header byte after the "
                 "salt; without that byte, the 42nd, Wattle takes it. If it came from elsewhere, "
                 "the data or the key is not the signer's"
               : NULL;
}

static bool is_in_der_string(const buffer *signature, size_t size) {
    const uint8_t *at = signature->data;
    long len = 0;
    int tag = 0;
    int tag_class = 0;
    const int flags = ASN1_get_object(&at, &len, &tag, &tag_class, (long)signature->len);
    ERR_clear_error();
    return flags == 0 && tag_class == V_ASN1_UNIVERSAL && signature->len != size &&
           (tag == V_ASN1_OCTET_STRING || tag == V_ASN1_BIT_STRING) &&
           at + len == signature->data + signature->len && 2 * (size_t)len > size;
}

static const char *in_a_wrapping(const buffer *signature, const wattle_key *key) {
    const size_t size = wattle_signature_size(key);
    if (is_in_der_string(signature, size)) {
        return "is a signature inside a DER string; Wattle takes the string's contents";
    }
    const wattle_options options = {0};
    return signature->len > size &&
                   wattle_verify(key, signature->data, size, signature->data + size,
                                 signature->len - size, &options) == WATTLE_OK
               ? "is in NIST's signed-message layout: a signature of this key, and then its "
                 "message; Wattle takes the two in separate files"
               : NULL;
}

/* Such as Dilithium3 for ML-DSA-65. */
static wattle_scheme relative_of_length(wattle_scheme scheme, size_t len) {
    for (size_t i = 0; len != app_describe(scheme).signature_size && wattle_scheme_at(i) != 0;
         i++) {
        const wattle_scheme other = wattle_scheme_at(i);
        if (WATTLE_FAMILY_OF(other) == WATTLE_FAMILY_OF(WATTLE_ML_DSA_44) &&
            WATTLE_FAMILY_OF(scheme) == WATTLE_FAMILY_OF(other) &&
            app_describe(other).public_key_size == app_describe(scheme).public_key_size &&
            app_describe(other).signature_size == len) {
            return other;
        }
    }
    return 0;
}

bool foreign_signature(char what[FOREIGN_TEXT_SIZE], const buffer *signature,
                       const wattle_key *key) {
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    const char *layout = of_another_program(signature);
    if (WATTLE_FAMILY_OF(wattle_key_scheme(key)) == WATTLE_FAMILY_OF(WATTLE_FALCON_512)) {
        layout = layout != NULL ? layout : of_falcon(signature, &info);
        layout = layout != NULL ? layout : of_bouncy_castle(signature);
    }
    layout = layout != NULL ? layout : in_a_wrapping(signature, key);
    if (layout != NULL) {
        (void)snprintf(what, FOREIGN_TEXT_SIZE, "%s", layout);
        return true;
    }
    const wattle_scheme relative = relative_of_length(wattle_key_scheme(key), signature->len);
    if (relative != 0) {
        (void)snprintf(what, FOREIGN_TEXT_SIZE,
                       "has %zu bytes, as a signature of %.32s has; that scheme is not compatible "
                       "with %.32s, whose signatures have %zu",
                       signature->len, app_describe(relative).name, info.name, info.signature_size);
    }
    return relative != 0;
}
