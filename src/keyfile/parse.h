/* From a file's bytes to its scheme and raw keys. */
#ifndef WT_KEYFILE_PARSE_H
#define WT_KEYFILE_PARSE_H

#include "keyfile/layout.h"

/* `info` starts zeroed. `parts` points into `file` or into `scratch`, which has file_len bytes. */
wattle_status wt_keyfile_parse(wt_key_parts *parts, wattle_keyfile_info *info, uint8_t *scratch,
                               const uint8_t *file, size_t file_len);

#endif
