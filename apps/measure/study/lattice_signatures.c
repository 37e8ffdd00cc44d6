/* Dilithium and Falcon by level: sizes, times and cycles. */
#include "kit/names.h"
#include "measure/compare/footprint.h"
#include "measure/study/study.h"

static const char *const schemes[] = {"Falcon-512", "Dilithium2",  "Dilithium3",
                                      "Dilithium5", "Falcon-1024", NULL};
static const char *const operations[] = {"keygen", "sign", "verify"};

/* Each of three figures beside the published one, and then their totals. */
static void add_with_totals(study_report *report, const double published[3], const double ours[3]) {
    for (size_t i = 0; i < 3; i++) {
        report_figure(report, published[i]);
        report_figure(report, ours[i]);
    }
    report_figure(report, published[0] + published[1] + published[2]);
    report_figure(report, ours[0] + ours[1] + ours[2]);
}

static void begin_row(study_report *report, const json_t *run, const char *name) {
    report_row(report, name);
    report_figure(report, compare_figure(run, name, "level"));
}

static bool add_sizes(study_report *report, const json_t *run) {
    static const study_column columns[] = {
        {"scheme", "Scheme", UNIT_TEXT, NULL},
        {"level", "Level", UNIT_COUNT, NULL},
        {"published_public_key", "Public key, published", UNIT_BYTES, NULL},
        {"public_key", "Public key, Wattle", UNIT_BYTES, NULL},
        {"published_secret_key", "Secret key, published", UNIT_BYTES, NULL},
        {"secret_key", "Secret key, Wattle", UNIT_BYTES, NULL},
        {"published_signature", "Signature, published", UNIT_BYTES, "Signature"},
        {"signature", "Signature, Wattle", UNIT_BYTES, "Signature"},
        {"published_total", "Total, published", UNIT_BYTES, "Keys and signature"},
        {"total", "Total, Wattle", UNIT_BYTES, "Keys and signature"},
        {0}};
    static const char *const sizes[] = {"public_key_bytes", "secret_key_bytes",
                                        "mean_signature_bytes"};
    report_table(report, "sizes", "Sizes in bytes", columns);
    for (const char *const *name = schemes; *name != NULL; name++) {
        wattle_scheme id = 0;
        json_t *footprint =
            app_find_scheme(&id, *name)
                ? compare_footprint(&bench_wattle, &(bench_scheme){id, app_describe(id)})
                : NULL;
        if (footprint == NULL) {
            return false;
        }
        double published[3];
        double ours[3];
        for (size_t i = 0; i < 3; i++) {
            published[i] = study_published(*name, sizes[i]);
            ours[i] = compare_figure(i < 2 ? json_object_get(run, *name) : footprint, sizes[i]);
        }
        json_decref(footprint);
        begin_row(report, run, *name);
        add_with_totals(report, published, ours);
    }
    return true;
}

static void add_times(study_report *report, const json_t *run) {
    static const study_column columns[] = {{"scheme", "Scheme", UNIT_TEXT, NULL},
                                           {"level", "Level", UNIT_COUNT, NULL},
                                           {"keygen", "Key generation", UNIT_NS, NULL},
                                           {"sign", "Signing", UNIT_NS, NULL},
                                           {"verify", "Verification", UNIT_NS, NULL},
                                           {"total", "Total", UNIT_NS, "Total time"},
                                           {0}};
    report_table(report, "times", "Times here", columns);
    for (const char *const *name = schemes; *name != NULL; name++) {
        double total = 0;
        begin_row(report, run, *name);
        for (size_t i = 0; i < 3; i++) {
            const double ns = compare_figure(run, *name, "times", operations[i], "ns");
            report_figure(report, ns);
            total += ns;
        }
        report_figure(report, total);
    }
}

static void add_cycles(study_report *report, const json_t *run) {
    static const study_column columns[] = {
        {"scheme", "Scheme", UNIT_TEXT, NULL},
        {"level", "Level", UNIT_COUNT, NULL},
        {"published_keygen", "Keygen, published", UNIT_CYCLES, "Key generation"},
        {"keygen", "Keygen, Wattle", UNIT_CYCLES, "Key generation"},
        {"published_sign", "Signing, published", UNIT_CYCLES, "Signing"},
        {"sign", "Signing, Wattle", UNIT_CYCLES, "Signing"},
        {"published_verify", "Verifying, published", UNIT_CYCLES, "Verification"},
        {"verify", "Verifying, Wattle", UNIT_CYCLES, "Verification"},
        {"published_total", "Total, published", UNIT_CYCLES, "All three"},
        {"total", "Total, Wattle", UNIT_CYCLES, "All three"},
        {0}};
    report_table(report, "cycles", "Cycles", columns);
    for (const char *const *name = schemes; *name != NULL; name++) {
        double published[3];
        double ours[3];
        for (size_t i = 0; i < 3; i++) {
            published[i] = study_published(*name, "times", operations[i], "cycles");
            ours[i] = compare_figure(run, *name, "times", operations[i], "cycles");
        }
        begin_row(report, run, *name);
        add_with_totals(report, published, ours);
    }
}

static bool run(study_report *report) {
    json_t *measured =
        study_measure(report, &(study_request){.schemes = schemes,
                                               .operations = 1U << BENCH_KEYGEN | 1U << BENCH_SIGN |
                                                             1U << BENCH_VERIFY});
    const bool ok = measured != NULL && add_sizes(report, measured);
    add_times(report, measured);
    add_cycles(report, measured);
    json_decref(measured);
    report_difference(report,
                      "The study ran liboqs on another processor, so its cycles give scale, "
                      "and are no like-for-like comparison.");
    report_difference(report, "Wattle's cycles are those of the time-stamp counter, which ticks at "
                              "a fixed rate and not at the core's. Only x86-64 has them.");
    report_difference(report, "Every call starts from raw key bytes and checks them. Signing and "
                              "Falcon's key generation are means, and the rest are medians.");
    report_difference(report, "The study's Falcon secret keys are larger than the encoded keys "
                              "that the specification defines, which Wattle's figures are.");
    report_difference(report, "The study's Falcon signatures are padded. Wattle's figure is the "
                              "mean length of up to 30 compressed ones.");
    return ok;
}

const study study_lattice_signatures = {
    "lattice-signatures", "Dilithium and Falcon: sizes, times and cycles by level",
    "Iglesias Hernández et al., JNIC 2024, with liboqs on an i7-4790", run};
