/* wattle-bench, which `wattle bench` runs. */
#include "bench/choice.h"
#include "bench/output.h"
#include "common/arguments.h"
#include "common/backend.h"
#include "common/report.h"

#include <unistd.h>

enum { SCHEME, OPERATION, AGAINST, PARTS, QUICK, TIME, JSON, CSV, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [SCHEME] = {"scheme", 's', "SCHEME", "this scheme, or this family's common sets"},
    [OPERATION] = {"operation", 0, "NAME", "only this operation"},
    [AGAINST] = {"against", 0, "LIBRARY", "compare with a shared liboqs, or libcrypto 3.5+"},
    [PARTS] = {"parts", 0, NULL, "time the kernels too, and the share of hashing"},
    [QUICK] = {"quick", 0, NULL, "fewer samples and sets: some seconds in all"},
    [TIME] = {"time", 0, "MILLISECONDS", "time each row for at least this long"},
    [JSON] = {"json", 0, NULL, "write JSON"},
    [CSV] = {"csv", 0, NULL, "write CSV"},
};

enum { MOST_MILLISECONDS = 60 * 1000 };

typedef struct settings {
    bench_choice choice;
    bool given[OPTION_COUNT];
    bool help;
    uint64_t milliseconds;
} settings;

static void print_help(void) {
    printf("Usage: wattle bench [-s SCHEME]... [--operation NAME]... [--against LIBRARY]...\n"
           "                    [--parts] [--quick] [--time MILLISECONDS] [--json | --csv]\n\n"
           "Measures sizes and speed on one thread, and checks every result. Without -s it\n"
           "takes the common sets of every family.\n\n");
    app_print_options(options, OPTION_COUNT);
    printf("\nOperations:");
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        printf("%s%s", operation % 5 == 0 ? "\n  " : "  ", bench_operation_name(operation));
    }
    printf("\n\nExamples:\n"
           "  wattle bench --quick\n"
           "  wattle bench -s ML-KEM -s ML-DSA-65 --against /usr/local/lib/liboqs.so\n"
           "  WATTLE_BACKEND=avx2 wattle bench -s ML-DSA-44 --operation sign --parts\n"
           "  wattle bench --json > laptop.json\n");
}

static bool take_option(settings *s, int option, const char *value) {
    s->given[option] = true;
    switch (option) {
    case SCHEME:
        return bench_choose_scheme(&s->choice, value);
    case OPERATION:
        return bench_choose_operation(&s->choice, value);
    case AGAINST:
        return bench_choose_peer(&s->choice, value);
    case TIME:
        return app_parse_number(&s->milliseconds, "--time", value, 1, MOST_MILLISECONDS);
    default:
        return true;
    }
}

static bool read_settings(settings *s, char *const *words) {
    app_arguments arguments = {
        .command = "wattle bench", .options = options, .option_count = OPTION_COUNT, .next = words};
    const char *value = NULL;
    int option = app_next_argument(&arguments, &value);
    for (; option >= 0; option = app_next_argument(&arguments, &value)) {
        if (!take_option(s, option, value)) {
            return false;
        }
    }
    if (option == APP_OPERAND) {
        return app_fail("'wattle bench' takes only options; for a scheme, write -s %s", value);
    }
    if (s->given[JSON] && s->given[CSV]) {
        return app_fail("give --json or --csv, not both");
    }
    s->help = option == APP_HELP;
    return option != APP_BAD_ARGUMENT;
}

static bool write_results(const settings *s, const bench_results *results) {
    bool ok = false;
    if (s->given[JSON]) {
        ok = bench_write_json(stdout, results);
    } else if (s->given[CSV]) {
        ok = bench_write_csv(stdout, results);
        for (size_t i = 0; i < results->note_count; i++) {
            app_warn("%s", results->notes[i]);
        }
    } else {
        ok = bench_write_table(stdout, results);
    }
    if (results->noise.too_high) {
        (void)fflush(stdout);
        app_warn("the machine was too noisy to trust these figures: its speed varied by %.0f%%, "
                 "and other programs took %.0f%% of the time",
                 100 * results->noise.spread, 100 * results->noise.waiting);
    }
    return ok;
}

static bool run(settings *s) {
    bench_request request = {.parts = s->given[PARTS],
                             .progress = isatty(STDERR_FILENO) ? bench_show_progress : NULL};
    s->choice.quick = s->given[QUICK];
    if (!app_select_backend() || !bench_choice_apply(&request, &s->choice)) {
        return false;
    }
    if (s->given[TIME]) {
        request.effort.target_ns = (double)s->milliseconds * 1e6;
        request.effort.limit_ns += request.effort.target_ns;
    }
    bench_results results;
    bool ok = bench_run(&results, &request);
    if (request.progress != NULL) {
        request.progress("", "");
    }
    ok = ok && write_results(s, &results);
    bench_results_free(&results);
    return ok;
}

int main(int argc, char **argv) {
    settings s = {0};
    bool ok = read_settings(&s, argv + (argc > 0));
    if (ok && s.help) {
        print_help();
    } else if (ok) {
        ok = run(&s);
    }
    bench_choice_free(&s.choice);
    return app_finish(ok ? APP_EXIT_OK : APP_EXIT_ERROR);
}
