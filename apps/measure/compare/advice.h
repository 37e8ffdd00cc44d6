/* Which scheme to take, from a run's figures and each scheme's standing. */
#ifndef MEASURE_COMPARE_ADVICE_H
#define MEASURE_COMPARE_ADVICE_H

#include "measure/compare/uses.h"

enum { COMPARE_HIGHEST_LEVEL = 5 };

typedef struct compare_question {
    const char *use; /* or NULL for each */
    int level;       /* at least */
    int megabits_per_second;
    bool names_schemes; /* so the page must hide none */
} compare_question;

/* A list of {use, kind, level, megabits_per_second, scheme, standing, figures, cautions: [...],
 * reasons: [...], trade_offs: [...], named: [SCHEME...]}. `scheme` is null if none fits, and the
 * link is zero where it does not count. NULL after reporting that memory ran out. */
json_t *compare_advise(const json_t *run, const compare_question *question);

#endif
