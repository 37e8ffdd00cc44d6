/* JSON and CSV, from one description of a row. */
#include "kit/report.h"
#include "measure/bench/output.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Enough digits for any time, and too few to show a binary fraction's tail. */
#define REAL_FORMAT JSON_REAL_PRECISION(15)

json_t *bench_json_text(const char *string) {
    if (string == NULL) {
        return json_null();
    }
    json_t *value = json_string(string);
    char *ascii = value == NULL ? strdup(string) : NULL;
    if (ascii != NULL) {
        for (char *at = ascii; *at != '\0'; at++) {
            if ((unsigned char)*at > 0x7f) {
                *at = '?';
            }
        }
        value = json_string(ascii);
        free(ascii);
    }
    return value;
}

static json_t *rounded(double value, double steps_per_unit) {
    return json_real((double)(uint64_t)(value * steps_per_unit + 0.5) / steps_per_unit);
}

/* Zero stands for a figure that does not apply. */
static json_t *figure(double value, double steps_per_unit) {
    return value > 0 ? rounded(value, steps_per_unit) : json_null();
}

static json_t *size(size_t value) {
    return value > 0 ? json_integer((json_int_t)value) : json_null();
}

typedef struct field {
    const char *name;
    json_t *value;
} field;

/* Takes over the values. NULL if one is, or if memory runs out. */
static json_t *object_of(const field *fields, size_t count) {
    json_t *object = json_object();
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok &= json_object_set_new(object, fields[i].name, fields[i].value) == 0;
    }
    if (!ok) {
        json_decref(object);
    }
    return ok ? object : NULL;
}

#define OBJECT_OF(fields) object_of(fields, sizeof(fields) / sizeof *(fields))

/* Takes over both. */
static json_t *appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

/* New fields go last, so that the CSV's columns keep their places. */
static json_t *describe_row(const bench_results *results, const bench_row *row) {
    const wattle_scheme_info *info = &row->scheme.info;
    const double cycles = results->cycles_per_ns;
    const field fields[] = {
        {"scheme", bench_json_text(info->name[0] != '\0' ? info->name : NULL)},
        {"operation", bench_json_text(row->operation)},
        {"implementation", bench_json_text(row->library->name)},
        {"implementation_version", bench_json_text(row->library->version)},
        {"measured", bench_json_text(row->measured)},
        {"quoted", bench_json_text(row->by_mean ? "mean" : "p50")},
        {"samples", size(row->ns.samples)},
        {"mean_ns", rounded(row->ns.mean, 100)},
        {"p50_ns", rounded(row->ns.p50, 100)},
        {"p99_ns", rounded(row->ns.p99, 100)},
        {"mean_cycles", figure(row->ns.mean * cycles, 10)},
        {"p50_cycles", figure(row->ns.p50 * cycles, 10)},
        {"p99_cycles", figure(row->ns.p99 * cycles, 10)},
        {"ratio", figure(row->ratio, 1e4)},
        {"hashing_ns", figure(row->hashing_ns, 100)},
        {"hashing_share", figure(row->hashing_ns / bench_quoted_ns(row), 1e4)},
        {"batch_size", size(row->batch_size)},
        {"public_key_bytes", size(info->public_key_size)},
        {"secret_key_bytes", size(info->secret_key_size)},
        {"signature_bytes", size(info->signature_size)},
        {"ciphertext_bytes", size(info->ciphertext_size)},
        {"p10_ns", rounded(row->ns.p10, 100)},
        {"p90_ns", rounded(row->ns.p90, 100)},
        {"p999_ns", figure(row->ns.p999, 100)},
        {"offline_ns", figure(row->pool.offline_ns, 100)},
        {"pool_entries", figure(row->pool.entries, 1e4)},
        {"pool_bytes", figure(row->pool.bytes, 1)},
        {"sustainable_per_second", figure(bench_sustainable_rate(row), 10)},
        {"standing", bench_json_text(wattle_standing_name(info->standing))},
    };
    return OBJECT_OF(fields);
}

static json_t *describe_rows(const bench_results *results, bool parts) {
    json_t *rows = json_array();
    for (size_t i = 0; i < results->row_count; i++) {
        if (results->rows[i].is_part == parts) {
            rows = appended(rows, describe_row(results, &results->rows[i]));
        }
    }
    return rows;
}

static json_t *describe_peers(const bench_results *results) {
    json_t *peers = json_array();
    for (size_t i = 0; i < results->peer_count; i++) {
        const bench_library *peer = &results->peers[i];
        const field fields[] = {{"implementation", bench_json_text(peer->name)},
                                {"version", bench_json_text(peer->version)},
                                {"path", bench_json_text(peer->path)}};
        peers = appended(peers, OBJECT_OF(fields));
    }
    return peers;
}

static json_t *describe_notes(const bench_results *results) {
    json_t *notes = json_array();
    for (size_t i = 0; i < results->note_count; i++) {
        notes = appended(notes, bench_json_text(results->notes[i]));
    }
    return notes;
}

json_t *bench_results_json(const bench_results *results) {
    const bench_machine *m = &results->machine;
    const field machine[] = {
        {"cpu", bench_json_text(m->cpu)},
        {"cores", json_integer(m->cores)},
        {"architecture", bench_json_text(m->architecture)},
        {"system", bench_json_text(m->system)},
        {"cycles_per_ns", figure(results->cycles_per_ns, 1e4)},
        {"timer_overhead_ns", rounded(results->timer_overhead_ns, 100)},
    };
    const field noise[] = {
        {"noisy", json_boolean(results->noise.too_high)},
        {"spread", rounded(results->noise.spread, 1e4)},
        {"waiting", rounded(results->noise.waiting, 1e4)},
    };
    const field fields[] = {
        {"format_version", json_integer(BENCH_FORMAT_VERSION)},
        {"format", bench_json_text("wattle-bench")},
        {"version", bench_json_text(wattle_version())},
        {"date", bench_json_text(m->date)},
        {"machine", OBJECT_OF(machine)},
        {"compiler", bench_json_text(m->compiler)},
        {"build", bench_json_text(m->build)},
        {"backend", bench_json_text(m->backend)},
        {"message_bytes", size(BENCH_MESSAGE_SIZE)},
        {"noise", OBJECT_OF(noise)},
        {"peers", describe_peers(results)},
        {"notes", describe_notes(results)},
        {"results", describe_rows(results, false)},
        {"parts", describe_rows(results, true)},
    };
    return OBJECT_OF(fields);
}

bool bench_print_json(FILE *stream, const json_t *document) {
    char *dump = json_dumps(document, JSON_INDENT(2) | REAL_FORMAT);
    if (dump == NULL) {
        return app_fail("out of memory");
    }
    (void)fprintf(stream, "%s\n", dump);
    free(dump);
    return true;
}

bool bench_write_json(FILE *stream, const bench_results *results) {
    json_t *document = bench_results_json(results);
    const bool ok = bench_print_json(stream, document);
    json_decref(document);
    return ok;
}

/* RFC 4180. The apostrophe keeps a spreadsheet from taking text for a formula. */
static void write_csv_text(FILE *stream, const char *string) {
    const char *quote = strpbrk(string, ",\"\r\n") != NULL ? "\"" : "";
    (void)fprintf(stream, "%s%s", quote, strspn(string, "=+-@\t\r") > 0 ? "'" : "");
    for (; *string != '\0'; string++) {
        if (*string == '"') {
            (void)fputc('"', stream);
        }
        (void)fputc(*string, stream);
    }
    (void)fputs(quote, stream);
}

static void write_csv_line(FILE *stream, json_t *row, bool heading) {
    const char *separator = "";
    for (void *at = json_object_iter(row); at != NULL; at = json_object_iter_next(row, at)) {
        const json_t *value = json_object_iter_value(at);
        (void)fputs(separator, stream);
        separator = ",";
        if (heading || json_is_string(value)) {
            write_csv_text(stream, heading ? json_object_iter_key(at) : json_string_value(value));
        } else if (!json_is_null(value)) {
            (void)json_dumpf(value, stream, JSON_ENCODE_ANY | REAL_FORMAT);
        }
    }
    (void)fputc('\n', stream);
}

/* Each line repeats the conditions, so that files from several machines can be joined. */
bool bench_write_csv(FILE *stream, const bench_results *results) {
    const bench_machine *m = &results->machine;
    for (size_t i = 0; i < results->row_count; i++) {
        const field conditions[] = {
            {"format_version", json_integer(BENCH_FORMAT_VERSION)},
            {"date", bench_json_text(m->date)},
            {"cpu", bench_json_text(m->cpu)},
            {"compiler", bench_json_text(m->compiler)},
            {"backend", bench_json_text(m->backend)},
            {"noisy", json_boolean(results->noise.too_high)},
            {"kind", bench_json_text(results->rows[i].is_part ? "part" : "operation")},
        };
        json_t *line = OBJECT_OF(conditions);
        json_t *row = describe_row(results, &results->rows[i]);
        const bool ok = json_object_update(line, row) == 0;
        if (ok && i == 0) {
            write_csv_line(stream, line, true);
        }
        if (ok) {
            write_csv_line(stream, line, false);
        }
        json_decref(row);
        json_decref(line);
        if (!ok) {
            return app_fail("out of memory");
        }
    }
    return true;
}
