/* Figures and sentences for a reader. */
#ifndef MEASURE_COMPARE_WORDS_H
#define MEASURE_COMPARE_WORDS_H

#include "kit/rows.h"

#include <stdio.h>

/* "12,345", or two digits below ten. Zero, for a figure that is missing, gives "-". */
figure_text compare_count(double number);

/* One item of a list, wrapped. The text is the program's own, and is not escaped. */
void compare_print_item(FILE *stream, const char *text, int indent);

#endif
