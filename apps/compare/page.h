/* The report as one HTML page that needs no network. */
#ifndef COMPARE_PAGE_H
#define COMPARE_PAGE_H

#include "cli/io/buffer.h"
#include "compare/advice.h"

/* `runs` is a list with at least one. The advice covers every use and level of the first, and the
 * page opens on the question's. */
bool compare_make_page(buffer *page, json_t *runs, const compare_question *question);

#endif
