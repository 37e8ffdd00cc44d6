#include "keyfile/falcon.h"
#include "keyfile/read.h"
#include "keyfile/share.h"
#include "keyfile/text.h"

#include <wattle/encoding.h>

static wattle_status damaged(wattle_keyfile_info *info, const char *detail) {
    info->detail = detail;
    return WATTLE_ERR_KEYFILE_MALFORMED;
}

/* Before RFC 9802, XMSS and XMSS^MT had 0.4.0.127.0.15.1.1.13.0 and .14.0. */
static const struct {
    wattle_scheme scheme;
    uint8_t oid[9];
} old_oids[] = {{WATTLE_XMSS, {4, 0, 127, 0, 15, 1, 1, 13, 0}},
                {WATTLE_XMSSMT, {4, 0, 127, 0, 15, 1, 1, 14, 0}}};

static wattle_scheme scheme_of_oid(wt_der oid) {
    uint8_t bytes[WATTLE_MAX_OID_SIZE];
    if (oid.len > sizeof bytes) {
        return 0;
    }
    for (size_t i = 0; i < oid.len; i++) {
        bytes[i] = (uint8_t)wt_der_byte(oid.at + i);
    }
    for (size_t i = 0; i < WT_COUNT(old_oids); i++) {
        if (oid.len == sizeof old_oids[i].oid &&
            wt_compare_var(bytes, old_oids[i].oid, oid.len) == 0) {
            return old_oids[i].scheme;
        }
    }
    wattle_scheme scheme = 0;
    return wattle_scheme_find_oid(&scheme, bytes, oid.len) == WATTLE_OK
               ? scheme
               : wt_falcon_file_old_scheme(oid);
}

static wattle_status parse_algorithm(wattle_scheme_info *scheme, wattle_keyfile_info *info,
                                     wt_der algorithm) {
    wt_der oid;
    if (!wt_der_take(&oid, &algorithm, WT_DER_OID) ||
        !wt_der_oid_text(info->oid, sizeof info->oid, oid)) {
        info->oid[0] = '\0';
        return damaged(info, "the algorithm's OID is missing or malformed");
    }
    const wattle_scheme found = scheme_of_oid(oid);
    if (wattle_scheme_describe(scheme, found) != WATTLE_OK) {
        return WATTLE_ERR_KEYFILE_OID;
    }
    info->scheme = found;
    /* The standards want no parameters; some encoders add a NULL to every algorithm. */
    wt_der null = {0};
    (void)wt_der_take(&null, &algorithm, WT_DER_NULL);
    return algorithm.len == 0 && null.len == 0
               ? WATTLE_OK
               : damaged(info, "the algorithm has parameters, and this one takes none");
}

/* OneAsymmetricKey (RFC 5958, section 2), after its version and algorithm. */
static wattle_status parse_private(wt_key_parts *parts, wattle_keyfile_info *info, wt_der version,
                                   wt_der algorithm, wt_der rest) {
    wattle_scheme_info scheme;
    const wattle_status status = parse_algorithm(&scheme, info, algorithm);
    if (status != WATTLE_OK) {
        return status;
    }
    if (scheme.abilities & WATTLE_IS_STATEFUL) {
        info->detail = "a stateful secret key of another program is not read: that program could "
                       "still use the same leaves";
        return WATTLE_ERR_STATEFUL;
    }
    if (version.len != 1 || wt_der_byte(version.at) > 1) {
        return damaged(info, "the PKCS#8 version is neither v1 nor v2");
    }
    wt_der field;
    wt_der attributes;
    if (!wt_der_take(&field, &rest, WT_DER_OCTETS)) {
        return damaged(info, "no private key follows the algorithm");
    }
    (void)wt_der_take(&attributes, &rest, WT_DER_CONSTRUCTED);
    (void)wt_der_take_bits(&parts->public_key, &rest, WT_DER_IMPLICIT + 1);
    if (rest.len > 0) {
        return damaged(info, "an unknown field follows the private key");
    }
    wt_layout_split(parts, &scheme, field);
    return WATTLE_OK;
}

/* SubjectPublicKeyInfo (RFC 5280, section 4.1), after its algorithm. */
static wattle_status parse_public(wt_key_parts *parts, wattle_keyfile_info *info, wt_der algorithm,
                                  wt_der rest) {
    wattle_scheme_info scheme;
    const wattle_status status = parse_algorithm(&scheme, info, algorithm);
    if (status != WATTLE_OK) {
        return status;
    }
    if (!wt_der_take_bits(&parts->public_key, &rest, WT_DER_BITS) || rest.len > 0) {
        return damaged(info, "the public key is not one BIT STRING of whole bytes");
    }
    /* Encoders from before RFC 9802 add an OCTET STRING. A bare key begins with a zero byte. Where
     * the layout has one, a bare key may begin with anything, and is known by its length. */
    const bool may_be_wrapped = (scheme.abilities & WATTLE_IS_STATEFUL) ||
                                (wt_layout_of(info->scheme) == WT_LAYOUT_WRAPPED &&
                                 parts->public_key.len != scheme.public_key_size);
    wt_der wrapped = parts->public_key;
    wt_der inner;
    if (may_be_wrapped && wt_der_take(&inner, &wrapped, WT_DER_OCTETS) && wrapped.len == 0) {
        parts->public_key = inner;
    }
    return WATTLE_OK;
}

static wattle_status parse_der(wt_key_parts *parts, wattle_keyfile_info *info, wt_der file) {
    wt_der body;
    if (!wt_der_take(&body, &file, WT_DER_SEQUENCE)) {
        return damaged(info, "the DER is cut short, or its length is malformed");
    }
    if (file.len > 0) {
        return damaged(info, "stray bytes follow the DER");
    }
    wt_der version;
    wt_der algorithm;
    const bool has_version = wt_der_take(&version, &body, WT_DER_INTEGER);
    if (wt_der_take(&algorithm, &body, WT_DER_SEQUENCE) && body.len > 0) {
        if (has_version) {
            return parse_private(parts, info, version, algorithm, body);
        }
        if (wt_der_byte(body.at) == WT_DER_BITS) {
            return parse_public(parts, info, algorithm, body);
        }
        if (wt_der_byte(body.at) == WT_DER_OCTETS) {
            return WATTLE_ERR_KEYFILE_ENCRYPTED;
        }
    }
    info->detail = "the DER is neither PKCS#8 nor SubjectPublicKeyInfo";
    return WATTLE_ERR_KEYFILE_NO_KEY;
}

static wattle_status parse_key(wt_key_parts *parts, wattle_keyfile_info *info, uint8_t *scratch,
                               wt_der der) {
    const wattle_status status = parse_der(parts, info, der);
    if (status == WATTLE_OK) {
        wt_layout_join_fields(parts, info->scheme, scratch, der.at);
        wt_falcon_file_join(parts, info->scheme, scratch, der.at);
    }
    return status;
}

static wattle_status find_key_block(wattle_pem_block *block, const char *text, size_t len) {
    for (size_t at = 0;; at += block->end) {
        const wattle_status status = wattle_pem_find(block, text + at, len - at);
        if (status == WATTLE_ERR_KEYFILE_NO_KEY || wt_pem_label_ends_in(block->label, "KEY")) {
            return status;
        }
    }
}

wattle_status wt_keyfile_parse(wt_key_parts *parts, wattle_keyfile_info *info, uint8_t *scratch,
                               const uint8_t *file, size_t file_len) {
    if (wt_share_is_named(file, file_len)) {
        info->detail = "this is the file of a stateful key, which only the file store opens";
        return WATTLE_ERR_STATEFUL;
    }
    wt_der der = {file, file_len};
    wt_der rest = der;
    wt_der body;
    const bool is_der = wt_der_take(&body, &rest, WT_DER_SEQUENCE) && rest.len == 0;
    wattle_pem_block block = {0};
    const wattle_status found =
        is_der ? WATTLE_ERR_KEYFILE_NO_KEY : find_key_block(&block, (const char *)file, file_len);
    if (found == WATTLE_ERR_KEYFILE_NO_KEY) {
        if (wt_der_byte(file) != WT_DER_SEQUENCE) {
            return found;
        }
        info->format = WATTLE_FORMAT_DER;
        return parse_key(parts, info, scratch, der);
    }
    info->format = WATTLE_FORMAT_PEM;
    if (found != WATTLE_OK) {
        return damaged(info, "the PEM block has no matching END line");
    }
    if (wattle_base64_decode(scratch, file_len, &der.len, block.base64, block.base64_len) !=
        WATTLE_OK) {
        return damaged(info, "the PEM block is not valid base64");
    }
    der.at = scratch;
    return parse_key(parts, info, scratch, der);
}
