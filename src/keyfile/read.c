/* From a key file's bytes to its scheme and raw keys, and from those to a checked key. */
#include "keyfile/keyfile.h"
#include "keyfile/state.h"

#include <wattle/encoding.h>

static wattle_status damaged(wattle_keyfile_info *info, const char *detail) {
    info->detail = detail;
    return WATTLE_ERR_KEYFILE_MALFORMED;
}

/* One file being read. */
typedef struct parser {
    wt_key_parts *parts;
    wattle_keyfile_info *info;
    wattle_scheme wanted;
    wt_oid_meaning algorithm;
    wattle_scheme_info scheme;
} parser;

static wattle_status parse_algorithm(parser *p, wt_der algorithm) {
    wattle_keyfile_info *info = p->info;
    wt_der oid;
    if (!wt_der_take(&oid, &algorithm, WT_DER_OID) ||
        !wt_der_oid_text(info->oid, sizeof info->oid, oid)) {
        info->oid[0] = '\0';
        return damaged(info, "the algorithm's OID is missing or malformed");
    }
    p->algorithm = wt_oid_meaning_of(oid, info->oid, p->wanted);
    if (wattle_scheme_describe(&p->scheme, p->algorithm.scheme) != WATTLE_OK) {
        info->detail = p->algorithm.detail;
        return p->algorithm.is_of_draft ? WATTLE_ERR_KEYFILE_AMBIGUOUS : WATTLE_ERR_KEYFILE_OID;
    }
    info->scheme = p->algorithm.scheme;
    p->parts->implies_prehash = p->algorithm.implies_prehash;
    /* The standards want no parameters; some encoders add a NULL to every algorithm. */
    wt_der null = {0};
    (void)wt_der_take(&null, &algorithm, WT_DER_NULL);
    return algorithm.len == 0 && null.len == 0
               ? WATTLE_OK
               : damaged(info, "the algorithm has parameters, and this one takes none");
}

/* OneAsymmetricKey (RFC 5958, section 2), after its version and algorithm. */
static wattle_status parse_private(parser *p, wt_der version, wt_der algorithm, wt_der rest) {
    wt_key_parts *parts = p->parts;
    wattle_keyfile_info *info = p->info;
    const wattle_status status = parse_algorithm(p, algorithm);
    if (status != WATTLE_OK) {
        return status;
    }
    if (p->scheme.abilities & WATTLE_IS_STATEFUL) {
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
        /* Some encoders take the public key for a number, and drop its leading zero bits. */
        return damaged(info, wt_der_byte(rest.at) == WT_DER_IMPLICIT + 1
                                 ? "the public key beside the private key is not whole bytes"
                                 : "an unknown field follows the private key");
    }
    wt_layout_split(parts, &p->scheme, field);
    if (p->algorithm.is_of_draft && parts->seed.at != NULL && parts->secret.at == NULL) {
        info->detail = "it holds only a seed, under the OID of a draft that derived another key "
                       "from it than the standard does";
        return WATTLE_ERR_KEY_SEED;
    }
    return WATTLE_OK;
}

/* SubjectPublicKeyInfo (RFC 5280, section 4.1), after its algorithm. */
static wattle_status parse_public(parser *p, wt_der algorithm, wt_der rest) {
    const wattle_status status = parse_algorithm(p, algorithm);
    if (status != WATTLE_OK) {
        return status;
    }
    return wt_der_take_bits(&p->parts->public_key, &rest, WT_DER_BITS) && rest.len == 0
               ? WATTLE_OK
               : damaged(p->info, "the public key is not one BIT STRING of whole bytes");
}

static wattle_status parse_der(parser *p, wt_der file) {
    wattle_keyfile_info *info = p->info;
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
            return parse_private(p, version, algorithm, body);
        }
        if (wt_der_byte(body.at) == WT_DER_BITS) {
            return parse_public(p, algorithm, body);
        }
        if (wt_der_byte(body.at) == WT_DER_OCTETS) {
            return WATTLE_ERR_KEYFILE_ENCRYPTED;
        }
    }
    info->detail = "the DER is neither PKCS#8 nor SubjectPublicKeyInfo";
    return WATTLE_ERR_KEYFILE_NO_KEY;
}

static wattle_status parse_key(parser *p, uint8_t *room, wt_der der) {
    const wattle_status status = parse_der(p, der);
    if (status == WATTLE_OK) {
        wt_layout_join(p->parts, p->info->scheme, &p->scheme, room, der.len);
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

/* `info` starts zeroed. `parts` points into `file` or into `scratch`, of 2 * file_len bytes. */
static wattle_status parse_file(wt_key_parts *parts, wattle_keyfile_info *info, uint8_t *scratch,
                                wattle_scheme wanted, const uint8_t *file, size_t file_len) {
    parser p = {.parts = parts, .info = info, .wanted = wanted};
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
        return parse_key(&p, scratch + file_len, der);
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
    return parse_key(&p, scratch + file_len, der);
}

/* The decoded PEM, the joined fields, and a part exported for comparison: none is longer than the
 * file. */
size_t wt_keyfile_scratch_size(size_t file_len) {
    return file_len <= WATTLE_MAX_KEYFILE_SIZE ? 3 * file_len : 0;
}

static bool agrees(uint8_t *scratch, const wattle_key *key, wattle_key_part part, wt_der stored) {
    if (stored.at == NULL) {
        return true;
    }
    size_t len = 0;
    /* Whether the file is consistent is the result of the call. */
    return wattle_key_export(scratch, stored.len, &len, key, part) == WATTLE_OK &&
           len == stored.len && wt_reveal(wt_differ(scratch, stored.at, len)) == 0;
}

static wattle_status check_other_parts(uint8_t *scratch, wattle_keyfile_info *info,
                                       const wattle_key *key, const wt_key_parts *parts) {
    if (info->form == WATTLE_FORM_BOTH && !agrees(scratch, key, WATTLE_KEY_SECRET, parts->secret)) {
        return WATTLE_ERR_KEY_SEED;
    }
    if (info->form != WATTLE_FORM_PUBLIC &&
        !(agrees(scratch, key, WATTLE_KEY_PUBLIC, parts->public_key) &&
          agrees(scratch, key, WATTLE_KEY_PUBLIC, parts->appended_public_key))) {
        info->detail = "the public key stored beside the secret key is not its own";
        return WATTLE_ERR_KEY_PAIR;
    }
    return WATTLE_OK;
}

/* The part that gives all the others. */
static wattle_key_part leading_part(wt_der *bytes, wattle_keyfile_info *info,
                                    const wt_key_parts *parts) {
    if (parts->seed.at != NULL) {
        *bytes = parts->seed;
        info->form = parts->secret.at != NULL ? WATTLE_FORM_BOTH : WATTLE_FORM_SEED;
        return WATTLE_KEY_SEED;
    }
    if (parts->secret.at != NULL) {
        *bytes = parts->secret;
        info->form = WATTLE_FORM_EXPANDED;
        return WATTLE_KEY_SECRET;
    }
    *bytes = parts->public_key;
    info->form = WATTLE_FORM_PUBLIC;
    return WATTLE_KEY_PUBLIC;
}

static wattle_status read_key(wattle_key **key, wattle_keyfile_info *info, uint8_t *memory,
                              size_t memory_size, wt_import_fn *import, wattle_scheme wanted,
                              wt_der file) {
    wt_key_parts parts = {0};
    wattle_status status = parse_file(&parts, info, memory, wanted, file.at, file.len);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_der bytes;
    const wattle_key_part part = leading_part(&bytes, info, &parts);
    info->key_len = bytes.len;
    const size_t scratch_size = wt_keyfile_scratch_size(file.len);
    status = import(key, memory + scratch_size, memory_size - scratch_size, info->scheme, part,
                    bytes.at, bytes.len);
    if (status == WATTLE_OK && parts.implies_prehash) {
        status = wattle_key_imply_prehash(*key);
    }
    return status == WATTLE_OK ? check_other_parts(memory + 2 * file.len, info, *key, &parts)
                               : status;
}

static wattle_status check_arguments(const void *memory, size_t memory_size, const void *file,
                                     size_t file_len) {
    if (file_len == 0) {
        return WATTLE_ERR_KEYFILE_NO_KEY;
    }
    if (file_len > WATTLE_MAX_KEYFILE_SIZE) {
        return WATTLE_ERR_KEYFILE_TOO_LARGE;
    }
    if (file == NULL || memory == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    return memory_size < wt_keyfile_scratch_size(file_len) ? WATTLE_ERR_BUFFER : WATTLE_OK;
}

wattle_status wt_keyfile_read(wattle_key **key, wattle_keyfile_info *info, void *memory,
                              size_t memory_size, wt_import_fn *import, wattle_scheme wanted,
                              const void *file, size_t file_len) {
    wattle_keyfile_info found = {0};
    wattle_key *made = NULL;
    wattle_status status =
        key == NULL ? WATTLE_ERR_ARGUMENT : check_arguments(memory, memory_size, file, file_len);
    if (status == WATTLE_OK) {
        const bool dit = wt_dit_set();
        status =
            read_key(&made, &found, memory, memory_size, import, wanted, (wt_der){file, file_len});
        wt_dit_restore(dit);
        wt_wipe(memory, wt_keyfile_scratch_size(file_len));
    }
    if (status != WATTLE_OK) {
        wattle_key_free(made);
        made = NULL;
    }
    if (key != NULL) {
        *key = made;
    }
    if (info != NULL) {
        *info = found;
        info->detail = found.detail != NULL ? found.detail : wattle_status_message(status);
    }
    return status;
}

static size_t largest_key_size(wattle_scheme scheme) {
    size_t largest = 0;
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
        const size_t size = wattle_key_memory_size(scheme, part);
        largest = size > largest ? size : largest;
    }
    return largest;
}

size_t wattle_keyfile_read_memory_size(wattle_scheme scheme, size_t file_len) {
    size_t largest = largest_key_size(scheme);
    for (size_t i = 0; scheme == 0 && wattle_scheme_at(i) != 0; i++) {
        const size_t size = largest_key_size(wattle_scheme_at(i));
        largest = size > largest ? size : largest;
    }
    return largest > 0 && file_len <= WATTLE_MAX_KEYFILE_SIZE
               ? largest + wt_keyfile_scratch_size(file_len)
               : 0;
}

wattle_status wattle_keyfile_read_in(wattle_key **key, wattle_keyfile_info *info, void *memory,
                                     size_t memory_size, const void *file, size_t file_len) {
    return wt_keyfile_read(key, info, memory, memory_size, wattle_key_import_in, 0, file, file_len);
}
