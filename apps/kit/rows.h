/* Results on standard output. Each is described once, as a JSON object, and text and CSV are made
 * from that. Every function takes over its object, which is NULL if building it failed. */
#ifndef KIT_ROWS_H
#define KIT_ROWS_H

#include "kit/json.h"

/* One object: as JSON, or as a line for each field that is not null. */
bool print_record(json_t *object, bool as_json);

typedef enum rows_style { ROWS_TABLE, ROWS_JSON, ROWS_CSV } rows_style;

typedef struct row_column {
    const char *field; /* NULL after the last column */
    int width;         /* negative for text, which goes left and is cut there */
} row_column;

/* Rows are printed as they come, so there may be any number. Start with `count` zero. */
typedef struct row_writer {
    rows_style style;
    const row_column *columns; /* of a table; JSON and CSV have every field */
    bool bare;                 /* a table without its heading */
    size_t count;
} row_writer;

bool rows_add(row_writer *rows, json_t *object);
void rows_end(const row_writer *rows);

typedef struct figure_text {
    char text[40];
} figure_text;

/* Three digits and a unit: "41.7 us". Zero, for a time that was not taken, gives "-". */
figure_text format_time(double ns);

#endif
