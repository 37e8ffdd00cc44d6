#include "keys/age_keys.h"

#include "hybrid/schemes.h"
#include "keys/bech32.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/unicode.h"

#include <string.h>
#include <strings.h>

enum { RECIPIENT_SIZE = 1216, IDENTITY_SIZE = 32, MOST_KEY_LEN = 2048 };

static const char recipient_prefix[] = "age1pq";
static const char identity_prefix[] = "AGE-SECRET-KEY-PQ-";

typedef struct scanner {
    const char *at, *end; /* a zero byte is at the end */
    size_t line;
} scanner;

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static bool is_filler(char c) {
    return (c == ' ') | (c == '\t') | (c == '\r') | (c == '\n') | (c == '"') | (c == '\'');
}

/* Passes over comments, and over the label that age-keygen prints before a recipient. */
static bool find_word(scanner *s) {
    static const char label[] = "Public key:";
    while (s->at < s->end) {
        if (*s->at == '#') {
            s->at += strcspn(s->at, "\r\n");
        } else if (starts_with(s->at, label)) {
            s->at += strlen(label);
        } else if (is_filler(*s->at)) {
            s->line += *s->at++ == '\n';
        } else {
            return true;
        }
    }
    return false;
}

static size_t word_len(const scanner *s) {
    size_t len = 0;
    while (s->at + len < s->end && !is_filler(s->at[len])) {
        len++;
    }
    return len;
}

/* Base64 may begin with the same four characters, but does not go on in one letter case. */
static bool begins_age_key(const char *word) {
    enum { ENOUGH = 20 };
    return starts_with(word, "AGE-SECRET-KEY-") || starts_with(word, "AGE-PLUGIN-") ||
           (starts_with(word, "age1") &&
            (strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789") >= ENOUGH ||
             strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") >= ENOUGH));
}

static bool begin_scan(scanner *s, buffer *text, const buffer *contents) {
    if (unicode_to_utf8(text, contents->data, contents->len, NULL) == UNICODE_FAILED) {
        return false;
    }
    text->data[text->len] = 0;
    *s = (scanner){(const char *)text->data, (const char *)text->data + text->len, 1};
    return true;
}

bool holds_age_keys(const buffer *contents) {
    buffer text = {0};
    scanner s;
    const bool found = begin_scan(&s, &text, contents) && find_word(&s) && begins_age_key(s.at);
    buffer_free(&text);
    return found;
}

static const char *other_kind(const char *word) {
    static const struct {
        const char *start, *kind;
    } kinds[] = {{"AGE-SECRET-KEY-1", "a classical X25519 identity of age"},
                 {"AGE-PLUGIN-", "the identity of one of age's plugins"},
                 {"ssh-", "an SSH key"},
                 {"age1tag", "a recipient of age for a hardware key"}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (starts_with(word, kinds[i].start)) {
            return kinds[i].kind;
        }
    }
    if (!starts_with(word, "age1")) {
        return "other text";
    }
    word += strlen("age1");
    return word[strcspn(word, "1 \t\r\n")] == '1' ? "a recipient for one of age's plugins"
                                                  : "a classical X25519 recipient of age";
}

/* Mail and editors wrap a recipient. Its further pieces hold no "1", and every key holds one. */
static size_t gather_digits(char *digits, size_t wanted, scanner *s) {
    size_t len = 0;
    do {
        const size_t more = word_len(s);
        if (len > 0 && memchr(s->at, '1', more) != NULL) {
            break;
        }
        if (len + more <= wanted) {
            memcpy(digits + len, s->at, more);
        }
        len += more;
        s->at += more;
    } while (len < wanted && find_word(s));
    return len;
}

static bool read_key(wattle_key **key, scanner *s, const char *name) {
    const size_t line = s->line;
    const bool is_secret = starts_with(s->at, identity_prefix);
    const char *prefix = is_secret ? identity_prefix : recipient_prefix;
    if (!starts_with(s->at, prefix) || s->at[strlen(prefix)] != '1') {
        return app_fail("%s, line %zu: found %s; expected a post-quantum key, which begins with "
                        "age1pq1 or AGE-SECRET-KEY-PQ-1; " AGE_KEY_ADVICE,
                        name, line, other_kind(s->at));
    }
    s->at += strlen(prefix) + 1;
    const size_t size = is_secret ? IDENTITY_SIZE : RECIPIENT_SIZE;
    const char *kind = is_secret ? "identity" : "recipient";
    char digits[MOST_KEY_LEN];
    uint8_t bytes[RECIPIENT_SIZE];
    const size_t len = gather_digits(digits, BECH32_DIGITS(size), s);
    bool ok = (len == BECH32_DIGITS(size) ||
               app_fail("%s, line %zu: this %s has %zu characters; expected %zu", name, line, kind,
                        strlen(prefix) + 1 + len, strlen(prefix) + 1 + BECH32_DIGITS(size))) &&
              (bech32_decode(bytes, size, prefix, digits) ||
               app_fail("%s, line %zu: this %s fails its checksum, so a character of it is wrong",
                        name, line, kind));
    if (ok) {
        const wattle_status status = wattle_key_import(
            key, HYBRID_X_WING, is_secret ? WATTLE_KEY_SEED : WATTLE_KEY_PUBLIC, bytes, size);
        ok = status == WATTLE_OK || app_fail("%s, line %zu: this %s is not usable: %s", name, line,
                                             kind, wattle_status_message(status));
    }
    wattle_wipe(digits, sizeof digits);
    wattle_wipe(bytes, sizeof bytes);
    return ok;
}

bool age_keys_read(wattle_key **keys, size_t *count, size_t most, const buffer *contents,
                   const char *name) {
    buffer text = {0};
    scanner s;
    bool ok = begin_scan(&s, &text, contents);
    while (ok && find_word(&s)) {
        ok = (*count < most || app_fail("%s, line %zu: found one key too many; this command takes "
                                        "at most %zu",
                                        name, s.line, most)) &&
             read_key(&keys[*count], &s, name);
        *count += ok;
    }
    buffer_free(&text);
    return ok;
}

bool key_from_age(loaded_key *loaded, const buffer *contents, const key_query *query) {
    size_t count = 0;
    if (query->scheme != 0 && query->scheme != HYBRID_X_WING) {
        return app_fail("%s: found a key of age; -s expects %s", query->name,
                        app_describe(query->scheme).name);
    }
    if (!age_keys_read(&loaded->key, &count, 1, contents, query->name)) {
        wattle_key_free(loaded->key);
        loaded->key = NULL;
        return false;
    }
    loaded->format = "age";
    loaded->form =
        wattle_key_has(loaded->key, WATTLE_KEY_SECRET) ? WATTLE_FORM_SEED : WATTLE_FORM_PUBLIC;
    return true;
}

static bool put_key(buffer *file, const char *before, const wattle_key *key, wattle_key_part part) {
    uint8_t bytes[RECIPIENT_SIZE];
    size_t len = 0;
    if (!app_check(wattle_key_export(bytes, sizeof bytes, &len, key, part))) {
        return false;
    }
    char *text = (char *)file->data;
    char *at = stpcpy(text + file->len, before);
    at += bech32_encode(at, part == WATTLE_KEY_PUBLIC ? recipient_prefix : identity_prefix,
                        (wattle_bytes){bytes, len});
    *at++ = '\n';
    file->len = (size_t)(at - text);
    wattle_wipe(bytes, sizeof bytes);
    return true;
}

bool key_encode_age(buffer *file, const wattle_key *key, bool is_secret) {
    if (wattle_key_scheme(key) != HYBRID_X_WING) {
        return app_fail("age has no keys of %s, only of MLKEM768-X25519; " AGE_KEY_ADVICE,
                        app_describe(wattle_key_scheme(key)).name);
    }
    if (!buffer_make(file, (size_t)2 * MOST_KEY_LEN)) {
        return false;
    }
    file->len = 0;
    return put_key(file, is_secret ? "# public key: " : "", key, WATTLE_KEY_PUBLIC) &&
           (!is_secret || put_key(file, "", key, WATTLE_KEY_SEED));
}
