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

static bool add_advice(json_t *all, const json_t *run, const compare_question *question,
                       bool only_by_link) {
    json_t *advice = compare_advise(run, question);
    bool ok = advice != NULL;
    for (size_t i = 0; ok && i < json_array_size(advice); i++) {
        json_t *pick = json_array_get(advice, i);
        ok = (only_by_link && compare_figure(pick, "megabits_per_second") == 0) ||
             json_array_append(all, pick) == 0;
    }
    json_decref(advice);
    return ok;
}

/* The page chooses among these, so that advice is worked out in one place. */
static json_t *advise_on_everything(const json_t *run, const compare_question *asked) {
    static const int links[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000};
    json_t *all = json_array();
    bool ok = true;
    for (int level = 1; !compare_is_of_cluster(run) && level <= COMPARE_HIGHEST_LEVEL; level++) {
        compare_question question = {.level = level,
                                     .megabits_per_second = asked->megabits_per_second};
        ok = ok && add_advice(all, run, &question, false);
        for (size_t i = 0; ok && i < sizeof links / sizeof *links; i++) {
            question.megabits_per_second = links[i];
            ok = links[i] == asked->megabits_per_second || add_advice(all, run, &question, true);
        }
    }
    if (!ok) {
        json_decref(all);
    }
    return ok ? all : NULL;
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

bool compare_fill_page(buffer *page, json_t *data) {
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

bool compare_make_page(buffer *page, json_t *runs, const compare_question *question) {
    return compare_fill_page(
        page,
        json_pack("{ss ss? si si sb sO so}", "version", wattle_version(), "use", question->use,
                  "level", question->level, "megabits_per_second", question->megabits_per_second,
                  "names_schemes", question->names_schemes, "runs", runs, "advice",
                  advise_on_everything(json_array_get(runs, 0), question)));
}
