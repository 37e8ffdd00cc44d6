#include "age/armor.h"

#include <string.h>

static const char begin_line[] = "-----BEGIN AGE ENCRYPTED FILE-----";
static const char end_line[] = "-----END AGE ENCRYPTED FILE-----";

static size_t put_line(uint8_t *text, const char *words) {
    const size_t len = strlen(words);
    memcpy(text, words, len + 1);
    text[len] = '\n';
    return len + 1;
}

static size_t put_bytes(uint8_t *text, const uint8_t *bytes, size_t count) {
    const size_t len = age_base64_encode(text, (wattle_bytes){bytes, count}, true);
    text[len] = '\n';
    return len + 1;
}

size_t armor_write(uint8_t *text, armor_writer *writer, wattle_bytes piece, bool is_last) {
    const uint8_t *bytes = piece.data;
    size_t len = writer->begun ? 0 : put_line(text, begin_line);
    writer->begun = true;
    for (size_t at = 0, taken = 0; at < piece.len; at += taken) {
        taken = AGE_LINE_BYTES - writer->rest_len;
        taken = taken < piece.len - at ? taken : piece.len - at;
        if (taken == AGE_LINE_BYTES) {
            len += put_bytes(text + len, bytes + at, AGE_LINE_BYTES);
            continue;
        }
        memcpy(writer->rest + writer->rest_len, bytes + at, taken);
        writer->rest_len = (writer->rest_len + taken) % AGE_LINE_BYTES;
        len += writer->rest_len == 0 ? put_bytes(text + len, writer->rest, AGE_LINE_BYTES) : 0;
    }
    if (is_last) {
        len += writer->rest_len > 0 ? put_bytes(text + len, writer->rest, writer->rest_len) : 0;
        len += put_line(text + len, end_line);
    }
    return len;
}

static bool is_blank(uint8_t c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static bool starts_with(wattle_bytes line, const char *start) {
    return line.len >= strlen(start) && memcmp(line.data, start, strlen(start)) == 0;
}

static bool is_line(wattle_bytes line, const char *words) {
    return line.len == strlen(words) && starts_with(line, words);
}

static wattle_bytes trim(wattle_bytes line, bool is_first) {
    const uint8_t *at = line.data;
    const uint8_t *end = at + line.len;
    at += is_first && starts_with(line, "\xef\xbb\xbf") ? 3 : 0;
    while (at < end && is_blank(*at)) {
        at++;
    }
    while (at < end && is_blank(end[-1])) {
        end--;
    }
    return (wattle_bytes){at, (size_t)(end - at)};
}

static const char *fault_of_line(const armor_reader *reader, wattle_bytes line) {
    if (reader->place == ARMOR_AFTER) {
        return "text follows the END line of its armour";
    }
    if (reader->place != ARMOR_BEFORE) {
        return "its armour is not base64 in lines of 64 characters";
    }
    return starts_with(line, "\xff\xfe") || starts_with(line, "\xfe\xff")
               ? "it was saved as UTF-16, as PowerShell's > does; armour must be ASCII or UTF-8"
               : "it does not begin like an age file";
}

static const char *read_line(uint8_t *bytes, size_t *len, armor_reader *reader, wattle_bytes line) {
    const bool is_outside = reader->place == ARMOR_BEFORE || reader->place == ARMOR_AFTER;
    size_t got = 0;
    line = trim(line, reader->place == ARMOR_BEFORE);
    if (line.len == 0 && is_outside) {
        return NULL;
    }
    if (reader->place == ARMOR_BEFORE && is_line(line, begin_line)) {
        reader->place = ARMOR_INSIDE;
    } else if (!is_outside && is_line(line, end_line)) {
        reader->place = ARMOR_AFTER;
    } else if (reader->place == ARMOR_INSIDE && line.len > 0 &&
               age_base64_decode(bytes + *len, &got, line, true)) {
        *len += got;
        reader->place = got == AGE_LINE_BYTES ? ARMOR_INSIDE : ARMOR_AFTER_SHORT_LINE;
    } else {
        return fault_of_line(reader, line);
    }
    return NULL;
}

static const char *read_rest(uint8_t *bytes, size_t *len, armor_reader *reader) {
    const wattle_bytes line = {reader->rest, reader->rest_len};
    reader->rest_len = 0;
    return read_line(bytes, len, reader, line);
}

const char *armor_read(uint8_t *bytes, size_t *len, armor_reader *reader, wattle_bytes piece,
                       bool is_last) {
    const uint8_t *text = piece.data;
    const char *fault = NULL;
    *len = 0;
    for (size_t at = 0; fault == NULL && at < piece.len;) {
        const uint8_t *end = memchr(text + at, '\n', piece.len - at);
        const wattle_bytes part = {text + at,
                                   end != NULL ? (size_t)(end - text) - at : piece.len - at};
        at += part.len + 1;
        if (reader->rest_len + part.len > ARMOR_LINE_SIZE) {
            fault = fault_of_line(reader, part);
        } else if (end != NULL && reader->rest_len == 0) {
            fault = read_line(bytes, len, reader, part);
        } else {
            memcpy(reader->rest + reader->rest_len, part.data, part.len);
            reader->rest_len += part.len;
            fault = end != NULL ? read_rest(bytes, len, reader) : NULL;
        }
    }
    if (fault == NULL && is_last && reader->rest_len > 0) {
        fault = read_rest(bytes, len, reader);
        fault = reader->place == ARMOR_BEFORE || reader->place == ARMOR_AFTER ? fault : NULL;
    }
    return fault == NULL && is_last && reader->place != ARMOR_AFTER
               ? "it is cut short, before the END line of any armour"
               : fault;
}
