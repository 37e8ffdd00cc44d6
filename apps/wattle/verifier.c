#include "wattle/verifier.h"

#include "keys/forms.h"
#include "keys/recognise.h"
#include "kit/file.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"

verifier verifier_begin(const request *asked, const wattle_options *options) {
    wattle_key *other_form = lms_key_in_other_form(asked->loaded.key);
    /* A raw key comes with -s, and a private key's file has the form that it was made in. */
    return (verifier){.asked = asked,
                      .options = options,
                      .other_form = other_form,
                      .takes_both =
                          other_form != NULL && asked->scheme == 0 && !asked->loaded.in_store};
}

void verifier_end(verifier *v) {
    wattle_key_free(v->other_form);
}

bool verifier_find_signature(char found[PATH_MAX], const verifier *v, const char *path) {
    const char *named = v->asked->value[OPT_SIGNATURE];
    if (named != NULL) {
        return path_join(found, named, "");
    }
    if (is_stdin(path)) {
        return app_fail("standard input has no FILE.sig; name its signature with --signature");
    }
    return path_join(found, path, ".sig") && input_check_implied(found, "--signature");
}

static bool fits_other_form(const verifier *v, const given_signature *signature) {
    return v->other_form != NULL && signature->bytes.len == wattle_signature_size(v->other_form);
}

const wattle_key *verifier_key_for(const verifier *v, const given_signature *signature) {
    return v->takes_both && fits_other_form(v, signature) ? v->other_form : v->asked->loaded.key;
}

static const char *lms_form(const wattle_key *key) {
    return is_bare_lms(key) ? "a bare LMS signature" : "an HSS signature of one level";
}

static const char *lms_option(const wattle_key *key) {
    return is_bare_lms(key) ? "-s LMS" : "-s HSS";
}

/* Of many lines, only where the form changes. */
static void tell_form(verifier *v, const given_signature *signature) {
    const wattle_key *key = verifier_key_for(v, signature);
    const bool is_news = key != v->last_told || v->asked->value[OPT_LINES] == NULL;
    if (v->takes_both && is_news && v->asked->value[OPT_QUIET] == NULL) {
        app_advise("%s is %s; %s accepts only that form", signature->name, lms_form(key),
                   lms_option(key));
    }
    v->last_told = key;
}

static bool explain_other_form(const verifier *v, const given_signature *signature,
                               const char *subject) {
    const wattle_scheme_info *info = &v->asked->info;
    const wattle_scheme scheme = wattle_key_scheme(v->asked->loaded.key);
    if (!v->takes_both && fits_other_form(v, signature)) {
        app_error("%s: signature invalid: the %zu bytes%s of %s look like %s, and %s is expected; "
                  "if that is the signer's form, use %s",
                  subject, signature->bytes.len, signature->written_as, signature->name,
                  lms_form(v->other_form), lms_form(v->asked->loaded.key),
                  lms_option(v->other_form));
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

static void explain_invalid(const verifier *v, const given_signature *signature,
                            const char *subject) {
    const wattle_scheme_info *info = &v->asked->info;
    const buffer *bytes = &signature->bytes;
    const char *fault = *signature->written_as == '\0' ? text_fault(bytes) : NULL;
    if (fault != NULL) {
        app_error("%s: signature invalid: %s holds %s", subject, signature->name, fault);
    } else if (explain_other_form(v, signature, subject)) {
        return;
    } else if (info->abilities & WATTLE_IS_STATEFUL) {
        /* The public key alone does not always fix the length. */
        app_error("%s: signature invalid: the data or the key is not the signer's, or the %zu "
                  "bytes%s of %s are not an intact signature of %s",
                  subject, bytes->len, signature->written_as, signature->name, info->name);
    } else if (bytes->len == info->signature_size ||
               has_signature_form(bytes, wattle_key_scheme(v->asked->loaded.key))) {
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

int verifier_conclude(verifier *v, wattle_status verdict, const given_signature *signature,
                      const char *subject) {
    if (verdict == WATTLE_ERR_SIGNATURE) {
        explain_invalid(v, signature, subject);
        return APP_EXIT_INVALID;
    }
    if (verdict == WATTLE_OK) {
        tell_form(v, signature);
    }
    return app_exit_status(app_check(verdict));
}
