/* The search for the input that takes longest to verify, which is what a fee must cover. */
#ifndef MEASURE_STUDY_COSTLIEST_H
#define MEASURE_STUDY_COSTLIEST_H

#include <stdbool.h>
#include <wattle.h>

typedef struct costliest_input {
    double usual_ns;     /* the median over valid signatures */
    double costliest_ns; /* timed afresh, so that the search's own noise does not count */
    const char *how;     /* it was made */
} costliest_input;

/* From raw key bytes, with a message as long as a transaction's. */
bool find_costliest(costliest_input *found, wattle_scheme scheme, bool quick);

#endif
