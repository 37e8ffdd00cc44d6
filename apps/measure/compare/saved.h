/* Reading results that were saved earlier. */
#ifndef MEASURE_COMPARE_SAVED_H
#define MEASURE_COMPARE_SAVED_H

#include "kit/buffer.h"

#include <jansson.h>

enum { COMPARE_MOST_FILE_MIB = 16 };

/* A run (see run.h), or NULL after reporting why not. */
json_t *compare_load_run(const char *path);

/* The same from a file's contents, which it may rewrite. */
json_t *compare_parse_run(buffer *contents, const char *source);

#endif
