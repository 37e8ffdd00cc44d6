/* wattle-compare, which `wattle compare` runs. */
#include "bench/choice.h"
#include "bench/output.h"
#include "cli/io/input.h"
#include "cli/io/output.h"
#include "common/arguments.h"
#include "common/backend.h"
#include "common/names.h"
#include "common/report.h"
#include "compare/measure.h"
#include "compare/page.h"
#include "compare/run.h"
#include "compare/saved.h"
#include "compare/summary.h"

#include <signal.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SCHEME, QUICK, FOR, LEVEL, BANDWIDTH, HTML, JSON, MEASURE, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [SCHEME] = {"scheme", 's', "SCHEME", "only this scheme, or this family's common sets"},
    [QUICK] = {"quick", 0, NULL, "fewer samples and sets: about a minute"},
    [FOR] = {"for", 0, "USE", "advise on ledger, firmware, handshake or realtime"},
    [LEVEL] = {"level", 0, "N", "the least NIST security level to advise, 1 to 5"},
    [BANDWIDTH] = {"bandwidth", 0, "MBIT/S", "of the link, for ledgers and handshakes; 100"},
    [HTML] = {"html", 0, "FILE", "where the page goes; wattle-report.html"},
    [JSON] = {"json", 0, NULL, "print the measurements as JSON, in place of the summary"},
    [MEASURE] = {"measure", 0, NULL, "measure this machine too, beside the saved results"},
};

enum { MOST_FILES = 8, DEFAULT_MEGABITS = 100, MOST_MEGABITS = 1000 * 1000 };

typedef struct settings {
    bool help;
    bool given[OPTION_COUNT];
    bench_choice choice;
    compare_question question;
    const char *page_path;
    const char *files[MOST_FILES];
    size_t file_count;
} settings;

static void print_help(void) {
    printf("usage: wattle compare [-s SCHEME]... [--quick] [--for USE] [--level N] [--html FILE]\n"
           "                      [RESULT.json...]\n\n"
           "Measures the schemes on this machine beside Ed25519 and secp256k1, prints a\n"
           "summary with recommendations, and writes a page of tables and charts. Given up\n"
           "to %d files that 'bench --json', 'compare --json' or 'ledger bench --json' saved,\n"
           "it shows those side by side instead, and advises from the first. It also shows\n"
           "the results of './dev cluster --json'.\n\n"
           "Examples:\n"
           "  wattle compare --quick\n"
           "  wattle compare --quick --for ledger --level 3 --bandwidth 20\n"
           "  wattle compare --json > laptop.json\n"
           "  wattle compare laptop.json server.json --html both.html\n\nOptions:\n",
           MOST_FILES);
    app_print_options(options, OPTION_COUNT);
}

static bool take_use(compare_question *question, const char *name) {
    for (const compare_role *role = compare_roles; role->use != NULL; role++) {
        if (strcasecmp(name, role->use) == 0) {
            question->use = role->use;
            return true;
        }
    }
    return app_fail("unknown use '%s'; --for takes ledger, firmware, handshake or realtime", name);
}

static bool take_number(int *number, const char *option, const char *text, uint64_t most) {
    uint64_t value = 0;
    const bool ok = app_parse_number(&value, option, text, 1, most);
    *number = (int)value;
    return ok;
}

static bool take_argument(settings *s, int option, const char *value) {
    if (option == APP_OPERAND) {
        if (s->file_count == MOST_FILES) {
            return app_fail("at most %d files of results go side by side", MOST_FILES);
        }
        s->files[s->file_count++] = value;
        return input_declare(value, "saved results");
    }
    s->given[option] = true;
    switch (option) {
    case SCHEME:
        return bench_choose_scheme(&s->choice, value);
    case FOR:
        return take_use(&s->question, value);
    case LEVEL:
        return take_number(&s->question.level, "--level", value, COMPARE_HIGHEST_LEVEL);
    case BANDWIDTH:
        return take_number(&s->question.megabits_per_second, "--bandwidth", value, MOST_MEGABITS);
    case HTML:
        s->page_path = value;
        return true;
    default:
        return true;
    }
}

static bool measures(const settings *s) {
    return s->file_count == 0 || s->given[MEASURE];
}

static bool read_settings(settings *s, char *const *words) {
    app_arguments arguments = {.command = "wattle compare",
                               .options = options,
                               .option_count = OPTION_COUNT,
                               .next = words};
    const char *value = NULL;
    int option = app_next_argument(&arguments, &value);
    for (; option >= 0 || option == APP_OPERAND; option = app_next_argument(&arguments, &value)) {
        if (!take_argument(s, option, value)) {
            return false;
        }
    }
    s->help = option == APP_HELP;
    if (option == APP_END && s->given[JSON] && !measures(s)) {
        return app_fail("--json prints new measurements; add --measure, or leave it out");
    }
    return option != APP_BAD_ARGUMENT;
}

static bool is_chosen(const bench_choice *choice, const json_t *scheme, const char *name) {
    wattle_scheme id = 0;
    bool chosen = choice->scheme_count == 0 || compare_text_is(scheme, "standing", "classical");
    for (size_t i = 0; !chosen && i < choice->scheme_count; i++) {
        chosen = wattle_scheme_find(&id, name) == WATTLE_OK && id == choice->schemes[i];
    }
    return chosen;
}

/* Those of clusters go last, since the advice comes from the first. */
static bool load_runs(json_t *runs, const settings *s) {
    size_t advising = 0;
    for (size_t i = 0; i < s->file_count; i++) {
        json_t *run = compare_load_run(s->files[i]);
        if (json_array_insert_new(runs, compare_is_of_cluster(run) ? i : advising++, run) != 0) {
            return run != NULL && app_fail("out of memory");
        }
        json_t *schemes = json_object_get(run, "schemes");
        const char *name = NULL;
        json_t *scheme = NULL;
        void *next = NULL;
        json_object_foreach_safe(schemes, next, name, scheme) {
            if (!is_chosen(&s->choice, scheme, name)) {
                (void)json_object_del(schemes, name);
            }
        }
    }
    return true;
}

/* This machine's run goes first, so the advice is for it. */
static bool measure_run(json_t *runs, settings *s) {
    bench_request request = {.progress = isatty(STDERR_FILENO) ? bench_show_progress : NULL};
    s->choice.quick = s->given[QUICK];
    if (!app_select_backend() || !bench_choice_apply(&request, &s->choice)) {
        return false;
    }
    app_note("measuring %zu schemes; keep the machine otherwise idle", request.scheme_count);
    json_t *document = compare_measure(&request, s->given[QUICK]);
    json_t *run = document != NULL && (!s->given[JSON] || bench_print_json(stdout, document))
                      ? compare_run_from(document, "this machine")
                      : NULL;
    json_decref(document);
    return run != NULL && (json_array_insert_new(runs, 0, run) == 0 || app_fail("out of memory"));
}

static bool print_summary(const json_t *runs, const compare_question *question) {
    for (size_t i = 0; i < json_array_size(runs); i++) {
        compare_print_run(stdout, json_array_get(runs, i));
    }
    if (compare_is_of_cluster(json_array_get(runs, 0))) {
        return true;
    }
    json_t *advice = compare_advise(json_array_get(runs, 0), question);
    if (advice == NULL) {
        return false;
    }
    compare_print_advice(stdout, advice, json_array_get(runs, 0), question);
    json_decref(advice);
    return true;
}

/* All that can be refused is, before the measuring starts. */
static bool run(settings *s) {
    output out;
    buffer page = {0};
    json_t *runs = json_array();
    bool ok = output_plan(&out, s->page_path, 0) &&
              (out.kind != OUTPUT_STDOUT || !s->given[JSON] ||
               app_fail("the page and --json cannot both go to standard output")) &&
              load_runs(runs, s) && (!measures(s) || measure_run(runs, s));
    const bool summarises = ok && out.kind != OUTPUT_STDOUT && !s->given[JSON];
    out.contents = &page;
    ok = ok && (!summarises || print_summary(runs, &s->question)) &&
         compare_make_page(&page, runs, &s->question) && outputs_write(&out, 1);
    if (ok && summarises) {
        (void)fputs("\nTables and charts: ", stdout);
        app_print_escaped(stdout, out.name);
        (void)fputc('\n', stdout);
    }
    buffer_free(&page);
    json_decref(runs);
    return ok;
}

int main(int argc, char **argv) {
    settings s = {.question = {.level = 1, .megabits_per_second = DEFAULT_MEGABITS},
                  .page_path = "wattle-report.html"};
    /* A lost reader or a size limit should be an error that we report. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    bool ok = read_settings(&s, argv + (argc > 0));
    if (ok && s.help) {
        print_help();
    } else if (ok) {
        ok = run(&s);
    }
    bench_choice_free(&s.choice);
    return app_finish(app_exit_status(ok));
}
