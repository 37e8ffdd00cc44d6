/* The report as text. The caller checks the stream for write errors. */
#ifndef MEASURE_COMPARE_SUMMARY_H
#define MEASURE_COMPARE_SUMMARY_H

#include "measure/compare/advice.h"

#include <stdio.h>

void compare_print_run(FILE *stream, const json_t *run);

/* With reasons and trade-offs if the question names a use, and otherwise a line for each use. */
void compare_print_advice(FILE *stream, const json_t *advice, const json_t *run,
                          const compare_question *question);

#endif
