#include "kit/names.h"
#include "kit/report.h"
#include "ledger/commands/bench_output.h"
#include "ledger/commands/commands.h"
#include "measure/bench/choice.h"
#include "measure/bench/output.h"

#include <stdlib.h>
#include <unistd.h>

/* The published study's seven sets, and HAETAE's. */
static const wattle_scheme usual_schemes[] = {
    WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87, WATTLE_FALCON_512, WATTLE_FALCON_1024,
    WATTLE_HAWK_512,  WATTLE_HAWK_1024, WATTLE_HAETAE_2,  WATTLE_HAETAE_3,   WATTLE_HAETAE_5};

static bool choose_schemes(bench_choice *choice, const invocation *asked) {
    bool ok = true;
    for (size_t i = 0; ok && i < asked->scheme_count; i++) {
        ok = bench_choose_scheme(choice, asked->schemes[i].value);
    }
    for (size_t i = 0; asked->scheme_count == 0 && i < sizeof usual_schemes / sizeof *usual_schemes;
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

static bool read_request(ledger_study_request *wanted, const invocation *asked) {
    enum { USUAL_SECONDS = 60, MOST_REPEATS = 1000 * 1000 };
    uint64_t key_generations = 0;
    uint64_t transactions = LEDGER_STUDY_TRANSACTIONS;
    uint64_t validations = 0;
    uint64_t senders = 0;
    uint64_t seconds = USUAL_SECONDS;
    const bool ok =
        invocation_number(&key_generations, asked, ARG_KEY_GENERATIONS, 1, MOST_REPEATS) &&
        invocation_number(&transactions, asked, ARG_TRANSACTIONS, 1, LEDGER_MOST_TRANSACTIONS) &&
        invocation_number(&validations, asked, ARG_VALIDATIONS, 1, MOST_REPEATS) &&
        invocation_number(&senders, asked, ARG_SENDERS, 1, transactions) &&
        invocation_number(&seconds, asked, ARG_SECONDS, 0, MOST_REPEATS);
    *wanted =
        (ledger_study_request){.key_generations = (size_t)key_generations,
                               .transactions = (size_t)transactions,
                               .validations = (size_t)validations,
                               .senders = (size_t)senders,
                               .threads = asked->threads != 0 ? asked->threads : 1,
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

static bool run(invocation *asked) {
    const char *layout = asked->value[ARG_LAYOUT];
    study_outcome blank = {.count = layout != NULL ? 1 : 2,
                           .layouts = {LEDGER_FULL_KEYS, LEDGER_COMPACT}};
    ledger_study_request wanted;
    bench_choice choice = {0};
    study_outcome *outcomes = NULL;
    bool ok = (layout == NULL || ledger_layout_find(&blank.layouts[0], layout)) &&
              read_request(&wanted, asked) && choose_schemes(&choice, asked) &&
              ((outcomes = calloc(choice.scheme_count, sizeof *outcomes)) != NULL ||
               app_fail("out of memory"));
    if (ok && !asked->json) {
        print_study_heading();
    }
    for (size_t i = 0; ok && i < choice.scheme_count; i++) {
        outcomes[i] = blank;
        outcomes[i].scheme = choice.schemes[i];
        ok = measure(&outcomes[i], &wanted);
        if (ok && !asked->json) {
            print_study_outcome(&outcomes[i]);
            (void)fflush(stdout);
        }
    }
    ok = ok && (!asked->json || print_study_json(outcomes, choice.scheme_count));
    free(outcomes);
    bench_choice_free(&choice);
    return ok;
}

const ledger_command study_command = {
    .name = "bench",
    .summary = "measure block sizes and validation for each scheme",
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
    .optional = WITH(ARG_SCHEMES) | WITH(ARG_LAYOUT) | WITH(ARG_KEY_GENERATIONS) |
                WITH(ARG_TRANSACTIONS) | WITH(ARG_VALIDATIONS) | WITH(ARG_SENDERS) |
                WITH(ARG_SECONDS) | WITH(ARG_THREADS) | WITH(ARG_ALLOW_BROKEN) | WITH(ARG_JSON),
    .run = run,
};
