/* JSON and CSV, from one description of a row. */
#include "kit/rows.h"
#include "measure/bench/output.h"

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
    const json_field fields[] = {
        {"scheme", json_of_text(info->name[0] != '\0' ? info->name : NULL)},
        {"operation", json_of_text(row->operation)},
        {"implementation", json_of_text(row->library->name)},
        {"implementation_version", json_of_text(row->library->version)},
        {"measured", json_of_text(row->measured)},
        {"quoted", json_of_text(row->by_mean ? "mean" : "p50")},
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
        {"standing", json_of_text(wattle_standing_name(info->standing))},
        {"fastest_peer_ratio", figure(row->least_ratio, 1e4)},
    };
    return JSON_OF_FIELDS(fields);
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
        const json_field fields[] = {{"implementation", json_of_text(peer->name)},
                                     {"version", json_of_text(peer->version)},
                                     {"path", json_of_text(peer->path)}};
        peers = appended(peers, JSON_OF_FIELDS(fields));
    }
    return peers;
}

static json_t *describe_notes(const bench_results *results) {
    json_t *notes = json_array();
    for (size_t i = 0; i < results->note_count; i++) {
        notes = appended(notes, json_of_text(results->notes[i]));
    }
    return notes;
}

json_t *bench_results_json(const bench_results *results) {
    const bench_machine *m = &results->machine;
    const json_field machine[] = {
        {"cpu", json_of_text(m->cpu)},
        {"cores", json_integer(m->cores)},
        {"architecture", json_of_text(m->architecture)},
        {"system", json_of_text(m->system)},
        {"cycles_per_ns", figure(results->cycles_per_ns, 1e4)},
        {"timer_overhead_ns", rounded(results->timer_overhead_ns, 100)},
    };
    const json_field noise[] = {
        {"noisy", json_boolean(results->noise.too_high)},
        {"spread", rounded(results->noise.spread, 1e4)},
        {"waiting", rounded(results->noise.waiting, 1e4)},
    };
    const json_field fields[] = {
        {"format_version", json_integer(BENCH_FORMAT_VERSION)},
        {"format", json_of_text("wattle-bench")},
        {"version", json_of_text(wattle_version())},
        {"date", json_of_text(m->date)},
        {"machine", JSON_OF_FIELDS(machine)},
        {"compiler", json_of_text(m->compiler)},
        {"build", json_of_text(m->build)},
        {"backend", json_of_text(m->backend)},
        {"message_bytes", size(BENCH_MESSAGE_SIZE)},
        {"noise", JSON_OF_FIELDS(noise)},
        {"peers", describe_peers(results)},
        {"fastest_peer_mean_ratio", figure(bench_results_standing(results).mean_ratio, 1e4)},
        {"notes", describe_notes(results)},
        {"results", describe_rows(results, false)},
        {"parts", describe_rows(results, true)},
    };
    return JSON_OF_FIELDS(fields);
}

/* Each line repeats the conditions, so that files from several machines can be joined. */
bool bench_print_csv(const bench_results *results) {
    row_writer rows = {.style = ROWS_CSV};
    const bench_machine *m = &results->machine;
    for (size_t i = 0; i < results->row_count; i++) {
        const json_field conditions[] = {
            {"format_version", json_integer(BENCH_FORMAT_VERSION)},
            {"date", json_of_text(m->date)},
            {"cpu", json_of_text(m->cpu)},
            {"compiler", json_of_text(m->compiler)},
            {"backend", json_of_text(m->backend)},
            {"noisy", json_boolean(results->noise.too_high)},
            {"kind", json_of_text(results->rows[i].is_part ? "part" : "operation")},
        };
        json_t *line = JSON_OF_FIELDS(conditions);
        json_t *row = describe_row(results, &results->rows[i]);
        if (json_object_update_new(line, row) != 0) {
            json_decref(line);
            line = NULL;
        }
        if (!rows_add(&rows, line)) {
            return false;
        }
    }
    return true;
}
