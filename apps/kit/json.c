#include "kit/json.h"

#include "kit/report.h"

#include <stdlib.h>

bool print_json(json_t *value) {
    char *text = value != NULL ? json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII) : NULL;
    json_decref(value);
    if (text == NULL) {
        return app_fail("out of memory");
    }
    (void)puts(text);
    free(text);
    return true;
}
