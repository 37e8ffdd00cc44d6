#include "keys/load.h"

#include "keys/age_keys.h"
#include "keys/bundle.h"
#include "keys/embedded.h"
#include "keys/foreign.h"
#include "keys/jwk.h"
#include "keys/recognise.h"
#include "keys/single.h"
#include "keys/stateful.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"

#include <string.h>

static bool is_raw_key(const buffer *bytes, wattle_scheme scheme) {
    if (key_part_of_length(scheme, bytes->len) != 0) {
        return true;
    }
    key_attempt attempt;
    const bool found = key_try_raw(&attempt, bytes, scheme);
    wattle_key_free(attempt.loaded.key);
    return found;
}

/* `format` is that of the text around these bytes, or NULL. */
static bool from_binary(loaded_key *loaded, const buffer *bytes, const char *format,
                        const key_query *query) {
    key_attempt attempt;
    if (!key_try_der(&attempt, bytes, query)) {
        return false;
    }
    if (attempt.status != WATTLE_OK && holds_pkcs12(bytes)) {
        return app_fail("%s: found a PKCS#12 file (.p12, .pfx); expected a key or certificate, "
                        "which 'openssl pkcs12' can take out of it",
                        query->name);
    }
    /* One raw key in 256 begins like DER, and so do other libraries' fields without their file. */
    const bool is_der = attempt_found_key(&attempt) ||
                        (begins_like_der(bytes) && !is_raw_key(bytes, query->scheme));
    char written_as[16] = "";
    if (format != NULL) {
        (void)snprintf(written_as, sizeof written_as, " as %s", format);
    }
    const bool ok = is_der ? key_accept(loaded, &attempt, query)
                           : key_from_raw(loaded, bytes, written_as, query);
    loaded->format = format != NULL ? format : is_der ? "der" : "raw";
    return ok;
}

/* Prose may have a few letters beyond ASCII. Half of a raw key's bytes are beyond it. */
static bool is_text(const buffer *tidy) {
    size_t controls = 0;
    size_t beyond = 0;
    for (size_t i = 0; i < tidy->len; i++) {
        controls += (tidy->data[i] < '\t') | (tidy->data[i] - 0x0eU < 0x12);
        beyond += tidy->data[i] >= 0x7f;
    }
    return (controls == 0 && 8 * beyond <= tidy->len) ||
           memmem(tidy->data, tidy->len, "BEGIN ", 6) != NULL;
}

static bool not_a_key(text_kind kind, const buffer *tidy, const char *name) {
    const char *found = "text that is neither PEM, hex nor base64";
    if (kind == TEXT_BLANK) {
        found = "an empty file";
    } else if (kind == TEXT_ODD_HEX) {
        found = "an odd number of hex digits";
    } else if (kind == TEXT_HEX_OR_DECIMAL) {
        found = TEXT_DOUBTFUL_NUMBERS;
    } else if (memmem(tidy->data, tidy->len, "KEY-", 4) != NULL ||
               memmem(tidy->data, tidy->len, "BEGIN ", 6) != NULL) {
        found = "PEM without an intact -----BEGIN ...----- line";
    }
    return app_fail("%s: found %s; expected a key", name, found);
}

/* Decoding it in each job of a CI system would sign with the same leaves every time. */
static bool refuse_encoded_state(const char *format, const key_query *query) {
    if (query->need == NEED_PUBLIC) {
        return app_fail("%s: found a stateful private key as %s; expected its public key, which "
                        "'wattle key public' gives from the key's own file",
                        query->name, format);
    }
    return app_fail("%s: found a stateful key as %s. It counts its signatures in its own file, so "
                    "every job that unpacks a copy would use the same leaves, and that lets others "
                    "forge. Keep the file on one lasting disk, count in etcd ('wattle key bind'), "
                    "or sign in such jobs with ML-DSA or SLH-DSA",
                    query->name, format);
}

/* Secret stores often hold a whole file in base64. */
static bool from_decoded(loaded_key *loaded, const buffer *bytes, const char *format,
                         const buffer *tidy, const key_query *query) {
    if (holds_stateful_key(bytes)) {
        return refuse_encoded_state(format, query);
    }
    if (begins_like_der(bytes)) {
        return from_binary(loaded, bytes, format, query);
    }
    if (holds_pem(bytes)) {
        return key_from_bundle(loaded, bytes, query);
    }
    if (memmem(bytes->data, bytes->len, "\"kty\"", 5) != NULL) {
        return key_from_jwk(loaded, bytes, query);
    }
    /* Words before a key are base64 too, and decimal numbers are hex. */
    const key_finding finding = is_raw_key(bytes, query->scheme) || is_length_of_a_key(bytes->len)
                                    ? KEY_ABSENT
                                    : key_from_embedded(loaded, tidy, query);
    return finding == KEY_ABSENT ? from_binary(loaded, bytes, format, query) : finding == KEY_FOUND;
}

static bool from_undecoded(loaded_key *loaded, const buffer *contents, const buffer *tidy,
                           text_kind kind, const key_query *query) {
    const bool has_raw_length =
        kind != TEXT_ODD_HEX && key_part_of_length(query->scheme, contents->len) != 0;
    const key_finding finding = is_text(tidy) ? key_from_embedded(loaded, tidy, query) : KEY_ABSENT;
    if (finding != KEY_ABSENT) {
        return finding == KEY_FOUND;
    }
    return has_raw_length || !is_text(tidy) ? from_binary(loaded, contents, NULL, query)
                                            : not_a_key(kind, tidy, query->name);
}

static bool from_other(loaded_key *loaded, const buffer *contents, const buffer *tidy,
                       const key_query *query) {
    if (holds_jwk(tidy)) {
        return key_from_jwk(loaded, contents, query);
    }
    const char *foreign = foreign_key(contents);
    if (foreign != NULL) {
        return app_fail("%s: found %s; expected PEM, DER, a JSON Web Key or a raw key of a scheme "
                        "in 'wattle list'",
                        query->name, foreign);
    }
    buffer bytes = {0};
    if (bytes_of_python(&bytes, contents)) {
        const bool found = from_binary(loaded, &bytes, "text", query);
        buffer_free(&bytes);
        return found;
    }
    buffer_free(&bytes);
    text_kind kind = TEXT_OTHER;
    /* A broken PEM line is made of base64url's own letters. */
    const bool is_broken_pem = memmem(tidy->data, tidy->len, "KEY-----", 8) != NULL;
    const bool ok =
        (is_broken_pem || text_decode(&bytes, &kind, tidy)) &&
        (kind == TEXT_HEX || kind == TEXT_BASE64
             ? from_decoded(loaded, &bytes, kind == TEXT_HEX ? "hex" : "base64", tidy, query)
             : from_undecoded(loaded, contents, tidy, kind, query));
    buffer_free(&bytes);
    return ok;
}

bool key_parse(loaded_key *loaded, const buffer *contents, const key_query *query) {
    *loaded = (loaded_key){0};
    /* Before looking for PEM, which a certificate's own fields could contain. */
    if (begins_like_der(contents)) {
        return from_binary(loaded, contents, NULL, query);
    }
    /* Before tidying, which would bring a key that is commented out back to life. */
    if (holds_age_keys(contents)) {
        return key_from_age(loaded, contents, query);
    }
    buffer tidy;
    if (!text_tidy(&tidy, contents)) {
        return false;
    }
    const bool ok = holds_pem(&tidy) ? key_from_bundle(loaded, &tidy, query)
                                     : from_other(loaded, contents, &tidy, query);
    buffer_free(&tidy);
    return ok;
}

static const char *purpose(uint32_t abilities) {
    return abilities & WATTLE_CAN_SIGN ? "signatures (sign, verify)"
                                       : "key encapsulation (encap, decap)";
}

bool key_load(loaded_key *loaded, const char *path, const key_query *query, uint32_t ability) {
    buffer contents;
    const bool parsed = input_read_small(&contents, path, "the key") &&
                        (holds_stateful_key(&contents) ? key_from_store(loaded, path, query)
                                                       : key_parse(loaded, &contents, query));
    buffer_free(&contents);
    if (!parsed) {
        return false;
    }
    const wattle_scheme_info info = app_describe(wattle_key_scheme(loaded->key));
    if ((info.abilities & ability) != ability) {
        return app_fail("%s: found a key of %s, which is for %s; expected a key for %s",
                        query->name, info.name, purpose(info.abilities), purpose(ability));
    }
    /* A public key that was cut short would pass for a seed, and one that anybody can know. */
    const bool uses_public_key = query->need == NEED_PUBLIC && ability != 0;
    if (uses_public_key && loaded->is_bare && loaded->form == WATTLE_FORM_SEED) {
        return app_fail(
            "%s: found %zu bytes, the length of a seed of %s; expected a public key, of %zu. "
            "If it is a seed, 'wattle key public' gives its public key",
            query->name, info.seed_size, info.name, info.public_key_size);
    }
    return query->need != NEED_SECRET || loaded->form != WATTLE_FORM_PUBLIC ||
           app_fail("%s: found %s of %s; expected a private key", query->name,
                    loaded->from_certificate ? "a certificate" : "a public key", info.name);
}

bool scheme_is_permitted(const wattle_scheme_info *info, bool allow_broken) {
    return info->standing != WATTLE_BROKEN || allow_broken ||
           app_fail("%s is broken, and gives no dependable security; --allow-broken uses it "
                    "nonetheless",
                    info->name);
}
