/* Saved results, through all that `wattle compare` makes of them. */
#include "fuzz.h"
#include "measure/compare/page.h"
#include "measure/compare/run.h"
#include "measure/compare/saved.h"
#include "measure/compare/summary.h"

static size_t count_openings(const buffer *page) {
    size_t count = 0;
    for (size_t i = 0; i < page->len; i++) {
        count += page->data[i] == '<';
    }
    return count;
}

static void report(FILE *stream, json_t *run) {
    const compare_question question = {.use = "ledger", .level = 1, .megabits_per_second = 100};
    json_t *advice = compare_advise(run, &question);
    const char *standing = compare_text(json_array_get(advice, 0), "standing");
    must(advice != NULL && (*standing == '\0' || strstr(standing, "standard") != NULL));
    compare_print_run(stream, run);
    compare_print_advice(stream, advice, run, &question);
    json_decref(advice);

    /* No input adds markup. */
    static size_t openings;
    json_t *runs = json_pack("[O]", run);
    buffer page;
    must(compare_make_page(&page, runs, &question));
    openings = openings > 0 ? openings : count_openings(&page);
    must(count_openings(&page) == openings);
    buffer_free(&page);
    json_decref(runs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *messages = stderr;
    stderr = silence();
    buffer contents;
    must(buffer_copy(&contents, data, size));
    json_t *run = compare_parse_run(&contents, "input");
    if (run != NULL) {
        report(stderr, run);
    }
    json_decref(run);
    buffer_free(&contents);
    stderr = messages;
    return 0;
}
