/* Taking all the measurements of one machine. */
#ifndef MEASURE_COMPARE_MEASURE_H
#define MEASURE_COMPARE_MEASURE_H

#include "measure/bench/suite.h"

#include <jansson.h>

/* A document of `wattle bench --json` with the lists that docs/formats/results.md adds, or NULL
 * after reporting a failure. Of the request it takes the schemes, the effort and `progress`. */
json_t *compare_measure(const bench_request *request, bool quick);

#endif
