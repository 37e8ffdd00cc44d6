#include "measure/compare/saved.h"

#include "kit/input.h"
#include "kit/report.h"
#include "kit/unicode.h"
#include "measure/compare/run.h"

#include <string.h>

/* A parsed value takes up to 80 times its text, so the size of the file does not bound the memory.
 * Counting marks inside strings too only errs on the safe side. */
static bool is_small_enough(const buffer *text, const char *source) {
    size_t lists = 0;
    size_t values = 0;
    for (size_t i = 0; i < text->len; i++) {
        lists += text->data[i] == '{' || text->data[i] == '[';
        values += text->data[i] == ',';
    }
    return (lists <= COMPARE_MOST_LISTS && values <= COMPARE_MOST_VALUES) ||
           app_fail(
               "%s: too large; saved results have at most %d objects and arrays, and %d values",
               source, COMPARE_MOST_LISTS, COMPARE_MOST_VALUES);
}

static json_t *parse(const buffer *text, const char *source) {
    static const char csv_start[] = "format_version,";
    if (text->len >= strlen(csv_start) && memcmp(text->data, csv_start, strlen(csv_start)) == 0) {
        app_error("%s: found CSV; expected results saved with --json", source);
        return NULL;
    }
    if (!is_small_enough(text, source)) {
        return NULL;
    }
    json_error_t error;
    json_t *document = json_loadb((const char *)text->data, text->len, 0, &error);
    if (document == NULL) {
        app_error("%s: not JSON, at line %d: %s; expected results saved with --json", source,
                  error.line, error.text);
    }
    return document;
}

json_t *compare_parse_run(const buffer *contents, const char *source) {
    buffer text;
    const unicode_outcome outcome = unicode_to_utf8(&text, contents->data, contents->len, NULL);
    if (outcome == UNICODE_DAMAGED) {
        app_error("%s: the text is not in the encoding that its byte-order mark names", source);
    }
    json_t *document = outcome == UNICODE_DONE ? parse(&text, source) : NULL;
    json_t *run = document != NULL ? compare_run_from(document, source) : NULL;
    json_decref(document);
    buffer_free(&text);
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
