/* Falcon's key files from before and beside oqs-provider's current ones. */
#ifndef WT_KEYFILE_FALCON_H
#define WT_KEYFILE_FALCON_H

#include "keyfile/layout.h"

/* The set that an earlier OID stands for, or zero. */
wattle_scheme wt_falcon_file_old_scheme(wt_der oid);

/* Turns the parts of a Falcon key into raw keys, and leaves other schemes' alone. The parts lie in
 * the DER that begins at `der`; `scratch` is as long as that, and may be the same memory. */
void wt_falcon_file_join(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
                         const uint8_t *der);

#endif
