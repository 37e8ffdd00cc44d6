/* Quantities as people read them. */
#ifndef MEASURE_COMPARE_WORDS_H
#define MEASURE_COMPARE_WORDS_H

#include "kit/rows.h"

/* "12,345". Zero reads "-". */
figure_text compare_count(double number);

#endif
