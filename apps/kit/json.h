/* JSON on standard output. */
#ifndef KIT_JSON_H
#define KIT_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* Takes over `value`, which is NULL if building it failed. */
bool print_json(json_t *value);

#endif
