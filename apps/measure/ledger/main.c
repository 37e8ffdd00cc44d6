/* wattle-ledger-bench, which `wattle ledger bench` runs. */
#include "kit/command.h"
#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/choice.h"
#include "measure/bench/output.h"
#include "measure/ledger/output.h"

#include <stdlib.h>
#include <unistd.h>
#include <wattle/threads.h>

enum {
    SCHEMES,
    LAYOUT,
    KEY_GENERATIONS,
    TRANSACTIONS,
    VALIDATIONS,
    SENDERS,
    SECONDS,
    THREADS,
    ALLOW_BROKEN,
    JSON,
    OPTION_COUNT
};

static const app_option options[OPTION_COUNT] = {
    [SCHEMES] = {"scheme", 's', "SCHEME", "a set, or a family's common sets; repeatable"},
    [LAYOUT] = {"layout", 0, "LAYOUT", "compact or full-keys"},
    [KEY_GENERATIONS] = {"key-generations", 0, "N", "at least this many key generations"},
    [TRANSACTIONS] = {"transactions", 0, "N", "at most this many in the block"},
    [VALIDATIONS] = {"validations", 0, "N", "this many validations, cold and cached each"},
    [SENDERS] = {"senders", 0, "N", "this many distinct senders"},
    [SECONDS] = {"seconds", 0, "SECONDS", "the limit for each scheme (default 60)"},
    [THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a scheme that is known to be broken"},
    [JSON] = {"json", 0, NULL, "print JSON"},
};

/* The published study's seven sets, and HAETAE's. */
static const wattle_scheme usual_schemes[] = {
    WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87, WATTLE_FALCON_512, WATTLE_FALCON_1024,
    WATTLE_HAWK_512,  WATTLE_HAWK_1024, WATTLE_HAETAE_2,  WATTLE_HAETAE_3,   WATTLE_HAETAE_5};

static bool choose_schemes(bench_choice *choice, const app_arguments *given) {
    bool ok = true;
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        ok = bench_choose_scheme(choice, given->repeats[i].value);
    }
    for (size_t i = 0; given->repeat_count == 0 && i < sizeof usual_schemes / sizeof *usual_schemes;
         i++) {
        wattle_scheme_info info;
        ok = ok && (wattle_scheme_describe(&info, usual_schemes[i]) != WATTLE_OK ||
                    bench_choose_scheme(choice, info.name));
    }
    for (size_t i = 0; ok && i < choice->scheme_count; i++) {
        const wattle_scheme_info info = app_describe(choice->schemes[i]);
        ok = (info.abilities & WATTLE_CAN_SIGN) != 0 ||
             app_fail("%s does not sign, so no ledger runs on it", info.name);
    }
    return ok && (choice->scheme_count > 0 ||
                  app_fail("this build has none of the study's schemes; name one with -s"));
}

static bool read_request(ledger_study_request *wanted, const app_arguments *given) {
    enum { USUAL_SECONDS = 60, MOST_REPEATS = 1000 * 1000 };
    uint64_t key_generations = 0;
    uint64_t transactions = LEDGER_STUDY_TRANSACTIONS;
    uint64_t validations = 0;
    uint64_t senders = 0;
    uint64_t threads = 1;
    uint64_t seconds = USUAL_SECONDS;
    const bool ok =
        app_given_number(&key_generations, given, KEY_GENERATIONS, 1, MOST_REPEATS) &&
        app_given_number(&transactions, given, TRANSACTIONS, 1, LEDGER_MOST_TRANSACTIONS) &&
        app_given_number(&validations, given, VALIDATIONS, 1, MOST_REPEATS) &&
        app_given_number(&senders, given, SENDERS, 1, transactions) &&
        app_given_number(&seconds, given, SECONDS, 0, MOST_REPEATS) &&
        app_given_number(&threads, given, THREADS, 1, WATTLE_MAX_THREADS);
    *wanted =
        (ledger_study_request){.key_generations = (size_t)key_generations,
                               .transactions = (size_t)transactions,
                               .validations = (size_t)validations,
                               .senders = (size_t)senders,
                               .threads = (unsigned)threads,
                               .seconds = (double)seconds,
                               .progress = isatty(STDERR_FILENO) ? bench_show_progress : NULL};
    return ok;
}

static bool measure(study_outcome *outcome, ledger_study_request *wanted) {
    wanted->scheme = outcome->scheme;
    const bool ok = ledger_study_run(outcome->results, outcome->layouts, outcome->count, wanted);
    if (wanted->progress != NULL) {
        wanted->progress("", "");
    }
    return ok;
}

static int run(const app_arguments *given) {
    const bool as_json = given->value[JSON] != NULL;
    const char *layout = given->value[LAYOUT];
    study_outcome blank = {.count = layout != NULL ? 1 : 2,
                           .layouts = {LEDGER_FULL_KEYS, LEDGER_COMPACT}};
    ledger_study_request wanted;
    bench_choice choice = {0};
    study_outcome *outcomes = NULL;
    bool ok = (layout == NULL || ledger_layout_find(&blank.layouts[0], layout)) &&
              read_request(&wanted, given) && choose_schemes(&choice, given) &&
              ((outcomes = calloc(choice.scheme_count, sizeof *outcomes)) != NULL ||
               app_fail("out of memory"));
    if (ok && !as_json) {
        print_study_heading();
    }
    for (size_t i = 0; ok && i < choice.scheme_count; i++) {
        outcomes[i] = blank;
        outcomes[i].scheme = choice.schemes[i];
        ok = measure(&outcomes[i], &wanted);
        if (ok && !as_json) {
            print_study_outcome(&outcomes[i]);
            (void)fflush(stdout);
        }
    }
    ok = ok && (!as_json || print_study_json(outcomes, choice.scheme_count));
    free(outcomes);
    bench_choice_free(&choice);
    return app_exit_status(ok);
}

static const app_command command = {
    .name = "bench",
    .usage = "[-s SCHEME]... [--layout LAYOUT] [--json]",
    .help = "Runs a published study's experiment on the ledger's own code: 100 key\n"
            "generations, a block of 1,000 payments from as many senders, and 100 validations\n"
            "on one thread. Without -s it takes ML-DSA, Falcon, Hawk and HAETAE, and without\n"
            "--layout both layouts. Counts are cut down, with a note, for a scheme that would\n"
            "take over 60 seconds; --seconds 0 lifts that limit. Its keys are thrown away, so\n"
            "it measures a broken scheme with or without --allow-broken.\n\n"
            "Examples:\n"
            "  wattle ledger bench -s ML-DSA-44 -s Falcon-512\n"
            "  wattle ledger bench -s ML-DSA --layout full-keys --threads 2 --json\n"
            "  wattle ledger bench -s SLH-DSA-SHA2-128s --transactions 100 --senders 10\n",
    .takes_all = true,
    .repeats = OPTIONS(SCHEMES),
};

int main(int argc, char **argv) {
    const app_program program = {.group = "ledger",
                                 .only = &command,
                                 .options = options,
                                 .option_count = OPTION_COUNT,
                                 .run = run};
    return app_main(&program, argc, argv);
}
