/* Keys of the schemes that a program has added. Such a key's prepared form is the extension's
 * object, and its encodings lie in there. */
#ifndef WT_API_EXTENSION_H
#define WT_API_EXTENSION_H

#include "api/key.h"

#include <wattle/extension.h>

/* Each completes a key that has only its header. */
wattle_status wt_extension_generate(wattle_key *key, const uint8_t *seed);
wattle_status wt_extension_import(wattle_key *key, wattle_key_part part, wattle_bytes bytes);
wattle_status wt_extension_copy(wattle_key *copy, const wattle_key *key, bool prepared);

#endif
