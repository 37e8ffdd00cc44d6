#include "keys/load.h"

#include "keys/bundle.h"
#include "keys/recognise.h"
#include "keys/single.h"
#include "keys/stateful.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"

#include <string.h>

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
    /* One raw key in 256 begins like DER, so damaged DER must not have a raw key's length. */
    const bool is_der =
        attempt_found_key(&attempt) ||
        (begins_like_der(bytes) && key_part_of_length(query->scheme, bytes->len) == 0);
    char written_as[16] = "";
    if (format != NULL) {
        (void)snprintf(written_as, sizeof written_as, " as %s", format);
    }
    const bool ok = is_der ? key_accept(loaded, &attempt, query)
                           : key_from_raw(loaded, bytes, written_as, query);
    loaded->format = format != NULL ? format : is_der ? "der" : "raw";
    return ok;
}

static bool from_pem(loaded_key *loaded, const buffer *text, const key_query *query) {
    const bool ok = key_from_bundle(loaded, text, query);
    loaded->format = "pem";
    return ok;
}

static bool is_printable(const buffer *text) {
    bool printable = true;
    for (size_t i = 0; i < text->len; i++) {
        printable &= (text->data[i] >= '\t') & (text->data[i] < 0x7f);
    }
    return printable;
}

static bool not_a_key(text_kind kind, const buffer *tidy, const char *name) {
    const char *found = "text that is neither PEM, hex nor base64";
    if (kind == TEXT_BLANK) {
        found = "an empty file";
    } else if (kind == TEXT_ODD_HEX) {
        found = "an odd number of hex digits";
    } else if (memmem(tidy->data, tidy->len, "KEY-", 4) != NULL ||
               memmem(tidy->data, tidy->len, "BEGIN ", 6) != NULL) {
        found = "PEM without an intact -----BEGIN ...----- line";
    }
    return app_fail("%s: found %s; expected a key", name, found);
}

static bool from_other(loaded_key *loaded, const buffer *contents, const buffer *tidy,
                       const key_query *query) {
    buffer bytes = {0};
    text_kind kind = TEXT_OTHER;
    bool ok = text_decode(&bytes, &kind, tidy);
    if (ok && (kind == TEXT_HEX || kind == TEXT_BASE64)) {
        /* Secret stores often hold a whole PEM file in base64. */
        ok = holds_pem(&bytes) && !begins_like_der(&bytes)
                 ? from_pem(loaded, &bytes, query)
                 : from_binary(loaded, &bytes, kind == TEXT_HEX ? "hex" : "base64", query);
    } else if (ok) {
        const bool may_be_raw =
            kind != TEXT_ODD_HEX && key_part_of_length(query->scheme, contents->len) != 0;
        const bool is_text =
            is_printable(tidy) || memmem(tidy->data, tidy->len, "BEGIN ", 6) != NULL;
        ok = may_be_raw || !is_text ? from_binary(loaded, contents, NULL, query)
                                    : not_a_key(kind, tidy, query->name);
    }
    buffer_free(&bytes);
    return ok;
}

bool key_parse(loaded_key *loaded, const buffer *contents, const key_query *query) {
    *loaded = (loaded_key){0};
    /* Before looking for PEM, which a certificate's own fields could contain. */
    if (begins_like_der(contents)) {
        return from_binary(loaded, contents, NULL, query);
    }
    buffer tidy;
    if (!text_tidy(&tidy, contents)) {
        return false;
    }
    const bool ok = holds_pem(&tidy) ? from_pem(loaded, &tidy, query)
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
