/* Reading a key file, wherever the key is to live. */
#ifndef WT_KEYFILE_READ_H
#define WT_KEYFILE_READ_H

#include "keyfile/layout.h"

/* From a file's bytes to its scheme and raw keys. `info` starts zeroed. `parts` points into `file`
 * or into `scratch`, which has file_len bytes. */
wattle_status wt_keyfile_parse(wt_key_parts *parts, wattle_keyfile_info *info, uint8_t *scratch,
                               const uint8_t *file, size_t file_len);

/* wattle_key_import_in(), or a call that ignores `memory` and takes the heap. */
typedef wattle_status wt_import_fn(wattle_key **key, void *memory, size_t memory_size,
                                   wattle_scheme scheme, wattle_key_part part, const uint8_t *bytes,
                                   size_t bytes_len);

/* Zero for too large a file. */
size_t wt_keyfile_scratch_size(size_t file_len);

/* The start of `memory` is scratch, and is wiped; the rest goes to `import`. */
wattle_status wt_keyfile_read(wattle_key **key, wattle_keyfile_info *info, void *memory,
                              size_t memory_size, wt_import_fn *import, const void *file,
                              size_t file_len);

#endif
