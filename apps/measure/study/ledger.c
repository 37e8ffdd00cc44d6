/* A block of 1,000 payments under each scheme, its peak memory, and the costliest verification. */
#include "kit/names.h"
#include "kit/report.h"
#include "measure/ledger/study.h"
#include "measure/study/costliest.h"
#include "measure/study/study.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const schemes[] = {"ML-DSA-44",   "ML-DSA-65", "ML-DSA-87", "Falcon-512",
                                      "Falcon-1024", "Hawk-512",  "Hawk-1024", "HAETAE-2",
                                      "HAETAE-3",    "HAETAE-5"};

typedef struct outcome {
    wattle_scheme scheme; /* zero if this build lacks it */
    char label[WATTLE_MAX_NAME_SIZE];
    ledger_study_result block;
    double peak_bytes;
    costliest_input costliest;
} outcome;

/* In a process of its own, whose peak memory is then the scheme's alone. */
static bool run_apart(outcome *shared, bool quick) {
    const ledger_layout layout = LEDGER_FULL_KEYS;
    const ledger_study_request request = {.scheme = shared->scheme,
                                          .validations = quick ? 5 : 0,
                                          .senders = quick ? LEDGER_STUDY_KEY_GENERATIONS : 0,
                                          .threads = 1,
                                          .seconds = quick ? 4 : 60,
                                          .progress = study_progress};
    const pid_t child = fork();
    if (child == 0) {
        _exit(app_exit_status(ledger_study_run(&shared->block, &layout, 1, &request)));
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child) {
        return app_fail("cannot run the study: %s", strerror(errno));
    }
    shared->peak_bytes = 1024 * (double)usage.ru_maxrss;
    return WIFEXITED(status) ? WEXITSTATUS(status) == APP_EXIT_OK
                             : app_fail("the study of %s was killed", shared->label);
}

static void add_blocks(study_report *report, const outcome *outcomes) {
    static const study_column columns[] = {
        {"scheme", "Scheme", UNIT_TEXT, NULL},
        {"keygen", "Keygen", UNIT_NS, NULL},
        {"sign", "Signing", UNIT_NS, NULL},
        {"published_block", "Block bytes, published", UNIT_BYTES, "Size of a block"},
        {"block", "Block bytes, Wattle", UNIT_BYTES, "Size of a block"},
        {"published_validation", "Validation, published", UNIT_NS, "Validation of a block"},
        {"validation", "Validation, Wattle", UNIT_NS, "Validation of a block"},
        {"peak_memory", "Peak memory, bytes", UNIT_BYTES, "Peak memory"},
        {"verify", "Verifying, usual", UNIT_NS, "One verification"},
        {"costliest_verify", "Verifying, costliest", UNIT_NS, "One verification"},
        {"costliest_input", "The costliest input", UNIT_TEXT, NULL},
        {0}};
    report_table(report, "blocks", "A block of 1,000 payments, each with both public keys",
                 columns);
    for (size_t i = 0; i < STUDY_COUNT(schemes); i++) {
        const outcome *each = &outcomes[i];
        if (each->scheme == 0) {
            continue;
        }
        const double scale = LEDGER_STUDY_TRANSACTIONS / (double)each->block.transactions;
        report_row(report, each->label);
        report_figure(report, each->block.keygen_ns);
        report_figure(report, each->block.sign_ns);
        report_figure(report, study_published(schemes[i], "ledger", "full-keys", "block_bytes"));
        report_figure(report, scale * (double)each->block.block_bytes);
        report_figure(report, study_published(schemes[i], "ledger", "full-keys", "validate_ns"));
        report_figure(report, scale * each->block.validate_ns);
        report_figure(report, each->peak_bytes);
        report_figure(report, each->costliest.usual_ns);
        report_figure(report, each->costliest.costliest_ns);
        report_text(report, each->costliest.how);
    }
}

static void add_differences(study_report *report, const outcome *outcomes) {
    report_difference(report, "The study ran on another machine, under Windows. A dash marks a "
                              "figure of it that Wattle does not carry.");
    report_difference(report, "Wattle's validation also hashes the block, and settles balances and "
                              "the state root. It runs on one thread, from each key's bytes.");
    report_difference(report, "Wattle's ledger has its own encoding, so a block's size differs by "
                              "some bytes for each payment.");
    report_difference(report, "Peak memory is that of a process that makes the keys, and signs and "
                              "validates the block, with a cache of prepared keys.");
    report_difference(report,
                      "The costliest verification is Wattle's addition. It is the slowest of "
                      "some hundred inputs, valid and shaped, and no proven bound.");
    if (report->quick) {
        report_difference(report, "With --quick there are 100 senders and 5 validations, where the "
                                  "study has 1,000 and 100, so the peak memory is lower.");
    }
    for (const outcome *each = outcomes; each < outcomes + STUDY_COUNT(schemes); each++) {
        char sentence[2 * WATTLE_MAX_NAME_SIZE];
        if (each->scheme != 0 && each->block.transactions < LEDGER_STUDY_TRANSACTIONS) {
            (void)snprintf(
                sentence, sizeof sentence,
                "There was time for only %zu payments with %s, so its block is scaled up.",
                each->block.transactions, each->label);
            report_difference(report, sentence);
        }
    }
}

static bool run(study_report *report) {
    const size_t size = STUDY_COUNT(schemes) * sizeof(outcome);
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no descriptor */
    outcome *outcomes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcomes == MAP_FAILED) {
        return app_fail("out of memory");
    }
    bool ok = true;
    /* All the blocks first, while this process is still small. */
    for (size_t i = 0; ok && i < STUDY_COUNT(schemes); i++) {
        outcome *each = &outcomes[i];
        if (wattle_scheme_find(&each->scheme, schemes[i]) == WATTLE_OK) {
            (void)snprintf(each->label, sizeof each->label, "%s%s", schemes[i],
                           app_describe(each->scheme).standing == WATTLE_BROKEN ? " (broken)" : "");
            ok = run_apart(each, report->quick);
        }
    }
    for (outcome *each = outcomes; ok && each < outcomes + STUDY_COUNT(schemes); each++) {
        study_progress(each->label, "the costliest input");
        ok = each->scheme == 0 || find_costliest(&each->costliest, each->scheme, report->quick);
    }
    if (ok) {
        add_blocks(report, outcomes);
        add_differences(report, outcomes);
    }
    (void)munmap(outcomes, size);
    return ok;
}

const study study_ledger = {"ledger", "ML-DSA, Falcon, Hawk and HAETAE in a ledger",
                            "Jain, arXiv 2601.17785, on x86-64 under Windows", run};
