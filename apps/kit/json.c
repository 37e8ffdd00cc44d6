#include "kit/json.h"

#include "kit/report.h"

#include <stdlib.h>
#include <string.h>

json_t *json_of_text(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    char *ascii = value == NULL && text != NULL ? strdup(text) : NULL;
    if (ascii != NULL) {
        for (char *at = ascii; *at != '\0'; at++) {
            if ((unsigned char)*at > 0x7f) {
                *at = '?';
            }
        }
        value = json_string(ascii);
        free(ascii);
    }
    return value;
}

json_t *json_of_fields(const json_field *fields, size_t count) {
    json_t *object = json_object();
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok &= json_object_set_new(object, fields[i].name, fields[i].value) == 0;
    }
    if (!ok) {
        json_decref(object);
    }
    return ok ? object : NULL;
}

bool print_json(json_t *value) {
    char *text = value != NULL ? json_dumps(value, JSON_INDENT(2) | APP_JSON_STYLE) : NULL;
    json_decref(value);
    if (text == NULL) {
        return app_fail("out of memory");
    }
    (void)puts(text);
    free(text);
    return true;
}
