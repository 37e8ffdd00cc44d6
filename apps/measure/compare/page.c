#include "measure/compare/page.h"

#include "kit/report.h"
#include "measure/compare/run.h"

#include <stdlib.h>
#include <string.h>
#include <wattle.h>

/* The build joins the files of page/ and Chart.js, and cuts the result where the data goes. */
extern const unsigned char compare_page_before_data[];
extern const unsigned char compare_page_after_data[];

static bool could_be_page(const buffer *start, uint64_t file_size, const void *context) {
    (void)file_size, (void)context;
    return strstr((const char *)start->data,
                  "<title>Post-quantum schemes compared · Wattle</title>") != NULL;
}

const output_type compare_page_type = {"a comparison page", could_be_page, NULL};

static json_t *advise_on_everything(const json_t *run, compare_question question) {
    json_t *all = json_array();
    if (compare_is_of_cluster(run)) {
        return all;
    }
    question.use = NULL;
    for (question.level = 1; question.level <= COMPARE_HIGHEST_LEVEL; question.level++) {
        json_t *advice = compare_advise(run, &question);
        if (json_array_extend(all, advice) != 0) {
            json_decref(all);
            all = NULL;
        }
        json_decref(advice);
    }
    return all;
}

/* In JSON these characters occur only inside strings, where an escape means the same. Without them
 * no text can end the script element or start markup. */
static void write_inert(FILE *stream, const char *json) {
    for (; *json != '\0'; json++) {
        if (strchr("<>&", *json) != NULL) {
            (void)fprintf(stream, "\\u%04x", (unsigned)*json);
        } else {
            (void)fputc(*json, stream);
        }
    }
}

bool compare_make_page(buffer *page, json_t *runs, const compare_question *question) {
    json_t *data =
        json_pack("{ss ss? si si sO so}", "version", wattle_version(), "use", question->use,
                  "level", question->level, "megabits_per_second", question->megabits_per_second,
                  "runs", runs, "advice", advise_on_everything(json_array_get(runs, 0), *question));
    char *json = json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    json_decref(data);
    char *text = NULL;
    size_t len = 0;
    FILE *stream = json != NULL ? open_memstream(&text, &len) : NULL;
    bool ok = stream != NULL;
    if (ok) {
        (void)fputs((const char *)compare_page_before_data, stream);
        write_inert(stream, json);
        (void)fputs((const char *)compare_page_after_data, stream);
        ok = !ferror(stream);
        ok &= fclose(stream) == 0;
    }
    ok = (ok || app_fail("out of memory")) && buffer_copy(page, text, len);
    free(text);
    free(json);
    return ok;
}
