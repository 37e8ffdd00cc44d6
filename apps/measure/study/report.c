#include "measure/study/report.h"

#include "kit/report.h"
#include "measure/compare/run.h"
#include "measure/compare/words.h"

#include <math.h>
#include <string.h>

static const char *const unit_names[] = {
    [UNIT_TEXT] = "text",     [UNIT_BYTES] = "bytes", [UNIT_NS] = "ns",
    [UNIT_CYCLES] = "cycles", [UNIT_COUNT] = "count", [UNIT_RATIO] = "ratio"};

static void append(study_report *report, json_t *list, json_t *item) {
    report->failed |= json_array_append_new(list, item) != 0;
}

static json_t *last_of(const json_t *object, const char *name) {
    const json_t *list = json_object_get(object, name);
    return json_array_get(list, json_array_size(list) - 1);
}

void report_table(study_report *report, const char *name, const char *title,
                  const study_column *columns) {
    append(report, json_object_get(report->document, "tables"),
           json_pack("{ss ss s[] s[] s[]}", "name", name, "title", title, "columns", "charts",
                     "rows"));
    const json_t *table = last_of(report->document, "tables");
    for (const study_column *column = columns; column->name != NULL; column++) {
        append(report, json_object_get(table, "columns"),
               json_pack("{ss ss ss}", "name", column->name, "heading", column->heading, "unit",
                         unit_names[column->unit]));
        if (column->chart == NULL) {
            continue;
        }
        if (!compare_text_is(last_of(table, "charts"), "title", column->chart)) {
            append(report, json_object_get(table, "charts"),
                   json_pack("{ss s[]}", "title", column->chart, "columns"));
        }
        append(report, json_object_get(last_of(table, "charts"), "columns"),
               json_string(column->name));
    }
}

static void add_cell(study_report *report, json_t *value) {
    const json_t *table = last_of(report->document, "tables");
    json_t *row = last_of(table, "rows");
    const json_t *column = json_array_get(json_object_get(table, "columns"), json_object_size(row));
    report->failed |=
        json_object_set_new(column != NULL ? row : NULL, compare_text(column, "name"), value) != 0;
}

void report_row(study_report *report, const char *label) {
    append(report, json_object_get(last_of(report->document, "tables"), "rows"), json_object());
    report_text(report, label);
}

void report_text(study_report *report, const char *text) {
    add_cell(report, json_of_text(text));
}

void report_figure(study_report *report, double figure) {
    const double rounded = figure < 100 ? round(100 * figure) / 100 : round(figure);
    add_cell(report, !(figure > 0)               ? json_null()
                     : rounded == floor(rounded) ? json_integer((json_int_t)rounded)
                                                 : json_real(rounded));
}

void report_difference(study_report *report, const char *sentence) {
    append(report, json_object_get(report->document, "differences"), json_string(sentence));
}

/* ---- Printing ---- */

enum { MOST_COLUMNS = 16, WIDEST_PADDED = 64 };

static const char *cell_text(figure_text *room, const json_t *row, const json_t *column) {
    const json_t *value = json_object_get(row, compare_text(column, "name"));
    const double figure = json_number_value(value);
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    *room = compare_text_is(column, "unit", unit_names[UNIT_NS]) ? format_time(figure)
                                                                 : compare_count(figure);
    if (figure > 0 && compare_text_is(column, "unit", unit_names[UNIT_RATIO])) {
        (void)snprintf(room->text, sizeof room->text, "%.2fx", figure);
    }
    return room->text;
}

/* A heading has two lines, which its last ", " parts. */
static size_t first_line_len(const char *heading) {
    const char *comma = strrchr(heading, ',');
    return comma != NULL ? (size_t)(comma - heading) : 0;
}

static const char *second_line(const char *heading) {
    return first_line_len(heading) > 0 ? heading + first_line_len(heading) + 2 : heading;
}

static size_t width_of(const json_t *column, const json_t *rows) {
    const char *heading = compare_text(column, "heading");
    size_t width = first_line_len(heading);
    for (size_t i = 0; i <= json_array_size(rows); i++) {
        figure_text room;
        const size_t len = strlen(i == 0 ? second_line(heading)
                                         : cell_text(&room, json_array_get(rows, i - 1), column));
        width = len > width ? len : width;
    }
    return width < WIDEST_PADDED ? width : WIDEST_PADDED;
}

static void print_table(const json_t *table) {
    const json_t *columns = json_object_get(table, "columns");
    const json_t *rows = json_object_get(table, "rows");
    const size_t count = json_array_size(columns);
    int widths[MOST_COLUMNS] = {0};
    bool has_first_line = false;
    for (size_t i = 0; i < count && i < MOST_COLUMNS; i++) {
        const json_t *column = json_array_get(columns, i);
        const bool is_text = compare_text_is(column, "unit", unit_names[UNIT_TEXT]);
        const int width = (int)width_of(column, rows);
        widths[i] = !is_text ? width : i + 1 < count ? -width : 0;
        has_first_line |= first_line_len(compare_text(column, "heading")) > 0;
    }
    printf("\n%s\n", compare_text(table, "title"));
    for (size_t line = !has_first_line; line < 2 + json_array_size(rows); line++) {
        for (size_t i = 0; i < count && i < MOST_COLUMNS; i++) {
            const json_t *column = json_array_get(columns, i);
            const char *heading = compare_text(column, "heading");
            figure_text room;
            const char *text = line == 0 ? heading
                               : line == 1
                                   ? second_line(heading)
                                   : cell_text(&room, json_array_get(rows, line - 2), column);
            printf("  %*.*s", widths[i], line == 0 ? (int)first_line_len(heading) : -1, text);
        }
        (void)putchar('\n');
    }
}

void report_print(const study_report *report) {
    const json_t *document = report->document;
    const json_t *tables = json_object_get(document, "tables");
    const json_t *differences = json_object_get(document, "differences");
    printf("%s\nPublished: %s\nHere:      ", compare_text(document, "title"),
           compare_text(document, "source"));
    app_print_escaped(stdout, compare_text(json_object_get(document, "machine"), "cpu"));
    printf(", %s back end, %s, Wattle %s\n", compare_text(document, "backend"),
           compare_text(document, "compiler"), compare_text(document, "version"));
    if (json_is_true(json_object_get(document, "noisy"))) {
        (void)puts("The machine was noisy: small differences in time mean nothing.");
    }
    for (size_t i = 0; i < json_array_size(tables); i++) {
        print_table(json_array_get(tables, i));
    }
    (void)puts("\nDifferences in method");
    for (size_t i = 0; i < json_array_size(differences); i++) {
        compare_print_item(stdout, json_string_value(json_array_get(differences, i)), 2);
    }
}

static bool add_csv_cells(row_writer *lines, const study_report *report, const json_t *table,
                          const json_t *row) {
    const json_t *columns = json_object_get(table, "columns");
    const char *label = compare_text(row, compare_text(json_array_get(columns, 0), "name"));
    bool ok = true;
    for (size_t i = 1; ok && i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        ok = rows_add(lines,
                      json_pack("{sO ss ss ss ss ss sO?}", "format_version",
                                json_object_get(report->document, "format_version"), "study",
                                compare_text(report->document, "study"), "table",
                                compare_text(table, "name"), "row", label, "column",
                                compare_text(column, "name"), "unit", compare_text(column, "unit"),
                                "value", json_object_get(row, compare_text(column, "name"))));
    }
    return ok;
}

/* The tables differ in shape, so each cell gets a line. */
bool report_print_csv(const study_report *report) {
    const json_t *tables = json_object_get(report->document, "tables");
    row_writer lines = {.style = ROWS_CSV};
    bool ok = true;
    for (size_t t = 0; t < json_array_size(tables); t++) {
        const json_t *table = json_array_get(tables, t);
        const json_t *rows = json_object_get(table, "rows");
        for (size_t r = 0; ok && r < json_array_size(rows); r++) {
            ok = add_csv_cells(&lines, report, table, json_array_get(rows, r));
        }
    }
    return ok;
}
