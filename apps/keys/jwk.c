#include "keys/jwk.h"

#include "keys/single.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/unicode.h"

#include <jansson.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <wattle/encoding.h>

enum { MAX_KEYS = 32, MAX_VALUES = 4096 };

bool holds_jwk(const buffer *tidy) {
    return memmem(tidy->data, tidy->len, " kty ", 5) != NULL;
}

/* Jansson copies each string several times as it reads. */
static void wipe_and_free(void *memory) {
    wattle_wipe(memory, malloc_usable_size(memory));
    free(memory);
}

typedef struct jwk_search {
    const key_query *query;
    key_choice choice;
    json_t *pending; /* the arrays and objects to be searched, outermost first */
    size_t key_count;
    bool holds_more;     /* than writing the key again would keep */
    char other_kind[64]; /* of the last key that is not of our schemes */
} jwk_search;

static const char *text_of(const json_t *jwk, const char *member) {
    const char *text = json_string_value(json_object_get(jwk, member));
    return text != NULL ? text : "";
}

/* The algorithm of a KEM may go on with a key wrap, as in "ML-KEM-768+A192KW". */
static wattle_scheme scheme_of(const json_t *jwk) {
    const char *alg = text_of(jwk, "alg");
    char name[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(alg, "+"), alg);
    wattle_scheme scheme = 0;
    return strcmp(text_of(jwk, "kty"), "AKP") == 0 && wattle_scheme_find(&scheme, name) == WATTLE_OK
               ? scheme
               : 0;
}

/* Kyber and Dilithium share a family with the standards, but have no JSON Web Keys of theirs. */
static bool shares_standard(wattle_scheme scheme, wattle_scheme example) {
    return WATTLE_FAMILY_OF(scheme) == WATTLE_FAMILY_OF(example) &&
           app_describe(scheme).standing == WATTLE_STANDARD;
}

/* RFC 9964 makes "priv" the seed. The drafts for other schemes have the secret key there. */
static bool import_member(key_attempt *attempt, const json_t *jwk, const char *member,
                          wattle_scheme scheme, const char *name) {
    const char *text = text_of(jwk, member);
    buffer bytes;
    const bool ok =
        buffer_make(&bytes, strlen(text)) &&
        ((wattle_base64_decode(bytes.data, bytes.size, &bytes.len, text, bytes.size) == WATTLE_OK &&
          bytes.len > 0) ||
         app_fail("%s: the JSON Web Key's \"%s\" is missing, or is not base64url", name, member));
    if (ok) {
        const bool has_seed = (shares_standard(scheme, WATTLE_ML_DSA_44) ||
                               shares_standard(scheme, WATTLE_ML_KEM_768)) &&
                              key_part_of_length(scheme, bytes.len) != WATTLE_KEY_SECRET;
        const wattle_key_part secret = has_seed ? WATTLE_KEY_SEED : WATTLE_KEY_SECRET;
        key_import(attempt, scheme, strcmp(member, "pub") == 0 ? WATTLE_KEY_PUBLIC : secret,
                   bytes.data, bytes.len);
    }
    buffer_free(&bytes);
    return ok;
}

static bool import_pair(key_attempt *attempt, const json_t *jwk, wattle_scheme scheme,
                        const char *name) {
    if (!import_member(attempt, jwk, "pub", scheme, name)) {
        return false;
    }
    if (attempt->status != WATTLE_OK || json_object_get(jwk, "priv") == NULL) {
        return true;
    }
    wattle_key *stated = attempt->loaded.key;
    attempt->loaded.key = NULL;
    const bool ok = import_member(attempt, jwk, "priv", scheme, name);
    if (ok && attempt->status == WATTLE_OK &&
        !wattle_key_equal(attempt->loaded.key, stated, WATTLE_KEY_PUBLIC)) {
        wattle_key_free(attempt->loaded.key);
        attempt->loaded.key = NULL;
        attempt->status = WATTLE_ERR_KEY_PAIR;
        attempt->info.detail = "its \"pub\" is not the public key of its \"priv\"";
    }
    wattle_key_free(stated);
    return ok;
}

static bool offer_key(jwk_search *search, const json_t *jwk) {
    const key_query *query = search->query;
    const wattle_scheme scheme = scheme_of(jwk);
    if (++search->key_count > MAX_KEYS) {
        return app_fail("%s: found more than %d JSON Web Keys; expected one", query->name,
                        MAX_KEYS);
    }
    if (scheme == 0) {
        (void)snprintf(search->other_kind, sizeof search->other_kind, "kty '%.16s' and alg '%.24s'",
                       text_of(jwk, "kty"), text_of(jwk, "alg"));
        return true;
    }
    const size_t members_read = json_object_get(jwk, "priv") != NULL ? 4 : 3;
    search->holds_more |= json_object_size(jwk) > members_read + (*text_of(jwk, "kid") != '\0');
    key_attempt attempt = {0};
    if (!import_pair(&attempt, jwk, scheme, query->name)) {
        return false;
    }
    key_conform(&attempt, query->scheme);
    return key_choice_offer(&search->choice, &attempt, query);
}

/* A secret store may hold the key's JSON as a string in its own. */
static bool add_pending(jwk_search *search, json_t *value) {
    json_t *inner = json_is_string(value)
                        ? json_loads(json_string_value(value), JSON_REJECT_DUPLICATES, NULL)
                        : json_incref(value);
    if (!json_is_object(inner) && !json_is_array(inner)) {
        json_decref(inner);
        return true;
    }
    return (json_array_append_new(search->pending, inner) == 0 || app_check(WATTLE_ERR_MEMORY)) &&
           (json_array_size(search->pending) <= MAX_VALUES ||
            app_fail("%s: found more than %d JSON objects and arrays; expected one key",
                     search->query->name, MAX_VALUES));
}

static bool search_value(jwk_search *search, json_t *value) {
    if (json_object_get(value, "kty") != NULL) {
        return offer_key(search, value);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++) {
        ok = add_pending(search, json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); ok && at != NULL;
         at = json_object_iter_next(value, at)) {
        ok = add_pending(search, json_object_iter_value(at));
    }
    return ok;
}

/* Prose or a Markdown fence around an object. Lines keep their numbers. */
static void blank_out_surroundings(jwk_search *search, buffer *text) {
    const uint8_t first = text->data[strspn((const char *)text->data, " \t\r\n")];
    const uint8_t *open = memchr(text->data, '{', text->len);
    const uint8_t *close = memrchr(text->data, '}', text->len);
    if (first == '[' || first == '"' || open == NULL || close == NULL) {
        return;
    }
    for (uint8_t *at = text->data; at < text->data + text->len; at++) {
        if ((at < open || at > close) && *at != '\n') {
            search->holds_more |= *at > ' ';
            *at = ' ';
        }
    }
}

/* Jansson's own message quotes the text, which may be the secret. */
static bool parse(jwk_search *search, buffer *text) {
    blank_out_surroundings(search, text);
    json_error_t error;
    json_t *root = json_loadb((const char *)text->data, text->len,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    const bool ok =
        root != NULL
            ? add_pending(search, root)
            : app_fail("%s: this looks like a JSON Web Key, but %s at line %d, column %d",
                       search->query->name,
                       json_error_code(&error) == json_error_duplicate_key ? "a member is repeated"
                                                                           : "it is not valid JSON",
                       error.line, error.column);
    json_decref(root);
    return ok;
}

bool key_from_jwk(loaded_key *loaded, const buffer *contents, const key_query *query) {
    json_set_alloc_funcs(malloc, wipe_and_free);
    jwk_search search = {.query = query, .pending = json_array(), .other_kind = "no kty"};
    buffer text = {0};
    bool ok = unicode_to_utf8(&text, contents->data, contents->len, NULL) != UNICODE_FAILED &&
              parse(&search, &text);
    for (size_t i = 0; ok && i < json_array_size(search.pending); i++) {
        ok = search_value(&search, json_array_get(search.pending, i));
    }
    ok = ok && (search.choice.count > 0 ||
                app_fail("%s: found a JSON Web Key with %s; expected kty 'AKP' (RFC 9964), and as "
                         "alg a scheme in 'wattle list'",
                         query->name, search.other_kind));
    ok = key_choice_end(loaded, &search.choice, query, ok);
    loaded->format = "jwk";
    loaded->among_others = search.holds_more || json_array_size(search.pending) > 1;
    json_decref(search.pending);
    buffer_free(&text);
    return ok;
}

static void append(buffer *text, const char *more) {
    memcpy(text->data + text->len, more, strlen(more));
    text->len += strlen(more);
}

static bool append_base64(buffer *text, const uint8_t *bytes, size_t len) {
    size_t added = 0;
    const wattle_status status =
        wattle_base64_encode((char *)text->data + text->len, text->size - text->len, &added, bytes,
                             len, WATTLE_BASE64_URL | WATTLE_BASE64_UNPADDED);
    text->len += added;
    return app_check(status);
}

static bool append_part(buffer *text, const wattle_key *key, wattle_key_part part, size_t size) {
    buffer raw;
    const bool ok = buffer_make(&raw, size) &&
                    app_check(wattle_key_export(raw.data, raw.size, &raw.len, key, part)) &&
                    append_base64(text, raw.data, raw.len);
    buffer_free(&raw);
    return ok;
}

static bool has_jwk(const wattle_key *key, const wattle_scheme_info *info,
                    wattle_keyfile_form form) {
    if (!shares_standard(wattle_key_scheme(key), WATTLE_ML_DSA_44)) {
        return app_fail("JSON Web Keys are standard only for ML-DSA, and this key is of %s",
                        info->name);
    }
    if (wattle_key_prehash(key) != WATTLE_HASH_NONE) {
        return app_fail("a JSON Web Key is for pure ML-DSA, and this key's OID implies a pre-hash");
    }
    if (form == WATTLE_FORM_EXPANDED || form == WATTLE_FORM_BOTH) {
        return app_fail("a JSON Web Key holds only the seed; leave out --form");
    }
    return form == WATTLE_FORM_PUBLIC || wattle_key_has(key, WATTLE_KEY_SEED) ||
           app_fail("a JSON Web Key holds the seed, and this key has only its expanded form");
}

bool key_encode_jwk(buffer *file, const wattle_key *key, wattle_keyfile_form form) {
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    /* Base64 adds a third, and the rest is under 200 characters. */
    if (!has_jwk(key, &info, form) || !buffer_make(file, 2 * info.public_key_size)) {
        return false;
    }
    /* "kid" is the thumbprint (RFC 7638): the hash of just these members, in this order. */
    file->len = 0;
    append(file, "{\"alg\":\"");
    append(file, info.name);
    append(file, "\",\"kty\":\"AKP\",\"pub\":\"");
    bool ok = append_part(file, key, WATTLE_KEY_PUBLIC, info.public_key_size);
    append(file, "\"}");
    uint8_t thumbprint[32];
    ok = ok && app_check(wattle_hash(thumbprint, sizeof thumbprint, WATTLE_SHA2_256, file->data,
                                     file->len));
    file->len--;
    append(file, ",\"kid\":\"");
    ok = ok && append_base64(file, thumbprint, sizeof thumbprint);
    if (form != WATTLE_FORM_PUBLIC) {
        append(file, "\",\"priv\":\"");
        ok = ok && append_part(file, key, WATTLE_KEY_SEED, info.seed_size);
    }
    append(file, "\"}\n");
    return ok;
}
