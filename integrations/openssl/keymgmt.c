/* Key management: a key's properties, and its import and export as parameters. */
#include "algorithms.h"
#include "operations.h"
#include "parameters.h"

#include <openssl/crypto.h>

/* Names from OpenSSL 3.5 and 3.6, which older headers lack. */
#define SECURITY_CATEGORY "security-category"
#define CMS_RECIPIENT_TYPE "ri-type"
#define CMS_KDF "kemri-kdf-alg"

/* By wattle_key_part. */
static const char *const part_names[] = {NULL, OSSL_PKEY_PARAM_PUB_KEY, OSSL_PKEY_PARAM_PRIV_KEY,
                                         "seed"};
enum { PARTS = COUNT(part_names) };

#define PART_PARAMS                                                                                \
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),                                     \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),                                \
        OSSL_PARAM_octet_string("seed", NULL, 0)

static bool selects(int selection, wattle_key_part part) {
    return selection & (part == WATTLE_KEY_PUBLIC ? OSSL_KEYMGMT_SELECT_KEYPAIR
                                                  : OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

static void release(void *keydata) {
    key_free(keydata);
}

static void *load(const void *reference, size_t reference_size) {
    return key_share(key_at_reference(reference, reference_size));
}

static int has(const void *keydata, int selection) {
    return keydata != NULL && (!selects(selection, WATTLE_KEY_PUBLIC) || !key_is_empty(keydata)) &&
           (!selects(selection, WATTLE_KEY_SECRET) || key_is_secret(keydata));
}

/* The library has made every check by the time that there is a key. */
static int validate(const void *keydata, int selection, int check_type) {
    (void)check_type;
    return has(keydata, selection);
}

static bool part_is(const key *asked, wattle_key_part part, wattle_bytes expected) {
    key_bytes bytes;
    const bool same = key_export(&bytes, asked, part) && bytes.len == expected.len &&
                      CRYPTO_memcmp(bytes.data, expected.data, bytes.len) == 0;
    key_bytes_free(&bytes);
    return same;
}

static int match(const void *keydata1, const void *keydata2, int selection) {
    const key *a = keydata1;
    const key *b = keydata2;
    if (a->algorithm != b->algorithm || !selects(selection, WATTLE_KEY_PUBLIC)) {
        return a->algorithm == b->algorithm;
    }
    if (key_is_empty(a) || key_is_empty(b)) {
        return 0;
    }
    key_bytes bytes;
    const bool same = key_export(&bytes, a, WATTLE_KEY_PUBLIC) &&
                      part_is(b, WATTLE_KEY_PUBLIC, (wattle_bytes){bytes.data, bytes.len});
    key_bytes_free(&bytes);
    return same;
}

/* Makes the key from the part that says most, and checks the others against it. */
static bool import_parts(key *empty, const wattle_bytes given[PARTS], wattle_key_part most) {
    const algorithm *of = empty->algorithm;
    if (!key_import(empty, most, given[most])) {
        return false;
    }
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part < most; part++) {
        if (given[part].len > 0 && !part_is(empty, part, given[part])) {
            key_clear(empty);
            return fail(of->owner,
                        most == WATTLE_KEY_SEED ? WATTLE_ERR_KEY_SEED : WATTLE_ERR_KEY_PAIR,
                        "%s: '%s' does not follow from '%s'", of->info.name, part_names[part],
                        part_names[most]);
        }
    }
    return key_settle_seed(empty,
                           given[WATTLE_KEY_SECRET].len > 0 ? WATTLE_FORM_BOTH : WATTLE_FORM_SEED);
}

static int import(void *keydata, int selection, const OSSL_PARAM params[]) {
    key *empty = keydata;
    const algorithm *of = empty->algorithm;
    wattle_bytes given[PARTS] = {{0}};
    wattle_key_part most = WATTLE_KEY_PUBLIC;
    bool any = false;
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
        const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, part_names[part]);
        if (param != NULL && selects(selection, part)) {
            if (!param_bytes(&given[part], of, param)) {
                return 0;
            }
            most = given[part].len > 0 || !any ? part : most;
            any = true;
        }
    }
    if (any) {
        return import_parts(empty, given, most);
    }
    return !selects(selection, WATTLE_KEY_PUBLIC) ||
           fail(of->owner, WATTLE_ERR_ARGUMENT, "an %s key needs pub, priv or seed", of->info.name);
}

/* Of a stateful key, only the public key ever leaves. */
static int export(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument) {
    const key *from = keydata;
    key_bytes bytes[PARTS] = {{0}};
    OSSL_PARAM params[PARTS];
    size_t count = 0;
    bool ok = !selects(selection, WATTLE_KEY_PUBLIC) || !key_is_empty(from);
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; ok && part <= WATTLE_KEY_SEED; part++) {
        if (selects(selection, part) && key_has(from, part)) {
            ok = key_export(&bytes[part], from, part);
            params[count++] = OSSL_PARAM_construct_octet_string(part_names[part], bytes[part].data,
                                                                bytes[part].len);
        }
    }
    params[count] = OSSL_PARAM_construct_end();
    ok = ok && callback(params, argument);
    for (size_t i = 0; i < PARTS; i++) {
        key_bytes_free(&bytes[i]);
    }
    return ok;
}

int keymgmt_export_reference(void *ctx, const void *objref, size_t objref_sz,
                             OSSL_CALLBACK *export_cb, void *export_cbarg) {
    (void)ctx;
    key *found = key_at_reference(objref, objref_sz);
    /* Another provider would get half of a stateful key; refusing makes OpenSSL come back here. */
    return found != NULL && found->store_state == NULL &&
           export(found, OSSL_KEYMGMT_SELECT_ALL, export_cb, export_cbarg);
}

static const OSSL_PARAM *part_params(int selection) {
    static const OSSL_PARAM parts[] = {PART_PARAMS, OSSL_PARAM_END};
    return selects(selection, WATTLE_KEY_PUBLIC) ? parts : NULL;
}

static int import_public(const OSSL_PARAM params[], void *empty) {
    return import(empty, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, params);
}

static void *duplicate(const void *keydata, int selection) {
    key *from = only_read(keydata);
    const bool wants_key = selects(selection, WATTLE_KEY_PUBLIC) && !key_is_empty(from);
    if (wants_key && (selects(selection, WATTLE_KEY_SECRET) || !key_is_secret(from))) {
        return key_share(from);
    }
    key *copy = key_new(from->algorithm);
    if (copy != NULL && wants_key &&
        !export(from, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, import_public, copy)) {
        key_free(copy);
        return NULL;
    }
    return copy;
}

/* OpenSSL gives the number in ML-KEM's name, and the length of other public keys. */
static size_t bits_of(const key *asked) {
    const wattle_scheme_info set = key_describe(asked);
    const bool is_kem = set.abilities & WATTLE_CAN_ENCAP;
    return is_kem ? 128 * (size_t)set.level + 384 : 8 * set.public_key_size;
}

static size_t output_size(const key *asked) {
    const wattle_scheme_info *info = &asked->algorithm->info;
    if (info->abilities & WATTLE_CAN_ENCAP) {
        return info->ciphertext_size;
    }
    return key_is_empty(asked) ? info->signature_size : wattle_signature_size(asked->own.plain);
}

static bool give_part(OSSL_PARAM *param, const key *from, wattle_key_part part) {
    key_bytes bytes = {0};
    const bool ok =
        !key_has(from, part) || (key_export(&bytes, from, part) &&
                                 OSSL_PARAM_set_octet_string(param, bytes.data, bytes.len));
    key_bytes_free(&bytes);
    return ok;
}

/* What CMS asks of a KEM: a KEMRecipientInfo (RFC 9629), with HKDF-SHA256 (RFC 8619). */
static bool give_cms_param(OSSL_PARAM *param) {
    enum { KEM_RECIPIENT = 5 };
    static const uint8_t hkdf_sha256[] = {0x30, 0x0d, 0x06, 0x0b, 0x2a, 0x86, 0x48, 0x86,
                                          0xf7, 0x0d, 0x01, 0x09, 0x10, 0x03, 0x1c};
    if (param_is(param, CMS_RECIPIENT_TYPE)) {
        return OSSL_PARAM_set_int(param, KEM_RECIPIENT);
    }
    return !param_is(param, CMS_KDF) ||
           OSSL_PARAM_set_octet_string(param, hkdf_sha256, sizeof hkdf_sha256);
}

static bool give_param(OSSL_PARAM *param, const key *from) {
    const algorithm *of = from->algorithm;
    if (param_is(param, OSSL_PKEY_PARAM_BITS)) {
        return OSSL_PARAM_set_size_t(param, bits_of(from));
    }
    if (param_is(param, OSSL_PKEY_PARAM_SECURITY_BITS)) {
        return OSSL_PARAM_set_int(param, security_bits(key_describe(from).level));
    }
    if (param_is(param, SECURITY_CATEGORY)) {
        return OSSL_PARAM_set_uint32(param, key_describe(from).level);
    }
    if (param_is(param, OSSL_PKEY_PARAM_MAX_SIZE)) {
        return OSSL_PARAM_set_size_t(param, output_size(from));
    }
    if (param_is(param, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY)) {
        return give_part(param, from, WATTLE_KEY_PUBLIC);
    }
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
        if (param_is(param, part_names[part])) {
            return give_part(param, from, part);
        }
    }
    if (of->info.abilities & WATTLE_CAN_ENCAP) {
        return of->info.oid_len == 0 || give_cms_param(param);
    }
    /* An empty name says that messages are signed whole. */
    return !param_is(param, OSSL_PKEY_PARAM_MANDATORY_DIGEST) ||
           OSSL_PARAM_set_utf8_string(param, "");
}

static int get_params(void *keydata, OSSL_PARAM params[]) {
    bool ok = true;
    for (OSSL_PARAM *param = params; ok && param != NULL && param->key != NULL; param++) {
        ok = give_param(param, keydata);
    }
    return ok;
}

static const OSSL_PARAM *gettable_params(void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(SECURITY_CATEGORY, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
        OSSL_PARAM_int(CMS_RECIPIENT_TYPE, NULL),
        OSSL_PARAM_octet_string(CMS_KDF, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
        PART_PARAMS,
        OSSL_PARAM_END};
    (void)owner;
    return known;
}

/* How TLS delivers the peer's key share. */
static int set_params(void *keydata, const OSSL_PARAM params[]) {
    key *empty = keydata;
    const OSSL_PARAM *share = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
    wattle_bytes bytes;
    return share == NULL || (param_bytes(&bytes, empty->algorithm, share) &&
                             key_import(empty, WATTLE_KEY_PUBLIC, bytes));
}

static const OSSL_PARAM *settable_params(void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};
    (void)owner;
    return known;
}

const OSSL_DISPATCH keymgmt_calls[] = {CALL(OSSL_FUNC_KEYMGMT_FREE, release),
                                       CALL(OSSL_FUNC_KEYMGMT_LOAD, load),
                                       CALL(OSSL_FUNC_KEYMGMT_DUP, duplicate),
                                       CALL(OSSL_FUNC_KEYMGMT_HAS, has),
                                       CALL(OSSL_FUNC_KEYMGMT_VALIDATE, validate),
                                       CALL(OSSL_FUNC_KEYMGMT_MATCH, match),
                                       CALL(OSSL_FUNC_KEYMGMT_IMPORT, import),
                                       CALL(OSSL_FUNC_KEYMGMT_IMPORT_TYPES, part_params),
                                       CALL(OSSL_FUNC_KEYMGMT_EXPORT, export),
                                       CALL(OSSL_FUNC_KEYMGMT_EXPORT_TYPES, part_params),
                                       CALL(OSSL_FUNC_KEYMGMT_GET_PARAMS, get_params),
                                       CALL(OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS, gettable_params),
                                       CALL(OSSL_FUNC_KEYMGMT_SET_PARAMS, set_params),
                                       CALL(OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS, settable_params),
                                       NO_MORE_CALLS};
