#include "keys/single.h"

#include "keys/certificate.h"
#include "keys/encrypted.h"
#include "keys/forms.h"
#include "kit/names.h"
#include "kit/report.h"

#include <openssl/objects.h>
#include <string.h>

enum { SHORTEST_STATEFUL_KEY = 48, LONGEST_STATEFUL_KEY = 132 };

static void read_der(key_attempt *attempt, const buffer *der) {
    attempt->status =
        wattle_keyfile_read(&attempt->loaded.key, &attempt->info, der->data, der->len);
    attempt->loaded.form = attempt->info.form;
    if (attempt->status == WATTLE_OK) {
        attempt->info.scheme = wattle_key_scheme(attempt->loaded.key);
    }
}

static bool is_stateful(wattle_scheme scheme) {
    return (app_describe(scheme).abilities & WATTLE_IS_STATEFUL) != 0;
}

bool has_several_levels(wattle_scheme scheme) {
    const wattle_scheme_info info = app_describe(scheme);
    return strncmp(info.name, "HSS", 3) == 0 && strchr(info.name, '/') != NULL;
}

void key_import(key_attempt *attempt, wattle_scheme scheme, wattle_key_part part,
                const uint8_t *bytes, size_t len) {
    attempt->status = wattle_key_import(&attempt->loaded.key, scheme, part, bytes, len);
    attempt->info = (wattle_keyfile_info){
        .scheme = scheme, .key_len = len, .detail = wattle_status_message(attempt->status)};
}

static void take_other_form(key_attempt *attempt) {
    wattle_key *renamed = key_in_other_form(attempt->loaded.key);
    if (renamed != NULL) {
        wattle_key_free(attempt->loaded.key);
        attempt->loaded.key = renamed;
        attempt->info.scheme = wattle_key_scheme(renamed);
    }
}

void key_conform(key_attempt *attempt, wattle_scheme wanted) {
    if (attempt->status == WATTLE_OK && wanted != 0 && wanted == other_form(attempt->info.scheme)) {
        take_other_form(attempt);
    }
    if (attempt->status != WATTLE_OK || wanted == attempt->info.scheme || !is_stateful(wanted) ||
        !is_stateful(attempt->info.scheme)) {
        return;
    }
    /* XMSS and XMSS^MT number their sets alike, so only the OID tells their keys apart. */
    const wattle_scheme_info found = app_describe(attempt->info.scheme);
    const wattle_scheme_info named = app_describe(wanted);
    uint8_t bytes[LONGEST_STATEFUL_KEY];
    size_t len = 0;
    wattle_key *renamed = NULL;
    if (memcmp(found.oid, named.oid, sizeof found.oid) == 0 &&
        wattle_key_export(bytes, sizeof bytes, &len, attempt->loaded.key, WATTLE_KEY_PUBLIC) ==
            WATTLE_OK &&
        wattle_key_import(&renamed, wanted, WATTLE_KEY_PUBLIC, bytes, len) == WATTLE_OK) {
        wattle_key_free(attempt->loaded.key);
        attempt->loaded.key = renamed;
        attempt->info.scheme = wanted;
    }
}

bool key_try_der(key_attempt *attempt, const buffer *der, const key_query *query) {
    *attempt = (key_attempt){0};
    read_der(attempt, der);
    buffer inner = {0};
    if (attempt->status == WATTLE_ERR_KEYFILE_ENCRYPTED && query != NULL) {
        if (!encrypted_open(&inner, der, query->phrase, query->name)) {
            return false;
        }
        attempt->loaded.encrypted = true;
        read_der(attempt, &inner);
    } else if (attempt->status != WATTLE_OK && attempt->info.oid[0] == '\0' &&
               attempt->info.format == WATTLE_FORMAT_DER && certificate_public_key(&inner, der)) {
        attempt->loaded.from_certificate = true;
        read_der(attempt, &inner);
    }
    buffer_free(&inner);
    key_conform(attempt, query != NULL ? query->scheme : 0);
    return true;
}

static bool unknown_algorithm(const char *oid, const char *name) {
    const int nid = OBJ_txt2nid(oid);
    return app_fail(
        "%s: found a key with OID %s (%s); expected one of the schemes in 'wattle list'", name, oid,
        nid != NID_undef ? OBJ_nid2ln(nid) : "unknown algorithm");
}

static bool wrong_length(const wattle_keyfile_info *info, const char *name) {
    const wattle_scheme_info scheme = app_describe(info->scheme);
    const char *part = "seed";
    size_t expected = scheme.seed_size;
    if (info->form == WATTLE_FORM_PUBLIC) {
        part = "public key";
        expected = scheme.public_key_size;
    } else if (info->form == WATTLE_FORM_EXPANDED) {
        part = "secret key";
        expected = scheme.secret_key_size;
    }
    return app_fail("%s: found %zu bytes as the %s of %s; expected %zu", name, info->key_len, part,
                    scheme.name, expected);
}

static bool report_failure(const key_attempt *attempt, const char *name) {
    const wattle_keyfile_info *info = &attempt->info;
    if (attempt->status == WATTLE_ERR_KEYFILE_OID) {
        return unknown_algorithm(info->oid, name);
    }
    if (attempt->status == WATTLE_ERR_KEY_LENGTH && is_stateful(info->scheme)) {
        const wattle_scheme_info scheme = app_describe(info->scheme);
        return app_fail("%s: found %zu bytes, which is not the length of such a public key of %s",
                        name, info->key_len, scheme.name);
    }
    if (attempt->status == WATTLE_ERR_KEY_LENGTH) {
        return wrong_length(info, name);
    }
    if (info->scheme != 0) {
        const wattle_scheme_info scheme = app_describe(info->scheme);
        return app_fail("%s: this %s key is not usable: %s", name, scheme.name, info->detail);
    }
    return app_fail("%s: %s; expected an intact key or certificate", name, info->detail);
}

bool key_accept(loaded_key *loaded, key_attempt *attempt, const key_query *query) {
    if (attempt->status != WATTLE_OK) {
        return report_failure(attempt, query->name);
    }
    if (query->scheme != 0 && query->scheme != attempt->info.scheme) {
        const wattle_scheme_info found = app_describe(attempt->info.scheme);
        const wattle_scheme_info expected = app_describe(query->scheme);
        wattle_key_free(attempt->loaded.key);
        return app_fail("%s: found a key of %s; -s expects %s", query->name, found.name,
                        expected.name);
    }
    if (query->scheme == WATTLE_LMS && has_several_levels(wattle_key_scheme(attempt->loaded.key))) {
        wattle_key_free(attempt->loaded.key);
        return app_fail("%s: found an HSS key of several levels; -s LMS expects one level, so use "
                        "-s HSS",
                        query->name);
    }
    *loaded = attempt->loaded;
    return true;
}

wattle_key_part key_part_of_length(wattle_scheme scheme, size_t len) {
    const wattle_scheme_info info = app_describe(scheme);
    if (len == 0) {
        return 0;
    }
    /* These keys state their own parameters, so importing judges the exact length. */
    if (info.abilities & WATTLE_IS_STATEFUL) {
        return len >= SHORTEST_STATEFUL_KEY && len <= LONGEST_STATEFUL_KEY ? WATTLE_KEY_PUBLIC : 0;
    }
    if (len == info.public_key_size) {
        return WATTLE_KEY_PUBLIC;
    }
    if (len == info.secret_key_size) {
        return WATTLE_KEY_SECRET;
    }
    return len == info.seed_size ? WATTLE_KEY_SEED : 0;
}

/* A length is never taken as proof: Kyber and ML-KEM, for one, share theirs. */
static void suggest_schemes(char *hint, size_t hint_size, size_t len) {
    enum { MAX_SUGGESTIONS = 4 };
    hint[0] = '\0';
    for (size_t i = 0, count = 0; wattle_scheme_at(i) != 0 && count <= MAX_SUGGESTIONS; i++) {
        if (!is_stateful(wattle_scheme_at(i)) &&
            key_part_of_length(wattle_scheme_at(i), len) != 0) {
            const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
            const size_t used = strlen(hint);
            (void)snprintf(hint + used, hint_size - used, "%s%s",
                           count == 0 ? "; the length fits " : ", ",
                           count < MAX_SUGGESTIONS ? info.name : "and others");
            count++;
        }
    }
}

static const char *stateful_hint(const buffer *bytes) {
    static const wattle_scheme families[] = {WATTLE_HSS, WATTLE_XMSS, WATTLE_XMSSMT};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        key_attempt attempt;
        key_import(&attempt, families[i], WATTLE_KEY_PUBLIC, bytes->data, bytes->len);
        wattle_key_free(attempt.loaded.key);
        if (attempt.status == WATTLE_OK) {
            return families[i] == WATTLE_HSS ? "; it looks like -s LMS or -s HSS"
                                             : "; it looks like -s XMSS or -s XMSSMT";
        }
    }
    return NULL;
}

static bool not_a_raw_key(const buffer *bytes, const char *written_as, const key_query *query) {
    const size_t len = bytes->len;
    char by_length[512];
    suggest_schemes(by_length, sizeof by_length, len);
    const char *hint = stateful_hint(bytes);
    hint = hint != NULL ? hint : by_length;
    if (query->scheme == 0) {
        return app_fail("%s: found %zu bytes%s that are neither PEM nor DER; expected a key file, "
                        "or a raw key with -s SCHEME%s",
                        query->name, len, written_as, hint);
    }
    const wattle_scheme_info info = app_describe(query->scheme);
    if (is_stateful(query->scheme)) {
        return app_fail(
            "%s: found %zu bytes%s; expected a raw public key of %s, of %d to %d bytes%s",
            query->name, len, written_as, info.name, SHORTEST_STATEFUL_KEY, LONGEST_STATEFUL_KEY,
            hint);
    }
    return app_fail("%s: found %zu bytes%s; expected for %s %zu (public key), %zu (secret key) or "
                    "%zu (seed)%s",
                    query->name, len, written_as, info.name, info.public_key_size,
                    info.secret_key_size, info.seed_size, hint);
}

bool key_from_raw(loaded_key *loaded, const buffer *bytes, const char *written_as,
                  const key_query *query) {
    static const wattle_keyfile_form forms[] = {[WATTLE_KEY_PUBLIC] = WATTLE_FORM_PUBLIC,
                                                [WATTLE_KEY_SECRET] = WATTLE_FORM_EXPANDED,
                                                [WATTLE_KEY_SEED] = WATTLE_FORM_SEED};
    const wattle_key_part part = key_part_of_length(query->scheme, bytes->len);
    if (part == 0) {
        return not_a_raw_key(bytes, written_as, query);
    }
    key_attempt attempt = {.loaded = {.form = forms[part], .is_bare = true}};
    key_import(&attempt, query->scheme, part, bytes->data, bytes->len);
    return key_accept(loaded, &attempt, query);
}
