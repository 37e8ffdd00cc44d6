#include "wattle/manifest.h"

#include "kit/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wattle/encoding.h>

static const char magic[] = "# wattle manifest ";
static const char version[] = "1";
static const char hex_digits[] = "0123456789abcdef";

/* As sha256sum has it: a line whose name has one of these begins with a backslash. */
static const char escaped[] = "\\\n\r";
static const char escapes[] = "\\nr";

enum { MAX_HEADER_LEN = MAX_COMMENT_LEN + 200 };

bool holds_manifest(const buffer *start) {
    return start->len >= strlen(magic) && memcmp(start->data, magic, strlen(magic)) == 0;
}

static bool is_comment(const char *text) {
    return strlen(text) <= MAX_COMMENT_LEN && strpbrk(text, "\n\r") == NULL;
}

bool manifest_set_comment(manifest *list, const char *comment) {
    (void)snprintf(list->comment, sizeof list->comment, "%s", comment);
    return is_comment(comment) ||
           app_fail("a comment is one line of at most %d bytes", MAX_COMMENT_LEN);
}

/* sha256sum would read standard input for "-". */
static const char *spelling_of(const char *name) {
    return strcmp(name, "-") == 0 ? "./-" : name;
}

static size_t line_len(const manifest *list, const char *name) {
    size_t escape_count = 0;
    for (const char *at = name; (at = strpbrk(at, escaped)) != NULL; at++) {
        escape_count++;
    }
    return (escape_count > 0) + 2 * wattle_hash_size(list->hash) + strlen("  \n") +
           strlen(spelling_of(name)) + escape_count;
}

bool manifest_add(manifest *list, const char *name) {
    list->lines_len += line_len(list, name);
    if (MAX_HEADER_LEN + list->lines_len > (size_t)MAX_MANIFEST_MEBIBYTES << 20) {
        return app_fail("more than %zu files, which fill the %d MiB that a manifest may have",
                        list->count, MAX_MANIFEST_MEBIBYTES);
    }
    if (list->count == list->room) {
        const size_t room = 2 * list->room + 16;
        manifest_entry *grown = realloc(list->entries, room * sizeof *grown);
        if (grown == NULL) {
            return app_fail("out of memory");
        }
        list->entries = grown;
        list->room = room;
    }
    char *copy = strdup(name);
    if (copy == NULL) {
        return app_fail("out of memory");
    }
    list->entries[list->count++] = (manifest_entry){.name = copy};
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const manifest_entry *)a)->name, ((const manifest_entry *)b)->name);
}

void manifest_sort(manifest *list) {
    if (list->count == 0) {
        return;
    }
    manifest_entry *entries = list->entries;
    qsort(entries, list->count, sizeof *entries, compare_entries);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_entries(&entries[kept - 1], &entries[i]) != 0) {
            entries[kept++] = entries[i];
        } else {
            list->lines_len -= line_len(list, entries[i].name);
            free(entries[i].name);
        }
    }
    list->count = kept;
}

size_t manifest_seek(const manifest *list, const char *name) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(list->entries[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void manifest_free(manifest *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].name);
    }
    free(list->entries);
    *list = (manifest){0};
}

static char *write_entry(char *at, const manifest_entry *entry, size_t digest_len) {
    if (strpbrk(entry->name, escaped) != NULL) {
        *at++ = '\\';
    }
    for (size_t i = 0; i < digest_len; i++) {
        *at++ = hex_digits[entry->digest[i] >> 4];
        *at++ = hex_digits[entry->digest[i] & 15];
    }
    at = stpcpy(at, "  ");
    for (const char *each = spelling_of(entry->name); *each != '\0'; each++) {
        const char *special = strchr(escaped, *each);
        if (special != NULL) {
            *at++ = '\\';
            *at++ = escapes[special - escaped];
        } else {
            *at++ = *each;
        }
    }
    *at++ = '\n';
    return at;
}

bool manifest_write(buffer *text, const manifest *list) {
    if (!buffer_make(text, MAX_HEADER_LEN + list->lines_len)) {
        return false;
    }
    char *const start = (char *)text->data;
    char *at = start + sprintf(start, "%s%s\n# key: %s\n# time: %s\n# hash: %s\n", magic, version,
                               list->fingerprint, list->time.text, wattle_hash_name(list->hash));
    if (list->comment[0] != '\0') {
        at += sprintf(at, "# comment: %s\n", list->comment);
    }
    for (size_t i = 0; i < list->count; i++) {
        at = write_entry(at, &list->entries[i], wattle_hash_size(list->hash));
    }
    text->len = (size_t)(at - start);
    return true;
}

/* Over a copy of the text, in which each line's LF becomes its terminator. */
typedef struct reader {
    const char *file;
    char *rest;
    size_t number; /* of the latest line */
} reader;

static bool faulty(const reader *in, const char *fault) {
    return app_fail("%s: line %zu %s", in->file, in->number, fault);
}

/* What follows `label` on the next line; NULL, with nothing taken, if that begins otherwise. */
static char *take_line(reader *in, const char *label) {
    char *line = in->rest;
    if (*line == '\0' || strncmp(line, label, strlen(label)) != 0) {
        return NULL;
    }
    in->rest = strchr(line, '\n');
    *in->rest++ = '\0';
    in->number++;
    return line + strlen(label);
}

static bool lacks(const reader *in, const char *what) {
    return app_fail("%s: the manifest's heading lacks %s", in->file, what);
}

static bool is_date(const char *text) {
    static const char shape[] = "0000-00-00T00:00:00Z";
    bool fits = strlen(text) == strlen(shape);
    for (size_t i = 0; fits && shape[i] != '\0'; i++) {
        fits = shape[i] == '0' ? text[i] >= '0' && text[i] <= '9' : text[i] == shape[i];
    }
    return fits;
}

static bool parse_header(manifest *list, reader *in) {
    const char *value = take_line(in, magic);
    if (value == NULL || strcmp(value, version) != 0) {
        return app_fail("%s: found a manifest of version %.20s; this release reads version %s",
                        in->file, value != NULL ? value : "", version);
    }
    value = take_line(in, "# key: ");
    if (value == NULL || strlen(value) != FINGERPRINT_SIZE - 1 ||
        value[strspn(value, hex_digits)] != '\0') {
        return lacks(in, "the key's fingerprint");
    }
    memcpy(list->fingerprint, value, FINGERPRINT_SIZE);
    value = take_line(in, "# time: ");
    if (value == NULL || !is_date(value)) {
        return lacks(in, "the time");
    }
    memcpy(list->time.text, value, sizeof list->time.text);
    value = take_line(in, "# hash: ");
    if (value == NULL || wattle_hash_find(&list->hash, value) != WATTLE_OK ||
        (list->hash != WATTLE_SHA2_256 && list->hash != WATTLE_SHA2_512)) {
        return lacks(in, "the hash, SHA2-256 or SHA2-512");
    }
    value = take_line(in, "# comment: ");
    return value == NULL || manifest_set_comment(list, value);
}

static bool unescape(char *name) {
    char *to = name;
    for (const char *from = name; *from != '\0'; from++) {
        if (*from != '\\') {
            *to++ = *from;
            continue;
        }
        const char *special = *++from != '\0' ? strchr(escapes, *from) : NULL;
        if (special == NULL) {
            return false;
        }
        *to++ = escaped[special - escapes];
    }
    *to = '\0';
    return true;
}

/* "", "." and ".." are the parts that hold only dots, and at most two. */
static bool stays_within(const char *name) {
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        const size_t len = strcspn(part, "/");
        if (len <= 2 && strspn(part, ".") == len) {
            return false;
        }
        if (part[len] == '\0') {
            return true;
        }
    }
}

static bool parse_entry(manifest *list, const reader *in, char *line) {
    const bool has_escapes = *line == '\\';
    const char *digits = line + has_escapes;
    const size_t digit_count = 2 * wattle_hash_size(list->hash);
    if (strspn(digits, hex_digits) != digit_count || strncmp(digits + digit_count, "  ", 2) != 0) {
        return faulty(in, "is not a digest, two spaces and a name");
    }
    char *name = line + has_escapes + digit_count + 2;
    if (has_escapes && !unescape(name)) {
        return faulty(in, "has a backslash that is not part of \\\\, \\n or \\r");
    }
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    if (!stays_within(name)) {
        return app_fail("%s: line %zu names '%s', which could lead outside the manifest's folder",
                        in->file, in->number, name);
    }
    size_t len = 0;
    return manifest_add(list, name) &&
           app_check(wattle_hex_decode(list->entries[list->count - 1].digest,
                                       WATTLE_MAX_DIGEST_SIZE, &len, digits, digit_count));
}

bool manifest_parse(manifest *list, const buffer *text, const char *file) {
    if (!holds_manifest(text)) {
        return app_fail("%s: not a manifest, which begins with '%s%s'", file, magic, version);
    }
    if (text->data[text->len - 1] != '\n' || memchr(text->data, '\0', text->len) != NULL) {
        return app_fail("%s: the manifest is cut short, or holds a zero byte", file);
    }
    buffer copy;
    if (!buffer_copy(&copy, text->data, text->len)) {
        return false;
    }
    reader in = {.file = file, .rest = (char *)copy.data};
    bool ok = parse_header(list, &in);
    for (char *line; ok && (line = take_line(&in, "")) != NULL;) {
        ok = parse_entry(list, &in, line);
    }
    buffer_free(&copy);
    const size_t listed = list->count;
    manifest_sort(list);
    return ok && (listed > 0 || app_fail("%s: the manifest lists no file", file)) &&
           (list->count == listed || app_fail("%s: the manifest lists a file twice", file));
}
