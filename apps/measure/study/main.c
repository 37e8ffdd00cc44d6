/* wattle-study, which `wattle study` runs. */
#include "kit/command.h"
#include "kit/names.h"
#include "kit/report.h"
#include "measure/compare/page.h"
#include "measure/study/study.h"

enum { QUICK, JSON, CSV, HTML, FORCE, VECTORS, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [QUICK] = {"quick", 0, NULL, "fewer samples: under a minute"},
    [JSON] = {"json", 0, NULL, "print JSON"},
    [CSV] = {"csv", 0, NULL, "print CSV, with a line for each figure"},
    [HTML] = {"html", 0, "FILE", "also write a page with the charts"},
    [FORCE] = {"force", 0, NULL, "let the page replace any file"},
    [VECTORS] = {"vectors", 0, "SCHEME", "for kyber: print only the set's 10,000 vectors"},
};

static const study *const studies[] = {
    &study_lattice_signatures, &study_ledger, &study_kyber, &study_merkle, &study_latency, NULL};

typedef struct app_session {
    const app_arguments *given;
} session;

static bool list_studies(const app_arguments *given) {
    static const row_column columns[] = {{"name", -18}, {"title", -60}, {NULL, 0}};
    const app_option *needs_name = app_first_given(given, OPTIONS(QUICK, HTML, FORCE, VECTORS));
    if (needs_name != NULL) {
        return app_fail("--%s needs a study's name; 'wattle study' lists them", needs_name->name);
    }
    row_writer rows = {.style = given->value[JSON] != NULL  ? ROWS_JSON
                                : given->value[CSV] != NULL ? ROWS_CSV
                                                            : ROWS_TABLE,
                       .columns = columns};
    bool ok = true;
    for (size_t i = 0; ok && studies[i] != NULL; i++) {
        ok = rows_add(&rows, json_pack("{ss ss ss}", "name", studies[i]->name, "title",
                                       studies[i]->title, "source", studies[i]->source));
    }
    rows_end(&rows);
    app_note("'wattle study NAME' runs one");
    return ok;
}

static const study *find_study(const char *name) {
    app_nearest nearest = {.typed = name};
    for (size_t i = 0; studies[i] != NULL; i++) {
        app_nearest_offer(&nearest, studies[i]->name);
        if (nearest.distance == 0) {
            return studies[i];
        }
    }
    app_error("unknown study '%s'; the nearest name is %s, and 'wattle study' lists them all", name,
              nearest.best);
    return NULL;
}

static json_t *begin_document(const study *chosen, bool quick) {
    const bench_machine machine = bench_describe_machine();
    return json_pack("{si ss ss ss ss ss ss s{so sI so so} ss ss sb sb s[] s[]}", "format_version",
                     1, "format", "wattle-study", "study", chosen->name, "title", chosen->title,
                     "source", chosen->source, "version", wattle_version(), "date", machine.date,
                     "machine", "cpu", json_of_text(machine.cpu), "cores",
                     (json_int_t)machine.cores, "architecture", json_of_text(machine.architecture),
                     "system", json_of_text(machine.system), "compiler", machine.compiler,
                     "backend", machine.backend, "quick", quick, "noisy", false, "tables",
                     "differences");
}

static bool print_report(const study_report *report, const app_arguments *given) {
    if (given->value[JSON] != NULL) {
        return print_json(json_incref(report->document));
    }
    if (given->value[CSV] != NULL) {
        return report_print_csv(report);
    }
    report_print(report);
    return true;
}

static bool run_study(const study *chosen, const app_arguments *given) {
    const char *path = given->value[HTML];
    output out = {0};
    if (path != NULL &&
        !output_plan_over(&out, path, given->value[FORCE] != NULL ? OUTPUT_FORCE : 0,
                          &compare_page_type)) {
        return false;
    }
    if (out.kind == OUTPUT_STDOUT && app_first_given(given, OPTIONS(JSON, CSV)) != NULL) {
        return app_fail("the page and the figures cannot both go to standard output");
    }
    study_report report = {.quick = given->value[QUICK] != NULL};
    buffer page = {0};
    report.document = begin_document(chosen, report.quick);
    out.contents = &page;
    app_note("measuring; keep the machine otherwise idle");
    bool ok = chosen->run(&report);
    study_progress("", "");
    ok = ok && (!report.failed || app_fail("out of memory")) &&
         (out.kind == OUTPUT_STDOUT || print_report(&report, given)) &&
         (path == NULL ||
          (compare_fill_page(&page, json_incref(report.document)) && outputs_write(&out, 1)));
    buffer_free(&page);
    json_decref(report.document);
    return ok;
}

static bool act(session *asked) {
    const app_arguments *given = asked->given;
    if (given->value[JSON] != NULL && given->value[CSV] != NULL) {
        return app_fail("give either --json or --csv");
    }
    if (given->argument_count == 0) {
        return list_studies(given);
    }
    const study *chosen = find_study(given->arguments[0]);
    if (chosen == NULL || given->value[VECTORS] == NULL) {
        return chosen != NULL && run_study(chosen, given);
    }
    return chosen == &study_kyber && app_first_given(given, OPTIONS(QUICK, JSON, CSV, HTML)) == NULL
               ? study_print_kyber_vectors(given->value[VECTORS])
               : app_fail("--vectors goes with the study kyber, and with no other option");
}

static const app_command command = {
    .name = "study",
    .usage = "[NAME] [--quick] [--json | --csv] [--html FILE]",
    .help = "Runs a published study on this machine, and prints its tables with the published\n"
            "figures beside Wattle's, and each difference in method. Without a name it lists\n"
            "them: lattice-signatures, ledger, kyber, merkle and latency.\n\n"
            "Examples:\n"
            "  wattle study\n"
            "  wattle study ledger --quick --html ledger.html\n"
            "  wattle study kyber --vectors Kyber512 | sha256sum\n",
    .takes_all = true,
    .more_arguments = 1,
    .action = act,
};

static int serve(const app_arguments *given) {
    session asked = {given};
    return app_exit_status(given->command->action(&asked));
}

int main(int argc, char **argv) {
    static const app_program program = {
        .only = &command, .options = options, .option_count = OPTION_COUNT, .run = serve};
    return app_main(&program, argc, argv);
}
