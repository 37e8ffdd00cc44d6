#include "measure/ledger/output.h"

#include "kit/names.h"
#include "kit/report.h"
#include "kit/rows.h"
#include "measure/bench/results.h"

#include <string.h>

void print_study_heading(void) {
    const bench_machine machine = bench_describe_machine();
    printf("Wattle %s, %s back end, %s (%s build)\n", wattle_version(), machine.backend,
           machine.compiler, machine.build);
    app_print_escaped(stdout, machine.cpu);
    printf(
        ", %s\nCold: each key is taken from its bytes. Cached: from the cache of prepared keys.\n",
        machine.system);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_layout(ledger_layout layout, const ledger_study_result *result) {
    const figure_text times[] = {format_time(result->validate_ns),
                                 format_time(result->validate_cached_ns),
                                 format_time(result->refuse_block_ns)};
    printf("  %-10s %11.0f B %11zu B %9s %9s %9s %12zu\n", ledger_layout_name(layout),
           result->transaction_bytes, result->block_bytes, times[0].text, times[1].text,
           times[2].text, result->validations);
}

/* The layouts share the notes that come before validation. */
static void print_notes(const study_outcome *outcome) {
    for (size_t i = 0; i < outcome->count; i++) {
        for (size_t n = 0; n < outcome->results[i].note_count; n++) {
            const char *note = outcome->results[i].notes[n];
            if (i == 0 || strcmp(note, outcome->results[0].notes[n]) != 0) {
                printf("  note: %s\n", note);
            }
        }
    }
}

void print_study_outcome(const study_outcome *outcome) {
    const wattle_scheme_info info = app_describe(outcome->scheme);
    const ledger_study_result *first = &outcome->results[0];
    const figure_text times[] = {format_time(first->keygen_ns), format_time(first->sign_ns),
                                 format_time(first->verify_ns), format_time(first->refuse_ns)};
    printf("\n%s (%s): %zu transaction%s from %zu distinct sender%s, on %u thread%s\n", info.name,
           wattle_standing_name(info.standing), first->transactions, plural(first->transactions),
           first->senders, plural(first->senders), first->threads, plural(first->threads));
    printf("  public key %zu B", first->public_key_bytes);
    if (first->secret_key_bytes > 0) {
        printf(", secret key %zu B", first->secret_key_bytes);
    }
    printf(", signature %.0f B\n  keygen %s, sign %s, verify %s, refuse an invalid signature %s\n",
           first->signature_bytes, times[0].text, times[1].text, times[2].text, times[3].text);
    printf("  %-10s %13s %13s %9s %9s %9s %12s\n", "layout", "transaction", "block", "cold",
           "cached", "refused", "validations");
    for (size_t i = 0; i < outcome->count; i++) {
        print_layout(outcome->layouts[i], &outcome->results[i]);
    }
    print_notes(outcome);
}

static json_t *figure(double value) {
    return json_real((double)(uint64_t)(100 * value + 0.5) / 100);
}

static json_t *whole(size_t value) {
    return json_integer((json_int_t)value);
}

static json_t *describe_row(wattle_scheme scheme, ledger_layout layout,
                            const ledger_study_result *result) {
    const wattle_scheme_info info = app_describe(scheme);
    const json_field fields[] = {
        {"scheme", json_string(info.name)},
        {"layout", json_string(ledger_layout_name(layout))},
        {"standing", json_string(wattle_standing_name(info.standing))},
        {"key_generations", whole(result->key_generations)},
        {"transactions", whole(result->transactions)},
        {"validations", whole(result->validations)},
        {"senders", whole(result->senders)},
        {"threads", whole(result->threads)},
        {"public_key_bytes", whole(result->public_key_bytes)},
        {"secret_key_bytes",
         result->secret_key_bytes > 0 ? whole(result->secret_key_bytes) : json_null()},
        {"signature_bytes", figure(result->signature_bytes)},
        {"transaction_bytes", figure(result->transaction_bytes)},
        {"block_bytes", whole(result->block_bytes)},
        {"keygen_ns", figure(result->keygen_ns)},
        {"sign_ns", figure(result->sign_ns)},
        {"verify_ns", figure(result->verify_ns)},
        {"refuse_ns", figure(result->refuse_ns)},
        {"validate_ns", figure(result->validate_ns)},
        {"validate_cached_ns", figure(result->validate_cached_ns)},
        {"refuse_block_ns", figure(result->refuse_block_ns)},
        {"cached_keys", whole(result->cached_keys)},
        {"notes", json_array()},
    };
    json_t *row = JSON_OF_FIELDS(fields);
    bool ok = true;
    for (size_t i = 0; i < result->note_count; i++) {
        ok &= json_array_append_new(json_object_get(row, "notes"), json_string(result->notes[i])) ==
              0;
    }
    if (!ok) {
        json_decref(row);
    }
    return ok ? row : NULL;
}

bool print_study_json(const study_outcome *outcomes, size_t count) {
    const bench_machine machine = bench_describe_machine();
    json_t *document = json_pack(
        "{si ss ss ss s{so sI so so} ss ss ss s[]}", "format_version", LEDGER_BENCH_FORMAT_VERSION,
        "format", "wattle-ledger-bench", "version", wattle_version(), "date", machine.date,
        "machine", "cpu", json_of_text(machine.cpu), "cores", (json_int_t)machine.cores,
        "architecture", json_of_text(machine.architecture), "system", json_of_text(machine.system),
        "compiler", machine.compiler, "build", machine.build, "backend", machine.backend,
        "results");
    bool ok = true;
    for (const study_outcome *each = outcomes; each < outcomes + count; each++) {
        for (size_t i = 0; i < each->count; i++) {
            ok &= json_array_append_new(
                      json_object_get(document, "results"),
                      describe_row(each->scheme, each->layouts[i], &each->results[i])) == 0;
        }
    }
    if (!ok) {
        json_decref(document);
    }
    return print_json(ok ? document : NULL);
}
