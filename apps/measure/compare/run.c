#include "measure/compare/run.h"

#include "kit/json.h"
#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/output.h"
#include "measure/compare/baselines.h"
#include "measure/ledger/study.h"

#include <string.h>
#include <wattle/state.h>

enum { MOST_TEXT_BYTES = 1000, MOST_NOTES = 1000 };

/* Keeps every product and quotient of a few figures finite. */
static const double least_figure = 1e-3;
static const double most_figure = 1e15;

const ledger_layout compare_layouts[COMPARE_LAYOUT_COUNT] = {LEDGER_COMPACT, LEDGER_FULL_KEYS};

static const char *const size_names[] = {"public_key_bytes", "secret_key_bytes", "signature_bytes",
                                         "ciphertext_bytes", NULL};
static const char *const time_names[] = {
    "mean_ns",     "p10_ns",     "p50_ns",  "p90_ns",     "p99_ns",     "p999_ns",
    "mean_cycles", "p50_cycles", "samples", "offline_ns", "pool_bytes", "sustainable_per_second",
    NULL};
static const char *const footprint_names[] = {
    "keygen_stack_bytes",    "sign_stack_bytes",      "verify_stack_bytes",
    "encap_stack_bytes",     "decap_stack_bytes",     "mean_signature_bytes",
    "prepared_public_bytes", "prepared_secret_bytes", NULL};
static const char *const block_names[] = {"transactions", "senders",     "threads",
                                          "block_bytes",  "validate_ns", "validate_cached_ns",
                                          "refuse_ns",    NULL};
static const char *const cluster_names[] = {"nodes",
                                            "members",
                                            "transactions",
                                            "transactions_per_second",
                                            "latency_p50_ns",
                                            "latency_most_ns",
                                            "transaction_bytes",
                                            "upload_bytes",
                                            "download_bytes",
                                            "peer_bytes",
                                            "build_ns",
                                            "upload_ns",
                                            "download_ns",
                                            "check_ns",
                                            "store_ns",
                                            "propagation_ns",
                                            "predicted_propagation_ns",
                                            "delay_ns",
                                            "megabits_per_second",
                                            NULL};

typedef struct reading {
    const char *source;
    const char *list; /* the one being read */
    size_t index;
    json_t *schemes;
} reading;

/* Takes the row's figures into the scheme. */
typedef bool row_reader(const reading *r, json_t *scheme, const json_t *row);

double compare_figure_at(const json_t *object, const char *const *path) {
    for (; *path != NULL; path++) {
        object = json_object_get(object, *path);
    }
    return json_number_value(object);
}

const char *compare_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text != NULL ? text : "";
}

bool compare_text_is(const json_t *object, const char *name, const char *value) {
    return strcmp(compare_text(object, name), value) == 0;
}

bool compare_is_of_cluster(const json_t *run) {
    return json_is_true(json_object_get(run, "of_cluster"));
}

const json_t *compare_block_of(const json_t *scheme, const char **layout) {
    const json_t *blocks = json_object_get(scheme, "ledger");
    *layout = ledger_layout_name(compare_layouts[0]);
    for (size_t i = COMPARE_LAYOUT_COUNT; i-- > 0;) {
        const char *name = ledger_layout_name(compare_layouts[i]);
        const json_t *block = json_object_get(blocks, name);
        if (block != NULL && json_object_get(block, "estimated") == NULL) {
            *layout = name;
        }
    }
    return json_object_get(blocks, *layout);
}

static bool bad_field(const reading *r, const char *name, const char *expected) {
    return app_fail("%s: row %zu of \"%s\": \"%s\" is not %s", r->source, r->index + 1, r->list,
                    name, expected);
}

static bool set(json_t *object, const char *name, json_t *value) {
    return json_object_set_new(object, name, value) == 0 || app_fail("out of memory");
}

/* Made if need be; NULL if memory runs out, which the next set() reports. */
static json_t *member(json_t *object, const char *name) {
    if (json_object_get(object, name) == NULL) {
        (void)json_object_set_new(object, name, json_object());
    }
    return json_object_get(object, name);
}

static bool has_name(const reading *r, const json_t *row, const char *name) {
    const size_t len = strlen(compare_text(row, name));
    return (len > 0 && len < WATTLE_MAX_NAME_SIZE) || bad_field(r, name, "a name of 1 to 95 bytes");
}

static bool copy_figures(const reading *r, json_t *to, const json_t *row,
                         const char *const *names) {
    for (; *names != NULL; names++) {
        const json_t *value = json_object_get(row, *names);
        const double figure = json_number_value(value);
        if (value != NULL && !json_is_null(value) &&
            (!json_is_number(value) || figure < 0 || figure > most_figure)) {
            return bad_field(r, *names, "a number from 0 to 1e15");
        }
        if (figure >= least_figure && !set(to, *names, json_real(figure))) {
            return false;
        }
    }
    return true;
}

/* "ns" and "cycles" are the statistic that the row quotes. */
static bool read_times_into(const reading *r, json_t *operations, const json_t *row) {
    if (!has_name(r, row, "operation")) {
        return false;
    }
    json_t *times = member(operations, compare_text(row, "operation"));
    const bool by_mean = compare_text_is(row, "quoted", "mean");
    const char *quoted = by_mean ? "mean_ns" : "p50_ns";
    if (!copy_figures(r, times, row, time_names)) {
        return false;
    }
    json_t *cycles = json_object_get(times, by_mean ? "mean_cycles" : "p50_cycles");
    return (compare_figure(times, quoted) > 0 || bad_field(r, quoted, "a time")) &&
           set(times, "ns", json_incref(json_object_get(times, quoted))) &&
           (cycles == NULL || set(times, "cycles", json_incref(cycles)));
}

static bool read_result(const reading *r, json_t *scheme, const json_t *row) {
    /* The steps of a key exchange have sizes of their own. */
    const bool sized = json_object_get(scheme, "public_key_bytes") != NULL;
    return (sized || copy_figures(r, scheme, row, size_names)) &&
           read_times_into(r, member(scheme, "times"), row);
}

static bool read_portable(const reading *r, json_t *scheme, const json_t *row) {
    return read_times_into(r, member(scheme, "portable"), row);
}

static bool read_footprint(const reading *r, json_t *scheme, const json_t *row) {
    return copy_figures(r, scheme, row, footprint_names);
}

static bool read_block(const reading *r, json_t *scheme, const json_t *row) {
    static const char *const needed[] = {"transactions", "block_bytes", "validate_ns"};
    if (!has_name(r, row, "layout")) {
        return false;
    }
    json_t *block = member(member(scheme, "ledger"), compare_text(row, "layout"));
    bool ok = copy_figures(r, block, row, block_names);
    for (size_t i = 0; ok && i < sizeof needed / sizeof *needed; i++) {
        ok = compare_figure(block, needed[i]) > 0 || bad_field(r, needed[i], "above zero");
    }
    return ok;
}

/* A row of `ledger bench` also has the scheme's sizes and times. */
static bool read_study(const reading *r, json_t *scheme, const json_t *row) {
    static const char *const operations[] = {"keygen", "sign", "verify"};
    static const char *const names[] = {"keygen_ns", "sign_ns", "verify_ns", NULL};
    bool ok = read_block(r, scheme, row) && copy_figures(r, scheme, row, size_names) &&
              copy_figures(r, scheme, row, names);
    for (size_t i = 0; ok && names[i] != NULL; i++) {
        json_t *ns = json_object_get(scheme, names[i]);
        ok = ns == NULL ||
             set(member(member(scheme, "times"), operations[i]), "ns", json_incref(ns));
    }
    return ok;
}

static bool read_cluster(const reading *r, json_t *scheme, const json_t *row) {
    json_t *figures = member(scheme, "cluster");
    return copy_figures(r, figures, row, cluster_names) &&
           (compare_figure(figures, "transactions_per_second") > 0 ||
            bad_field(r, "transactions_per_second", "above zero"));
}

/* Rows of the libraries that `bench --against` measures are left out. */
static bool is_shown(const json_t *row) {
    const char *name = compare_text(row, "implementation");
    bool shown = *name == '\0' || strcmp(name, bench_wattle.name) == 0;
    for (size_t i = 0; i < COMPARE_BASELINE_COUNT; i++) {
        shown |= strcmp(name, compare_baselines[i].library.name) == 0;
    }
    return shown;
}

/* Of a stateful key; zero for any other. */
static double signatures_of(wattle_scheme scheme) {
    wattle_count leaves;
    return wattle_scheme_leaves(&leaves, scheme) == WATTLE_OK ? (double)wattle_count_clamp(&leaves)
                                                              : 0;
}

/* Standing and level come from this build, never from a file: a scheme may have fallen since. */
static json_t *new_scheme(const char *name) {
    for (size_t i = 0; i < COMPARE_BASELINE_COUNT; i++) {
        if (strcmp(name, compare_baselines[i].scheme.info.name) == 0) {
            return json_pack("{ss si ss}", "standing", "classical", "level", 0, "kind",
                             "signature");
        }
    }
    wattle_scheme id = 0;
    if (wattle_scheme_find(&id, name) != WATTLE_OK) {
        return json_pack("{ss si ss}", "standing", "unknown", "level", 0, "kind", "signature");
    }
    const wattle_scheme_info info = app_describe(id);
    const bool stateful = (info.abilities & WATTLE_IS_STATEFUL) != 0;
    return json_pack("{ss si ss sb sb sb sf}", "standing", wattle_standing_name(info.standing),
                     "level", (int)info.level, "kind",
                     info.abilities & WATTLE_CAN_SIGN ? "signature" : "kem", "stateful", stateful,
                     "hash_based", bench_is_hash_based(&(bench_scheme){id, info}), "hybrid",
                     bench_is_hybrid(id), "signatures", signatures_of(id));
}

static bool read_row(reading *r, const json_t *row, row_reader *read) {
    if (!has_name(r, row, "scheme")) {
        return false;
    }
    const char *name = compare_text(row, "scheme");
    if (json_object_get(r->schemes, name) == NULL && !set(r->schemes, name, new_scheme(name))) {
        return false;
    }
    return (json_object_size(r->schemes) <= COMPARE_MOST_SCHEMES ||
            app_fail("%s: more than %d schemes", r->source, COMPARE_MOST_SCHEMES)) &&
           read(r, json_object_get(r->schemes, name), row);
}

static bool read_list(reading *r, const json_t *document, const char *list, row_reader *read) {
    const json_t *rows = json_object_get(document, list);
    bool ok = rows == NULL || json_is_array(rows) ||
              app_fail("%s: \"%s\" is not a list", r->source, list);
    r->list = list;
    for (r->index = 0; ok && r->index < json_array_size(rows); r->index++) {
        const json_t *row = json_array_get(rows, r->index);
        ok = !is_shown(row) || read_row(r, row, read);
    }
    return ok;
}

/* Where a layout was not run: the block from the sizes, and its time from the signatures alone. A
 * ledger takes no hybrid scheme. */
static bool estimate_blocks(json_t *scheme) {
    const double batched = compare_figure(scheme, "times", "verify-batch", "ns");
    const double verify_ns =
        batched > 0 ? batched : compare_figure(scheme, "times", "verify", "ns");
    const double mean = compare_figure(scheme, "mean_signature_bytes");
    const double signature = mean > 0 ? mean : compare_figure(scheme, "signature_bytes");
    const double key = compare_figure(scheme, "public_key_bytes");
    if (json_is_true(json_object_get(scheme, "hybrid")) || verify_ns == 0 || signature == 0 ||
        signature + key > WATTLE_MAX_KEYFILE_SIZE) {
        return true;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < COMPARE_LAYOUT_COUNT; i++) {
        const size_t bytes = ledger_study_block_bytes(compare_layouts[i], LEDGER_STUDY_TRANSACTIONS,
                                                      (size_t)key, (size_t)signature);
        const char *layout = ledger_layout_name(compare_layouts[i]);
        ok = json_object_get(member(scheme, "ledger"), layout) != NULL ||
             set(member(scheme, "ledger"), layout,
                 json_pack("{si sf sf sb}", "transactions", LEDGER_STUDY_TRANSACTIONS,
                           "block_bytes", (double)bytes, "validate_ns",
                           verify_ns * LEDGER_STUDY_TRANSACTIONS, "estimated", true));
    }
    return ok;
}

static bool complete_schemes(json_t *schemes) {
    bool ok = true;
    for (void *at = json_object_iter(schemes); ok && at != NULL;
         at = json_object_iter_next(schemes, at)) {
        json_t *scheme = json_object_iter_value(at);
        ok = estimate_blocks(scheme) && (compare_figure(scheme, "ciphertext_bytes") == 0 ||
                                         set(scheme, "kind", json_string("kem")));
    }
    return ok;
}

static bool copy_conditions(json_t *run, const json_t *document, const char *source) {
    static const char *const names[] = {"cpu", "backend", "compiler", "version", "date"};
    bool ok = set(
        run, "noisy",
        json_boolean(json_is_true(json_object_get(json_object_get(document, "noise"), "noisy"))));
    for (size_t i = 0; ok && i < sizeof names / sizeof *names; i++) {
        const char *text =
            compare_text(i == 0 ? json_object_get(document, "machine") : document, names[i]);
        ok = (strlen(text) <= MOST_TEXT_BYTES ||
              app_fail("%s: \"%s\" is longer than %d bytes", source, names[i], MOST_TEXT_BYTES)) &&
             set(run, names[i], json_string(*text != '\0' ? text : "unknown"));
    }
    const json_t *notes = json_object_get(document, "notes");
    ok = ok && set(run, "notes", json_array());
    for (size_t i = 0; ok && i < json_array_size(notes) && i < MOST_NOTES; i++) {
        json_t *note = json_array_get(notes, i);
        ok = !json_is_string(note) || json_array_append(json_object_get(run, "notes"), note) == 0 ||
             app_fail("out of memory");
    }
    return ok;
}

static bool read_lists(reading *r, const json_t *document, bool of_cluster) {
    const json_t *version = json_object_get(document, "format_version");
    const bool of_ledger = compare_text_is(document, "format", "wattle-ledger-bench");
    if (!json_is_integer(version) ||
        (!of_ledger && !of_cluster && !compare_text_is(document, "format", "wattle-bench"))) {
        return app_fail(
            "%s: found other JSON; expected what 'wattle bench --json', 'wattle compare "
            "--json', 'wattle ledger bench --json' or './dev cluster --json' writes",
            r->source);
    }
    if (json_integer_value(version) != BENCH_FORMAT_VERSION) {
        return app_fail("%s: found results of format version %lld; this release reads version %d",
                        r->source, (long long)json_integer_value(version), BENCH_FORMAT_VERSION);
    }
    row_reader *read_timed = of_ledger ? read_study : read_result;
    return read_list(r, document, "results", of_cluster ? read_cluster : read_timed) &&
           read_list(r, document, "portable", read_portable) &&
           read_list(r, document, "footprints", read_footprint) &&
           read_list(r, document, "ledger", read_block) &&
           (json_object_size(r->schemes) > 0 || app_fail("%s: holds no results", r->source));
}

json_t *compare_run_from(const json_t *document, const char *source) {
    json_t *run = json_object();
    reading r = {.source = source, .schemes = member(run, "schemes")};
    const bool of_cluster = compare_text_is(document, "format", "wattle-cluster");
    if (!set(run, "label", json_of_text(source)) ||
        !set(run, "of_cluster", json_boolean(of_cluster)) ||
        !read_lists(&r, document, of_cluster) || !complete_schemes(r.schemes) ||
        !copy_conditions(run, document, source)) {
        json_decref(run);
        return NULL;
    }
    return run;
}
