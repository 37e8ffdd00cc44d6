#include "measure/compare/saved.h"

#include "kit/input.h"
#include "kit/report.h"
#include "measure/compare/run.h"

#include <iconv.h>
#include <string.h>

static bool starts_with(const buffer *contents, const char *mark) {
    return contents->len >= strlen(mark) && memcmp(contents->data, mark, strlen(mark)) == 0;
}

/* Windows PowerShell saves redirected output as UTF-16. */
static bool from_utf16(buffer *contents, const char *source) {
    buffer utf8;
    if (!buffer_make(&utf8, 2 * contents->len)) {
        return false;
    }
    char *from = (char *)contents->data;
    char *to = (char *)utf8.data;
    size_t left = contents->len;
    size_t room = utf8.size;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    const bool opened = (intptr_t)converter != -1;
    const bool ok = opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (opened) {
        (void)iconv_close(converter);
    }
    utf8.len -= room;
    buffer_free(contents);
    *contents = utf8;
    return ok || app_fail("%s: starts as UTF-16, and cannot be read as that", source);
}

json_t *compare_parse_run(buffer *contents, const char *source) {
    if ((starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) &&
        !from_utf16(contents, source)) {
        return NULL;
    }
    if (starts_with(contents, "format_version,")) {
        app_error("%s: found CSV; expected results saved with --json", source);
        return NULL;
    }
    const size_t mark_len = starts_with(contents, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t error;
    json_t *document =
        json_loadb((const char *)contents->data + mark_len, contents->len - mark_len, 0, &error);
    if (document == NULL) {
        app_error("%s: not JSON, at line %d: %s; expected results saved with --json", source,
                  error.line, error.text);
        return NULL;
    }
    json_t *run = compare_run_from(document, source);
    json_decref(document);
    return run;
}

json_t *compare_load_run(const char *path) {
    buffer contents;
    json_t *run = input_read_at_most(&contents, path, "saved results", COMPARE_MOST_FILE_MIB)
                      ? compare_parse_run(&contents, input_name(path))
                      : NULL;
    buffer_free(&contents);
    return run;
}
