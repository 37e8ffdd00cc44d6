/* Making and printing JSON. A value is NULL if building it failed. */
#ifndef KIT_JSON_H
#define KIT_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* For json_dumps(): digits enough for any time, and too few to show a binary fraction's tail; and
 * only ASCII, so that no text in it can steer a terminal. */
#define APP_JSON_STYLE (JSON_REAL_PRECISION(15) | JSON_ENSURE_ASCII)

/* Of any bytes: if they are not UTF-8, those beyond ASCII become '?'. NULL gives JSON's null. */
json_t *json_of_text(const char *text);

typedef struct json_field {
    const char *name;
    json_t *value;
} json_field;

/* Takes over the values. */
json_t *json_of_fields(const json_field *fields, size_t count);
#define JSON_OF_FIELDS(fields) json_of_fields(fields, sizeof(fields) / sizeof *(fields))

/* On standard output. Takes over `value`. */
bool print_json(json_t *value);

#endif
