#include "kit/buffer.h"

#include "kit/report.h"

#include <stdlib.h>
#include <string.h>
#include <wattle.h>

bool buffer_make(buffer *made, size_t size) {
    made->data = calloc(size + 1, 1);
    made->len = made->size = made->data != NULL ? size : 0;
    return made->data != NULL || app_fail("out of memory");
}

bool buffer_copy(buffer *made, const void *bytes, size_t len) {
    if (!buffer_make(made, len)) {
        return false;
    }
    if (len > 0) {
        memcpy(made->data, bytes, len);
    }
    return true;
}

void buffer_free(buffer *freed) {
    if (freed->data != NULL) {
        wattle_wipe(freed->data, freed->size);
        free(freed->data);
    }
    *freed = (buffer){0};
}
