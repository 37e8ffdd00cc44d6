#include "kit/report.h"
#include "measure/bench/output.h"

#include <string.h>

typedef struct layout {
    int name_width;
    int library_width; /* zero without peers */
    bool has_rivals;   /* several peers, of which the fastest counts */
    bool has_means;
    bool has_hashing;
} layout;

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static layout lay_out(const bench_results *results) {
    layout l = {.has_rivals = results->peer_count > 1};
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        l.name_width = wider(l.name_width, row->operation);
        l.library_width = results->peer_count > 0 ? wider(l.library_width, row->library->name) : 0;
        l.has_means |= row->by_mean;
        l.has_hashing |= row->hashing_ns > 0;
    }
    return l;
}

static void write_conditions(FILE *stream, const bench_results *results) {
    const bench_machine *m = &results->machine;
    (void)fprintf(stream, "Wattle %s, %s back end, %s (%s build)\n", wattle_version(), m->backend,
                  m->compiler, m->build);
    app_print_escaped(stream, m->cpu);
    (void)fprintf(stream, ", %s; one thread, %d-byte messages\n", m->system, BENCH_MESSAGE_SIZE);
    for (size_t i = 0; i < results->peer_count; i++) {
        (void)fprintf(stream, "Against %s ", results->peers[i].name);
        app_print_escaped(stream, results->peers[i].version);
        (void)fputs(": ", stream);
        app_print_escaped(stream, results->peers[i].path);
        (void)fputc('\n', stream);
    }
}

static void write_size(FILE *stream, const char *name, size_t size) {
    if (size > 0) {
        (void)fprintf(stream, ", %s %zu", name, size);
    }
}

static void write_heading(FILE *stream, const bench_row *row, const layout *l) {
    const wattle_scheme_info *info = &row->scheme.info;
    (void)fprintf(stream, "\n%s%s", row->scheme.id != 0 ? info->name : "Hash",
                  info->standing == WATTLE_BROKEN ? " (broken)" : "");
    if (row->is_part) {
        (void)fputs(" kernels", stream);
    } else {
        (void)fprintf(stream, "   bytes: public key %zu", info->public_key_size);
        write_size(stream, "secret key", info->secret_key_size);
        write_size(stream,
                   info->abilities & WATTLE_LENGTH_VARIES ? "signature at most" : "signature",
                   info->signature_size);
        write_size(stream, "ciphertext", info->ciphertext_size);
    }
    (void)fprintf(stream, "\n  %*s %10s %10s %10s %13s %9s %9s\n",
                  l->name_width + 2 + l->library_width, "", "mean", "median", "p99", "cycles: mean",
                  "median", "p99");
}

/* Three or four digits, in the unit that gives them. */
static void write_scaled(FILE *stream, int width, double value, const char *const units[4]) {
    size_t unit = 0;
    for (; value >= 999.95 && unit < 3; unit++) {
        value /= 1000;
    }
    (void)fprintf(stream, " %*.*f%s", width - (int)strlen(units[unit]), value < 99.995 ? 2 : 1,
                  value, units[unit]);
}

static const char *const times[] = {" ns", " us", " ms", " s "};
static const char *const counts[] = {" ", "k", "M", "G"};

static void write_pool_costs(FILE *stream, const bench_row *row) {
    static const char *const sizes[] = {" B", " kB", " MB", " GB"};
    (void)fputs("    for each signature:", stream);
    write_scaled(stream, 3, row->pool.offline_ns, times);
    (void)fputs(" offline and", stream);
    write_scaled(stream, 3, row->pool.bytes, sizes);
    (void)fprintf(stream, " of pool; one core sustains %.0f a second\n",
                  bench_sustainable_rate(row));
}

static void write_row(FILE *stream, const bench_row *row, const layout *l, double cycles_per_ns) {
    const bool is_peer = row->ratio > 0;
    (void)fprintf(stream, "  %-*s%c %-*s", l->name_width, is_peer ? "" : row->operation,
                  row->by_mean && !is_peer ? '*' : ' ', l->library_width,
                  l->library_width > 0 ? row->library->name : "");
    const double ns[] = {row->ns.mean, row->ns.p50, row->ns.p99};
    for (size_t i = 0; i < 3; i++) {
        write_scaled(stream, 10, ns[i], times);
    }
    for (size_t i = 0; i < 3; i++) {
        const int width = i == 0 ? 13 : 9;
        if (cycles_per_ns > 0) {
            write_scaled(stream, width, ns[i] * cycles_per_ns, counts);
        } else {
            (void)fprintf(stream, " %*s", width, "-");
        }
    }
    if (is_peer) {
        (void)fprintf(stream, "  %.2fx", row->ratio);
    }
    if (l->has_rivals && row->least_ratio > 0) {
        (void)fprintf(stream, "  %.2fx the fastest", row->least_ratio);
    }
    if (strcmp(row->measured, row->operation) != 0) {
        (void)fprintf(stream, " (plain %s)", row->measured);
    }
    if (row->hashing_ns > 0) {
        (void)fprintf(stream, "  hashing %.0f%%", 100 * row->hashing_ns / bench_quoted_ns(row));
    }
    (void)fputc('\n', stream);
}

static void write_legend(FILE *stream, const bench_results *results, const layout *l) {
    (void)fputs("\nTimes are per operation; in a batch, per signature.", stream);
    if (results->cycles_per_ns > 0) {
        (void)fprintf(stream, " Cycles are the time-stamp counter's (%.2f GHz).",
                      results->cycles_per_ns);
    }
    (void)fputc('\n', stream);
    if (l->has_means) {
        (void)fputs(
            "* The cost varies from call to call: judge it by the mean, and the rest by the "
            "median.\n",
            stream);
    }
    if (results->peer_count > 0) {
        (void)fputs("A ratio is the peer's time over Wattle's: above 1, Wattle is faster.\n",
                    stream);
    }
    const bench_standing standing = bench_results_standing(results);
    if (standing.operations > 1) {
        (void)fprintf(stream,
                      "From raw key bytes, against the fastest peer in each of %zu operations: "
                      "geometric mean %.2fx, lowest %.2fx.\n",
                      standing.operations, standing.mean_ratio, standing.least_ratio);
    }
    if (l->has_hashing) {
        (void)fputs("Hashing is the share of the time that the operation's unavoidable hashing "
                    "takes.\n",
                    stream);
    }
    for (size_t i = 0; i < results->note_count; i++) {
        (void)fprintf(stream, "Note: %s.\n", results->notes[i]);
    }
}

bool bench_write_table(FILE *stream, const bench_results *results) {
    const layout l = lay_out(results);
    write_conditions(stream, results);
    for (size_t i = 0; i < results->row_count; i++) {
        const bench_row *row = &results->rows[i];
        if (i == 0 || row->scheme.id != row[-1].scheme.id || row->is_part != row[-1].is_part) {
            write_heading(stream, row, &l);
        }
        write_row(stream, row, &l, results->cycles_per_ns);
        if (row->pool.offline_ns > 0) {
            write_pool_costs(stream, row);
        }
    }
    write_legend(stream, results, &l);
    return true;
}

/* The cursor is left at the start of the line, for whatever is written next. */
void bench_show_progress(const char *scheme, const char *operation) {
    (void)fprintf(stderr, "\033[K%s %s\r", scheme, operation);
}
