/* LMS and XMSS at a total height of 60, with and without the processor's SHA-256 instructions. */
#include "measure/study/study.h"

#include <wattle/parts.h>

/* The last two have the same shape, which no set of 12 layers can. */
static const char *const schemes[] = {
    "XMSSMT-SHA2_60/12_256", "HSS-SHA256-H10-W4/H10-W4/H10-W4/H10-W4/H5-W4/H5-W4/H5-W4/H5-W4",
    "XMSSMT-SHA2_60/6_256", "HSS-SHA256-H10-W4/H10-W4/H10-W4/H10-W4/H10-W4/H10-W4", NULL};
static const char *const labels[] = {"XMSS, 12 layers", "LMS, 8 layers", "XMSS, 6 layers",
                                     "LMS, 6 layers"};
static const char *const published_as[] = {"XMSSMT-SHA2_60/12_256", "LMS, 12 layers", "", ""};

static void add_sets(study_report *report, const json_t *run) {
    static const study_column columns[] = {{"label", "Key", UNIT_TEXT, NULL},
                                           {"public_key", "Public key, bytes", UNIT_BYTES, NULL},
                                           {"signature", "Signature, bytes", UNIT_BYTES, NULL},
                                           {"scheme", "Set", UNIT_TEXT, NULL},
                                           {0}};
    report_table(report, "sets", "The sets, each with 2^60 signatures", columns);
    for (size_t i = 0; schemes[i] != NULL; i++) {
        report_row(report, labels[i]);
        report_figure(report, compare_figure(run, schemes[i], "public_key_bytes"));
        report_figure(report, compare_figure(run, schemes[i], "signature_bytes"));
        report_text(report, schemes[i]);
    }
}

static void add_cycles(study_report *report, const json_t *without, const json_t *with) {
    static const study_column columns[] = {
        {"label", "Key", UNIT_TEXT, NULL},
        {"published", "Published, 12 layers", UNIT_CYCLES, "Signing"},
        {"without_sha", "Wattle, without SHA", UNIT_CYCLES, "Signing"},
        {"with_sha", "Wattle, with SHA", UNIT_CYCLES, "Signing"},
        {0}};
    report_table(report, "signing", "Cycles for one signature", columns);
    for (size_t i = 0; schemes[i] != NULL; i++) {
        report_row(report, labels[i]);
        report_figure(report, study_published(published_as[i], "times", "sign", "cycles"));
        report_figure(report, compare_figure(without, schemes[i], "times", "sign", "cycles"));
        report_figure(report, compare_figure(with, schemes[i], "times", "sign", "cycles"));
    }
}

static void add_times(study_report *report, const json_t *without, const json_t *with) {
    static const study_column columns[] = {
        {"label", "Key", UNIT_TEXT, NULL},
        {"keygen_without_sha", "Keygen, without SHA", UNIT_NS, "Key generation"},
        {"keygen_with_sha", "Keygen, with SHA", UNIT_NS, "Key generation"},
        {"sign_without_sha", "Signing, without SHA", UNIT_NS, NULL},
        {"sign_with_sha", "Signing, with SHA", UNIT_NS, NULL},
        {"verify_without_sha", "Verifying, without SHA", UNIT_NS, "Verification"},
        {"verify_with_sha", "Verifying, with SHA", UNIT_NS, "Verification"},
        {0}};
    report_table(report, "times", "Times here", columns);
    for (size_t i = 0; schemes[i] != NULL; i++) {
        report_row(report, labels[i]);
        for (bench_operation operation = BENCH_KEYGEN; operation <= BENCH_VERIFY; operation++) {
            const char *name = bench_operation_name(operation);
            report_figure(report, compare_figure(without, schemes[i], "times", name, "ns"));
            report_figure(report, compare_figure(with, schemes[i], "times", name, "ns"));
        }
    }
}

static bool run(study_report *report) {
    const study_request asked = {.schemes = schemes,
                                 .operations =
                                     1U << BENCH_KEYGEN | 1U << BENCH_SIGN | 1U << BENCH_VERIFY};
    (void)wattle_part_use_sha(false);
    json_t *without = study_measure(report, &asked);
    const bool has_sha = wattle_part_use_sha(true) != 0;
    json_t *with = without != NULL && has_sha ? study_measure(report, &asked) : NULL;
    const bool ok = without != NULL && (!has_sha || with != NULL);
    add_sets(report, without);
    add_cycles(report, without, with);
    add_times(report, without, with);
    json_decref(without);
    json_decref(with);
    report_difference(report,
                      "The study's LMS key has 12 layers of height 5. RFC 8554 allows 8 at "
                      "most, so four of Wattle's have height 10, and its signature is shorter.");
    report_difference(report, "The study's processor has AVX2 and no SHA instructions, which "
                              "WATTLE_BACKEND=avx2 and the columns without SHA match.");
    report_difference(report, "Wattle's signing is a mean that includes building later trees, each "
                              "twice as a guard against faults, and checking each signature.");
    report_difference(report, "Leaves are counted in memory, so no figure has the write to disk.");
    report_difference(report, "Wattle's cycles are those of the time-stamp counter, which ticks at "
                              "a fixed rate and not at the core's. Only x86-64 has them.");
    if (!has_sha) {
        report_difference(report, "This processor or back end has no SHA instructions, so those "
                                  "columns are empty.");
    }
    return ok;
}

const study study_merkle = {"merkle", "LMS and XMSS at a total height of 60",
                            "LMS and XMSS with AVX2, on an i7-6700K", run};
