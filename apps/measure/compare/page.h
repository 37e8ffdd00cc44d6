/* The report as one HTML page that needs no network. */
#ifndef MEASURE_COMPARE_PAGE_H
#define MEASURE_COMPARE_PAGE_H

#include "kit/output.h"
#include "measure/compare/advice.h"

/* `runs` is a list with at least one. The advice covers every use, level and link of the first, and
 * the page opens on the question's. */
bool compare_make_page(buffer *page, json_t *runs, const compare_question *question);

/* The same page around other data, such as a study's. It takes that over. */
bool compare_fill_page(buffer *page, json_t *data);

/* page/published.json, as text. */
extern const unsigned char compare_published_figures[];

extern const output_type compare_page_type;

#endif
