/* Reads the conformance data: records of "name = value" lines, separated by blank lines. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FIELDS = 24, MAX_LINE = 1 << 20, EXIT_SKIPPED = 77 };

struct record {
    size_t count;
    struct field {
        char *name; /* owns the line */
        const char *value;
        uint8_t *bytes;
    } fields[MAX_FIELDS];
};

const char *vectors_path(const char *name) {
    static char path[4096];
    const char *folder = getenv("WATTLE_VECTORS");
    (void)snprintf(path, sizeof path, "%s/%s",
                   folder != NULL ? folder : PROJECT_ROOT "/../shared/vectors", name);
    return path;
}

void require_vectors(void) {
    if (access(vectors_path("README.md"), R_OK) != 0) {
        printf("no conformance data at %s (set WATTLE_VECTORS)\n", vectors_path(""));
        exit(getenv("WATTLE_REQUIRE_VECTORS") != NULL ? EXIT_FAILURE : EXIT_SKIPPED);
    }
}

static void add_field(record *r, const char *line) {
    assert_true(r->count < MAX_FIELDS);
    char *name = strdup(line);
    assert_non_null(name);
    char *equals = strstr(name, " =");
    assert_non_null(equals);
    *equals = '\0';
    r->fields[r->count++] = (struct field){name, equals + (equals[2] == ' ' ? 3 : 2), NULL};
}

size_t for_each_record(const char *name, void (*check)(record *)) {
    FILE *file = fopen(vectors_path(name), "r");
    assert_non_null(file);
    record r = {0};
    size_t records = 0;
    char *line = malloc(MAX_LINE);
    assert_non_null(line);
    for (bool more = true; more;) {
        more = fgets(line, MAX_LINE, file) != NULL;
        if (more && line[0] != '\n') {
            assert_true(strlen(line) < MAX_LINE - 1);
            line[strcspn(line, "\n")] = '\0';
            if (line[0] != '#') {
                add_field(&r, line);
            }
        } else if (r.count > 0) {
            check(&r);
            records++;
            for (; r.count > 0; r.count--) {
                free(r.fields[r.count - 1].name);
                free(r.fields[r.count - 1].bytes);
            }
        }
    }
    free(line);
    assert_int_equal(fclose(file), 0);
    assert_true(records > 0);
    return records;
}

static size_t field_index(const record *r, const char *field) {
    size_t i = 0;
    while (i < r->count && strcmp(r->fields[i].name, field) != 0) {
        i++;
    }
    return i;
}

bool record_has(const record *r, const char *field) {
    return field_index(r, field) < r->count;
}

const char *record_text(const record *r, const char *field) {
    if (!record_has(r, field)) {
        fail_msg("a record lacks the field %s", field);
        return "";
    }
    return r->fields[field_index(r, field)].value;
}

bool record_is(const record *r, const char *field, const char *word) {
    return record_has(r, field) && strcmp(record_text(r, field), word) == 0;
}

static unsigned hex_digit(char c) {
    assert_non_null(strchr("0123456789abcdef", c));
    return (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
}

wattle_bytes record_bytes(record *r, const char *field) {
    const char *hex = record_text(r, field);
    const size_t len = strlen(hex) / 2;
    struct field *found = &r->fields[field_index(r, field)];
    if (found->bytes == NULL) {
        /* No slack, so that the address sanitizer sees a read past the end. */
        found->bytes = malloc(len > 0 ? len : 1);
        assert_non_null(found->bytes);
        for (size_t i = 0; i < len; i++) {
            found->bytes[i] = (uint8_t)(hex_digit(hex[2 * i]) << 4 | hex_digit(hex[2 * i + 1]));
        }
    }
    return (wattle_bytes){found->bytes, len};
}

wattle_scheme record_scheme(const record *r) {
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, record_text(r, "scheme")));
    return scheme;
}

void assert_record_equal(record *r, const char *field, const uint8_t *bytes, size_t len) {
    const wattle_bytes expected = record_bytes(r, field);
    if (expected.len != len || memcmp(expected.data, bytes, len) != 0) {
        fail_msg("%s, record %s: %s differs", record_text(r, "scheme"),
                 record_has(r, "id") ? record_text(r, "id") : "without id", field);
    }
}

wattle_key *record_key(record *r, const char *field, wattle_key_part part) {
    const wattle_bytes bytes = record_bytes(r, field);
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, record_scheme(r), part, bytes.data, bytes.len));
    return key;
}

void assert_record_key(record *r, const char *field, const wattle_key *key, wattle_key_part part) {
    static uint8_t bytes[8192];
    size_t len = 0;
    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, part));
    assert_record_equal(r, field, bytes, len);
}
