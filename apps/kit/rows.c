#include "kit/rows.h"

#include "kit/report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_WIDTH = 13, MOST_CELL_SIZE = 256 };

static const char *text_of(figure_text *number, const json_t *value) {
    if (json_is_number(value)) {
        const size_t len = json_dumpb(value, number->text, sizeof number->text - 1,
                                      JSON_ENCODE_ANY | APP_JSON_STYLE);
        number->text[len < sizeof number->text ? len : 0] = '\0';
        return number->text;
    }
    if (json_is_boolean(value)) {
        return json_is_true(value) ? "yes" : "no";
    }
    return json_is_string(value) ? json_string_value(value) : "-";
}

static void print_field(const char *name, const json_t *value) {
    figure_text number;
    printf("%-*s ", NAME_WIDTH, name);
    app_print_escaped(stdout, text_of(&number, value));
    (void)putchar('\n');
}

bool print_record(json_t *object, bool as_json) {
    if (as_json || object == NULL) {
        return print_json(object);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            print_field(i == 0 ? name : "", json_array_get(value, i));
        }
        if (!json_is_array(value) && !json_is_null(value)) {
            print_field(name, value);
        }
    }
    json_decref(object);
    return true;
}

static void print_table_line(const row_column *columns, const json_t *object, bool heading) {
    for (const row_column *column = columns; column->field != NULL; column++) {
        figure_text number;
        char cell[MOST_CELL_SIZE];
        const bool is_last = column[1].field == NULL;
        const bool is_text = column->width < 0;
        (void)snprintf(cell, sizeof cell, "%*.*s", is_last && is_text ? 0 : column->width,
                       is_text ? -column->width : (int)sizeof number.text,
                       heading ? column->field
                               : text_of(&number, json_object_get(object, column->field)));
        app_print_escaped(stdout, cell);
        (void)fputs(is_last ? "\n" : "  ", stdout);
    }
}

/* RFC 4180. The apostrophe keeps a spreadsheet from taking text for a formula. A terminal
 * gets the text as it gets any other. */
static void print_csv_text(const char *text) {
    if (isatty(STDOUT_FILENO)) {
        app_print_escaped(stdout, text);
        return;
    }
    const char *quote = strpbrk(text, ",\"\r\n") != NULL ? "\"" : "";
    printf("%s%s", quote, strspn(text, "=+-@\t\r") > 0 ? "'" : "");
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            (void)putchar('"');
        }
        (void)putchar(*text);
    }
    (void)fputs(quote, stdout);
}

static void print_csv_line(json_t *object, bool heading) {
    const char *separator = "";
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        (void)fputs(separator, stdout);
        separator = ",";
        if (heading || json_is_string(value)) {
            print_csv_text(heading ? name : json_string_value(value));
        } else if (json_is_number(value) || json_is_boolean(value)) {
            (void)json_dumpf(value, stdout, JSON_ENCODE_ANY | APP_JSON_STYLE);
        }
    }
    (void)putchar('\n');
}

static void print_line(const row_writer *rows, json_t *object, bool heading) {
    if (rows->style == ROWS_CSV) {
        print_csv_line(object, heading);
    } else {
        print_table_line(rows->columns, object, heading);
    }
}

bool rows_add(row_writer *rows, json_t *object) {
    const bool as_json = rows->style == ROWS_JSON;
    char *dump = as_json && object != NULL ? json_dumps(object, APP_JSON_STYLE) : NULL;
    const bool ok = (as_json ? dump != NULL : object != NULL) || app_fail("out of memory");
    if (ok && as_json) {
        printf("%s\n  %s", rows->count == 0 ? "[" : ",", dump);
    } else if (ok) {
        if (rows->count == 0 && !rows->bare) {
            print_line(rows, object, true);
        }
        print_line(rows, object, false);
    }
    rows->count++;
    free(dump);
    json_decref(object);
    return ok;
}

void rows_end(const row_writer *rows) {
    if (rows->style == ROWS_JSON) {
        (void)puts(rows->count == 0 ? "[]" : "\n]");
    } else if (rows->count == 0) {
        app_note("there are none");
    }
}

figure_text format_time(double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    figure_text figure = {"-"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit < 3; unit++) {
        ns /= 1000;
    }
    if (ns > 0) {
        const int decimals = (ns < 9.995) + (ns < 99.95);
        (void)snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, ns, units[unit]);
    }
    return figure;
}
