#include "keys/single.h"

#include "keys/certificate.h"
#include "keys/encrypted.h"
#include "keys/forms.h"
#include "keys/save.h"
#include "kit/names.h"
#include "kit/report.h"

#include <openssl/asn1.h>
#include <openssl/objects.h>
#include <string.h>

enum { SHORTEST_STATEFUL_KEY = 48, LONGEST_STATEFUL_KEY = 132, HINT_SIZE = 512 };

#define NO_FOREIGN_STATE "; the stateful secret keys of other programs are never read"

static void read_der(key_attempt *attempt, const buffer *der, wattle_scheme wanted) {
    attempt->status =
        wattle_keyfile_read_as(&attempt->loaded.key, &attempt->info, wanted, der->data, der->len);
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
    static const wattle_keyfile_form forms[] = {[WATTLE_KEY_PUBLIC] = WATTLE_FORM_PUBLIC,
                                                [WATTLE_KEY_SECRET] = WATTLE_FORM_EXPANDED,
                                                [WATTLE_KEY_SEED] = WATTLE_FORM_SEED};
    attempt->status = wattle_key_import(&attempt->loaded.key, scheme, part, bytes, len);
    attempt->info = (wattle_keyfile_info){.scheme = scheme,
                                          .form = forms[part],
                                          .key_len = len,
                                          .detail = wattle_status_message(attempt->status)};
    /* Of a stateful key's file only the public key is imported. */
    attempt->loaded.form = attempt->loaded.in_store ? WATTLE_FORM_SECRET : forms[part];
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
    const wattle_scheme wanted = query != NULL ? query->scheme : 0;
    *attempt = (key_attempt){0};
    read_der(attempt, der, wanted);
    buffer inner = {0};
    if (attempt->status == WATTLE_ERR_KEYFILE_ENCRYPTED && query != NULL) {
        if (!encrypted_open(&inner, der, query->phrase, query->name)) {
            return false;
        }
        attempt->loaded.encrypted = true;
        read_der(attempt, &inner, wanted);
    } else if (attempt->status != WATTLE_OK && attempt->info.oid[0] == '\0' &&
               attempt->info.format == WATTLE_FORMAT_DER &&
               certificate_public_key(&inner, &attempt->loaded.dates, der)) {
        attempt->loaded.from_certificate = true;
        read_der(attempt, &inner, wanted);
    }
    buffer_free(&inner);
    key_conform(attempt, wanted);
    return true;
}

static bool unknown_algorithm(const wattle_keyfile_info *info, const char *name) {
    const int nid = OBJ_txt2nid(info->oid);
    const char *what = nid != NID_undef ? OBJ_nid2ln(nid) : "unknown algorithm";
    if (strcmp(info->detail, wattle_status_message(WATTLE_ERR_KEYFILE_OID)) != 0) {
        what = info->detail;
    }
    return app_fail(
        "%s: found a key with OID %s (%s); expected one of the schemes in 'wattle list'", name,
        info->oid, what);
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
        return unknown_algorithm(info, name);
    }
    if (attempt->status == WATTLE_ERR_KEYFILE_AMBIGUOUS) {
        return app_fail("%s: found a key with OID %s; %s, so name its scheme with -s", name,
                        info->oid, info->detail);
    }
    if (attempt->status == WATTLE_ERR_KEY_LENGTH && is_stateful(info->scheme)) {
        const wattle_scheme_info scheme = app_describe(info->scheme);
        return app_fail("%s: found %zu bytes, which is not the length of such a public key of %s%s",
                        name, info->key_len, scheme.name, NO_FOREIGN_STATE);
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

static bool same_key(const key_attempt *a, const key_attempt *b, const char *name) {
    char first[FINGERPRINT_SIZE];
    char second[FINGERPRINT_SIZE];
    if (!key_fingerprint(first, a->loaded.key) || !key_fingerprint(second, b->loaded.key)) {
        return false;
    }
    const wattle_scheme_info a_scheme = app_describe(a->info.scheme);
    const wattle_scheme_info b_scheme = app_describe(b->info.scheme);
    return strcmp(first, second) == 0 ||
           app_fail("%s: found different keys (%s %.16s and %s %.16s); expected one, so %s", name,
                    a_scheme.name, first, b_scheme.name, second,
                    a->info.scheme != b->info.scheme ? "choose with -s" : "split the file");
}

/* Keys of other algorithms give way to one of ours; a damaged key never does. */
static bool gives_way(const key_attempt *attempt, wattle_scheme wanted) {
    return attempt->status == WATTLE_ERR_KEYFILE_OID ||
           (attempt->status == WATTLE_ERR_KEYFILE_AMBIGUOUS && wanted != 0) ||
           (attempt->status == WATTLE_OK && wanted != 0 && attempt->info.scheme != wanted);
}

/* Of two parts of one key, whether `next` serves the query better. */
static bool is_better(const key_attempt *next, const key_attempt *best, key_need need) {
    return (need == NEED_PUBLIC ? next : best)->loaded.form == WATTLE_FORM_PUBLIC &&
           next->loaded.form != best->loaded.form;
}

bool key_choice_offer(key_choice *choice, key_attempt *next, const key_query *query) {
    key_attempt *best = &choice->best;
    bool ok = true;
    bool replaces = choice->count++ == 0;
    if (!replaces && !gives_way(next, query->scheme)) {
        replaces = gives_way(best, query->scheme) || next->status != WATTLE_OK;
        if (!replaces && best->status == WATTLE_OK) {
            ok = same_key(best, next, query->name);
            replaces = is_better(next, best, query->need);
        }
    }
    wattle_key_free((replaces ? best : next)->loaded.key);
    if (replaces) {
        *best = *next;
    }
    return ok;
}

bool key_choice_end(loaded_key *loaded, key_choice *choice, const key_query *query, bool ok) {
    if (!ok) {
        wattle_key_free(choice->best.loaded.key);
    }
    return ok && key_accept(loaded, &choice->best, query);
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
    /* X-Wing's secret key is its seed. */
    if (len == info.seed_size) {
        return WATTLE_KEY_SEED;
    }
    return len == info.secret_key_size ? WATTLE_KEY_SECRET : 0;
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

bool is_length_of_a_key(size_t len) {
    char hint[HINT_SIZE];
    suggest_schemes(hint, sizeof hint, len);
    return hint[0] != '\0';
}

static const char *stateful_hint(const buffer *bytes) {
    static const wattle_scheme families[] = {WATTLE_HSS, WATTLE_XMSS, WATTLE_XMSSMT};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        key_attempt attempt = {0};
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
    char by_length[HINT_SIZE];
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
            *hint != '\0' ? hint : NO_FOREIGN_STATE);
    }
    if (info.seed_size == 0 || info.seed_size == info.secret_key_size) {
        return app_fail(
            "%s: found %zu bytes%s; expected for %s %zu (public key) or %zu (secret key)%s",
            query->name, len, written_as, info.name, info.public_key_size, info.secret_key_size,
            hint);
    }
    return app_fail("%s: found %zu bytes%s; expected for %s %zu (public key), %zu (secret key) or "
                    "%zu (seed)%s",
                    query->name, len, written_as, info.name, info.public_key_size,
                    info.secret_key_size, info.seed_size, hint);
}

/* The bytes as the key field of PKCS#8 or of SubjectPublicKeyInfo. */
static bool wrap_in_der(buffer *der, const buffer *bytes, const wattle_scheme_info *info,
                        bool is_secret) {
    static const uint8_t version[] = {V_ASN1_INTEGER, 1, 0};
    const int version_len = is_secret ? (int)sizeof version : 0;
    const int oid = ASN1_object_size(0, (int)info->oid_len, V_ASN1_OBJECT);
    const int field = (int)bytes->len + !is_secret; /* a BIT STRING counts its unused bits */
    const int body = version_len + ASN1_object_size(1, oid, V_ASN1_SEQUENCE) +
                     ASN1_object_size(0, field, V_ASN1_OCTET_STRING);
    if (!buffer_make(der, (size_t)ASN1_object_size(1, body, V_ASN1_SEQUENCE))) {
        return false;
    }
    uint8_t *at = der->data;
    ASN1_put_object(&at, 1, body, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
    at = mempcpy(at, version, (size_t)version_len);
    ASN1_put_object(&at, 1, oid, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
    ASN1_put_object(&at, 0, (int)info->oid_len, V_ASN1_OBJECT, V_ASN1_UNIVERSAL);
    at = mempcpy(at, info->oid, info->oid_len);
    ASN1_put_object(&at, 0, field, is_secret ? V_ASN1_OCTET_STRING : V_ASN1_BIT_STRING,
                    V_ASN1_UNIVERSAL);
    memcpy(at + !is_secret, bytes->data, bytes->len);
    return true;
}

/* What a key file's field may hold, such as both keys in a row, also comes without the file. */
static bool try_layout(key_attempt *attempt, const buffer *bytes, wattle_scheme scheme,
                       bool is_secret) {
    const wattle_scheme_info info = app_describe(scheme);
    buffer der = {0};
    attempt->status = WATTLE_ERR_MEMORY;
    if (wrap_in_der(&der, bytes, &info, is_secret)) {
        read_der(attempt, &der, scheme);
    }
    buffer_free(&der);
    return attempt->status == WATTLE_OK;
}

bool key_try_raw(key_attempt *attempt, const buffer *bytes, wattle_scheme scheme) {
    *attempt = (key_attempt){.loaded.is_bare = true};
    const wattle_key_part part = key_part_of_length(scheme, bytes->len);
    if (part != 0) {
        key_import(attempt, scheme, part, bytes->data, bytes->len);
        return true;
    }
    return scheme != 0 && bytes->len > 0 && !is_stateful(scheme) &&
           (try_layout(attempt, bytes, scheme, false) || try_layout(attempt, bytes, scheme, true));
}

bool key_from_raw(loaded_key *loaded, const buffer *bytes, const char *written_as,
                  const key_query *query) {
    key_attempt attempt;
    return key_try_raw(&attempt, bytes, query->scheme) ? key_accept(loaded, &attempt, query)
                                                       : not_a_raw_key(bytes, written_as, query);
}
