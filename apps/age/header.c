#include "age/header.h"

#include "age/base64.h"

#include <string.h>

static const char version_line[] = "age-encryption.org/v1\n";
static const char stanza_start[] = "-> mlkem768x25519 ";

typedef struct line {
    const uint8_t *at;
    size_t len;
} line;

typedef struct parser {
    age_header *header;
    const uint8_t *start, *at, *end;
} parser;

static age_verdict damaged(const parser *p, const char *fault) {
    p->header->fault = fault;
    return AGE_DAMAGED;
}

static bool take_line(line *taken, parser *p) {
    const uint8_t *end = memchr(p->at, '\n', (size_t)(p->end - p->at));
    if (end == NULL) {
        return false;
    }
    *taken = (line){p->at, (size_t)(end - p->at)};
    p->at = end + 1;
    return true;
}

static bool take_start(line *text, const char *start) {
    const size_t len = strlen(start);
    if (text->len < len || memcmp(text->at, start, len) != 0) {
        return false;
    }
    *text = (line){text->at + len, text->len - len};
    return true;
}

/* Whether the text is exactly `size` bytes in base64. */
static bool decode_exactly(uint8_t *bytes, size_t size, line text) {
    if (text.len != (4 * size + 2) / 3) {
        return false;
    }
    for (size_t at = 0; at < text.len; at += AGE_COLUMNS) {
        const size_t columns = text.len - at < AGE_COLUMNS ? text.len - at : AGE_COLUMNS;
        uint8_t piece[AGE_LINE_BYTES];
        size_t len = 0;
        if (!age_base64_decode(piece, &len, (wattle_bytes){text.at + at, columns}, false)) {
            return false;
        }
        memcpy(bytes + at / AGE_COLUMNS * AGE_LINE_BYTES, piece, len);
    }
    return true;
}

static age_verdict parse_version(parser *p) {
    const size_t len = strlen(version_line);
    size_t same = 0;
    while (same < len && p->at < p->end && *p->at == (uint8_t)version_line[same]) {
        same++;
        p->at++;
    }
    if (same == len || p->at == p->end) {
        return same == len ? AGE_SOUND : AGE_INCOMPLETE;
    }
    if (same == len - 1 && *p->at == '\r') {
        return damaged(p, "its line endings were changed, as by a transfer in text mode");
    }
    return damaged(p, same >= strlen("age-encryption.org/")
                          ? "it is of another version of the age format than v1"
                          : "it does not begin like an age file");
}

/* Words of visible ASCII, with one space between them. */
static bool are_arguments(line text) {
    uint8_t previous = ' ';
    for (size_t i = 0; i < text.len; previous = text.at[i++]) {
        if (text.at[i] < ' ' || text.at[i] > '~' || (text.at[i] == ' ' && previous == ' ')) {
            return false;
        }
    }
    return previous != ' ';
}

static age_verdict parse_own_stanza(parser *p, line enc) {
    age_stanza *stanza = &p->header->stanzas[p->header->count++];
    line body;
    if (!take_line(&body, p)) {
        return AGE_INCOMPLETE;
    }
    return take_start(&enc, " ") && decode_exactly(stanza->enc, sizeof stanza->enc, enc) &&
                   decode_exactly(stanza->body, sizeof stanza->body, body)
               ? AGE_SOUND
               : damaged(p, "an mlkem768x25519 stanza of its header is malformed");
}

static age_verdict skip_body(parser *p) {
    for (line text = {.len = AGE_COLUMNS}; text.len == AGE_COLUMNS;) {
        uint8_t bytes[AGE_LINE_BYTES];
        size_t len = 0;
        if (!take_line(&text, p)) {
            return AGE_INCOMPLETE;
        }
        if (!age_base64_decode(bytes, &len, (wattle_bytes){text.at, text.len}, false)) {
            return damaged(p, "a stanza of its header is not valid base64");
        }
    }
    return AGE_SOUND;
}

static bool is_word(line text, const char *word) {
    return take_start(&text, word) && text.len == 0;
}

static age_verdict parse_stanza(parser *p, bool *is_scrypt, line arguments) {
    if (!take_start(&arguments, "-> ") || !are_arguments(arguments)) {
        return damaged(p, "a line of its header is malformed");
    }
    const uint8_t *space = memchr(arguments.at, ' ', arguments.len);
    const line type = {arguments.at,
                       space != NULL ? (size_t)(space - arguments.at) : arguments.len};
    if (is_word(type, "mlkem768x25519")) {
        return parse_own_stanza(p, (line){type.at + type.len, arguments.len - type.len});
    }
    *is_scrypt |= is_word(type, "scrypt");
    if (p->header->other_type[0] == '\0') {
        memcpy(p->header->other_type, type.at,
               type.len < AGE_TYPE_SIZE ? type.len : AGE_TYPE_SIZE - 1);
    }
    return skip_body(p);
}

static age_verdict parse_lines(parser *p) {
    age_header *header = p->header;
    age_verdict verdict = parse_version(p);
    bool has_scrypt = false;
    for (size_t stanzas = 0; verdict == AGE_SOUND; stanzas++) {
        line text;
        if (!take_line(&text, p)) {
            return AGE_INCOMPLETE;
        }
        if (stanzas > 0 && take_start(&text, "--- ")) {
            header->covered_len = (size_t)(text.at - p->start) - 1;
            header->len = (size_t)(p->at - p->start);
            if (has_scrypt && stanzas > 1) {
                return damaged(p, "its header mixes a passphrase with other recipients");
            }
            return decode_exactly(header->mac, sizeof header->mac, text)
                       ? AGE_SOUND
                       : damaged(p, "the MAC of its header is malformed");
        }
        if (stanzas == AGE_MOST_RECIPIENTS) {
            header->fault = "it has more than 1,024 recipients, which is the limit";
            return AGE_PAST_LIMIT;
        }
        verdict = parse_stanza(p, &has_scrypt, text);
    }
    return verdict;
}

age_verdict age_header_parse(age_header *header, wattle_bytes start) {
    const size_t most = (size_t)AGE_MOST_HEADER_MIB << 20;
    const uint8_t *bytes = start.data;
    *header = (age_header){.stanzas = header->stanzas};
    const age_verdict verdict =
        parse_lines(&(parser){header, bytes, bytes, bytes + (start.len < most ? start.len : most)});
    if (verdict == AGE_INCOMPLETE && start.len >= most) {
        header->fault = "its header is larger than 2 MiB, which is the limit";
        return AGE_PAST_LIMIT;
    }
    return verdict;
}

static void put_text(buffer *text, const char *words) {
    memcpy(text->data + text->len, words, strlen(words));
    text->len += strlen(words);
}

static void put_base64_line(buffer *text, const uint8_t *bytes, size_t len) {
    text->len += age_base64_encode(text->data + text->len, (wattle_bytes){bytes, len}, false);
    put_text(text, "\n");
}

bool age_header_write(buffer *text, const age_stanza *stanzas, size_t count, size_t spare) {
    const size_t each = sizeof stanza_start + 4 * sizeof *stanzas / 3 + AGE_COLUMNS;
    if (!buffer_make(text, sizeof version_line + count * each + AGE_COLUMNS + spare)) {
        return false;
    }
    text->len = 0;
    put_text(text, version_line);
    for (size_t i = 0; i < count; i++) {
        put_text(text, stanza_start);
        put_base64_line(text, stanzas[i].enc, sizeof stanzas[i].enc);
        put_base64_line(text, stanzas[i].body, sizeof stanzas[i].body);
    }
    put_text(text, "---");
    return true;
}

void age_header_finish(buffer *text, const uint8_t *mac) {
    put_text(text, " ");
    put_base64_line(text, mac, AGE_MAC_SIZE);
}
