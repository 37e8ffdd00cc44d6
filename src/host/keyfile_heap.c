#include "keyfile/keyfile.h"

#include <stdlib.h>

static wattle_status import_to_heap(wattle_key **key, void *memory, size_t memory_size,
                                    wattle_scheme scheme, wattle_key_part part,
                                    const uint8_t *bytes, size_t bytes_len) {
    (void)memory;
    (void)memory_size;
    return wattle_key_import(key, scheme, part, bytes, bytes_len);
}

wattle_status wattle_keyfile_read_as(wattle_key **key, wattle_keyfile_info *info,
                                     wattle_scheme scheme, const void *file, size_t file_len) {
    const size_t size = wt_keyfile_scratch_size(file_len);
    void *scratch = malloc(size + 1);
    wattle_status status =
        wt_keyfile_read(key, info, scratch, size, import_to_heap, scheme, file, file_len);
    if (scratch == NULL) {
        status = WATTLE_ERR_MEMORY;
        if (info != NULL) {
            info->detail = wattle_status_message(status);
        }
    }
    free(scratch);
    return status;
}

wattle_status wattle_keyfile_read(wattle_key **key, wattle_keyfile_info *info, const void *file,
                                  size_t file_len) {
    return wattle_keyfile_read_as(key, info, 0, file, file_len);
}
