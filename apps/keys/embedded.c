/* The branches on characters go the same way for every hex or base64 digit. Decimal numbers and
 * Python's literals show something of their bytes by their layout alone. */
#include "keys/embedded.h"

#include "keys/recognise.h"
#include "kit/report.h"
#include "kit/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wattle/encoding.h>

enum {
    MAX_RUNS = 32,
    FEWEST_BYTES = 24,   /* of any seed */
    SHORTEST_LINE = 32,  /* those bytes in base64 */
    LONGEST_LINE = 200,  /* nobody wraps wider, so a longer word stands alone */
    LONGEST_SHORT = 132, /* up to here, a hash or a piece of a key may pass for a key */
};

typedef struct span {
    const uint8_t *at, *end;
} span;

static size_t len_of(span text) {
    return (size_t)(text.end - text.at);
}

static bool is_hex(unsigned c) {
    return ((c - '0' < 10) | ((c | 0x20) - 'a' < 6)) != 0;
}

static bool is_base64(unsigned c) {
    return ((c - '0' < 10) | ((c | 0x20) - 'a' < 26) | (c == '+') | (c == '/') | (c == '-') |
            (c == '_')) != 0;
}

/* The word that begins at `at`, with any padding. The text's zero byte ends every search. */
static span word_at(const uint8_t *at) {
    span word = {at, at};
    while (is_base64(*word.end)) {
        word.end++;
    }
    const size_t padding = word.end[0] != '=' ? 0 : word.end[1] != '=' ? 1 : 2;
    if (word.end > at && !is_base64(word.end[padding])) {
        word.end += padding;
    }
    return word;
}

static span word_after(span word, bool in_list) {
    const uint8_t *at = word.end;
    while ((*at == ' ') | (*at - (unsigned)'\t' <= 4) | (in_list & ((*at == ',') | (*at == ':')))) {
        at++;
    }
    return word_at(at);
}

static bool has_hex_prefix(span word) {
    return len_of(word) > 2 && (word.at[1] | 0x20) == 'x' && word.at[0] == '0';
}

/* The digits of "0x1f", "1f", "31" or "-31"; zero for any other word. */
static size_t digits_of_byte(span word) {
    if (len_of(word) == 0 || len_of(word) > 4) {
        return 0;
    }
    word.at += has_hex_prefix(word) ? 2 : *word.at == '-';
    bool all_hex = len_of(word) <= 3;
    for (const uint8_t *at = word.at; at < word.end; at++) {
        all_hex &= is_hex(*at);
    }
    return all_hex ? len_of(word) : 0;
}

/* A stretch of text that may spell a key. */
typedef struct run {
    buffer bytes; /* empty if it spells nothing */
    text_kind kind;
} run;

typedef struct runs {
    run found[MAX_RUNS];
    size_t count;
    const key_query *query;
} runs;

static bool decode(run *decoded, span text) {
    buffer copy;
    const bool ok = buffer_copy(&copy, text.at, len_of(text)) &&
                    text_decode(&decoded->bytes, &decoded->kind, &copy);
    if (decoded->kind != TEXT_HEX && decoded->kind != TEXT_BASE64) {
        decoded->bytes.len = 0;
    }
    buffer_free(&copy);
    return ok;
}

/* Numbers from -128, since Java's bytes are signed. */
static bool decode_numbers(run *decoded, span word, size_t count) {
    if (!buffer_make(&decoded->bytes, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++, word = word_after(word, true)) {
        char *end = NULL;
        const long value = strtol((const char *)word.at, &end, has_hex_prefix(word) ? 16 : 10);
        decoded->bytes.data[i] = (uint8_t)value;
        if (end != (const char *)word.end || value < INT8_MIN || value > UINT8_MAX) {
            decoded->bytes.len = 0;
        }
    }
    return true;
}

static run *add_run(runs *all) {
    if (all->count == MAX_RUNS) {
        app_error("%s: found more than %d stretches of hex or base64; expected one key",
                  all->query->name, MAX_RUNS);
        return NULL;
    }
    return &all->found[all->count++];
}

/* These two move the end of `text`, which is one word, to the end of what it begins. */
static bool take_list(runs *all, span *text) {
    const span first = *text;
    size_t count = 0;
    bool all_pairs = true;
    for (span word = first; digits_of_byte(word) > 0; word = word_after(word, true), count++) {
        all_pairs &= digits_of_byte(word) == 2;
        text->end = word.end;
    }
    if (count < FEWEST_BYTES) {
        return true;
    }
    run *list = add_run(all);
    return list != NULL && (all_pairs ? decode(list, *text) : decode_numbers(list, first, count));
}

static bool goes_on(span line, span next) {
    const bool is_label = *next.end == ':' || *next.end == '=';
    return len_of(line) >= SHORTEST_LINE && len_of(line) <= LONGEST_LINE && line.end[-1] != '=' &&
           len_of(next) > 0 && len_of(next) <= LONGEST_LINE && !is_label;
}

static bool may_be_key(const runs *all, const buffer *bytes) {
    const wattle_scheme scheme = all->query->scheme;
    if (begins_like_der(bytes)) {
        return is_der_key(bytes);
    }
    return scheme != 0 ? key_part_of_length(scheme, bytes->len) != 0
                       : is_length_of_a_key(bytes->len);
}

/* A short last word is the end of wrapped text, or else the start of the prose after it. */
static bool take_lines(runs *all, span *text) {
    span last = *text;
    span before_last = *text;
    for (span next; goes_on(last, next = word_after(last, false)); last = next) {
        before_last.end = last.end;
    }
    text->end = last.end;
    run *whole = add_run(all);
    if (whole == NULL || !decode(whole, *text)) {
        return false;
    }
    if (len_of(last) >= SHORTEST_LINE || may_be_key(all, &whole->bytes)) {
        return true;
    }
    run shorter = {0};
    const bool ok = decode(&shorter, before_last);
    const bool is_prose = shorter.bytes.len > LONGEST_SHORT || begins_like_der(&shorter.bytes) ||
                          (whole->kind != shorter.kind && whole->kind != TEXT_ODD_HEX);
    if (ok && is_prose && (may_be_key(all, &shorter.bytes) || whole->bytes.len == 0)) {
        buffer_free(&whole->bytes);
        *whole = shorter;
    } else {
        buffer_free(&shorter.bytes);
    }
    return ok;
}

/* PEM's dashes are digits of base64url. */
static void blank_out_dashes(buffer *text) {
    size_t dashes = 0;
    for (size_t i = 0; i < text->len; i++) {
        dashes = (dashes + 1) * (text->data[i] == '-');
        if (dashes >= 5) {
            memset(text->data + i - 4, '.', 5);
        }
    }
}

static bool is_word(span word, const char *name) {
    return len_of(word) == strlen(name) &&
           strncasecmp((const char *)word.at, name, len_of(word)) == 0;
}

static bool find_runs(runs *all, const buffer *text) {
    bool ok = true;
    span previous = {text->data, text->data};
    for (const uint8_t *at = text->data; ok && at < text->data + text->len;) {
        span taken = word_at(at);
        if (len_of(taken) == 0) {
            at++;
            continue;
        }
        if (len_of(taken) < SHORTEST_LINE) {
            ok = take_list(all, &taken);
        } else if (!is_word(previous, "fingerprint")) {
            ok = take_lines(all, &taken);
        }
        previous = taken;
        at = taken.end;
    }
    return ok;
}

/* Offers the long keys and DER, which nothing passes for by chance. */
static bool offer_certain(key_choice *choice, const runs *all) {
    for (size_t i = 0; i < all->count; i++) {
        const buffer *bytes = &all->found[i].bytes;
        key_attempt attempt = {0};
        bool is_key = false;
        if (begins_like_der(bytes)) {
            if (!key_try_der(&attempt, bytes, all->query)) {
                return false;
            }
            is_key = attempt_found_key(&attempt);
        } else if (bytes->len > LONGEST_SHORT) {
            is_key = key_try_raw(&attempt, bytes, all->query->scheme);
        }
        if (is_key && !key_choice_offer(choice, &attempt, all->query)) {
            return false;
        }
    }
    return true;
}

/* A seed or short key counts if it belongs to a certain key, or if the text spells nothing else. */
static bool offer_short(key_choice *choice, const runs *all) {
    const bool is_settled = choice->count > 0;
    size_t strangers = 0;
    for (size_t i = 0; i < all->count; i++) {
        const buffer *bytes = &all->found[i].bytes;
        key_attempt attempt = {0};
        const bool is_key =
            bytes->len <= LONGEST_SHORT && !begins_like_der(bytes) &&
            key_try_raw(&attempt, bytes, all->query->scheme) &&
            (!is_settled ||
             wattle_key_equal(attempt.loaded.key, choice->best.loaded.key, WATTLE_KEY_PUBLIC));
        if (!is_key) {
            wattle_key_free(attempt.loaded.key);
            strangers++;
        } else if (!key_choice_offer(choice, &attempt, all->query)) {
            return false;
        }
    }
    return is_settled || choice->count == 0 || strangers == 0 ||
           app_fail("%s: found %zu stretches of hex or base64, and cannot tell that the one of a "
                    "key's length is the key; put the key in a file of its own",
                    all->query->name, all->count);
}

/* Bytes too many to be anything but a key, of another scheme or without -s. */
static bool explain_length(loaded_key *loaded, const runs *all) {
    for (size_t i = 0; i < all->count; i++) {
        const buffer *bytes = &all->found[i].bytes;
        if ((all->count == 1 || bytes->len > LONGEST_SHORT) && !begins_like_der(bytes) &&
            is_length_of_a_key(bytes->len)) {
            return key_from_raw(loaded, bytes, " in the text", all->query);
        }
    }
    return true;
}

key_finding key_from_embedded(loaded_key *loaded, const buffer *tidy, const key_query *query) {
    runs all = {.query = query};
    key_choice choice = {0};
    buffer text;
    bool ok = buffer_copy(&text, tidy->data, tidy->len);
    if (ok) {
        blank_out_dashes(&text);
        ok = find_runs(&all, &text) && offer_certain(&choice, &all) && offer_short(&choice, &all);
    }
    key_finding finding = KEY_REFUSED;
    if (ok && choice.count == 0) {
        finding = explain_length(loaded, &all) ? KEY_ABSENT : KEY_REFUSED;
    } else if (key_choice_end(loaded, &choice, query, ok)) {
        finding = KEY_FOUND;
        loaded->format = "text";
        loaded->among_others = true;
    }
    for (size_t i = 0; i < all.count; i++) {
        buffer_free(&all.found[i].bytes);
    }
    buffer_free(&text);
    return finding;
}

bool bytes_of_python(buffer *bytes, const buffer *contents) {
    static const char escapes[] = "tnr\\'";
    const char *at = (const char *)contents->data;
    if (contents->len < 3 || at[0] != 'b' || (at[1] != '\'' && at[1] != '"') ||
        memmem(at, contents->len, "\\x", 2) == NULL || !buffer_make(bytes, contents->len)) {
        return false;
    }
    const char quote = at[1];
    bytes->len = 0;
    for (at += 2; *at != quote; at++) {
        uint8_t *byte = &bytes->data[bytes->len++];
        const char *escape = *at == '\\' && at[1] != '\0' ? strchr(escapes, at[1]) : NULL;
        size_t got = 0;
        if (escape != NULL) {
            *byte = (uint8_t) "\t\n\r\\'"[escape - escapes];
            at++;
        } else if (*at != '\\' && *at != '\0') {
            *byte = (uint8_t)*at;
        } else if (*at == '\\' && at[1] == 'x' && at[2] != '\0' &&
                   wattle_hex_decode(byte, 1, &got, at + 2, 2) == WATTLE_OK && got == 1) {
            at += 3;
        } else {
            return false;
        }
    }
    return at + 1 + strspn(at + 1, " \r\n") == (const char *)contents->data + contents->len;
}
