/* wattle-compare, which `wattle compare` runs. */
#include "hybrid/schemes.h"
#include "kit/command.h"
#include "kit/input.h"
#include "kit/json.h"
#include "kit/names.h"
#include "kit/output.h"
#include "kit/report.h"
#include "measure/bench/choice.h"
#include "measure/bench/output.h"
#include "measure/compare/measure.h"
#include "measure/compare/page.h"
#include "measure/compare/run.h"
#include "measure/compare/saved.h"
#include "measure/compare/summary.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SCHEME, QUICK, FOR, LEVEL, BANDWIDTH, HTML, JSON, MEASURE, FORCE, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [SCHEME] = {"scheme", 's', "SCHEME", "a set, or a family's common sets; repeatable"},
    [QUICK] = {"quick", 0, NULL, "fewer samples and sets: about a minute"},
    [FOR] = {"for", 0, "USE", "ledger, firmware, handshake or realtime"},
    [LEVEL] = {"level", 0, "N", "the least NIST level to advise (default 1)"},
    [BANDWIDTH] = {"bandwidth", 0, "MBIT/S", "for ledgers and handshakes (default 100)"},
    [HTML] = {"html", 0, "FILE", "the page (default wattle-report.html)"},
    [JSON] = {"json", 0, NULL, "print JSON of the measurements, and no summary"},
    [MEASURE] = {"measure", 0, NULL, "with saved results: measure this machine too"},
    [FORCE] = {"force", 0, NULL, "let the page replace any file"},
};

enum { MOST_FILES = 8, DEFAULT_MEGABITS = 100, MOST_MEGABITS = 1000 * 1000 };

typedef struct app_session {
    const app_arguments *given; /* the arguments are files of saved results */
    bench_choice choice;
    compare_question question;
} settings;

static bool has(const settings *s, size_t option) {
    return s->given->value[option] != NULL;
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

static bool take_question(compare_question *question, const app_arguments *given) {
    uint64_t level = 1;
    uint64_t megabits = DEFAULT_MEGABITS;
    const bool ok = app_given_number(&level, given, LEVEL, 1, COMPARE_HIGHEST_LEVEL) &&
                    app_given_number(&megabits, given, BANDWIDTH, 1, MOST_MEGABITS);
    *question = (compare_question){.level = (int)level,
                                   .megabits_per_second = (int)megabits,
                                   .names_schemes = given->value[SCHEME] != NULL};
    return ok && (given->value[FOR] == NULL || take_use(question, given->value[FOR]));
}

static bool measures(const settings *s) {
    return s->given->argument_count == 0 || has(s, MEASURE);
}

static bool settle(settings *s) {
    const app_arguments *given = s->given;
    if (given->argument_count > MOST_FILES) {
        return app_fail("at most %d files of results go side by side", MOST_FILES);
    }
    if (has(s, JSON) && !measures(s)) {
        return app_fail("--json prints new measurements; add --measure, or leave it out");
    }
    bool ok = take_question(&s->question, given);
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        ok = bench_choose_scheme(&s->choice, given->repeats[i].value);
    }
    for (size_t i = 0; ok && i < given->argument_count; i++) {
        ok = input_declare(given->arguments[i], "saved results");
    }
    return ok;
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
    for (size_t i = 0; i < s->given->argument_count; i++) {
        json_t *run = compare_load_run(s->given->arguments[i]);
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
    s->choice.quick = has(s, QUICK);
    if (!bench_choice_apply(&request, &s->choice)) {
        return false;
    }
    app_note("measuring %zu schemes; keep the machine otherwise idle", request.scheme_count);
    json_t *document = compare_measure(&request, has(s, QUICK));
    json_t *run = document != NULL && (!has(s, JSON) || print_json(json_incref(document)))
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
static bool compare(settings *s) {
    output out;
    buffer page = {0};
    const unsigned flags = (has(s, HTML) ? 0 : OUTPUT_IMPLIED) | (has(s, FORCE) ? OUTPUT_FORCE : 0);
    json_t *runs = json_array();
    bool ok = output_plan_over(&out, has(s, HTML) ? s->given->value[HTML] : "wattle-report.html",
                               flags, &compare_page_type) &&
              (out.kind != OUTPUT_STDOUT || !has(s, JSON) ||
               app_fail("the page and --json cannot both go to standard output")) &&
              load_runs(runs, s) && (!measures(s) || measure_run(runs, s));
    const bool summarises = ok && out.kind != OUTPUT_STDOUT && !has(s, JSON);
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

static bool act(settings *s) {
    return settle(s) && compare(s);
}

static const app_command command = {
    .name = "compare",
    .usage = "[-s SCHEME]... [--quick] [--html FILE] [RESULT.json...]",
    .help = "Measures the schemes on this machine beside Ed25519 and secp256k1, prints a\n"
            "summary with recommendations, and writes a page of tables and charts. --for\n"
            "gives the reasons for one use. Given up to 8 files that 'bench --json',\n"
            "'compare --json' or 'ledger bench --json' saved, it shows those side by side\n"
            "instead, and advises from the first. It also shows a cluster's saved results.\n\n"
            "Examples:\n"
            "  wattle compare --quick\n"
            "  wattle compare --quick --for ledger --level 3 --bandwidth 20\n"
            "  wattle compare --json > laptop.json\n"
            "  wattle compare laptop.json server.json --html both.html\n",
    .takes_all = true,
    .repeats = OPTIONS(SCHEME),
    .more_arguments = SIZE_MAX,
    .action = act,
};

static int serve(const app_arguments *given) {
    settings s = {.given = given};
    const bool ok = given->command->action(&s);
    bench_choice_free(&s.choice);
    return app_exit_status(ok);
}

int main(int argc, char **argv) {
    static const app_program program = {
        .only = &command, .options = options, .option_count = OPTION_COUNT, .run = serve};
    hybrid_register();
    return app_main(&program, argc, argv);
}
