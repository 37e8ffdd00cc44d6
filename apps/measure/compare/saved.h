/* Reading results that were saved earlier. */
#ifndef MEASURE_COMPARE_SAVED_H
#define MEASURE_COMPARE_SAVED_H

#include "kit/buffer.h"

#include <jansson.h>

enum { COMPARE_MOST_FILE_MIB = 16, COMPARE_MOST_LISTS = 50000, COMPARE_MOST_VALUES = 1000000 };

/* A run (see run.h), or NULL after reporting why not. */
json_t *compare_load_run(const char *path);

/* The same from a file's contents. */
json_t *compare_parse_run(const buffer *contents, const char *source);

#endif
