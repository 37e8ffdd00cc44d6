/* What a study prints: tables of figures, and the differences in method. A report is the JSON that
 * docs/formats/results.md describes. If memory runs out, later calls do nothing and `failed` is
 * set. */
#ifndef MEASURE_STUDY_REPORT_H
#define MEASURE_STUDY_REPORT_H

#include "kit/rows.h"

typedef struct study_report {
    json_t *document;
    bool quick;
    bool failed;
} study_report;

typedef enum study_unit {
    UNIT_TEXT,
    UNIT_BYTES,
    UNIT_NS,
    UNIT_CYCLES,
    UNIT_COUNT,
    UNIT_RATIO
} study_unit;

/* A list of them ends with a NULL name. The first is text, and labels the rows. */
typedef struct study_column {
    const char *name;
    const char *heading;
    study_unit unit;
    const char *chart; /* the title of a chart, which neighbours may share; or NULL */
} study_column;

void report_table(study_report *report, const char *name, const char *title,
                  const study_column *columns);

/* These fill the latest table, row by row and from the left. A figure of zero is a missing one. */
void report_row(study_report *report, const char *label);
void report_text(study_report *report, const char *text);
void report_figure(study_report *report, double figure);

void report_difference(study_report *report, const char *sentence);

void report_print(const study_report *report);
bool report_print_csv(const study_report *report);

#endif
