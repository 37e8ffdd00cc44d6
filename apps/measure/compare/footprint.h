/* What a scheme takes in memory, and how long its signatures really are. */
#ifndef MEASURE_COMPARE_FOOTPRINT_H
#define MEASURE_COMPARE_FOOTPRINT_H

#include "measure/bench/driver.h"

#include <jansson.h>

/* A row of "footprints" (docs/formats/results.md), or NULL after reporting a failure. */
json_t *compare_footprint(const bench_library *library, const bench_scheme *scheme);

#endif
