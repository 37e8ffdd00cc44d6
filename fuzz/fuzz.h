/* What the fuzz targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wattle.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void must(bool holds) {
    if (!holds) {
        abort();
    }
}

/* In place of stderr, or the messages about bad input would fill the log. */
static inline FILE *silence(void) {
    static FILE *stream;
    if (stream == NULL) {
        stream = fopen("/dev/null", "w");
        must(stream != NULL);
    }
    return stream;
}

/* A key that was accepted can be written, read again, and written the same. */
static inline void must_survive_writing(const wattle_key *key, wattle_keyfile_form form,
                                        wattle_keyfile_format format) {
    const size_t size = wattle_keyfile_write_size(key, form, format);
    uint8_t *files = malloc(2 * size + 1);
    size_t len = 0;
    wattle_key *again = NULL;
    must(files != NULL && wattle_keyfile_write(files, size, &len, key, form, format) == WATTLE_OK);
    must(wattle_keyfile_read(&again, NULL, files, len) == WATTLE_OK);
    must(wattle_keyfile_write(files + size, size, &len, again, form, format) == WATTLE_OK);
    must(len == size && memcmp(files, files + size, size) == 0);
    wattle_key_free(again);
    free(files);
}

#endif
