/* Which scheme to take, from a run's figures and each scheme's standing. */
#ifndef MEASURE_COMPARE_ADVICE_H
#define MEASURE_COMPARE_ADVICE_H

#include "measure/compare/uses.h"

enum { COMPARE_HIGHEST_LEVEL = 5 };

typedef struct compare_question {
    const char *use; /* or NULL for each */
    int level;       /* at least */
    int megabits_per_second;
} compare_question;

/* A list of {use, kind, level, scheme, standing, figures, reasons: [...], trade_offs: [...]}, where
 * `scheme` is null if none fits. NULL after reporting that memory ran out. */
json_t *compare_advise(const json_t *run, const compare_question *question);

#endif
