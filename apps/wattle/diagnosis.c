#include "wattle/diagnosis.h"

#include "keys/foreign.h"
#include "keys/forms.h"
#include "keys/recognise.h"
#include "kit/file.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/earlier_output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define WITH_PROVIDER "with Wattle's provider (docs/openssl.md)"

void diagnose_key(trusted_key *key, wattle_hash_id prehash) {
    if (key->warned) {
        return;
    }
    key->warned = true;
    if (key->info.standing == WATTLE_BROKEN) {
        app_warn("%s is broken: even a valid signature may be a forgery", key->info.name);
    }
    if (wattle_prehash_is_weak(wattle_key_scheme(key->loaded.key), prehash)) {
        app_warn("%s is weaker than %s: a signature is only as hard to forge as a collision in "
                 "that hash is to find",
                 wattle_hash_name(prehash), key->info.name);
    }
    if (key->lapse[0] != '\0') {
        app_warn("%s: %s; only its key is used here. 'openssl verify' checks a certificate's dates "
                 "and issuer, " WITH_PROVIDER,
                 key->name, key->lapse);
    }
}

static const char *lms_form(const wattle_key *key) {
    return is_bare_lms(key) ? "a bare LMS signature" : "an HSS signature of one level";
}

static const char *lms_option(const wattle_key *key) {
    return is_bare_lms(key) ? "-s LMS" : "-s HSS";
}

void diagnose_form(trusted_key *key, const given_signature *signature, bool only_changes) {
    const wattle_key *form = key_form_for(key, signature->bytes.len);
    if (key->takes_both && (form != key->last_told || !only_changes)) {
        app_advise("%s is %s; %s accepts only that form", signature->name, lms_form(form),
                   lms_option(form));
    }
    key->last_told = form;
}

static bool holds_text(const buffer *bytes, const char *text) {
    return memmem(bytes->data, bytes->len, text, strlen(text)) != NULL;
}

/* A SEQUENCE that opens with the OID of signed data (RFC 5652), or that in PEM or S/MIME. */
static bool holds_cms(const buffer *start, uint64_t file_size, const void *context) {
    static const uint8_t oid[] = {0x06, 0x09, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x07, 0x02};
    enum { LONGEST_HEADER = 6 };
    (void)file_size;
    (void)context;
    return (start->len >= LONGEST_HEADER + sizeof oid && start->data[0] == 0x30 &&
            memmem(start->data, LONGEST_HEADER + sizeof oid, oid, sizeof oid) != NULL) ||
           holds_text(start, "-----BEGIN CMS-----") || holds_text(start, "-----BEGIN PKCS7-----") ||
           (holds_text(start, "MIME-Version:") && holds_text(start, "pkcs7-"));
}

static void explain_cms(const char *name) {
    app_error("%s is a CMS (PKCS#7) file, which wattle does not check; 'openssl cms -verify' "
              "does, " WITH_PROVIDER,
              name);
}

bool diagnose_absent_signature(const char *path, const char *signature_path) {
    static const output_type cms = {"CMS", holds_cms, NULL};
    struct stat file;
    if (access(signature_path, F_OK) == 0 || errno != ENOENT || stat(path, &file) != 0) {
        return false;
    }
    if (S_ISDIR(file.st_mode)) {
        app_error("%s: a folder has no signature of its own; --manifest checks its files", path);
    } else if (S_ISREG(file.st_mode) && output_type_is_at(&cms, path)) {
        explain_cms(path);
    } else if (has_ending(path, ".sig.sig")) {
        app_error("%s is named as the signature of a signature, and is not checked; delete it, or "
                  "give it to --signature",
                  path);
    } else if (has_ending(path, ".sig")) {
        app_error("%s is named as a signature; verify takes the signed file, %.*s", path,
                  (int)(strlen(path) - strlen(".sig")), path);
    } else {
        return false;
    }
    return true;
}

static bool explain_other_form(const trusted_key *key, const given_signature *signature,
                               const char *subject) {
    const wattle_scheme_info *info = &key->info;
    const wattle_scheme scheme = wattle_key_scheme(key->loaded.key);
    if (!key->takes_both && key_fits_other_form(key, signature->bytes.len)) {
        app_error("%s: signature invalid: the %zu bytes%s of %s look like %s, and %s is expected; "
                  "if that is the signer's form, use %s",
                  subject, signature->bytes.len, signature->written_as, signature->name,
                  lms_form(key->other_form), lms_form(key->loaded.key),
                  lms_option(key->other_form));
        return true;
    }
    if (!has_signature_form(&signature->bytes, scheme) &&
        has_signature_form(&signature->bytes, other_form(scheme))) {
        const wattle_scheme_info other = app_describe(other_form(scheme));
        app_error("%s: signature invalid: the %zu bytes%s of %s look like %s signature, which %s "
                  "does not take; if that is the signer's form, add -s %s",
                  subject, signature->bytes.len, signature->written_as, signature->name,
                  info->abilities & WATTLE_LENGTH_VARIES ? "a padded" : "an unpadded", info->name,
                  other.name);
        return true;
    }
    return false;
}

static const char *inputs_besides_data(uint32_t abilities) {
    if (abilities & WATTLE_CAN_PREHASH) {
        return ", the key, the context or the pre-hash";
    }
    return abilities & WATTLE_CAN_CONTEXT ? ", the key or the context" : " or the key";
}

static void explain_invalid(const trusted_key *key, const given_signature *signature,
                            const char *subject) {
    const wattle_scheme_info *info = &key->info;
    const buffer *bytes = &signature->bytes;
    if (explain_other_form(key, signature, subject)) {
        return;
    }
    if (info->abilities & WATTLE_IS_STATEFUL) {
        /* The public key alone does not always fix the length. */
        app_error("%s: signature invalid: the data or the key is not the signer's, or the %zu "
                  "bytes%s of %s are not an intact signature of %s",
                  subject, bytes->len, signature->written_as, signature->name, info->name);
    } else if (bytes->len == info->signature_size ||
               has_signature_form(bytes, wattle_key_scheme(key->loaded.key))) {
        app_error("%s: signature invalid: the data%s is not the signer's, or the signature is "
                  "damaged",
                  subject, inputs_besides_data(info->abilities));
    } else if (info->abilities & WATTLE_LENGTH_VARIES) {
        app_error("%s: signature invalid: the %zu bytes%s of %s%s are not in the form of a "
                  "signature of %s, which has at most %zu",
                  subject, bytes->len, signature->written_as, signature->name,
                  holds_key_file(bytes) ? " look like a key, and" : "", info->name,
                  info->signature_size);
    } else {
        app_error("%s: signature invalid: %s has %zu bytes%s%s, and a signature of %s has %zu",
                  subject, signature->name, bytes->len, signature->written_as,
                  holds_key_file(bytes) ? " that look like a key" : "", info->name,
                  info->signature_size);
    }
}

/* Among several keys, a layout that is foreign to one may be another's own. */
static bool is_foreign(char what[FOREIGN_TEXT_SIZE], const keyring *ring, const buffer *signature) {
    bool to_all = true;
    for (size_t i = 0; to_all && i < ring->count; i++) {
        to_all = foreign_signature(what, signature, ring->keys[i].loaded.key);
    }
    return to_all && ring->count > 0;
}

int diagnose_mismatch(const keyring *ring, const given_signature *signature, const char *subject) {
    if (holds_cms(&signature->bytes, 0, NULL)) {
        explain_cms(signature->name);
        return APP_EXIT_ERROR;
    }
    char what[FOREIGN_TEXT_SIZE];
    const char *fault = *signature->written_as == '\0' ? text_fault(&signature->bytes) : NULL;
    if (is_foreign(what, ring, &signature->bytes)) {
        app_error("%s: signature invalid: %s %s", subject, signature->name, what);
    } else if (fault != NULL) {
        app_error("%s: signature invalid: %s holds %s", subject, signature->name, fault);
    } else if (ring->count == 1) {
        explain_invalid(&ring->keys[0], signature, subject);
    } else {
        app_error("%s: signature invalid: none of the %zu keys made it, the data is not the "
                  "signer's, or the %zu bytes%s of %s are damaged",
                  subject, ring->count, signature->bytes.len, signature->written_as,
                  signature->name);
    }
    return APP_EXIT_INVALID;
}
